"""Turns variables into a stream of records and back. The stream goes to memory, through a socket, or into a file.

A record is a kind, a length and bytes. Large data has records of its own, and so is copied only once.
"""

from __future__ import annotations

import importlib
import io
import json
import math
import os
import pickle
import re
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from . import rebuilding
from .buffers import LARGE_BYTES, Read, Unavailable, allocate
from .interrupts import abandonable
from .pickling import Pickler, Refused, describe
from .places import source_of
from .recycling import PLACE, Loan, Place, Recycler, place_of

HEADER = struct.Struct("<cQ")
PICKLE, BUFFER, START_OVER, SUMMARY = b"P", b"B", b"O", b"S"
#: Says where in memory the next buffer lay. Only the kernel that a holder was forked from gets these.
WHERE = b"W"
#: Ends a summary, so that it can be found from the end of the stream too.
LENGTH = struct.Struct("<Q")
#: polars, for one, hands the functions within its objects to cloudpickle.
FROZEN_FUNCTION = re.compile(rb"cloudpickle\x94.{0,99}_make_function\x94", re.DOTALL)
Write = Callable[[Any], object]


class Broken(Unavailable):
    pass


class Unpacked(NamedTuple):
    values: dict[str, Any]
    #: Why each of the others is missing.
    refused: dict[str, str]


class _Records:
    def __init__(self, write: Write, tells_places: bool = False) -> None:
        self._write = write
        self._tells_places = tells_places

    def add(self, kind: bytes, data: Any) -> None:
        view = pickle.PickleBuffer(data).raw()
        self._write(HEADER.pack(kind, len(view)))
        self._write(view)

    def write(self, data: Any) -> None:
        if type(data) is bytes and len(data) < LARGE_BYTES and FROZEN_FUNCTION.search(data):
            raise Refused("a function that a library would copy with its globals as they were")
        self.add(PICKLE, data)

    def buffer(self, data: pickle.PickleBuffer) -> None:
        if self._tells_places and (place := place_of(data)):
            self.add(WHERE, PLACE.pack(*place))
        self.add(BUFFER, data)


def pack(
    values: dict[str, Any],
    write: Write,
    namespace: dict[str, Any],
    anchors: Sequence[object] = (),
    *,
    refused: dict[str, str] | None = None,
    is_apart: bool = False,
    tells_places: bool = False,
    deadline: float = math.inf,
) -> dict[str, str]:
    """Gives the names that are left out, and why, with any `refused` before.

    Only a process that `is_apart` may run the user's code.
    """
    records, modules = _Records(write, tells_places), set()

    def fault_in(some: dict[str, Any], to: _Records, runs_user_code: bool) -> str | None:
        pickler = Pickler(to, to.buffer, namespace, anchors, deadline)
        pickler.runs_user_code, pickler.is_apart = runs_user_code, is_apart
        pickler.roots = set(map(id, some.values()))
        try:
            pickler.dump(some)
        except Exception as error:
            to.add(START_OVER, b"")
            return f"it holds {error if isinstance(error, Refused) else describe(pickler.last_kind)}"
        modules.update(pickler.modules)
        return None

    refused = dict(refused or {})
    if fault_in(values, records, False):
        nowhere = _Records(len)
        faults = {name: fault for name in values if (fault := fault_in({name: values[name]}, nowhere, False))}
        # A class that holds a connection may know how to do without it.
        helped = {name for name in faults if is_apart and not fault_in({name: values[name]}, nowhere, True)}
        refused.update({name: fault for name, fault in faults.items() if name not in helped})
        rest = {name: value for name, value in values.items() if name not in refused}
        if fault := fault_in(rest, records, bool(helped)):
            refused.update(dict.fromkeys(rest, fault))
            fault_in({}, records, False)
    packages = {name.partition(".")[0] for name in modules} - sys.stdlib_module_names - {"", "__main__", __package__}
    versions = {name: version_of(name) for name in packages if not source_of(name)}
    summary = json.dumps({"refused": refused, "versions": versions}).encode()
    records.add(SUMMARY, summary + LENGTH.pack(len(summary)))
    return refused


