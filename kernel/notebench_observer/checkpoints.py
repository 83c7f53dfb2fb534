"""Keeps the variables as they were before each run: small ones as pickles, and large ones in forks of the kernel."""

from __future__ import annotations

import atexit
import math
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .admission import make_room
from .background import MAY_FORK, fork_seconds, reap
from .holder import Holder
from .library_values import is_connection
from .memory import SETTING, Memory
from .parcels import Parcel
from .rebuilding import token_of
from .reports import FORKLESS_SECONDS, Json, Reports
from .room import MB, memory_room
from .saved_state import State, describe_session
from .syntax import Statement

MOST_CHECKPOINTS = 100
MOST_HOLDERS = 16
#: The newest are kept however little work they save.
RECENT_CHECKPOINTS, RECENT_HOLDERS = 20, 4
#: Without a fork, pickling may take this share of the time that runs have taken, and this much in any case.
PICKLING_SHARE, LEAST_PICKLING_SECONDS = 0.1, 0.02
MOST_PICKLED_BYTES = 32 * MB if MAY_FORK else 1024 * MB


@dataclass(eq=False)
class Checkpoint:
    #: The numbers of the first and last runs that began with these values.
    first: int
    last: int
    parcels: dict[str, Parcel]
    #: The seconds of work between the last checkpoint and this.
    worth: float


