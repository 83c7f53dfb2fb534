"""The bridge's side of the pipes, and the signals that come with them."""

import signal
import socket
import sys
from collections import deque
from collections.abc import Iterable
from typing import Any

from notebench_kernel.descriptors import Descriptors
from notebench_kernel.framing import Json, encode_frame, read_frames
from notebench_kernel.threads import start_service


class Host:
    def __init__(self, descriptors: Descriptors) -> None:
        self.has_gone = False
        self._descriptors = descriptors
        self._frames: deque[Json] = deque()
        self._output = open(descriptors.messages, "wb", closefd=False)
        # ZeroMQ can wait for a socket on every platform, but not for a pipe.
        self.bell, self._ringer = socket.socketpair()
        self._ringer.setblocking(False)
        signal.set_wakeup_fd(self._ringer.fileno(), warn_on_full_buffer=False)
        # Set before the kernel starts, which would otherwise inherit the guard's ignoring of SIGINT.
        signal.signal(signal.SIGINT, lambda *_: self._post({"type": "interrupt_request"}))
        if sys.platform != "win32":
            signal.signal(signal.SIGCHLD, lambda *_: None)
        start_service(self._read, descriptors.log)

    def take_frames(self) -> list[Json]:
        """Call when the bell has rung."""
        self.bell.recv(65536)
        return [self._frames.popleft() for _ in range(len(self._frames))]

    def send(self, frame: Json, buffers: Iterable[Any] = ()) -> None:
        self._output.write(encode_frame(frame, buffers))

    def flush(self) -> None:
        self._output.flush()

    def _read(self) -> None:
        with open(self._descriptors.requests, "rb", closefd=False) as pipe:
            for frame in read_frames(pipe):
                self._post(frame)
        self.has_gone = True
        self._post({"type": "interrupt_request"})

    def _post(self, frame: Json) -> None:
        self._frames.append(frame)
        try:
            self._ringer.send(b"\0")
        except BlockingIOError:
            # It is ringing already.
            return
