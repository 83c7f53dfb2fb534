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

REPEAT_SECONDS = 0.1
STUBBORN_SECONDS = 0.25


class Overdue(BaseException):
    """Not an Exception, which the code that it ends might catch."""


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Raises Overdue when the time is up. Compiled code that never looks for signals cannot be stopped."""
    tracer = sys.gettrace()
    try:
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            return _with_alarm(seconds, work)
        return _with_tracing(seconds, work)
    finally:
        if sys.gettrace() is not tracer:
            sys.settrace(tracer)


def _with_alarm(seconds: float, work: Callable[[], Result]) -> Result:
    def ring(_: int, frame: FrameType | None) -> None:
        # Only frames of the work are ended, so that an alarm cannot land in the clean-up below.
        frames = []
        while frame and frame.f_code is not _with_alarm.__code__:
            frames.append(frame)
            frame = frame.f_back
        if not (working and frames):
            return
        if time.monotonic() - began > seconds + STUBBORN_SECONDS:
            # A loop with a bare `except:` swallows the exception, but not one raised again in that clause.
            sys.settrace(lambda *_: None)
            for caller in frames:
                caller.f_trace = _raise_at_next_line
        raise Overdue

    working, began = True, time.monotonic()
    # None stands for a handler that was not set from Python, which could not be put back.
    if sys.platform == "win32" or signal.getsignal(signal.SIGALRM) is None:
        return _with_tracing(seconds, work)
    delay, interval = signal.setitimer(signal.ITIMER_REAL, 0)
    handler = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, REPEAT_SECONDS)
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
