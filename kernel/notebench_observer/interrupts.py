"""Keeps an interrupt from leaving a change to the variables half done."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

from .buffers import Unavailable

Result = TypeVar("Result")


class _Hold:
    count = 0
    may_abandon = False


@contextmanager
def uninterrupted() -> Iterator[None]:
    with ExitStack() as undo:
        _Hold.count = 0
        # Any other thread than the main one refuses, and gets no interrupts.
        with suppress(ValueError):
            undo.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, _handle))
        yield


def abandonable(work: Callable[[], Result]) -> Result:
    """For a step that runs foreign code, which may hang. A second interrupt makes it fail."""
    _Hold.may_abandon = True
    try:
        return work()
    finally:
        _Hold.may_abandon = False


def _handle(*_: object) -> None:
    _Hold.count += 1
    if _Hold.count > 1 and _Hold.may_abandon:
        _Hold.may_abandon = False
        raise Unavailable("loading it was interrupted")
