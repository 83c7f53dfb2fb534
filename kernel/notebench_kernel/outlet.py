"""The one way out to the host. It keeps output in order, merges stream text, and blocks while the host is behind."""

import codecs
import io
import os
import sys
from _thread import RLock
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from time import monotonic, sleep
from typing import Any, BinaryIO

from .descriptors import PIPE_BYTES, Descriptors
from .framing import Json, encode_frame
from .pipe_watch import PipeWatch
from .threads import start_service

# Lines go out one by one, so that they survive a crash and show before a long call, until they come faster than this.
# The rest wait for the end of the tick, or until there is a batch of them.
PROMPT_SENDS_PER_TICK = 16
TICK_SECONDS = 0.04
BATCH_CHARACTERS = 1 << 16
MESSAGE_CHARACTERS = 1 << 20
# Lets the small writes of a subprocess gather into one message.
NATIVE_PAUSE_SECONDS = 0.002


def _output_decoder() -> codecs.IncrementalDecoder:
    if sys.platform == "win32":
        from .windows import MixedDecoder

        # C code and child Pythons write in the ANSI code page.
        return MixedDecoder("mbcs")
    return codecs.getincrementaldecoder("utf-8")("replace")


class OutStream(io.TextIOBase):
    """`sys.stdout` or `sys.stderr`."""

    __slots__ = ("_descriptor", "_in_flood_line", "_native_ready", "_outlet", "credit", "name", "pieces")

    encoding = "UTF-8"
    errors = "replace"

    def __init__(self, outlet: "Outlet", name: str, descriptor: int) -> None:
        self.name = name
        self.pieces: list[str] = []
        # How many characters may be added before the outlet has to hear of it.
        self.credit = 0
        self._outlet = outlet
        self._descriptor = descriptor
        self._native_ready = outlet.watch.any_ready
        self._in_flood_line = False

    def write(self, text: str) -> int:
        # Looking at the pipes is most of the cost of a write, so in a flood it is spared for print()'s line ends.
        if self._in_flood_line and text == "\n" and self.credit > 0:
            self._in_flood_line = False
            self.pieces.append("\n")
            # The pump may have emptied the stream since the test above.
            if self.credit <= 0:
                self._outlet.notice(self, urgent=True)
            return 1
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self._native_ready():
            self._outlet.catch_up()
        self.pieces.append(text)
        size = len(text)
        self.credit = credit = self.credit - size - 1
        self._in_flood_line = credit > 0
        if credit < 0:
            self._outlet.notice(self, urgent="\n" in text)
        return size

    def flush(self) -> None:
        if self.credit <= 0 and self.pieces:
            self._outlet.notice(self, urgent=True)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    @property
    def buffer(self) -> BinaryIO:
        return open(self._descriptor, "wb", buffering=0, closefd=False)

    def close(self) -> None:
        """Stays open, since later cells need it."""

    def reconfigure(self, **_: object) -> None:
        """Scripts call this to ask for UTF-8 or line buffering, which they have already."""

    def write_directly(self) -> None:
        """In a forked child, text goes through the descriptor, where the kernel picks it up."""
        text = "".join(self.pieces)
        self.pieces.clear()
        self.credit = 0
        unwritten = text.encode(errors="replace")
        while unwritten:
            unwritten = unwritten[os.write(self._descriptor, unwritten) :]

    def forget_kernel(self) -> None:
        self.pieces.clear()
        self.credit = 0
        self._native_ready = list


