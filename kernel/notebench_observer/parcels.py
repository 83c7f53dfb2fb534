"""A parcel is a group of variables that share objects, as they were between two changes."""

from __future__ import annotations

import io
import math
import os
import signal
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .background import MAY_FORK, fork_quietly, offer_to_be_killed
from .fingerprints import OverBudget, objects_in
from .memory import SETTING, Memory
from .packing import Unpacked, Write, pack, reader_of, unpack
from .traits import Traits

#: How long pickling may go without giving a byte. A library whose threads did not come along with a fork may hang.
PATIENCE_SECONDS = 15
SLOWEST_BYTES_PER_SECOND = 20e6


class Parcel:
    def __init__(self, names: Iterable[str], memory: Memory, first: int) -> None:
        self.names = sorted(names)
        records = [memory.variables.records.get(name) for name in self.names]
        self.traits: dict[str, Traits] = {
            name: record.traits for name, record in zip(self.names, records, strict=True) if record
        }
        self.size = sum(record.size for record in records if record)
        #: Of a setting, by which this kernel can put it back.
        self.digest = memory.settings.in_force.get(self.names[0].removeprefix(SETTING))
        #: The numbers of the first and last runs that began with these values.
        self.first = first
        self.last = math.inf
        #: Without it, only a fork from that time has them.
        self.data: bytes | None = None
        #: The names that pickle has been seen to refuse.
        self.refused: set[str] = set()

    @property
    def is_setting(self) -> bool:
        return self.names[0].startswith(SETTING)

    def write(self, memory: Memory, write: Write, names: Iterable[str] | None = None, **options: Any) -> dict[str, str]:
        """Takes the values as they are in this process."""
        values = {name: memory.state_of(name) for name in names or self.names}
        return pack(values, write, memory.variables.namespace, **options)

    def fill(self, memory: Memory, deadline: float, most_bytes: int, *, takes_part: bool) -> None:
        """Leaves it empty rather than pass a limit. Unless it `takes_part`, so too if a value cannot be pickled."""
        output = io.BytesIO()

        def write(data: Any) -> None:
            if output.tell() + len(data) > most_bytes or time.perf_counter() > deadline:
                raise OverBudget
            output.write(data)

        try:
            self.refused = set(self.write(memory, write, deadline=deadline))
            if takes_part or not self.refused:
                self.data = output.getvalue()
        except OverBudget:
            pass

    def open(self) -> Unpacked:
        return unpack(reader_of(io.BytesIO(self.data or b"")))


def anchors_in(names: Sequence[str], memory: Memory) -> list[object]:
    """The objects that these variables are made of, in an order that is the same in every fork that has them."""
    namespace = memory.variables.namespace
    found = {id(one): one for name in names for one in objects_in(memory.value_of(name), namespace)}
    return list(found.values())


def write_apart(work: Callable[[Write], object], write: Write, size: int) -> bool:
    """Has a fork do the work, so that it can neither change a value here nor hang. Says whether that ended well."""
    if not MAY_FORK:
        work(write)
        return True
    seconds = PATIENCE_SECONDS + int(size / SLOWEST_BYTES_PER_SECOND)

    def write_in_time(data: Any) -> None:
        signal.alarm(0)
        write(data)
        signal.alarm(seconds)

    if worker := fork_quietly():
        return os.waitpid(worker, 0)[1] == 0
    status = 1
    try:
        offer_to_be_killed()
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)
        work(write_in_time)
        status = 0
    finally:
        os._exit(status)


def writer_to(descriptor: int) -> Write:
    def write(data: Any) -> None:
        view = memoryview(data)
        while view:
            view = view[os.write(descriptor, view[: 1 << 26]) :]

    return write
