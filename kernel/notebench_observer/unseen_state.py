"""State that is no variable or known setting: `builtins`, what a call leaves in a library, and imports that print."""

from __future__ import annotations

import ast
import builtins
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from .fingerprints import OverBudget, take_fingerprint
from .library_calls import Snapshot, library_function, planted_by
from .memory import Memory
from .run import Run, Step
from .settings import INITIAL
from .syntax import Statement
from .taps import tapped
from .traits import PARTIAL

DIGEST_SECONDS = 0.05
BUILTINS = "library builtins:"
#: server/staleness/keys.ts knows this group.
PRINTING_IMPORT = "library printing import:"
ABSENT = object()


class UnseenState:
    """All of it is reported as guessed settings, since only the code that made it can bring it back."""

    def __init__(self, memory: Memory, run: Run, step: Step) -> None:
        self._memory = memory
        self._run = run
        self._step = step
        self._builtins: dict[str, Any] | None = None
        self._calls: list[tuple[ast.Call, Any, Snapshot | None]] = []
        self._new_imports: set[str] = set()
        self._has_printed = False

    def before(self, statement: Statement, taps: ExitStack, preloaded: set[str]) -> None:
        """Comes before a statement that calls, imports or assigns to something. It counts as loading `preloaded`."""
        namespace = self._memory.variables.namespace
        if statement.is_import:
            named = _with_parents(statement.imports)
            self._new_imports |= named.difference(sys.modules) | (named & preloaded)
            if self._new_imports or self._memory.modules.loaded:
                taps.enter_context(tapped(sys.stdout, "write", self._hear_output))
            return
        names = statement.reads | self._step.traits.uses
        if self._builtins is None and any(one == "__builtins__" or namespace.get(one) is builtins for one in names):
            self._builtins = dict(vars(builtins))
        for call in statement.commands:
            if function := library_function(call, namespace):
                is_known = function.__code__ in self._memory.setters
                self._calls.append((call, function, None if is_known else Snapshot(function)))

    def after(self, loaded: set[str], has_result: bool, digest_of: Callable[[Statement], str | None]) -> None:
        """`loaded` are the user's modules that have been run for the statement."""
        if self._step.statement.is_import:
            return self._note_imports(loaded)
        if self._builtins is not None or self._memory.builtins:
            self._note_builtins()
        for word in self._step.traits.words & self._memory.planted.keys() if self._memory.planted else ():
            self._read(self._memory.planted[word])
        # A call whose result is shown was made for that, and what it leaves behind is a cache.
        for call, function, snapshot in [] if has_result else self._calls:
            if key := self._key_of(call, function, snapshot):
                self._run.settings_written[key] = digest_of(self._step.statement)
        return None

    def _read(self, key: str) -> None:
        if key not in self._run.settings_written:
            self._run.settings_read.add(key)

    def _key_of(self, call: ast.Call, function: Any, snapshot: Snapshot | None) -> str | None:
        group = f"library {function.__module__.partition('.')[0]}"
        if words := planted_by(function.__code__):
            key = f"{group}:{ast.unparse(call.func)}()"
            self._memory.planted.update(dict.fromkeys(words, key))
            return key
        if snapshot and not snapshot.has_changed():
            return None
        # Its next call may set what is set already, and leave no sign.
        self._memory.setters.add(function.__code__)
        # With other arguments it may add to what this call left, so those make another setting.
        return f"{group}:{ast.unparse(call)}"

    def _note_builtins(self) -> None:
        memory, step, members = self._memory, self._step, vars(builtins)
        bound: set[str] = set()
        if (old := self._builtins) is not None:
            bound = {name for name in members.keys() | old if members.get(name, ABSENT) is not old.get(name, ABSENT)}
            bound |= {getattr(one, "attr", "") for one in step.statement.targets} & members.keys()
            # Showing a result sets `_`.
            bound = (bound | memory.builtins_bound.get(step.key, set())) - {"_"}
            memory.builtins_bound.keep(step.key, bound)
        named = step.traits.words | (step.traits.strings if old is not None else set())
        used = set() if step.statement.is_definition else named & memory.builtins.keys()
        for name in bound | used:
            if name not in bound:
                self._read(BUILTINS + name)
            digest = self._digest_of(members[name]) if name in members else INITIAL
            if name in bound or digest != memory.builtins[name] or (digest is None and name in self._run.handled):
                memory.builtins[name] = self._run.settings_written[BUILTINS + name] = digest

    def _digest_of(self, value: object) -> str | None:
        with suppress(OverBudget):
            deadline = time.perf_counter() + DIGEST_SECONDS
            found = take_fingerprint(value, self._memory.variables.namespace, deadline, set())
            return None if PARTIAL in found.traits.kinds else found.digest
        return None

    def _hear_output(self) -> None:
        self._has_printed = True

    def _note_imports(self, loaded: set[str]) -> None:
        """Only the first import prints, and only the host knows whether one that printed nothing is the first."""
        printing = self._memory.printing_imports
        if not (printing or self._has_printed):
            return
        for name in _with_parents(self._step.statement.imports) & sys.modules.keys():
            has_run = name in self._new_imports or name in loaded
            if has_run and not self._has_printed and name in printing:
                printing.remove(name)
                self._run.settings_written[PRINTING_IMPORT + name] = INITIAL
            elif self._has_printed if has_run else name in printing:
                if not has_run or name not in printing:
                    self._read(PRINTING_IMPORT + name)
                printing.add(name)
                self._run.settings_written[PRINTING_IMPORT + name] = "printed"


def _with_parents(modules: set[str]) -> set[str]:
    return {name.rsplit(".", cuts)[0] for name in modules for cuts in range(name.count(".") + 1)}
