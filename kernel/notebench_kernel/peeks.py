"""Answers the host's questions on a thread, while the main one runs a cell.

A fork would keep the cell further from harm, but OpenBLAS hangs for good if one thread forks while another multiplies.
"""

from collections.abc import Callable
from queue import SimpleQueue
from threading import get_ident
from typing import Any

from .framing import Json
from .threads import start_service

#: What these do is no part of the cell's work, so the observer does not listen to them.
threads: set[int] = set()
#: The variables that the observer has taken out of the namespace for the statement under way.
set_aside: dict[str, Any] = {}


class Peeks:
    def __init__(self, send: Callable[..., None], log: int) -> None:
        self._send = send
        self._log = log
        self._requests: SimpleQueue[Json] | None = None

    def add(self, request: Json) -> None:
        if self._requests is None:
            requests: SimpleQueue[Json] = SimpleQueue()
            self._requests = requests
            start_service(lambda: self._serve(requests), self._log)
        self._requests.put(request)

    def _serve(self, requests: "SimpleQueue[Json]") -> None:
        threads.add(get_ident())
        while request := requests.get():
            try:
                reply = {"status": "ok", "data": {"text/plain": repr(eval(request["content"]["expression"], {}))}}
            except BaseException as error:
                reply = {"status": "error", "ename": type(error).__name__, "evalue": str(error)}
            self._send("peek_reply", reply, id=request["id"])
