"""Short text for any value, at a cost that does not grow with a built-in container's size."""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Iterable
from types import FunctionType
from typing import Any

BRACKETS: dict[type, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}", frozenset: "{}", deque: "[]"}
TEXTS = (str, bytes, bytearray)
MAX_DEPTH = 4
# Writing an integer in decimal takes quadratic time.
MAX_INTEGER_BITS = 10_000


def base_among(value: Any, bases: Iterable[type]) -> Any:
    """Goes by the real type, as `isinstance` would ask a proxy for its `__class__`."""
    return next((base for base in bases if issubclass(type(value), base)), None)


def type_name(value: Any) -> str:
    kind = type(value)
    package = str(kind.__module__).partition(".")[0]
    return cut(kind.__name__ if package in ("builtins", "__main__") else f"{package}.{kind.__name__}", 100)


def cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: max(room - 1, 0)]}…"


def quoted_if_unclear(text: str) -> str:
    """For an item of a list without quotes, where it could pass for another, for several or for a missing value."""
    is_clear = text.isprintable() and text == " ".join(text.split()) and text not in ("", "null")
    return text if is_clear and not text.startswith(("'", '"')) else repr(text)


def preview(value: Any, room: int, depth: int = 0) -> str:
    """Like `repr`, in at most `room` characters."""
    kind = type(value)
    if kind in TEXTS:
        return cut(repr(value[:room]), room)
    if kind is int and value.bit_length() > MAX_INTEGER_BITS:
        return f"<an integer of {value.bit_length()} bits>"
    if kind is FunctionType:
        return cut(f"{value.__name__}{inspect.signature(value)}", room)
    base = base_among(value, BRACKETS)
    # A small subclass, such as a named tuple, says more in its own words.
    if base is None or base.__len__(value) == 0 or (kind is not base and base.__len__(value) <= 20):
        return cut(repr(value), room)
    opening, closing = BRACKETS[base][0], BRACKETS[base][1]
    if kind not in (list, tuple, dict, set):
        opening, closing = f"{kind.__name__}({opening}", f"{closing})"
    elif kind is tuple and len(value) == 1:
        closing = ",)"
    items = "…" if depth == MAX_DEPTH else _items(value, base, room - len(opening + closing), depth + 1)
    return f"{opening}{items}{closing}"


def _items(container: Any, base: Any, room: int, depth: int) -> str:
    parts = []
    for item in dict.items(container) if base is dict else base.__iter__(container):
        if room < 8:
            parts.append("…")
            break
        if base is dict:
            key = preview(item[0], room // 2, depth)
            parts.append(f"{key}: {preview(item[1], max(room - len(key) - 2, 4), depth)}")
        else:
            parts.append(preview(item, room, depth))
        room -= len(parts[-1]) + 2
    return ", ".join(parts)