class Outlet:
    """Safe to use from any thread, from a signal handler or finaliser, and with an exception raised at any point."""

    def __init__(self, descriptors: Descriptors) -> None:
        self.forked = False
        self.watch = PipeWatch(descriptors.captured)
        self.stdout = OutStream(self, "stdout", 1)
        self.stderr = OutStream(self, "stderr", 2)
        self._descriptors = descriptors
        self._decoders = {reader: _output_decoder() for reader in descriptors.captured}
        self._lock = RLock()
        self._sending = False
        self._latest = self.stdout
        # Each frame comes with the sizes of the writes that it has had so far.
        self._frames: deque[tuple[bytes, list[int]]] = deque()
        self._postponed: dict[str, bytes] = {}
        self._due: float | None = None
        self._tick_end = 0.0
        self._prompt_sends = 0

    def start(self) -> None:
        """Takes over the process's output."""
        self._descriptors.redirect()
        sys.stdout, sys.stderr = self.stdout, self.stderr
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._become_child)
        # Ends whatever line a wrapper script or sitecustomize has left unfinished on the pipe.
        os.write(self._descriptors.messages, b"\n")
        start_service(self._pump, self._descriptors.log)

    def send(self, kind: str, content: Json, *, buffers: Iterable[Any] = (), **envelope: object) -> None:
        """Sends a message, after all the output that came before it."""
        if not self.forked:
            self._send(encode_frame({"type": kind, "content": content, **envelope}, buffers))

    def postpone(self, key: str, kind: str, content: Json) -> None:
        """Sends a message at the end of the tick, unless another with the same key replaces it by then."""
        if not self.forked:
            self._postponed[key] = encode_frame({"type": kind, "content": content})
            self._schedule()

    def send_postponed(self) -> None:
        with self._lock:
            for key in list(self._postponed):
                if frame := self._postponed.pop(key, None):
                    self._send(frame)

    def flush_replacements(self) -> None:
        """What a cell has put in place of `sys.stdout` and `sys.stderr` may buffer, or be closed or None."""
        for stream in (sys.stdout, sys.stderr):
            if not isinstance(stream, OutStream):
                with suppress(Exception):
                    stream.flush()

    def catch_up(self) -> None:
        self._send(None)

    def close(self) -> None:
        """Sends what is waiting, and discards all that follows. What exit handlers show belongs to no cell."""
        with self._lock, open(os.devnull, "wb") as nowhere:
            self.catch_up()
            os.dup2(nowhere.fileno(), self._descriptors.messages, inheritable=False)

    def notice(self, stream: OutStream, urgent: bool) -> None:
        """Decides when the text that was just added to a stream goes out."""
        if self.forked:
            if urgent or stream.credit < -BATCH_CHARACTERS:
                stream.write_directly()
            return
        with self._lock:
            if stream is not self._latest:
                self._send(None, hold=stream)
                self._latest = stream
            now = monotonic()
            if now > self._tick_end:
                self._tick_end, self._prompt_sends = now + TICK_SECONDS, 0
            flooded = self._prompt_sends >= PROMPT_SENDS_PER_TICK
            if urgent or flooded or stream.credit < -BATCH_CHARACTERS:
                self._prompt_sends += 1
                self._send(None)
            if flooded:
                stream.credit = BATCH_CHARACTERS
            if flooded or stream.pieces:
                self._schedule()

    def _schedule(self) -> None:
        if self._due is None:
            self._due = monotonic() + TICK_SECONDS
            self.watch.wake()
        elif monotonic() > self._due:
            # An interrupt may have come between the two steps above.
            self.watch.wake()

    def _pump(self) -> None:
        while True:
            self.watch.wait(None if self._due is None else max(0, self._due - monotonic()))
            if self._due is not None and monotonic() >= self._due:
                self._due = None
                self._send(None)
                self.send_postponed()
            elif self.watch.any_ready():
                self._send(None)
                sleep(NATIVE_PAUSE_SECONDS)

    def _send(self, frame: bytes | None, hold: OutStream | None = None) -> None:
        with self._lock:
            if self._sending:
                # A signal handler or finaliser has cut in, perhaps in the middle of a frame.
                if frame:
                    self._frames.append((frame, []))
                self._schedule()
                return
            try:
                self._sending = True
                self._gather(hold)
                if frame:
                    self._frames.append((frame, []))
                self._write_frames()
            finally:
                self._sending = False

    def _gather(self, hold: OutStream | None) -> None:
        # Whatever is in the streams is older than what is in these pipes, or its writer would have emptied them.
        ready = self.watch.ready() if hold is None and self.watch.any_ready() else ()
        for stream in (self._latest, self.stderr if self._latest is self.stdout else self.stdout):
            stream.credit = 0
            if stream is not hold and (count := len(stream.pieces)):
                entries = _stream_entries(stream.name, "".join(stream.pieces[:count]))
                del stream.pieces[:count]
                self._frames.extend(entries)
        for reader in ready:
            text = self._decoders[reader].decode(os.read(reader, PIPE_BYTES))
            self._frames.extend(_stream_entries(self._descriptors.captured[reader], text))

    def _write_frames(self) -> None:
        while self._frames:
            frame, writes = self._frames[0]
            if rest := memoryview(frame)[sum(writes) :]:
                try:
                    # One C call both writes and records, so that no KeyboardInterrupt can come between the two.
                    writes.extend(map(os.write, (self._descriptors.messages,), (rest,)))
                except BrokenPipeError:
                    # The host has gone, and the kernel is on its way out.
                    self._frames.clear()
            else:
                self._frames.popleft()

    def _become_child(self) -> None:
        if not self.forked:
            self._descriptors.disown()
        self.forked = True
        self._lock = RLock()
        self.stdout.forget_kernel()
        self.stderr.forget_kernel()


def _stream_entries(name: str, text: str) -> list[tuple[bytes, list[int]]]:
    parts = (text[start : start + MESSAGE_CHARACTERS] for start in range(0, len(text), MESSAGE_CHARACTERS))
    return [(encode_frame({"type": "stream", "content": {"name": name, "text": part}}), []) for part in parts]
