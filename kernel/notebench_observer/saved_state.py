"""Writes all variables into a folder, and reads them in another kernel. The folder is history/saved_states.ts's."""

from __future__ import annotations

import importlib
import json
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from .background import MAY_FORK
from .buffers import OutOfRoom, Unavailable
from .fingerprints import OverBudget
from .interrupts import abandonable
from .memory import SETTING, Memory
from .packing import LENGTH, Packed, Unpacked, Write, loaded, reader_of
from .parcels import Parcel, writer_to
from .traits import Traits

Json = dict[str, Any]
PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
MOST_BYTES = 20_000_000_000
SLICE_BYTES = 1 << 22
#: How long a fork that has outlived its kernel waits for the host to make the folder, which asks it to save.
RESCUE_PATIENCE_SECONDS = 5
#: Imports depend on these.
FIRST_SETTINGS = tuple(f"{SETTING}{group}:" for group in ("environment", "process", "sys.path"))
DROPPED = "it was dropped to save memory"


class State:
    """All that the kernel holds before the run of this number."""

    def __init__(self, rescue_folder: str | None, host: int) -> None:
        self.number = 0
        self.parcels: dict[str, Parcel] = {}
        #: What goes with the variables: the imports and IPython's extensions.
        self.session: Json = {}
        self.rescue_folder = rescue_folder
        self.host = host

    def replace(self, parcels: Iterable[Parcel], removed: Iterable[str]) -> None:
        for name in removed:
            self.parcels.pop(name, None)
        self.parcels.update((name, parcel) for parcel in parcels for name in parcel.names)


def rescue(state: State, memory: Memory, forked_at: int) -> None:
    deadline = time.monotonic() + RESCUE_PATIENCE_SECONDS
    while state.rescue_folder and time.monotonic() < deadline:
        os.kill(state.host, 0)
        if os.path.isdir(state.rescue_folder):
            return save(state, memory, state.rescue_folder, forked_at)
        time.sleep(0.01)
    return None


def save(state: State, memory: Memory, folder: str, known_until: int) -> None:
    """This process has the values of the parcels that began by `known_until`."""
    import shutil

    with _created(folder, f"writer-{os.getpid()}"), _created(folder, "values") as file:
        budget = min(shutil.disk_usage(folder).free // 2, MOST_BYTES)
        append = writer_to(file.fileno())

        def write(data: Any) -> None:
            if file.tell() + len(data) > budget:
                raise OverBudget
            if sys.platform != "win32":
                os.kill(state.host, 0)
            append(data)

        entries, lost = [], {}
        parcels = [
            part
            for parcel in set(state.parcels.values())
            for part in (parcel.split(memory) if MAY_FORK and parcel.first <= known_until else [parcel])
        ]
        for parcel in sorted(parcels, key=lambda parcel: (parcel.size, parcel.names)):
            start = file.tell()
            fault = _append(parcel, memory, write, file) if parcel.data or parcel.first <= known_until else DROPPED
            if fault:
                is_full = max(file.tell(), start + parcel.size) > budget - SLICE_BYTES
                lost.update(dict.fromkeys(parcel.names, "there was no room for it on disk" if is_full else fault))
                file.truncate(file.seek(start))
            else:
                entries.append(_describe(parcel, file, start))
                lost.update(_summary_before(file)["refused"])
    index = {"python": PYTHON, "number": state.number, "session": state.session, "parcels": entries, "lost": lost}
    with _created(folder, "index.part") as file:
        writer_to(file.fileno())(json.dumps(index).encode())
    os.replace(os.path.join(folder, "index.part"), os.path.join(folder, "index.json"))


class Saved:
    """Saved state that has been read, which changes nothing."""

    def __init__(self, folder: str) -> None:
        with open(os.path.join(folder, "index.json"), "rb") as file:
            index = json.load(file)
        self._session = index["session"]
        self._is_usable = index["python"] == PYTHON
        refusal = Unavailable(f"it was saved by {index['python']}, and this kernel is {PYTHON}")
        with open(os.path.join(folder, "values"), "rb", buffering=0) as values:
            self._read = [(entry, _read(entry, values) if self._is_usable else refusal) for entry in index["parcels"]]

    def load(self, memory: Memory, shell: Any) -> Iterator[tuple[Unpacked, dict[str, Traits]]]:
        """The caller puts each in place before it takes the next."""
        yield from self._load(lambda name: name.startswith(FIRST_SETTINGS))
        if self._is_usable:
            _resume_session(self._session, shell)
            memory.imports.update(dict.fromkeys(self._session["imports"]))
            memory.follow_new_modules()
        yield from self._load(lambda name: not name.startswith(FIRST_SETTINGS))

    def _load(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[Unpacked, dict[str, Traits]]]:
        for entry, packed in self._read:
            if is_wanted(entry["names"][0]):
                traits = {
                    name: Traits(**{kind: set(items) for kind, items in one.items()})
                    for name, one in entry["traits"].items()
                }
                yield loaded(packed, entry["names"]), traits


def describe_session(memory: Memory, shell: Any) -> Json:
    return {"imports": list(memory.imports), "extensions": sorted(shell.extension_manager.loaded)}


def _resume_session(session: Json, shell: Any) -> None:
    # A variable that needs one which now fails will say so.
    for name in session["imports"]:
        with suppress(Exception):
            abandonable(partial(importlib.import_module, name))
    for name in session["extensions"]:
        with suppress(Exception):
            abandonable(partial(shell.extension_manager.load_extension, name))


def _created(folder: str, name: str) -> BinaryIO:
    return open(os.path.join(folder, name), "x+b", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600))


