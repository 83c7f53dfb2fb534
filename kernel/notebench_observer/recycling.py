"""Gives a value that comes back the memory of the one that it replaces, so that only what has changed takes any.

An address only suggests which memory to try. Every byte is compared with what the holder sends.
"""

from __future__ import annotations

import pickle
import struct
import sys
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from .buffers import LARGE_BYTES, Block, Read, new_block, require_room
from .ownership import Graph, base_of, is_array

#: It stays in the processor's cache between being read and being compared.
SLICE_BYTES = 1 << 18
SLICES_BETWEEN_LOOKS = 64
PLACE = struct.Struct("<?QQQ")


class Place(NamedTuple):
    """Where data lies within a piece of memory."""

    #: Arrow's memory is never written to, so any number of values may share it.
    is_immutable: bool
    address: int
    size: int
    offset: int


def place_of(data: pickle.PickleBuffer) -> Place | None:
    """None if it is not of a kind that can be recycled."""
    view = data.raw()
    if len(view) < LARGE_BYTES:
        return None
    if _is_arrow(view.obj, "Buffer"):
        return Place(True, view.obj.address, len(view), 0)  # type: ignore[attr-defined]
    owner = None if view.readonly or not is_array(view.obj) else _owner_of(view.obj)
    if owner is None:
        return None
    address = _address_of(whole := _bytes_of(owner))
    return Place(False, address, len(whole), _address_of(view) - address)


class Loan:
    """Data as the bytes in which it differs from memory that is there already."""

    def __init__(self, place: Place, length: int, owners: dict[tuple[bool, int, int], Any]) -> None:
        self.place = place
        self.length = length
        self._owners = owners
        self._block = new_block(length)
        #: The offsets of the slices that are in the block.
        self._differing: set[int] = set()

    def receive(self, read: Read) -> None:
        lent, block, piece = self._lent(), memoryview(self._block), bytearray(SLICE_BYTES)
        for start in self._starts():
            if self.length - start < SLICE_BYTES:
                piece = bytearray(self.length - start)
            read(memoryview(piece))
            # Only a bytearray on the left compares memory at once, and not item by item.
            if piece != lent[start : start + SLICE_BYTES]:
                if not len(self._differing) % SLICES_BETWEEN_LOOKS:
                    require_room(min(self.length - start, SLICES_BETWEEN_LOOKS * SLICE_BYTES))
                block[start : start + SLICE_BYTES] = piece
                self._differing.add(start)

    def may_take(self, held: set[int]) -> bool:
        if self.place.is_immutable:
            return not self._differing
        owner = self._owners[self.place[:3]]
        is_free = id(owner) not in held and not weakref.getweakrefcount(owner)
        # A page that a fork shares is copied when it is written to, so a patch costs twice its size.
        return is_free and 2 * len(self._differing) < len(self._starts())

    def taken(self) -> Any:
        # NumPy looks through a memoryview, and would make the array a view of the one that it replaces.
        return pickle.PickleBuffer(self._lent())

    def exchange(self) -> None:
        """Patches the lent memory, and doing it again takes that back."""
        lent, block = self._lent(), memoryview(self._block)
        for part in (slice(start, start + SLICE_BYTES) for start in self._differing):
            lent[part], block[part] = block[part], bytes(lent[part])

    def copied(self) -> Block:
        require_room(self.length - len(self._differing) * SLICE_BYTES)
        lent, block = self._lent(), memoryview(self._block)
        for start in self._starts():
            if start not in self._differing:
                block[start : start + SLICE_BYTES] = lent[start : start + SLICE_BYTES]
        return self._block

    def _starts(self) -> range:
        return range(0, self.length, SLICE_BYTES)

    def _lent(self) -> memoryview:
        return _bytes_of(self._owners[self.place[:3]])[self.place.offset : self.place.offset + self.length]


