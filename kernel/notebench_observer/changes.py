"""Which variables and settings each run changed, as far as the reports tell."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Protocol

from .files import written_in
from .memory import SETTING

MOST_NUMBERS = 5_000


class Reported(Protocol):
    number: int
    #: It has `values` once the digests are in. Until then any of the `suspects` may have changed.
    fields: dict[str, Any]
    suspects: set[str]


class Changes:
    def __init__(self) -> None:
        #: The number of the last report that changed each name, and that wrote each file. The latest come last.
        self._names: dict[str, int] = {}
        self._files: dict[str, int] = {}
        self._digests: dict[str, str | None] = {}
        self._numbers: deque[int] = deque(maxlen=MOST_NUMBERS)
        #: From the first report that waits for digests, since each is compared with the one before.
        self._backlog: deque[Reported] = deque()

    def add(self, report: Reported) -> None:
        self._backlog.append(report)
        _note(self._files, written_in(report.fields.get("files", {})), report.number)

    def names_since(self, number: int) -> set[str]:
        """With those that may have changed."""
        self._catch_up()
        unsure = (_suspects(report) for report in self._backlog if report.number >= number)
        return _since(self._names, number).union(*unsure)

    def files_since(self, number: int) -> set[str]:
        return _since(self._files, number)

    def has_any(self, first: int, last: int) -> bool:
        self._catch_up()
        is_suspected = any(first <= report.number <= last and _suspects(report) for report in self._backlog)
        return is_suspected or any(first <= number <= last for number in self._numbers)

    def _catch_up(self) -> None:
        while self._backlog and "values" in self._backlog[0].fields:
            report = self._backlog.popleft()
            changed = _stated(report)
            for name in (*report.fields.get("deleted", ()), *report.fields.get("reset", ())):
                self._digests.pop(name, None)
            for name, value in report.fields["values"].items():
                if value.get("isUsed") or value["digest"] != self._digests.get(name, ""):
                    changed.add(name)
                self._digests[name] = value["digest"]
            if changed:
                self._numbers.append(report.number)
                _note(self._names, changed, report.number)


def _stated(report: Reported) -> set[str]:
    fields = report.fields
    settings = (SETTING + key for key in fields.get("settingsWritten", ()))
    return {*fields.get("bound", ()), *fields.get("deleted", ()), *fields.get("reset", ()), *settings}


def _suspects(report: Reported) -> set[str]:
    return _stated(report).union(report.suspects, report.fields.get("values", ()))


def _note(latest: dict[str, int], keys: Iterable[str], number: int) -> None:
    for key in keys:
        latest.pop(key, None)
        latest[key] = number


def _since(latest: dict[str, int], number: int) -> set[str]:
    return set(takewhile(lambda key: latest[key] >= number, reversed(latest)))