def version_of(package: str) -> str:
    members = getattr(sys.modules.get(package), "__dict__", {})
    if type(version := members.get("__version__")) is str:
        return version
    with suppress(OSError, TypeError):
        return f"of file time {int(os.path.getmtime(members.get('__file__')))}"  # type: ignore[arg-type]
    return ""


def reader_of(file: Any) -> Read:
    def read(view: memoryview) -> None:
        while view:
            if not (count := file.readinto(view)):
                raise Broken("copying it failed or took too long")
            view = view[count:]

    return read


class Packed:
    """A stream that has been read. That changes nothing, where loading it may."""

    def __init__(
        self, read: Read, anchors: Sequence[object] = (), recycler: Recycler | None = None, most_bytes: float = math.inf
    ) -> None:
        self._anchors = anchors
        self._recycler = recycler or Recycler((), {})
        self._parts: dict[bytes, list[Any]] = {PICKLE: [], BUFFER: [], WHERE: [], SUMMARY: []}
        header = bytearray(HEADER.size)
        while not self._parts[SUMMARY]:
            read(memoryview(header))
            kind, length = HEADER.unpack(header)
            if length > most_bytes:
                raise ValueError
            if kind == START_OVER:
                self._parts.update({PICKLE: [], BUFFER: []})
            else:
                self._parts[kind].append(self._receive(read, length))

    def load(self) -> Unpacked:
        """Can be done once. The caller has to bind what it gives, which may have the memory of the present values."""
        parts, self._parts = self._parts, {}
        summary = json.loads(bytes(parts[SUMMARY][0][: -LENGTH.size]))
        for package, saved in summary["versions"].items():
            abandonable(partial(importlib.import_module, package))
            if (now := version_of(package)) != saved:
                raise Unavailable(f"it was saved with {package} {saved}, and this kernel has {package} {now}")
        # This gives the anchors the first places in the memo, which Python has no working way to set.
        prefix = b"".join(struct.pack("<ci3s", pickle.BININT, at, b"Q\x940") for at in range(len(self._anchors)))
        with self._recycler.settled(parts[BUFFER], staying=summary["refused"]) as buffers:
            unpickler = _Unpickler(io.BytesIO(b"".join([prefix, *parts.pop(PICKLE)])), buffers=buffers)
            unpickler.anchors = self._anchors
            return Unpacked(abandonable(unpickler.load), summary["refused"])

    def _receive(self, read: Read, length: int) -> Any:
        if self._parts[WHERE]:
            place = Place(*PLACE.unpack(self._parts[WHERE].pop()))
            if loan := self._recycler.lend(place, length, (one for one in self._parts[BUFFER] if type(one) is Loan)):
                loan.receive(read)
                return loan
        read(memoryview(buffer := allocate(length)))
        return buffer


def loaded(packed: Packed | Exception, names: Sequence[str]) -> Unpacked:
    """`packed` is an exception where these names could not even be read."""
    try:
        if isinstance(packed, Packed):
            return packed.load()
        reason = reason_for(packed)
    except Exception as error:
        reason = reason_for(error)
    return Unpacked({}, dict.fromkeys(names, reason))


def reason_for(error: Exception) -> str:
    return str(error) if isinstance(error, Unavailable) else f"loading it raised {type(error).__name__}: {error}"[:200]


class _Unpickler(pickle.Unpickler):
    anchors: Sequence[object] = ()

    def persistent_load(self, position: int) -> object:
        return self.anchors[position]

    def find_class(self, module: str, name: str) -> Any:
        # The package's name differs with each build.
        return getattr(rebuilding, name) if module.startswith("_notebench_probe_") else super().find_class(module, name)
