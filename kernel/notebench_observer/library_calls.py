"""Tells whether a call whose result is dropped has changed its library."""

from __future__ import annotations

import ast
import dis
import inspect
from functools import lru_cache
from itertools import islice, pairwise
from operator import is_not
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .library_state import SEEDING, SEEN_LIBRARIES, SETTER
from .places import source_of

#: Their settings are read, and the rest of their state is the process's or the display's.
LEFT_ALONE = SEEN_LIBRARIES | {"IPython", "__main__", "asyncio", "logging", "threading", "warnings"}
TABLES = (dict, list, set)
MOST_ITEMS = 5_000
MOST_HOLDERS = 300
DEPTH = 3


def library_function(call: ast.Call, namespace: dict[str, Any]) -> FunctionType | None:
    """What it calls, if that is Python code in a library's module or class, and not a setter by its name."""
    node, path = call.func, list[str]()
    while isinstance(node, ast.Attribute):
        path.insert(0, node.attr)
        node = node.value
    value = namespace.get(node.id) if isinstance(node, ast.Name) else None
    for name in path:
        if not issubclass(type(value), (ModuleType, type)):
            return None
        value = inspect.getattr_static(value, name, None)
    if type(value) in (classmethod, staticmethod):
        value = getattr(value, "__func__", None)
    if type(value) is not FunctionType or SETTER.match(value.__name__) or SEEDING.search(value.__name__):
        return None
    module = value.__module__
    return None if not module or module.partition(".")[0] in LEFT_ALONE or source_of(module) else value


@lru_cache(maxsize=500)
def planted_by(code: CodeType) -> frozenset[str]:
    """The attributes that it sets on what it imports, as `tqdm.pandas` gives `DataFrame` a `progress_apply`."""
    imported, planted = set(), set()
    instructions = (one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG")
    for first, second in pairwise(instructions):
        # One instruction may stand for two, and then has both names.
        if first.opname == "IMPORT_FROM":
            imported.add(second.argval[0] if type(second.argval) is tuple else second.argval)
        elif second.opname == "STORE_ATTR" and first.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
            if (first.argval[-1] if type(first.argval) is tuple else first.argval) in imported:
                planted.add(second.argval)
    return frozenset(planted)


class Snapshot:
    """Which objects the function's module holds: in its globals, its tables, and its own classes and their objects."""

    def __init__(self, function: FunctionType) -> None:
        self._package = function.__module__.partition(".")[0]
        self._members: list[tuple[Any, dict[str, Any]]] = []
        self._tables: list[tuple[Any, list[Any]]] = []
        level, seen = self._note_members(function.__globals__), set[int]()
        for _ in range(DEPTH):
            values, level = level, []
            for value in values:
                if id(value) in seen or len(seen) >= MOST_HOLDERS:
                    continue
                if issubclass(type(value), TABLES):
                    self._tables.append((value, _items_of(value)))
                elif type(value) is tuple:
                    level += value[:MOST_HOLDERS]
                elif self._is_own(value) and type(value).__dictoffset__:
                    level += self._note_members(object.__getattribute__(value, "__dict__"))
                else:
                    continue
                seen.add(id(value))

    def has_changed(self) -> bool:
        for table, old in self._tables:
            if len(new := _items_of(table)) != len(old) or any(map(is_not, new, old)):
                return True
        # An object of its own where there was none is what a library makes on first use, as for its console.
        return any(
            value is not before.get(name) and not (before.get(name) is None and self._is_made_lazily(value))
            for members, before in self._members
            for name, value in _state_among(members).items()
        )

    def _note_members(self, members: Any) -> list[Any]:
        self._members.append((members, state := _state_among(members)))
        return list(state.values())

    def _is_own(self, value: object) -> bool:
        kind = value if issubclass(type(value), type) else type(value)
        return str(getattr(kind, "__module__", "")).partition(".")[0] == self._package

    def _is_made_lazily(self, value: object) -> bool:
        return type(value) is ModuleType or self._is_own(value)


def _state_among(members: Any) -> dict[str, Any]:
    return {name: one for name, one in list(members.items()) if name[:2] != "__" and "cache" not in name.lower()}


def _items_of(table: Any) -> list[Any]:
    kind: Any = next(one for one in TABLES if issubclass(type(table), one))
    values = islice(dict.values(table), MOST_ITEMS) if kind is dict else ()
    return [*islice(kind.__iter__(table), MOST_ITEMS), *values]
