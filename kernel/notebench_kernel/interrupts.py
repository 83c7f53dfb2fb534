"""When SIGINT becomes KeyboardInterrupt."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal


class Interrupts:
    """Ignores interrupts between requests, and holds one back while IPython prepares a cell.

    IPython would report one that came during its event callbacks and then run the cell all the same.
    """

    def __init__(self) -> None:
        self.state: Literal["ignored", "held", "raised"] = "ignored"
        self._held = False
        self.install()
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._restore_default)

    def install(self) -> None:
        """Also undoes what an earlier cell or a library did to the handler."""
        signal.signal(signal.SIGINT, self._handle)

    def hold(self) -> None:
        self._held = False
        self.state = "held"

    def release(self) -> None:
        """Raises the interrupt that was held back, if any."""
        if self.state == "held":
            self.state = "raised"
            if self._held:
                raise KeyboardInterrupt

    @contextmanager
    def ignored(self) -> Iterator[None]:
        state, self.state = self.state, "ignored"
        try:
            yield
        finally:
            self.state = state

    def _handle(self, *_: object) -> None:
        # A second interrupt is not held, as the preparation itself may be what hangs.
        if self.state == "raised" or (self.state == "held" and self._held):
            raise KeyboardInterrupt
        self._held = True

    def _restore_default(self) -> None:
        self.state = "raised"


def interrupt_main_thread() -> None:
    if sys.platform == "win32":
        # Unlike `_thread.interrupt_main`, this also ends a `time.sleep`.
        signal.raise_signal(signal.SIGINT)
    elif main := threading.main_thread().ident:
        signal.pthread_kill(main, signal.SIGINT)
