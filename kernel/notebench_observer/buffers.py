"""Memory for the large data of values that are being loaded."""

from __future__ import annotations

import mmap
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .room import memory_room

LARGE_BYTES = 1 << 20
#: Fills the buffer, or raises.
Read = Callable[[memoryview], None]


class Unavailable(Exception):
    """Its text says why values cannot be had, in the words of a reply."""


class OutOfRoom(Unavailable):
    pass


class Block(mmap.mmap):
    """Private memory, which unlike a `bytearray` need not be cleared first, and costs nothing until it is written."""


def allocate(length: int) -> Any:
    if length < LARGE_BYTES:
        return bytearray(length)
    require_room(length)
    return new_block(length)


def require_room(length: int) -> None:
    if (room := memory_room()) and length > room.free - room.reserve // 2:
        raise OutOfRoom("there is not enough free memory for it")


def new_block(length: int) -> Block:
    if sys.platform == "win32":
        return Block(-1, length)
    block = Block(-1, length, mmap.MAP_PRIVATE)
    with suppress(AttributeError, OSError):
        block.madvise(mmap.MADV_HUGEPAGE)
    return block
