"""Hears the calls of a function for the length of one statement."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def tapped(owner: Any, name: str, hear: Callable[[], None]) -> Iterator[None]:
    members = getattr(owner, "__dict__", {})
    original, is_own = getattr(owner, name), name in members

    @functools.wraps(original)
    def tap(*arguments: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        hear()
        return original(*arguments, **options)

    members[name] = tap
    try:
        yield
    finally:
        # The statement may have put a function of its own there.
        if members.get(name) is tap:
            members.update({name: original}) if is_own else members.pop(name)
