"""Reads the host's messages on a thread, so that neither an interrupt nor a running cell can cut one in half."""

import sys
from collections.abc import Callable
from queue import Empty, SimpleQueue

from .descriptors import Descriptors
from .framing import Json, read_frames
from .interrupts import interrupt_main_thread
from .peeks import Peeks
from .threads import start_service

# On Windows a signal does not end a wait for a lock, so waits are kept short there.
WAIT_SECONDS = 0.1 if sys.platform == "win32" else None


class Inbox:
    def __init__(self, descriptors: Descriptors, peeks: Peeks) -> None:
        self.closed = False
        # Called on the reading thread after a request has been queued.
        self.on_request: Callable[[], None] = lambda: None
        self._descriptors = descriptors
        self._peeks = peeks
        self._requests: SimpleQueue[Json | None] = SimpleQueue()
        self._answers: SimpleQueue[Json | None] = SimpleQueue()

    def start(self) -> None:
        start_service(self._read, self._descriptors.log)

    def nudge(self) -> None:
        """Ends the main thread's wait with an empty request, which asks for nothing."""
        self._requests.put({})

    def has_request(self) -> bool:
        return not self._requests.empty()

    def next_request(self) -> Json | None:
        """None once the host has gone."""
        return _take(self._requests)

    def next_answer(self) -> Json | None:
        return _take(self._answers)

    def drop_answers(self) -> None:
        """An answer to a prompt that was interrupted must not be taken for the answer to the next."""
        while not self.closed and not self._answers.empty():
            self._answers.get()

    def _read(self) -> None:
        with open(self._descriptors.requests, "rb", closefd=False) as pipe:
            for message in read_frames(pipe):
                if message["type"] == "interrupt_request":
                    interrupt_main_thread()
                elif message["type"] == "input_reply":
                    self._answers.put(message)
                elif message["type"] == "peek_request":
                    self._peeks.add(message)
                else:
                    self._requests.put(message)
                    self.on_request()
        self.closed = True
        self._answers.put(None)
        self._requests.put(None)
        self.on_request()
        interrupt_main_thread()


def _take(queue: "SimpleQueue[Json | None]") -> Json | None:
    while True:
        try:
            return queue.get(timeout=WAIT_SECONDS)
        except Empty:
            continue