class Recycler:
    """Lends the memory of variables that are about to be replaced."""

    def __init__(self, names: Iterable[str], namespace: dict[str, Any]) -> None:
        self._names = set(names)
        self._namespace = namespace
        self._owners: dict[tuple[bool, int, int], Any] | None = None

    def lend(self, place: Place, length: int, earlier: Iterable[Loan]) -> Loan | None:
        """Frames that shared an array come back with one each, so no byte is lent twice."""
        if self._owners is None:
            self._owners = dict(self._find_owners())
        is_lent = any(
            one.place[:3] == place[:3] and -length < place.offset - one.place.offset < one.length for one in earlier
        )
        return Loan(place, length, self._owners) if place[:3] in self._owners and not is_lent else None

    @contextmanager
    def settled(self, buffers: list[Any], staying: Iterable[str]) -> Iterator[list[Any]]:
        """Puts memory in the place of each loan. Unless this fails, all but the `staying` must then be replaced."""
        loans = [one for one in buffers if type(one) is Loan]
        held = self._held_elsewhere(self._names.difference(staying)) if loans else set()
        taken = [loan for loan in loans if loan.may_take(held)]
        memory = {id(loan): loan.taken() if loan in taken else loan.copied() for loan in loans}
        for loan in taken:
            loan.exchange()
        try:
            yield [memory.get(id(one), one) for one in buffers]
        except BaseException:
            for loan in taken:
                loan.exchange()
            raise

    def _values(self, names: set[str]) -> list[object]:
        return [self._namespace[name] for name in names if name in self._namespace]

    def _held_elsewhere(self, names: set[str]) -> set[int]:
        owners = self._owners or {}
        leaving = [*map(id, self._values(names)), *map(id, owners.values())]
        return Graph([*self._values(names), *owners.values()]).held_elsewhere(leaving)

    def _find_owners(self) -> Iterator[tuple[tuple[bool, int, int], Any]]:
        for one in Graph(self._values(self._names)).objects.values():
            if is_array(one) and (owner := _owner_of(one)) is not None:
                if len(whole := _bytes_of(owner)) >= LARGE_BYTES:
                    yield (False, _address_of(whole), len(whole)), owner
            for buffer in _arrow_buffers(one):
                if buffer is not None and buffer.size >= LARGE_BYTES and buffer.is_cpu:
                    yield (True, buffer.address, buffer.size), buffer


def _owner_of(array: Any) -> Any:
    """The array or block whose memory it uses, if that may be written to and belongs to nothing else."""
    while True:
        if type(array) in (memoryview, pickle.PickleBuffer):
            array = memoryview(array).obj if type(array) is pickle.PickleBuffer else array.obj
        elif is_array(array) and base_of(array) is not None:
            array = base_of(array)
        else:
            break
    if type(array) is not sys.modules["numpy"].ndarray:
        return array if type(array) is Block else None
    is_plain = array.flags.owndata and array.flags.forc and array.flags.writeable and not array.dtype.hasobject
    return array if is_plain and array.nbytes else None


def _bytes_of(owner: Any) -> memoryview:
    return memoryview(owner.ravel("K").view("u1") if is_array(owner) else owner).cast("B")


def _address_of(view: memoryview) -> int:
    return int(sys.modules["numpy"].frombuffer(view, "u1").ctypes.data)


def _is_arrow(value: object, *kinds: str) -> bool:
    arrow = sys.modules.get("pyarrow")
    return arrow is not None and issubclass(type(value), tuple(getattr(arrow, kind) for kind in kinds))


def _arrow_buffers(value: Any) -> list[Any]:
    if _is_arrow(value, "Array"):
        return list(value.buffers())
    if not _is_arrow(value, "ChunkedArray", "RecordBatch", "Table"):
        return []
    parts = value.chunks if _is_arrow(value, "ChunkedArray") else value.columns
    return [buffer for part in parts for buffer in _arrow_buffers(part)]
