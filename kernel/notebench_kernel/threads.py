"""The kernel's own threads."""

import _thread
import os
import signal
import sys
from collections.abc import Callable


def start_service(work: Callable[[], None], log: int) -> None:
    """Runs `work` on a thread that `threading` does not list. If it fails, the kernel ends."""

    def run() -> None:
        if sys.platform != "win32":
            # A signal wakes a sleeping cell only if the main thread is the one to receive it.
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        try:
            work()
        except BaseException as error:
            try:
                os.write(log, f"The kernel lost its connection: {error!r}\n".encode())
            finally:
                os._exit(1)

    _thread.start_new_thread(run, ())
