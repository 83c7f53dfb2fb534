"""Runs a `!command`. IPython's own way leaves a command that reads its input waiting for ever."""

from __future__ import annotations

import codecs
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from subprocess import Popen

CHECK_SECONDS = 0.05
# How long an interrupted command may take to tidy up.
GRACE_SECONDS = 0.5

if sys.platform == "win32":

    def run_command(command: str, write: Callable[[str], object] | None = None) -> int:
        """Gives the exit status. The output goes to `write`, or else to the cell."""
        import subprocess

        from .descriptors import PIPE_BYTES
        from .windows import MixedDecoder, PipeWatch, roomy_pipe

        write = write or (lambda text: print(text, end="", flush=True))
        # cmd.exe cannot start in a share's folder, and would run the command in Windows' own.
        folder = os.environ["SYSTEMROOT"] if os.getcwd().startswith("\\\\") else None
        if folder:
            command = f'pushd "{os.getcwd()}" && {command}'
        # cmd.exe writes in the console's code page. Python would use a third encoding.
        decoder, env = MixedDecoder("oem"), {**os.environ, "PYTHONIOENCODING": "utf-8"}
        reader, writer = roomy_pipe(PIPE_BYTES)
        with open(reader, "rb", buffering=0) as output, open(writer, "wb", buffering=0):
            process = subprocess.Popen(
                command, shell=True, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=writer, stderr=writer
            )
            watch = PipeWatch([reader])
            try:
                while True:
                    has_ended = process.poll() is not None
                    # One read empties the pipe, so something that the command left running does not hold the cell.
                    write(decoder.decode(output.read(PIPE_BYTES) if watch.ready() else b"", final=has_ended))
                    if has_ended:
                        return process.returncode
                    watch.wait(CHECK_SECONDS)
            except KeyboardInterrupt:
                subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
                raise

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
