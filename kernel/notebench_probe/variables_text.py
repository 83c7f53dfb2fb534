"""Short text for any value, at a cost that does not grow with a built-in container's size."""

from __future__ import annotations

import inspect
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from types import FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

BRACKETS: dict[type, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}", frozenset: "{}", deque: "[]"}
TEXTS = (str, bytes, bytearray)
MAX_DEPTH = 4
CELL_LENGTH = 100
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


class Preview:
    """Like `repr`, in at most `room` characters."""

    def __call__(self, value: Any, room: int, depth: int = 0) -> str:
        kind = type(value)
        if kind in TEXTS:
            return cut(repr(value[:room]), room)
        if kind is int and value.bit_length() > MAX_INTEGER_BITS:
            return f"<an integer of {value.bit_length()} bits>"
        base = base_among(value, BRACKETS)
        if base is None or self.has_own_words(value, base):
            return cut(self.other(value, room, depth), room)
        opening, closing = BRACKETS[base][0], BRACKETS[base][1]
        if kind not in (list, tuple, dict, set):
            opening, closing = f"{kind.__name__}({opening}", f"{closing})"
        elif kind is tuple and len(value) == 1:
            closing = ",)"
        items = ["…"] if depth >= MAX_DEPTH else self.items(value, base, room - len(opening + closing), depth + 1)
        return f"{opening}{', '.join(items)}{closing}"

    def cell(self, value: Any) -> str | None:
        """For a table, where text has no quotes."""
        if value is None:
            return None
        return self(value, CELL_LENGTH) if base_among(value, [*BRACKETS, bytes]) else cut(str(value), CELL_LENGTH)

    def has_own_words(self, container: Any, base: Any) -> bool:
        """A small subclass, such as a named tuple, says more in its own words."""
        return bool(base.__len__(container) <= (0 if type(container) is base else 20))

    def other(self, value: Any, room: int, depth: int) -> str:
        return f"{value.__name__}{inspect.signature(value)}" if type(value) is FunctionType else repr(value)

    def items(self, container: Any, base: Any, room: int, depth: int) -> list[str]:
        # One call takes them all, so that another thread cannot change the container in between.
        first = list(islice(dict.items(container) if base is dict else base.__iter__(container), max(room, 1)))
        return self.fit(first, room, depth, are_pairs=base is dict)

    def fit(self, items: list[Any], room: int, depth: int, are_pairs: bool = False) -> list[str]:
        parts = []
        for item in items:
            if room < 8:
                parts.append("…")
                break
            if are_pairs:
                key = self(item[0], room // 2, depth)
                parts.append(f"{key}: {self(item[1], max(room - len(key) - 2, 4), depth)}")
            else:
                parts.append(self(item, room, depth))
            room -= len(parts[-1]) + 2
        return parts


preview = Preview()


def attributes_of(value: Any) -> list[tuple[str, Any]]:
    """An object's own public attributes. No property is read, not even one that is called `__dict__`."""
    found: dict[Any, Any] = {}
    for kind in reversed(type(value).__mro__):
        for name, descriptor in list(vars(kind).items()):
            with suppress(AttributeError):
                if name == "__dict__" and type(descriptor) in (GetSetDescriptorType, MemberDescriptorType):
                    found.update(descriptor.__get__(value))
                elif type(descriptor) is MemberDescriptorType:
                    found[name] = descriptor.__get__(value)
    return [(name, item) for name, item in found.items() if type(name) is str and not name.startswith("_")]
