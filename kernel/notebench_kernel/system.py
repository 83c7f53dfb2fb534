"""Runs a `!command`. IPython's own way leaves a command that reads its input waiting for ever."""

from __future__ import annotations

import codecs
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subprocess import Popen

CHECK_SECONDS = 0.05
# How long an interrupted command may take to tidy up.
GRACE_SECONDS = 0.5

if sys.platform == "win32":

    def run_command(command: str) -> int:
        import subprocess

        process = subprocess.Popen(command, shell=True, stdin=subprocess.DEVNULL, stdout=1, stderr=1)
        try:
            while process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(CHECK_SECONDS)
        except KeyboardInterrupt:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
            raise
        return process.returncode

else:

    def run_command(command: str) -> int:
        """Gives the exit status, or minus the number of the signal that ended the command."""
        import fcntl
        import shutil
        import signal
        import struct
        import subprocess
        import termios

        shell = shutil.which(os.environ.get("SHELL") or "sh") or "/bin/sh"
        # Output goes to a terminal, as in ipykernel, so that programs write line by line and show progress.
        screen, terminal = os.openpty()
        with open(screen, "rb", buffering=0):
            with open(terminal, "wb", buffering=0):
                fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
                process = subprocess.Popen(
                    [shell, "-c", command], stdin=subprocess.DEVNULL, stdout=terminal, stderr=terminal
                )
            try:
                _relay(screen, process)
                status = process.wait()
            except KeyboardInterrupt:
                # The command is in the kernel's process group, so it has had the signal too.
                try:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(GRACE_SECONDS)
                        _relay(screen, process)
                finally:
                    process.send_signal(signal.SIGKILL)
                    process.wait()
                raise
        return 128 - status if status > 128 else status

    def _relay(screen: int, process: Popen[bytes]) -> None:
        """Copies output until the command has ended, even if something that it started keeps the terminal open."""
        import selectors
        import time

        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        deadline = float("inf")
        # macOS's poll() does not work on terminals.
        with selectors.SelectSelector() if sys.platform == "darwin" else selectors.PollSelector() as selector:
            selector.register(screen, selectors.EVENT_READ)
            while True:
                ended = process.poll() is not None
                if selector.select(0 if ended else CHECK_SECONDS):
                    try:
                        data = os.read(screen, 1 << 16)
                    except OSError:
                        # Linux's way to say that the other side is closed.
                        data = b""
                    print(decoder.decode(data, final=not data), end="", flush=True)
                    if not data or time.monotonic() > deadline:
                        return
                elif ended:
                    return
                if ended:
                    deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
