"""Puts earlier values in place, and reports that as a run of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from .background import MAY_FORK
from .buffers import Unavailable
from .checkpoints import Checkpoint, Checkpoints
from .interrupts import uninterrupted
from .memory import DEFAULT_DATABASE, MODULE, SETTING, Memory
from .packing import Packed, Unpacked, loaded, reason_for
from .parcels import Parcel
from .reports import Json, Reports
from .run import Run
from .saved_state import DROPPED
from .settings import INITIAL
from .traits import Traits

#: In place of a run's number, for a value from saved state.
FROM_DISK = -1
ONLY_CODE = "only its code can set it"
NOT_KEPT = DROPPED if MAY_FORK else "copying it would have cost too much on a kernel that cannot fork"


class Fetched(NamedTuple):
    parcel: Parcel
    number: int
    #: The values that need no copy, the names of those that do, and of the rest of the parcel that is as it was.
    kept: dict[str, object]
    names: list[str]
    unchanged: list[str]
    packed: Packed | Exception | None


class Restoration:
    def __init__(self, memory: Memory, reports: Reports, checkpoints: Checkpoints) -> None:
        self.run = Run(None)
        self.run.facts.add("restores")
        #: Why each could not be brought back.
        self.lost: dict[str, str] = {}
        self._memory = memory
        self._reports = reports
        self._checkpoints = checkpoints
        self._removed: set[str] = set()
        self._number = reports.count

    @contextmanager
    def of(self, sources: dict[str, tuple[Checkpoint, int]]) -> Iterator[None]:
        """Takes each name as it was before the run of that number, and then the changes that the block makes.

        An interrupt is heeded until all have been fetched, which changes nothing, and is too late after that.
        """
        wanted: dict[Parcel, tuple[int, list[str]]] = {}
        for name, (checkpoint, number) in sources.items():
            if not name.startswith(SETTING):
                wanted.setdefault(checkpoint.parcels[name], (number, []))[1].append(name)
        changed = {number: self._reports.changes.names_since(number) for number in {one for one, _ in wanted.values()}}
        fetched = [self._fetch(parcel, names, changed[number], number) for parcel, (number, names) in wanted.items()]
        # What has come back may share objects with these again.
        self.run.reads.update((name, False) for parcel in wanted for name in parcel.names if self._memory.has(name))
        with uninterrupted():
            try:
                while fetched:
                    self._load(fetched.pop(0))
                self._set_settings({name: one for name, one in sources.items() if name.startswith(SETTING)})
                yield
            finally:
                self._number = self._reports.count
                self._reports.add(self.run)

    def put(self, unpacked: Unpacked, traits: dict[str, Traits], number: int) -> None:
        self.lost.update(unpacked.refused)
        # A class is rewound in place, which its other instances would show.
        partners = self._memory.variables.group_of(set(unpacked.values))
        self.run.reads.update(dict.fromkeys(partners - unpacked.values.keys() - self.run.bound.keys(), False))
        for name, value in unpacked.values.items():
            try:
                self._assign(name, value, traits.get(name, Traits()))
                self.run.restored[name] = number
            except Exception as error:
                self.lost[name] = reason_for(error)

    def remove(self, names: Iterable[str]) -> None:
        """Leaves each as it is in a new kernel."""
        memory = self._memory
        for name in filter(memory.has, names):
            if name.startswith(SETTING):
                if not self.set_setting(name.removeprefix(SETTING), INITIAL):
                    self.lost[name] = "only a restart undoes it"
            elif name == DEFAULT_DATABASE:
                self.lost[name] = "it holds a database"
            elif name.startswith(MODULE):
                if memory.variables.records[name].digest != memory.baselines.get(name):
                    memory.reset_module(name)
                    self.run.reset.add(name)
            else:
                del memory.variables.namespace[name]
                self._removed.add(name)

    def set_setting(self, key: str, digest: str) -> bool:
        # A folder may have gone, or a library refuse its old value.
        with suppress(Exception):
            if self._memory.settings.restore(key, digest):
                self.run.settings_written[key] = digest
                return True
        return False

    @property
    def outcome(self) -> Json:
        return {
            "number": self._number,
            "restored": sorted(self.run.restored),
            "removed": sorted(self._removed),
            "lost": self.lost,
        }

    def _fetch(self, parcel: Parcel, names: list[str], changed: set[str], number: int) -> Fetched:
        aside = self._checkpoints.set_aside.get(number, {})
        kept = {name: aside[name] for name in names if name in aside}
        names = [name for name in names if name not in kept and name in changed]
        unchanged = [name for name in parcel.names if name not in changed and name not in names]
        packed: Packed | Exception | None = None
        try:
            if names and parcel.data:
                packed = parcel.open()
            elif names and (holder := self._checkpoints.holder_of(parcel)):
                packed = holder.fetch(parcel, names, unchanged, self._memory)
            elif names:
                raise Unavailable(NOT_KEPT)
        except Exception as error:
            packed = Unavailable(reason_for(error))
        return Fetched(parcel, number, kept, names, unchanged, packed)

    def _load(self, fetched: Fetched) -> None:
        parcel, number, kept, names, unchanged, packed = fetched
        copies, faults = loaded(packed, names) if packed else ({}, {})
        # From a pickle the unchanged ones come along, since they share objects with the others.
        values = {name: copies[name] for name in (*names, *unchanged) if name in copies}
        refused = {name: faults[name] for name in names if name in faults}
        self.put(Unpacked({**kept, **values}, refused), parcel.traits, number)

    def _set_settings(self, sources: dict[str, tuple[Checkpoint, int]]) -> None:
        for name, (checkpoint, number) in sources.items():
            digest = checkpoint.parcels[name].digest
            if digest is not None and self.set_setting(name.removeprefix(SETTING), digest):
                self.run.restored[name] = number
            else:
                self.lost[name] = ONLY_CODE

    def _assign(self, name: str, value: object, traits: Traits) -> None:
        if name.startswith(SETTING):
            digest = self._memory.adopt_setting(name, value)
            if digest is None or not self.set_setting(name.removeprefix(SETTING), digest):
                raise Unavailable(ONLY_CODE)
        elif name.startswith(MODULE):
            if not self._memory.set_module_state(name, value):
                raise Unavailable("its code, or what its functions and classes hold, has changed")
            self.run.reads[name] = False
        else:
            self._memory.variables.namespace[name] = value
            self.run.bound[name] = traits
            self.run.reads.pop(name, None)
            self._memory.function_globals |= traits.uses | traits.stores
