"""Finds the data frame that a cell's output shows."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import Any

from .variables_frames import as_frame
from .variables_tables import as_table

RESULT = re.compile(r"Out\[(\d+)\]")
PEEKS = ("head", "tail", "sample")


def named_value(shell: Any, name: str) -> Any:
    """A variable, or a result such as `Out[3]`."""
    found = RESULT.fullmatch(name)
    return shell.history_manager.output_hist.get(int(found[1])) if found else shell.user_ns.get(name)


def name_of_output(shell: Any, count: int | None, text: str) -> str | None:
    """A count alone would not do: after a restart it belongs to another result, so the text must be the same too."""
    frames = {
        name: value
        for name, value in list(shell.user_ns.items())
        if type(name) is str and not name.startswith("_") and _is_frame(value)
    }
    history = shell.history_manager
    result = history.output_hist.get(count)
    if _is_frame(result) and text in (history.output_hist_reprs.get(count), _text(result)):
        # Whoever sorts the output of `sales.head()` means all of the sales.
        if (peeked := _peeked_name(history.input_hist_parsed, count)) in frames:
            return peeked
        return next((name for name, value in frames.items() if value is result), f"Out[{count}]")
    return next((name for name, value in reversed(frames.items()) if _text(value) == text), None)


def _is_frame(value: Any) -> bool:
    with suppress(Exception):
        return as_frame(as_table(value)) is not None
    return False


def _text(frame: Any) -> str | None:
    with suppress(Exception):
        return repr(frame)
    return None


def _peeked_name(inputs: list[str], count: Any) -> str | None:
    """The name in a last line such as `sales.head(3)`."""
    with suppress(SyntaxError, IndexError, AttributeError):
        last: Any = ast.parse(inputs[count]).body[-1]
        if last.value.func.attr in PEEKS:
            return str(last.value.func.value.id)
    return None
