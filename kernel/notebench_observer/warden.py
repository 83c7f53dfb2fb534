"""Keeps what a kernel's forks hold within what is free. The newest fork does this, since a cell may hold the GIL."""

from __future__ import annotations

import os
from typing import Protocol

from .background import offer_to_be_killed
from .room import held_by, memory_room, resident

#: No program takes memory faster than this, which tells how long it is safe not to look.
FASTEST_BYTES_PER_SECOND = 8e9
SHORTEST_SECONDS, LONGEST_SECONDS = 0.01, 1.0


class Ward(Protocol):
    pid: int
    worth: float

    def dismiss(self) -> None: ...
    def make_warden(self) -> None: ...


class Warden:
    def __init__(self, kernel: int, wards: list[Ward], worth: float) -> None:
        """`wards` are the other forks, those that save the least work first."""
        self._kernel = kernel
        self._wards = wards
        self._worth = worth
        self._held = 0
        self._measured_at: int | None = None

    def look(self) -> float:
        """Gives the seconds until it has to look again. It ends this process if that has to go too."""
        while room := memory_room():
            spare = room.free - room.reserve
            pids = [os.getpid(), *(ward.pid for ward in self._wards)]
            # Measuring walks every page table, so it is left out while even an upper bound fits.
            if self._measured_at is None and 0 < (bound := sum(map(resident, pids))) < spare // 2:
                return _seconds_to_take(spare - bound)
            if self._measured_at is None or abs(room.free - self._measured_at) > room.negligible // 4:
                self._measured_at = room.free
                held = held_by(pids, self._kernel)
                self._held = room.reserve if held is None else held
                # If the user's code alone runs out of memory, this is what is left to rewind to.
                offer_to_be_killed(self._held > room.negligible)
            if self._held <= max(room.negligible, spare):
                return _seconds_to_take(spare - self._held)
            self._make_room()
        return LONGEST_SECONDS

    def _make_room(self) -> None:
        self._measured_at = None
        if len(self._wards) == 1 and self._wards[0].worth > self._worth:
            self._wards.pop().make_warden()
        elif self._wards:
            return self._wards.pop(0).dismiss()
        os._exit(0)


def _seconds_to_take(count: int) -> float:
    return min(max(count / FASTEST_BYTES_PER_SECOND, SHORTEST_SECONDS), LONGEST_SECONDS)
