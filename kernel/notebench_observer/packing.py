"""Turns variables into a stream of records and back. The stream goes to memory, through a pipe, or into a file.

A record is a kind, a length and bytes. Large data has records of its own, and so is copied only once.
"""

from __future__ import annotations

import importlib
import io
import json
import math
import mmap
import os
import pickle
import re
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from . import rebuilding
from .pickling import Pickler, Refused, describe
from .places import source_of
from .room import memory_room

HEADER = struct.Struct("<cQ")
PICKLE, BUFFER, START_OVER, SUMMARY = b"P", b"B", b"O", b"S"
#: Ends a summary, so that it can be found from the end of the stream too.
LENGTH = struct.Struct("<Q")
LARGE_BYTES = 1 << 20
#: polars, for one, hands the functions within its objects to cloudpickle.
FROZEN_FUNCTION = re.compile(rb"cloudpickle\x94.{0,99}_make_function\x94", re.DOTALL)
Write = Callable[[Any], object]
#: Fills the buffer, or raises.
Read = Callable[[memoryview], None]


class Unavailable(Exception):
    """Its text says why values cannot be had, in the words of a reply."""


class Broken(Unavailable):
    pass


class OutOfRoom(Unavailable):
    pass


class Unpacked(NamedTuple):
    values: dict[str, Any]
    #: Why each of the others is missing.
    refused: dict[str, str]


class Block(mmap.mmap):
    """Private memory, which unlike a `bytearray` need not be cleared first."""


class _Records:
    def __init__(self, write: Write) -> None:
        self._write = write

    def add(self, kind: bytes, data: Any) -> None:
        view = pickle.PickleBuffer(data).raw()
        self._write(HEADER.pack(kind, len(view)))
        self._write(view)

    def write(self, data: Any) -> None:
        if type(data) is bytes and len(data) < LARGE_BYTES and FROZEN_FUNCTION.search(data):
            raise Refused("a function that a library would copy with its globals as they were")
        self.add(PICKLE, data)

    def buffer(self, data: pickle.PickleBuffer) -> None:
        self.add(BUFFER, data)


def pack(
    values: dict[str, Any],
    write: Write,
    namespace: dict[str, Any],
    anchors: Sequence[object] = (),
    *,
    refused: dict[str, str] | None = None,
    is_apart: bool = False,
    deadline: float = math.inf,
) -> dict[str, str]:
    """Gives the names that are left out, and why, with any `refused` before.

    Only a process that `is_apart` may run the user's code.
    """
    records, modules = _Records(write), set()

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


def unpack(
    read: Read, anchors: Sequence[object] = (), check: Callable[[], None] = lambda: None, most_bytes: float = math.inf
) -> Unpacked:
    """`check` is called when all has been read and nothing has been loaded."""
    # This gives the anchors the first places in the memo, which Python has no working way to set.
    prefix = b"".join(struct.pack("<ci3s", pickle.BININT, at, b"Q\x940") for at in range(len(anchors)))
    parts: dict[bytes, list[Any]] = {PICKLE: [], BUFFER: [], SUMMARY: []}
    header = bytearray(HEADER.size)
    while not parts[SUMMARY]:
        read(memoryview(header))
        kind, length = HEADER.unpack(header)
        if length > most_bytes:
            raise ValueError
        if kind == START_OVER:
            parts.update({PICKLE: [], BUFFER: []})
        else:
            parts[kind].append(_allocate(length))
            read(memoryview(parts[kind][-1]))
    check()
    summary = json.loads(bytes(parts[SUMMARY][0][: -LENGTH.size]))
    for package, saved in summary["versions"].items():
        importlib.import_module(package)
        if (now := version_of(package)) != saved:
            raise Unavailable(f"it was saved with {package} {saved}, and this kernel has {package} {now}")
    unpickler = _Unpickler(io.BytesIO(b"".join([prefix, *parts.pop(PICKLE)])), buffers=parts[BUFFER])
    unpickler.anchors = anchors
    return Unpacked(unpickler.load(), summary["refused"])


def reason_for(error: Exception) -> str:
    return str(error) if isinstance(error, Unavailable) else f"loading it raised {type(error).__name__}: {error}"[:200]


class _Unpickler(pickle.Unpickler):
    anchors: Sequence[object] = ()

    def persistent_load(self, position: int) -> object:
        return self.anchors[position]

    def find_class(self, module: str, name: str) -> Any:
        # The package's name differs with each build.
        return getattr(rebuilding, name) if module.startswith("_notebench_probe_") else super().find_class(module, name)


def _allocate(length: int) -> Any:
    if length < LARGE_BYTES:
        return bytearray(length)
    if (room := memory_room()) and length > room.free - room.reserve // 2:
        raise OutOfRoom("there is not enough free memory for it")
    if sys.platform == "win32":
        return Block(-1, length)
    block = Block(-1, length, mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):
        block.madvise(mmap.MADV_HUGEPAGE)
    return block
