"""A fork of the kernel that runs nothing, and so holds the past for the price of the pages that have changed since.

It cannot take over as the kernel, because the threads of libraries do not come along. It hands values over.
"""

from __future__ import annotations

import _socket
import os
import pickle
import select
import signal
import struct
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any, NoReturn

from .background import detach, fork_quietly, name_process, offer_to_be_killed, reap_later
from .memory import Memory
from .packing import LENGTH, Broken, Packed, reader_of
from .parcels import Parcel, anchors_in, writer_to
from .recycling import Recycler
from .room import resident
from .saved_state import State, rescue
from .warden import Warden

PATIENCE_SECONDS = 2.0
DESCRIPTOR = struct.Struct("i")
STREAM_BYTES = 1 << 20


class Holder:
    """The kernel's end."""

    def __init__(self, memory: Memory, state: State, others: list[Holder], worth: float) -> None:
        """`others` are the older ones, those that save the least work first. Raises OSError if it cannot fork."""
        self.number = state.number
        #: The seconds of work between the last holder and this.
        self.worth = worth
        self._is_ready = False
        self._has_ended = False
        self._socket, theirs = _socket.socketpair()
        kernel = os.getpid()
        try:
            self.pid = fork_quietly()
            if self.pid == 0:
                _Past(theirs, memory, state, kernel).serve(others, worth)
        except OSError:
            self._socket.close()
            raise
        finally:
            theirs.close()
        self._socket.settimeout(PATIENCE_SECONDS)

    @property
    def is_alive(self) -> bool:
        if not self._has_ended:
            try:
                self._has_ended = os.waitpid(self.pid, os.WNOHANG)[0] != 0
            except ChildProcessError:
                self._has_ended = True
            if self._has_ended:
                self._socket.close()
        return not self._has_ended

    def has(self, parcel: Parcel) -> bool:
        return parcel.first <= self.number <= parcel.last

    def wait_until_ready(self) -> None:
        """Until then it shares the kernel's descriptors, and would go down with it."""
        if not self._is_ready:
            self._is_ready = True
            with suppress(OSError):
                self._socket.recv(1)

    def amend(self, state: State, parcels: list[Parcel], removed: set[str]) -> None:
        """Tells it of changes that were small enough to pickle, for the case of a crash."""
        self._send(("amend", state.number, state.session, parcels, removed))

    def retire(self) -> None:
        self._send(("retire",))

    def make_warden(self) -> None:
        self._send(("make_warden",))

    def dismiss(self) -> None:
        """Also for a warden to call. It waits until the memory has come free."""
        self._send(("end",))
        for _ in range(100):
            with suppress(OSError):
                if select.select([self._socket], [], [], 0.01)[0] and not self._socket.recv(1):
                    break
        self.end()

    def end(self) -> None:
        if not self._has_ended:
            self._send(("end",))
            self._forget()

    def kill(self) -> None:
        """Returns when its memory is free."""
        if self.is_alive:
            os.kill(self.pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                os.waitpid(self.pid, 0)
            self._has_ended = True
            self._socket.close()

    def fetch(self, parcel: Parcel, names: Sequence[str], unchanged: Sequence[str], memory: Memory) -> Packed:
        """The objects that `names` share with the parcel's `unchanged` variables are not copied."""
        anchors, recycler = anchors_in(unchanged, memory), Recycler(names, memory.variables.namespace)
        try:
            return self._fetch((parcel, names, unchanged), anchors, recycler, is_careful=False)
        except Broken:
            if len(names) == 1:
                raise
            return self._fetch((parcel, names, unchanged), anchors, recycler, is_careful=True)

    def _fetch(self, request: tuple[Any, ...], anchors: list[object], recycler: Recycler, is_careful: bool) -> Packed:
        # Unlike a pipe, it lets both ends copy at the same time, which is three times as fast.
        reader, writer = _socket.socketpair()
        with closing(reader), open(reader.fileno(), "rb", buffering=0, closefd=False) as stream:
            with closing(writer):
                for end in (reader, writer):
                    end.setblocking(True)
                with suppress(OSError):
                    writer.setsockopt(_socket.SOL_SOCKET, _socket.SO_SNDBUF, STREAM_BYTES)
                self._send(("hand_over", *request, [id(one) for one in anchors], is_careful), writer.fileno())
            return Packed(reader_of(stream), anchors, recycler)

    def _send(self, message: tuple[Any, ...], descriptor: int | None = None) -> None:
        data = pickle.dumps(message)
        rights = [] if descriptor is None else [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, DESCRIPTOR.pack(descriptor))]
        try:
            data = LENGTH.pack(len(data)) + data
            if rest := data[self._socket.sendmsg([data], rights) :]:
                self._socket.sendall(rest)
        except OSError:
            self._forget()

    def _forget(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._socket.close()
            reap_later(self.pid)


class _Past:
    """The fork's end."""

    def __init__(self, socket: _socket.socket, memory: Memory, state: State, kernel: int) -> None:
        self._socket = socket
        self._memory = memory
        self._state = state
        self._kernel = kernel
        self._forked_at = state.number
        self._others: list[Holder] = []
        self._warden: Warden | None = None
        self._is_newest = True
        self._descriptor = -1
        self._looks_at = 0.0

    def serve(self, others: list[Holder], worth: float) -> NoReturn:
        try:
            # Out of the kernel's group, it gets no interrupt, and is not ended with that.
            os.setsid()
            # The guard leaves a process of this name alive when the kernel crashes.
            name_process("past")
            detach(self._socket.fileno(), *(other._socket.fileno() for other in others))
            self._socket.setblocking(True)
            self._others, self._warden = others, Warden(self._kernel, list(others), worth, self._largest)
            self._socket.send(b".")
            while message := self._receive():
                getattr(self, message[0])(*message[1:])
            if self._is_newest:
                for other in others:
                    other.end()
                rescue(self._state, self._memory, self._forked_at)
        finally:
            os._exit(0)

    @property
    def _largest(self) -> int:
        """A size that is not yet known may be all that the kernel has."""
        parcels = self._state.parcels.values()
        is_unknown = any(not parcel.size and not parcel.data for parcel in parcels)
        return resident(os.getpid()) if is_unknown else max((parcel.size for parcel in parcels), default=0)

    def amend(self, number: int, session: dict[str, Any], parcels: list[Parcel], removed: set[str]) -> None:
        self._state.number, self._state.session = number, session
        self._state.replace(parcels, removed)

    def retire(self) -> None:
        self._warden, self._is_newest = None, False
        offer_to_be_killed()
        for other in self._others:
            other._socket.close()
        self._others = []

    def make_warden(self) -> None:
        self._warden = Warden(self._kernel, [], 0, self._largest)

    def end(self) -> NoReturn:
        os._exit(0)

    def hand_over(
        self, parcel: Parcel, names: list[str], unchanged: list[str], addresses: list[int], is_careful: bool
    ) -> None:
        def find_anchors() -> list[object]:
            # An address alone may have gone to another object since, so its place in the value has to agree too.
            found = dict(enumerate(anchors_in(unchanged, self._memory)))
            return [found[at] if id(found.get(at)) == one else object() for at, one in enumerate(addresses)]

        with suppress(OSError):
            write = writer_to(self._descriptor)
            parcel.write_apart(
                self._memory, write, names, is_careful=is_careful, find_anchors=find_anchors, tells_places=True
            )
        os.close(self._descriptor)

    def _receive(self) -> Any:
        """None once the kernel has gone."""
        poller = select.poll()
        poller.register(self._socket, select.POLLIN)
        while self._warden:
            if time.monotonic() >= self._looks_at:
                self._looks_at = time.monotonic() + self._warden.look()
            if poller.poll(max(self._looks_at - time.monotonic(), 0) * 1000):
                break
        with suppress(OSError, struct.error, EOFError, pickle.UnpicklingError):
            header, rights, _, _ = self._socket.recvmsg(
                LENGTH.size, _socket.CMSG_SPACE(DESCRIPTOR.size), _socket.MSG_WAITALL
            )
            for _, _, data in rights:
                [self._descriptor] = DESCRIPTOR.unpack(data)
            return pickle.loads(self._socket.recv(LENGTH.unpack(header)[0], _socket.MSG_WAITALL))
        return None
