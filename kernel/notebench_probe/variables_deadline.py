"""Limits the time that code of the user's, such as a `__repr__`, may take."""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

Result = TypeVar("Result")

TICK_SECONDS = 0.1
# Compiled code that waits and ignores signals looks like a stall too.
MAX_STALL_SECONDS = 3.0
STUBBORN_SECONDS = 0.25


class Overdue(BaseException):
    """Not an Exception, which the code that it ends might catch."""


class Clock:
    """Leaves out the time for which the machine stalls, so that a quick `__repr__` is not blamed for it."""

    def __init__(self) -> None:
        self.has_alarm = self.find_alarm()
        self._stalled = 0.0
        self._read_at, self._used = time.monotonic(), time.process_time()

    def find_alarm(self) -> bool:
        return (
            sys.platform != "win32"
            and hasattr(signal, "setitimer")
            and threading.current_thread() is threading.main_thread()
            # None stands for a handler that was not set from Python, which could not be put back.
            and signal.getsignal(signal.SIGALRM) is not None
        )

    def now(self) -> float:
        """The alarm reads it at every tick, so a longer gap in which the process did nothing is a stall."""
        read_at, used = time.monotonic(), time.process_time()
        if self.has_alarm:
            self._stalled += max(read_at - self._read_at - (used - self._used) - TICK_SECONDS, 0)
        self._read_at, self._used = read_at, used
        return read_at - min(self._stalled, MAX_STALL_SECONDS)

    def within(self, seconds: float, work: Callable[[], Result]) -> Result:
        """Raises Overdue when the time is up. Compiled code that never looks for signals cannot be stopped."""
        tracer = sys.gettrace()
        try:
            return _with_alarm(self, seconds, work) if self.has_alarm else _with_tracing(seconds, work)
        finally:
            if sys.gettrace() is not tracer:
                sys.settrace(tracer)


def _with_alarm(clock: Clock, seconds: float, work: Callable[[], Result]) -> Result:
    def ring(_: int, frame: FrameType | None) -> None:
        # Only frames of the work are ended, so that an alarm cannot land in the clean-up below.
        frames = []
        while frame and frame.f_code is not _with_alarm.__code__:
            frames.append(frame)
            frame = frame.f_back
        late = clock.now() - deadline
        if late < 0 or not (working and frames):
            return
        if late > STUBBORN_SECONDS:
            # A loop with a bare `except:` swallows the exception, but not one raised again in that clause.
            sys.settrace(lambda *_: None)
            for caller in frames:
                caller.f_trace = _raise_at_next_line
        raise Overdue

    working, began, deadline = True, time.monotonic(), clock.now() + seconds
    # Tells the type checker what `has_alarm` has ruled out.
    if sys.platform == "win32":
        raise NotImplementedError
    delay, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    handler = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        return work()
    finally:
        working = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if delay:
            signal.setitimer(signal.ITIMER_REAL, max(delay - (time.monotonic() - began), 1e-6), interval)


def _raise_at_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise Overdue
    return _raise_at_next_line


def _with_tracing(seconds: float, work: Callable[[], Result]) -> Result:
    """For Windows, and for threads, which get no signals. It ends Python code, but not a call that blocks."""
    deadline = time.monotonic() + seconds

    def check(*_: Any) -> Any:
        if time.monotonic() > deadline:
            raise Overdue
        return check

    sys.settrace(check)
    return work()