def _append(parcel: Parcel, memory: Memory, write: Write, file: BinaryIO) -> str | None:
    start = file.tell()
    try:
        if parcel.data:
            write(parcel.data)
            return None
        for is_careful in (False, True) if parcel.names[1:] else (False,):
            file.truncate(file.seek(start))
            if parcel.write_apart(memory, write, parcel.names, is_careful=is_careful):
                return None
    except OverBudget:
        return "there was no room for it on disk"
    return "saving it failed or took too long"


def _describe(parcel: Parcel, file: BinaryIO, start: int) -> Json:
    end, checksum = file.tell(), 0
    file.seek(start)
    while chunk := file.read(SLICE_BYTES):
        checksum = zlib.crc32(chunk, checksum)
    traits = {
        name: {
            kind: sorted(items) for kind, items in vars(one).items() if items and kind in ("paths", "stores", "uses")
        }
        for name, one in parcel.traits.items()
    }
    return {"names": parcel.names, "start": start, "end": end, "checksum": checksum, "traits": traits}


def _summary_before(file: BinaryIO) -> Json:
    end = file.tell()
    file.seek(end - LENGTH.size)
    [length] = LENGTH.unpack(file.read(LENGTH.size))
    file.seek(end - LENGTH.size - length)
    summary: Json = json.loads(file.read(length))
    file.seek(end)
    return summary


def _read(entry: Json, file: Any) -> Packed | Exception:
    from concurrent.futures import ThreadPoolExecutor

    checksum, fill = 0, reader_of(file)

    def add(piece: Any) -> None:
        nonlocal checksum
        checksum = zlib.crc32(piece, checksum)

    def read(view: memoryview) -> None:
        for start in range(0, len(view), SLICE_BYTES):
            fill(piece := view[start : start + SLICE_BYTES])
            # A header's buffer is used again.
            summing.submit(add, piece if len(piece) > 64 else bytes(piece))

    file.seek(entry["start"])
    try:
        # The sum takes about as long as the reading, and neither needs the GIL.
        with ThreadPoolExecutor(1) as summing:
            packed = Packed(read, most_bytes=entry["end"] - entry["start"])
        if checksum == entry["checksum"] and file.tell() == entry["end"]:
            return packed
    except Exception as error:
        if isinstance(error, OutOfRoom):
            return error.with_traceback(None)
    return Unavailable("its saved copy is damaged")
