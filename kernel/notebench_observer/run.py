"""What has been gathered about one piece of code, and about its statement that is under way."""

from __future__ import annotations

import time
from types import CodeType
from typing import Any

from .audit import Heard
from .syntax import Statement
from .traits import Traits, traits_of_nested


class Run:
    def __init__(self, source: str | None) -> None:
        #: None for changes that no code is known to have made.
        self.source = source
        self.started = time.perf_counter()
        self.heard = Heard()
        #: The names that it read before binding them, and whether that is certain.
        self.reads: dict[str, bool] = {}
        #: Those that it did more with than show, and those through which it changed a database.
        self.handled: set[str] = set()
        self.changed_databases: set[str] = set()
        #: The names that it bound or deleted, with what went into their values.
        self.bound: dict[str, Traits] = {}
        self.incidental: set[str] = set()
        self.packages: set[str] = set()
        #: The libraries that were found to have been replaced on disk since their import.
        self.upgraded: set[str] = set()
        self.settings_read: set[str] = set()
        #: A digest of None says only that the setting has changed.
        self.settings_written: dict[str, str | None] = {}
        #: The modules that were loaded afresh before it used them.
        self.reset: set[str] = set()
        #: For each value that was brought back, the number of a run that began with it.
        self.restored: dict[str, int] = {}
        #: What keeps its inputs from being known, and the name concerned.
        self.caveats: dict[str, str | None] = {}
        #: server/staleness/report.ts lists them.
        self.facts: set[str] = set()


class Step:
    def __init__(self, statement: Statement, code: CodeType) -> None:
        self.statement = statement
        #: The code within a magic such as `%%time`.
        self.inner: list[Statement] = []
        #: The same whenever the same text runs.
        self.key = _key_of(code)
        self.functions = traits_of_nested(code)
        self.traits = Traits()
        self.traits.add(self.functions)
        #: The names whose traits it has taken in.
        self.followed: set[str] = set()
        #: The objects that the names it may bind had, by id, and the values that are out of the namespace meanwhile.
        self.addresses: dict[str, int] = {}
        self.set_aside: dict[str, Any] = {}

    @property
    def statements(self) -> list[Statement]:
        return [self.statement, *self.inner]

    @property
    def is_scoped(self) -> bool:
        """`%timeit` runs its code in a function, so that binds nothing."""
        return self.statement.is_magic and "timeit" in self.statement.strings


def _key_of(code: CodeType) -> int:
    constants = (_key_of(one) if type(one) is CodeType else repr(one) for one in code.co_consts)
    return hash((code.co_code, code.co_names, *constants))
