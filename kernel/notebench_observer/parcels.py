"""A parcel is a group of variables that share objects, as they were between two changes."""

from __future__ import annotations

import io
import math
import os
import signal
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .background import MAY_FORK, Job, finish_on_new_thread, fork_quietly, offer_to_be_killed
from .fingerprints import ATOMS, OverBudget, objects_in
from .memory import SETTING, Memory
from .packing import Packed, Write, pack, reader_of
from .traits import Traits

#: How long pickling may go without giving a byte. A library whose threads did not come along with a fork may hang.
PATIENCE_SECONDS = 15
SLOWEST_BYTES_PER_SECOND = 20e6


class Parcel:
    def __init__(self, names: Iterable[str], memory: Memory, first: int) -> None:
        self.names = sorted(names)
        records = [memory.variables.records.get(name) for name in self.names]
        #: Most values have none, and empty ones would be most of what a small parcel takes.
        self.traits: dict[str, Traits] = {
            name: record.traits
            for name, record in zip(self.names, records, strict=True)
            if record and any(vars(record.traits).values())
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
        self.refused: tuple[str, ...] = ()

    @property
    def is_setting(self) -> bool:
        return self.names[0].startswith(SETTING)

    def write(self, memory: Memory, write: Write, names: Iterable[str], **options: Any) -> dict[str, str]:
        """Takes the values as they are in this process."""
        values = {name: memory.state_of(name) for name in names}
        return pack(values, write, memory.variables.namespace, **options)

    def write_apart(
        self,
        memory: Memory,
        write: Write,
        names: Sequence[str],
        *,
        is_careful: bool,
        find_anchors: Callable[[], list[object]] = list,
        tells_places: bool = False,
    ) -> bool:
        """One that `is_careful` first tries each name alone, so that a value which hangs does not take the others."""

        def writing(some: Sequence[str], stuck: Sequence[str] = ()) -> Callable[[Write], object]:
            refused = dict.fromkeys(stuck, "copying it hangs or crashes")
            options = {"refused": refused, "is_apart": True, "tells_places": tells_places}
            return lambda write: self.write(memory, write, some, anchors=find_anchors(), **options)

        stuck = [name for name in names if is_careful and not _write_apart(writing([name]), len, self.size)]
        return _write_apart(writing([name for name in names if name not in stuck], stuck), write, self.size)

    def split(self, memory: Memory) -> list[Parcel]:
        """Variables whose digests were not in when it was made are in it together, whether they share or not."""

        def find_groups() -> list[list[str]]:
            groups: list[tuple[list[str], dict[int, object]]] = []
            for name in self.names:
                names, objects = [name], {id(one): one for one in anchors_in([name], memory) if type(one) not in ATOMS}
                for other in [group for group in groups if not group[1].keys().isdisjoint(objects)]:
                    groups = [group for group in groups if group is not other]
                    names, objects = names + other[0], objects | other[1]
                groups.append((names, objects))
            return [names for names, _ in groups]

        if self.data or len(self.names) == 1:
            return [self]
        job = Job(find_groups, None)
        while not job.wait(0.25):
            pass
        return [Parcel(names, memory, self.first) for names in job.result() or [self.names]]

    def fill(self, memory: Memory, deadline: float, most_bytes: int, *, takes_part: bool) -> None:
        """Leaves it empty rather than pass a limit. Unless it `takes_part`, so too if a value cannot be pickled."""
        output = io.BytesIO()

        def write(data: Any) -> None:
            if output.tell() + len(data) > most_bytes or time.perf_counter() > deadline:
                raise OverBudget
            output.write(data)

        try:
            self.refused = tuple(self.write(memory, write, self.names, deadline=deadline))
            if takes_part or not self.refused:
                self.data = output.getvalue()
        except OverBudget:
            pass

    def open(self) -> Packed:
        return Packed(reader_of(io.BytesIO(self.data or b"")))


def anchors_in(names: Sequence[str], memory: Memory) -> list[object]:
    """The objects that these variables are made of, in an order that is the same in every fork that has them."""
    namespace = memory.variables.namespace
    found = {id(one): one for name in names for one in objects_in(memory.value_of(name), namespace)}
    return list(found.values())


def _write_apart(work: Callable[[Write], object], write: Write, size: int) -> bool:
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
    try:
        offer_to_be_killed()
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)
        finish_on_new_thread(lambda: work(write_in_time))
    finally:
        os._exit(1)


def writer_to(descriptor: int) -> Write:
    def write(data: Any) -> None:
        view = memoryview(data)
        while view:
            view = view[os.write(descriptor, view[: 1 << 26]) :]

    return write
