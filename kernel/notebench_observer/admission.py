"""Has checkpoints go before a statement that may need their memory. The warden can only follow what has been taken."""

from __future__ import annotations

import os
from collections.abc import Iterable

from .holder import Holder
from .reports import Reports
from .room import held_by, memory_room, resident, wait_for_dying_helpers
from .variables import Record


def make_room(holders: list[Holder], reports: Reports, used: Iterable[Record], is_rewritten: bool) -> None:
    """Leaves room for a copy of the large values that are `used`. The `holders` go in their order.

    One that `is_rewritten` may take room for two: the next state of it, and the last one that is left to a fork.
    """
    kernel, used = os.getpid(), list(used)

    def size() -> int:
        return resident(kernel) if any(one.digest is None for one in used) else sum(one.size for one in used)

    def is_tight() -> bool:
        room = memory_room()
        return room is not None and room.free - room.reserve < size() * (2 if is_rewritten else 1)

    def would_help() -> bool:
        room, held = memory_room(), held_by((one.pid for one in holders), kernel) or 0
        return room is not None and (is_rewritten or held > room.negligible) and size() < room.free + held

    if not is_tight():
        return
    wait_for_dying_helpers(kernel)
    if reports.is_waiting and (is_rewritten or would_help()):
        # The forks that take digests hold values too, and their results tell the sizes.
        reports.wait_for(0)
        wait_for_dying_helpers(kernel)
    for holder in holders:
        if not (is_tight() and would_help()):
            break
        holder.kill()
