"""The values that the user's own code was working with when it raised."""

from __future__ import annotations

import dis
import re
import sys
from types import FunctionType, MethodType, ModuleType, TracebackType
from typing import Any

from .variables import Json, current_shell
from .variables_inert import InertReader
from .variables_stack import is_function, is_users
from .variables_text import base_among

MAX_VALUES = 8
#: Longer than what is shown, since a secret is easier to recognise whole.
LENGTH = 400
LOAD = re.compile("LOAD_(FAST|NAME|GLOBAL|DEREF)")
CODE = (ModuleType, type, FunctionType, MethodType, type(len))


def failed_frame(ename: str) -> Json | None:
    """None where IPython has not kept this error, as for one that it only printed."""
    error = getattr(sys, "last_value", None)
    entry = getattr(sys, "last_traceback", None) if type(error).__name__ == ename else None
    entries: list[TracebackType] = []
    while entry:
        entries += [entry] if is_users(entry.tb_frame) else []
        entry = entry.tb_next
    values: dict[str, Any] = {}
    # A comprehension or a lambda is part of the code around it.
    for entry in reversed(entries):
        frame = entry.tb_frame
        for name, value in _values_in(entry).items():
            values.setdefault(name, value)
        if not (is_function(frame) and frame.f_code.co_name.startswith("<")):
            break
    shown = [(name, value) for name, value in values.items() if name.isidentifier() and not base_among(value, CODE)]
    if not shown:
        return None
    reader = InertReader(values=True)
    return {
        "function": frame.f_code.co_name if is_function(frame) else None,
        "variables": [reader.describe(name, value, LENGTH) for name, value in shown[:MAX_VALUES]],
        "total": len(shown),
    }


def _values_in(entry: TracebackType) -> dict[str, Any]:
    """Those that the failing statement names, and then a function's other locals."""
    frame = entry.tb_frame
    own = dict(frame.f_locals) if is_function(frame) else {}
    scope, hidden = {**frame.f_globals, **own}, current_shell().user_ns_hidden
    named = [name for name in _names_at(entry) if name in own or (name in scope and name not in hidden)]
    return {name: scope[name] for name in (*named, *own)}


def _names_at(entry: TracebackType) -> list[str]:
    """Those loaded from where the failing line begins up to the failure, which takes in a call of several lines."""
    code = entry.tb_frame.f_code
    start = next((start for start, _, line in code.co_lines() if line == entry.tb_lineno), entry.tb_lasti)
    names: list[str] = []
    for instruction in dis.get_instructions(code):
        if start <= instruction.offset <= entry.tb_lasti and LOAD.search(instruction.opname):
            # From Python 3.13, one instruction may have two names.
            names += [instruction.argval] if type(instruction.argval) is str else instruction.argval
    return names
