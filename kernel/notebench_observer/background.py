"""Does slow work in a forked process, where the values stand still while the kernel goes on."""

from __future__ import annotations

import gc
import os
import pickle
import select
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

#: Another program's kernel may have threads and sockets that a fork would upset.
MAY_FORK = hasattr(os, "fork") and "notebench_kernel" in sys.modules
#: A library whose threads did not come along may hang.
DEADLINE_SECONDS = 120
STALL_SECONDS = 1.5
SILENCED: Any = ("ignore", None, Warning, None, 0)


def fork_quietly() -> int:
    """Python and polars warn that a child cannot use threads. `catch_warnings` would make old warnings show again."""
    filters: Any = warnings.filters
    filters.insert(0, SILENCED)
    try:
        return os.fork()
    finally:
        filters.remove(SILENCED)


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


def _end_if_stalled(is_done: threading.Event) -> None:
    """Work that waits for a thread which did not come along uses no processor time."""
    used = time.process_time()
    while not is_done.wait(STALL_SECONDS):
        earlier, used = used, time.process_time()
        if used - earlier < 0.002:
            os._exit(0)


def _perform(work: Callable[[], object], writer: int, living: int, predecessor: int | None) -> NoReturn:
    try:
        detach(writer, living, *([] if predecessor is None else [predecessor]))
        offer_to_be_killed()
        os.nice(5)
        if predecessor is not None:
            os.read(predecessor, 1)
        signal.alarm(DEADLINE_SECONDS)
        is_done = threading.Event()
        threading.Thread(target=_end_if_stalled, args=(is_done,), daemon=True).start()
        result = work()
        signal.alarm(0)
        is_done.set()
        os.close(living)
        with open(writer, "wb") as pipe:
            pickle.dump(result, pipe)
    finally:
        os._exit(0)
