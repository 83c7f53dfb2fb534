"""Tells which objects would be garbage if some variables were gone, by counting references as the collector does."""

from __future__ import annotations

import gc
import sys
from collections import Counter
from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from .fingerprints import ATOMS

#: A reference from an object that was not gone through counts as one from outside, so this errs on the safe side.
MOST_OBJECTS = 20_000
SIZED = (dict, frozenset, list, set, tuple)


class Graph:
    """The objects that a list leads to. Whatever else the caller refers to counts as held elsewhere."""

    def __init__(self, start: list[object]) -> None:
        self.objects: dict[int, Any] = {id(start): start}
        self._start = id(start)
        self._edges: dict[int, list[int]] = {}
        waiting = [self._start]
        for address in waiting:
            if len(self.objects) > MOST_OBJECTS:
                break
            self._edges[address] = self._follow(address, waiting)

    def held_elsewhere(self, leaving: Iterable[int]) -> set[int]:
        """The ids of those that outlive the list. `leaving` has an id for each other reference that is about to go."""
        known = Counter(leaving)
        for targets in self._edges.values():
            known.update(targets)
        # What `getrefcount` adds of its own differs between versions of Python.
        probe = {0: object()}
        own = sys.getrefcount(probe[0])
        waiting = [
            address
            for address in self.objects
            if address != self._start and sys.getrefcount(self.objects[address]) - own != known[address]
        ]
        # A finalizer has yet to see its object.
        waiting += [address for address, one in self.objects.items() if _has_finalizer(type(one))]
        held: set[int] = set()
        while waiting:
            if (address := waiting.pop()) not in held:
                held.add(address)
                waiting += self._edges.get(address, ())
        return held

    def _follow(self, address: int, waiting: list[int]) -> list[int]:
        targets = []
        for one in _referents(self.objects[address]):
            if type(one) not in ATOMS and not issubclass(type(one), (type, FunctionType, ModuleType)):
                targets.append(id(one))
                if id(one) not in self.objects:
                    self.objects[id(one)] = one
                    waiting.append(id(one))
        return targets


def is_array(value: object) -> bool:
    return issubclass(type(value), getattr(sys.modules.get("numpy"), "ndarray", ()))


def base_of(array: object) -> Any:
    return sys.modules["numpy"].ndarray.base.__get__(array)


def _referents(value: Any) -> list[object]:
    if any(issubclass(type(value), kind) and kind.__len__(value) > MOST_OBJECTS for kind in SIZED):
        return []
    found = gc.get_referents(value)
    # NumPy does not show the collector what an array refers to.
    if is_array(value) and all(one is not base_of(value) for one in found):
        found.append(base_of(value))
    return found


def _has_finalizer(kind: type) -> bool:
    return any("__del__" in vars(one) for one in kind.__mro__)
