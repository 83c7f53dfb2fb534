"""Puts the variables back as soon as discarded code ends. On a shared kernel, a person's cell may be next in line."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from .observer import observers
from .reports import Json
from .rewinding import protect, rewind


class Trial:
    def __init__(self, source: str, number: int) -> None:
        self.source = source
        self.number = number
        self.has_begun = False
        self.outcome: Json | None = None
        self.hooks = {"pre_run_cell": self._begin, "post_run_cell": self._end}

    def put_back(self) -> Json | None:
        if self.outcome is None:
            # Code that never began has nothing to take back, and what ran in its place is someone else's.
            number = self.number if self.has_begun else protect()["number"]
            restored = rewind(number, is_final=True)
            self.outcome = restored and {**restored, "since": number}
        return self.outcome

    def _begin(self, info: Any) -> None:
        if info.raw_cell == self.source and not self.has_begun:
            if observers[0].reports.count != self.number:
                self.number = protect()["number"]
            self.has_begun = True

    def _end(self, _: object = None) -> None:
        # A magic may run a cell within the code, which makes no report.
        if self.has_begun and observers[0].reports.count > self.number:
            # `finish` tries again, and can tell the host why it failed.
            with suppress(Exception, KeyboardInterrupt):
                self.put_back()


trials: list[Trial] = []


def begin(source: str) -> Json:
    _unhook()
    answer = protect()
    trials.append(Trial(source, answer["number"]))
    for event, hook in trials[0].hooks.items():
        observers[0].shell.events.register(event, hook)
    return answer


def finish() -> Json | None:
    trial = _unhook()
    try:
        return trial.put_back() if trial else None
    finally:
        observers[0].is_protected = False


def _unhook() -> Trial | None:
    trial = trials.pop() if trials else None
    for event, hook in trial.hooks.items() if trial else ():
        observers[0].shell.events.unregister(event, hook)
    return trial
