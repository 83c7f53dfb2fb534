"""Keeps what a kernel's forks hold within what is free. The newest fork does this, since a cell may hold the GIL."""

from __future__ import annotations

import os
import time
from typing import Protocol

from .background import offer_to_be_killed
from .room import LONGEST_SECONDS, Room, held_by, is_dying, memory_room, resident, seconds_to_take

#: Of one processor, while free memory stands still.
MEASURING_SHARE = 0.01


class Ward(Protocol):
    pid: int
    worth: float

    def dismiss(self) -> None: ...
    def make_warden(self) -> None: ...


class Warden:
    def __init__(self, kernel: int, wards: list[Ward], worth: float, largest: int) -> None:
        """`wards` are the other forks, those that save the least work first. `largest` is the size of a value."""
        self._kernel = kernel
        self._wards = wards
        self._worth = worth
        self._largest = largest
        self._first = memory_room()
        #: Whether three copies of the largest value do not fit.
        self._is_tight = self._first is not None and self._first.free - self._first.reserve < 2 * largest
        # The kernel waits for this, so it does not depend on a look that comes in time.
        offer_to_be_killed(self._is_tight)
        self._held = 0
        self._measures_again = 0.0
        self._measured_at: int | None = None

    def look(self) -> float:
        """Gives the seconds until it has to look again. It ends this process if that has to go too."""
        while room := memory_room():
            spare = room.free - room.reserve
            pids = [os.getpid(), *(ward.pid for ward in self._wards)]
            # Measuring walks every page table, so it is left out while even an upper bound fits.
            if self._measured_at is None and 0 < (bound := sum(map(resident, pids))) < spare // 2:
                return seconds_to_take(spare - bound)
            # A value that the kernel lets go of passes to the forks, and leaves as much free as before.
            is_due = time.monotonic() > self._measures_again
            if self._measured_at is None or is_due or abs(room.free - self._measured_at) > room.negligible // 4:
                self._measured_at, started = room.free, time.monotonic()
                held = held_by(pids, self._kernel)
                self._measures_again = started + (time.monotonic() - started) / MEASURING_SHARE
                self._held = room.reserve if held is None else held
                self._held = max(self._held, self._about_to_be_held(room))
                # If the user's code alone runs out of memory, this is what is left to rewind to.
                offer_to_be_killed(self._is_tight or self._held > room.negligible)
            if self._held <= max(room.negligible, spare):
                return seconds_to_take(spare - self._held - self._largest)
            if is_dying(self._kernel):
                break
            self._make_room()
        return LONGEST_SECONDS

    def _about_to_be_held(self, room: Room) -> int:
        """A loop that rewrites a value takes room for the third copy the moment that it lets go of the first.

        Giving memory back takes about as long, so where three do not fit, the time to go is during the second.
        """
        first, size = self._first or room, self._largest
        return size if self._is_tight and room.free < first.free - size // 3 else 0

    def _make_room(self) -> None:
        self._measured_at = None
        if len(self._wards) == 1 and self._wards[0].worth > self._worth:
            self._wards.pop().make_warden()
        elif self._wards:
            return self._wards.pop(0).dismiss()
        os._exit(0)
