"""Does slow work in a forked process, where the values stand still while the kernel goes on."""

from __future__ import annotations

import _thread
import gc
import os
import pickle
import select
import signal
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from .room import PROCESS_PREFIX, memory_room, resident, seconds_to_take

#: Another program's kernel may have threads and sockets that a fork would upset.
MAY_FORK = hasattr(os, "fork") and "notebench_kernel" in sys.modules
#: A library whose threads did not come along may hang.
DEADLINE_SECONDS = 120
STALL_SECONDS = 1.5
STACK_BYTES = 16 << 20
SILENCED: Any = ("ignore", None, Warning, None, 0)
#: The call is about a quarter of what a fork costs. The kernel then faults on each page that it writes to.
FORK_AFTERMATH = 4
LEAST_FORK_SECONDS = 0.004
_fork_seconds = 0.0


def fork_seconds() -> float:
    """What the next fork will cost, which grows with the process. Work that takes less is better done at once."""
    return max(_fork_seconds * FORK_AFTERMATH, LEAST_FORK_SECONDS)


def fork_quietly() -> int:
    """Python and polars warn that a child cannot use threads. gRPC and tokenizers say so on descriptor 2."""
    global _fork_seconds
    # `catch_warnings` would make old warnings show again.
    filters: Any = warnings.filters
    errors, nothing = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    filters.insert(0, SILENCED)
    try:
        os.dup2(nothing, 2)
        started = time.thread_time()
        if pid := os.fork():
            _fork_seconds = time.thread_time() - started
        elif sys.platform == "darwin":
            _crash_quietly()
        return pid
    finally:
        os.dup2(errors, 2)
        os.close(errors)
        os.close(nothing)
        filters.remove(SILENCED)


def _crash_quietly() -> None:
    """Frameworks such as Accelerate may crash in a fork, and macOS would tell the person that Python has quit."""
    import ctypes

    libc = ctypes.CDLL(None)
    for number in (signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGSEGV, signal.SIGTRAP):
        libc.signal(number, libc._exit)


def detach(*kept: int) -> None:
    """Has a forked process hold nothing open and disturb nobody."""
    gc.disable()
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in (signal.SIGALRM, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    # A descriptor that was merely closed would be used again, while some object still writes to it.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in map(int, os.listdir("/dev/fd")):
        if descriptor not in kept:
            with suppress(OSError):
                os.dup2(nothing, descriptor)
    sys.stdin, sys.stdout, sys.stderr = (open(os.devnull, mode) for mode in "rww")


def offer_to_be_killed(is_offered: bool = True) -> None:
    """Has this process be the first to go if the system runs out of memory, or again as the kernel is."""
    with suppress(OSError), open("/proc/self/oom_score_adj", "r+b", buffering=0) as score:
        _usual_score.append(score.read())
        os.pwrite(score.fileno(), b"1000" if is_offered else _usual_score[0], 0)
        del _usual_score[1:]


_usual_score: list[bytes] = []


def name_process(name: str) -> None:
    with suppress(OSError), open("/proc/self/comm", "w") as file:
        file.write(PROCESS_PREFIX + name)


def finish_on_new_thread(work: Callable[[], object], margin: int = 0) -> NoReturn:
    """Ends a fork when the work has, or if that stalls, or if free memory falls to within `margin` of the reserve.

    OpenMP keeps a team for each thread, and on the old one would wait for a team that did not come along.
    """

    def run() -> None:
        try:
            work()
            os._exit(0)
        finally:
            os._exit(1)

    _thread.stack_size(STACK_BYTES)
    first = memory_room()
    _thread.start_new_thread(run, ())
    used, progressed_at = 0.0, time.monotonic()
    while True:
        # While its alarm is set, the work is not waiting for anything that will come.
        earlier, used = used, time.process_time() - time.thread_time()
        if used - earlier > 0.0005 or not signal.getitimer(signal.ITIMER_REAL)[0]:
            progressed_at = time.monotonic()
        if time.monotonic() - progressed_at > STALL_SECONDS:
            os._exit(1)
        room = memory_room()
        if first and room and room.free < min(room.reserve + margin, first.free - room.negligible):
            os._exit(1)
        time.sleep(seconds_to_take(room.free - room.reserve - margin) if room else STALL_SECONDS)


class Job:
    """Jobs take turns, since each may need as much memory again as the value that it goes through."""

    def __init__(self, work: Callable[[], object], after: Job | None) -> None:
        self._reader, writer = os.pipe()
        self.alive, living = os.pipe()
        self._received = bytearray()
        self.is_done = False
        self._pid = fork_quietly()
        if self._pid == 0:
            _perform(work, writer, living, after.alive if after and not after.is_done else None)
        os.close(writer)
        os.close(living)

    def wait(self, seconds: float) -> bool:
        """Says whether it has ended."""
        poller = select.poll()
        poller.register(self._reader, select.POLLIN)
        while not self.is_done and poller.poll(seconds * 1000):
            chunk = os.read(self._reader, 1 << 20)
            self._received += chunk
            if not chunk:
                self.is_done = True
                os.close(self._reader)
                os.close(self.alive)
                reap_later(self._pid)
        reap()
        return self.is_done

    def result(self) -> Any:
        """None if the process was killed."""
        with suppress(Exception):
            return pickle.loads(self._received)
        return None


_unreaped: set[int] = set()


def reap_later(pid: int) -> None:
    _unreaped.add(pid)


def reap() -> None:
    """A large process takes a while to end after it has closed its pipe."""
    for pid in list(_unreaped):
        with suppress(ChildProcessError):
            if os.waitpid(pid, os.WNOHANG)[0] == 0:
                continue
        _unreaped.discard(pid)


def _perform(work: Callable[[], object], writer: int, living: int, predecessor: int | None) -> NoReturn:
    def answer() -> None:
        if predecessor is not None:
            os.read(predecessor, 1)
        signal.alarm(DEADLINE_SECONDS)
        result = work()
        signal.alarm(0)
        os.close(living)
        with open(writer, "wb") as pipe:
            pickle.dump(result, pipe)

    try:
        offer_to_be_killed()
        name_process("job")
        detach(writer, living, *([] if predecessor is None else [predecessor]))
        finish_on_new_thread(answer, margin=resident(os.getpid()))
    finally:
        os._exit(0)
