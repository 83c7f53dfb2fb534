"""Reads variables from the sidecar's thread for peeks, while a cell goes on changing them."""

from __future__ import annotations

import sys
import threading
from collections import deque
from itertools import islice
from types import FrameType
from typing import Any

from .variables import MAX_MEMBERS, Json, current_shell, list_variables, show_variable
from .variables_inert import InertPreview, InertReader
from .variables_stack import is_function, is_users
from .variables_tables import Table
from .variables_text import base_among

#: A loop appends to these, so their ends are what has changed.
GROWING = (list, deque)


class RunningPreview(InertPreview):
    def items(self, container: Any, base: Any, room: int, depth: int) -> list[str]:
        if base not in GROWING:
            return super().items(container, base, room, depth)
        return self.fit(_newest(container, base, max(room, 1)), room, depth)[::-1]


class RunningReader(InertReader):
    preview = RunningPreview()

    def table(self, value: Any) -> Table | None:
        table = super().table(value)
        return table and table.detached()

    def members(self, value: Any) -> list[tuple[str, Any]]:
        if not (base := base_among(value, GROWING)):
            return super().members(value)
        return [(f"[{-1 - at}]", item) for at, item in enumerate(_newest(value, base, MAX_MEMBERS))][::-1]


def listing(pattern: str, values: bool) -> Json:
    return list_variables(_namespace(), pattern, RunningReader(values))


def detail(name: str, values: bool) -> Json | None:
    return show_variable(_namespace(), name, RunningReader(values))


def _newest(container: Any, base: Any, count: int) -> list[Any]:
    return list(islice(base.__reversed__(container), count))


def _namespace() -> dict[str, Any]:
    """The notebook's variables, and as `function.name` those of the user's functions that are under way."""
    namespace = {**sys.modules["notebench_kernel.peeks"].set_aside, **current_shell().user_ns}
    frames: list[FrameType] = []
    frame = sys._current_frames().get(threading.main_thread().ident or 0)
    while frame:
        frames.append(frame)
        frame = frame.f_back
    for at, frame in reversed(list(enumerate(frames))):
        function = frame.f_code.co_name
        if is_function(frame) and is_users(frame) and function.isidentifier():
            found = _locals_of(frame, callee=frames[at - 1] if at else None)
            namespace.update({f"{function}.{name}": value for name, value in found.items() if name[0] != "_"})
    return namespace


def _locals_of(frame: FrameType, callee: FrameType | None) -> dict[str, Any]:
    """Before Python 3.13 the frame keeps the copy that it makes, and so would keep old values from being freed."""
    copy = frame.f_locals
    found = dict(copy)
    # After a call to a tracer or a profiler, which takes an `event`, Python writes the copy back.
    is_traced = frame.f_trace or (callee and "event" in callee.f_code.co_varnames[:3])
    # The three references are the frame's, ours and the argument. A fourth is the user's own `locals()`.
    if type(copy) is dict and not is_traced and sys.getrefcount(copy) == 3:
        for name in (*frame.f_code.co_varnames, *frame.f_code.co_cellvars):
            copy.pop(name, None)
    return found
