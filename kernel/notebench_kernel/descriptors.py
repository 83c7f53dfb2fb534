"""Moves the protocol off descriptors 0, 1 and 2, which belong to the user's code."""

import os
import sys

if sys.platform == "win32":
    from .windows import roomy_pipe
else:
    import fcntl

# Clear of the low numbers that code closes or redirects by habit, and under macOS's default limit of 256.
FIRST_PRIVATE = 200
PIPE_BYTES = 1 << 20


def private_copy(descriptor: int) -> int:
    """A duplicate that programs started by the kernel do not inherit."""
    if sys.platform != "win32":
        try:
            return fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, FIRST_PRIVATE)
        except OSError:
            pass
    return os.dup(descriptor)


def private_pipe() -> tuple[int, int]:
    ends = os.pipe()
    reader, writer = map(private_copy, ends)
    for end in ends:
        os.close(end)
    return reader, writer


def _capture_pipe() -> tuple[int, int]:
    # C code that writes while it holds the GIL can only write as much as the pipe holds.
    if sys.platform == "win32":
        return roomy_pipe(PIPE_BYTES)
    reader, writer = private_pipe()
    if sys.platform == "linux":
        try:
            fcntl.fcntl(reader, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        except OSError:
            pass
    return reader, writer


class Descriptors:
    """The host's three pipes, and the two that catch what is written to descriptors 1 and 2."""

    def __init__(self) -> None:
        self.requests = private_copy(0)
        self.messages = private_copy(1)
        self.log = private_copy(2)
        # The write ends stay open, so that the readers see no end of file when a cell closes 1 or 2.
        stdout, self._stdout_writer = _capture_pipe()
        stderr, self._stderr_writer = _capture_pipe()
        self.captured = {stdout: "stdout", stderr: "stderr"}

    def redirect(self) -> None:
        """Called late in a start: until then, a failure is reported on the stderr that the host reads."""
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)
        os.close(nothing)
        os.dup2(self._stdout_writer, 1)
        os.dup2(self._stderr_writer, 2)

    def disown(self) -> None:
        """In a forked child: points the protocol's descriptors at nothing, whatever still refers to them."""
        nothing = os.open(os.devnull, os.O_RDWR)
        for descriptor in (self.requests, self.messages, *self.captured):
            os.dup2(nothing, descriptor, inheritable=False)
        os.close(nothing)