class Checkpoints:
    def __init__(self, shell: Any, memory: Memory, reports: Reports, state: State) -> None:
        self.is_on = os.environ.get("NOTEBENCH_CHECKPOINTS") != "0"
        self.kept: list[Checkpoint] = []
        self.state = state
        #: Values that no pickle can hold, by the number of the run that began with them. They go when a cell begins.
        self.set_aside: dict[int, dict[str, object]] = {}
        self._shell = shell
        self._memory = memory
        self._reports = reports
        self._holders: list[Holder] = []
        self._warden: Holder | None = None
        #: The seconds of work since the last checkpoint and the last holder, and those that pickling may yet take.
        self._work = self._unheld_work = self._credit = 0.0
        self._pickled_bytes = 0
        self._pid = os.getpid()
        if MAY_FORK:
            # After `exit()`, as after a crash, there is something to rewind to.
            atexit.register(lambda: self._end_holders() if shell.kernel.is_ending else None)

    def note_work(self, seconds: float) -> None:
        self._work += seconds
        self._unheld_work += seconds
        self._credit += seconds * PICKLING_SHARE

    def take(self, *, is_thorough: bool = False) -> None:
        """For the run that comes next. One that `is_thorough` pickles for as long as it takes, where it cannot fork."""
        if not self.is_on or os.getpid() != self._pid:
            return
        state, number = self.state, self._reports.count
        warden = self._warden if self._warden and self._warden.is_alive else None
        changed = self._reports.changes.names_since(state.number) if state.number < number else set()
        state.number = number
        made, removed = self._regroup(changed) if changed else ([], set())
        if changed or not self.kept:
            self._fill(made, math.inf if is_thorough else max(self._credit, LEAST_PICKLING_SECONDS))
            self.kept.append(Checkpoint(number, number, dict(state.parcels), self._work))
            self._work = 0
            self._trim()
        self.kept[-1].last = number
        if is_thorough and not MAY_FORK:
            self._fill({parcel for parcel in state.parcels.values() if not parcel.data}, math.inf)
        if MAY_FORK and state.parcels:
            session, state.session = state.session, describe_session(self._memory, self._shell)
            if warden is None or not all(parcel.data or parcel.is_setting for parcel in made):
                self._fork(warden)
            if warden and warden is self._warden and (changed or session != state.session):
                warden.amend(state, made, removed)

    def wait_until_ready(self) -> None:
        if self._warden:
            self._warden.wait_until_ready()

    def make_room_for(self, statement: Statement, reached: set[str]) -> None:
        """`reached` are the globals of the functions that it calls. One that assigns nothing is left to the warden."""
        records = self._memory.variables.records
        if MAY_FORK and self.is_on and (statement.may_bind or statement.targets) and not statement.is_definition:
            large = {name for name in statement.reads | reached if name in records and not records[name].is_small}
            if large:
                holders = sorted(self._holders, key=lambda one: (one is self._warden, one.worth))
                make_room(holders, self._reports, map(records.__getitem__, large), bool(large & statement.rewrites))

    def before(self, first: int, last: float) -> list[Checkpoint]:
        """Those with which any of these runs began, the newest first."""
        return [one for one in reversed(self.kept) if one.first <= last and first <= one.last]

    def find(self, name: str, spans: list[list[int]]) -> tuple[Checkpoint, int] | None:
        """One that has the name as it was in any of these spans of runs, and the number of such a run."""
        for first, last in spans:
            for one in self.before(first, last):
                if name in one.parcels and self.has(one.parcels[name]):
                    return one, min(one.last, last)
        return None

    def holder_of(self, parcel: Parcel) -> Holder | None:
        return next((one for one in reversed(self._holders) if one.has(parcel) and one.is_alive), None)

    def has(self, parcel: Parcel) -> bool:
        return parcel.data is not None or self.holder_of(parcel) is not None

    def describe(self) -> list[Json]:
        parcels = {parcel for one in self.kept for parcel in one.parcels.values()}
        # What has not changed since needs no copy.
        missing = {parcel for parcel in parcels if parcel.last < math.inf and not self.has(parcel)}
        return [
            {"first": one.first, "last": one.last, "lacks": _names_among(missing, one) if missing else []}
            for one in self.kept
        ]

    def present(self) -> State:
        """All that the kernel holds now, in parcels of its own."""
        state = State(None, self.state.host)
        state.number, state.session = self._reports.count, describe_session(self._memory, self._shell)
        state.replace(self._parcels_of(self._reports.changes.names_since(0), state.number), ())
        self._fill(set(state.parcels.values()), 0, small_seconds=math.inf)
        return state

    def forget(self) -> None:
        self._end_holders()
        self.kept.clear()
        self.set_aside.clear()

    def _regroup(self, changed: set[str]) -> tuple[list[Parcel], set[str]]:
        state = self.state
        names: set[str] = set()
        while new := changed - names:
            names |= new
            changed |= self._memory.variables.group_of(new)
            for old in {state.parcels[name] for name in new if name in state.parcels}:
                old.last = self.kept[-1].last if self.kept else old.first
                changed.update(old.names)
        made = self._parcels_of(names, state.number)
        state.replace(made, names)
        return made, names

    def _parcels_of(self, names: set[str], number: int) -> list[Parcel]:
        memory, parcels = self._memory, []
        left = set(filter(memory.has, names))
        while left:
            name = left.pop()
            group = {name} | (memory.variables.group_of({name}) & left)
            left -= group
            parcels.append(Parcel(group, memory, number))
            # A fork has to know the token by which the kernel will find the class again.
            for value in map(memory.variables.namespace.get, group):
                if issubclass(type(value), type) and value.__module__ == "__main__":
                    token_of(value)
        return parcels

    def _fill(self, parcels: Iterable[Parcel], seconds: float, small_seconds: float = 0) -> None:
        started, records = time.perf_counter(), self._memory.variables.records
        deadline = started + (max(small_seconds, fork_seconds()) if MAY_FORK else seconds)
        budget = 0
        for parcel in sorted(parcels, key=lambda parcel: parcel.size):
            # Asking the system for its free memory costs more than pickling a small value.
            if not MAY_FORK and (not budget or parcel.size >= MB):
                budget = self._budget()
            if parcel.is_setting:
                parcel.fill(self._memory, math.inf, MB, takes_part=True)
            elif MAY_FORK:
                if all(records[name].is_small and not records[name].traits.kinds for name in parcel.names):
                    parcel.fill(self._memory, deadline, 2 * MB, takes_part=False)
                elif all(is_connection(self._memory.value_of(name)) for name in parcel.names):
                    # A fork could not hand these over either.
                    parcel.fill(self._memory, deadline, MB, takes_part=True)
            elif parcel.size < budget and (seconds or self._is_quick(parcel)):
                parcel.fill(self._memory, deadline if seconds else math.inf, budget, takes_part=True)
            self._pickled_bytes += len(parcel.data or b"")
        self._credit = max(self._credit - (time.perf_counter() - started), 0)

    def _is_quick(self, parcel: Parcel) -> bool:
        """A value that was too slow to digest has no size."""
        records = self._memory.variables.records
        return parcel.size < MB and not any(records[name].seconds >= FORKLESS_SECONDS for name in parcel.names)

    @staticmethod
    def _budget() -> int:
        room = None if MAY_FORK else memory_room()
        return min(room.free // 8, MOST_PICKLED_BYTES) if room else 32 * MB

    def _trim(self) -> None:
        if len(self.kept) > MOST_CHECKPOINTS:
            _drop_least(self.kept, RECENT_CHECKPOINTS)
        # The count only ever errs upwards, and is put right here.
        while self._pickled_bytes > MB and self._pickled_bytes > self._budget():
            older = {parcel for one in self.kept for parcel in one.parcels.values()} - set(self.state.parcels.values())
            self._pickled_bytes = sum(len(parcel.data or b"") for parcel in older)
            if self._pickled_bytes > self._budget():
                _drop_least(self.kept, 2 if len(self.kept) > 2 else 1)

    def _fork(self, warden: Holder | None) -> None:
        reap()
        holders = self._holders = [one for one in self._holders if one.is_alive]
        if (room := memory_room()) and room.free < room.reserve:
            return
        if len(holders) >= MOST_HOLDERS:
            _drop_least(holders, RECENT_HOLDERS).end()
        with suppress(OSError):
            new = Holder(self._memory, self.state, sorted(holders, key=lambda one: one.worth), self._unheld_work)
            # A warden that had to go has passed the duty on to any of them.
            for old in [warden] if warden else holders:
                old.retire()
            holders.append(new)
            self._warden, self._unheld_work = new, 0

    def _end_holders(self) -> None:
        while self._holders and os.getpid() == self._pid:
            self._holders.pop().end()


def _drop_least(items: list[Any], recent: int) -> Any:
    """The work that it saved is then saved by the next."""
    at = min(range(len(items) - recent), key=lambda at: items[at].worth)
    items[at + 1].worth += items[at].worth
    return items.pop(at)


def _names_among(parcels: set[Parcel], checkpoint: Checkpoint) -> list[str]:
    return [name for name, parcel in checkpoint.parcels.items() if parcel in parcels and not name.startswith(SETTING)]
