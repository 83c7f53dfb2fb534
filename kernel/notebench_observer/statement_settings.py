"""Finds the settings that a statement reads and makes."""

from __future__ import annotations

import os
import re
import sys
from contextlib import ExitStack
from functools import partial

from .library_state import DRAWING, SEEDING, SEEN, changes_database, hidden_settings, settings_in_functions
from .memory import Memory
from .run import Run, Step
from .settings import GENERATORS, HANDLERS, IMPORT, INITIAL, Group
from .syntax import Statement
from .taps import tapped
from .traits import Traits

PLAIN_TYPES = (bool, float, int, str, type(None), type(os))
SEEDERS = frozenset(("manual_seed", "seed", "set_rng_state", "set_state", "setstate"))
FETCHING = re.compile(r"fetch|(arrow|df|pl)$")


class StatementSettings:
    def __init__(self, memory: Memory, run: Run, step: Step) -> None:
        self._memory = memory
        self._run = run
        self._step = step
        self._namespace = memory.variables.namespace
        #: The generators whose seeding would be heard, those that were seeded, and those that were drawn from first.
        self._listened: set[str] = set()
        self._seeded: set[str] = set()
        self._drawn: set[str] = set()

    def listen_for_seeds(self, statement: Statement, taps: ExitStack) -> None:
        """Code that has a call which seeds may not reach it, or may draw before it does."""
        traits, memory = self._step.traits, self._memory
        if traits.words.isdisjoint(SEEDERS) or statement.imports:
            return
        values = [self._namespace.get(name) for name in self._step.followed]
        modules = [sys.modules[name] for name in memory.modules.behind(traits.modules)]
        modules += [value for value in values if type(value) is type(os)]
        for group in GENERATORS:
            owners = [sys.modules[name] for name in {group.module, group.name} if name in sys.modules]
            seeders = [(owner, name) for owner in owners for name in SEEDERS if name in vars(owner)]
            # A call through another name for the function, such as `pylab.seed`, would go unheard.
            others = (value for module in modules if module not in owners for value in vars(module).values())
            held = {*map(id, values), *map(id, others)}
            if seeders and held.isdisjoint(id(vars(owner)[name]) for owner, name in seeders):
                self._listened.add(group.name)
                for owner, name in seeders:
                    taps.enter_context(tapped(owner, name, partial(self._hear_seed, group)))

    def _hear_seed(self, group: Group) -> None:
        if group.name not in self._seeded and self._memory.settings.has_moved(group):
            self._drawn.add(group.name)
        self._seeded.add(group.name)

    def note(self, loaded: set[str]) -> None:
        """`loaded` are the user's modules that have been run for the statement."""
        run, step, memory, heard = self._run, self._step, self._memory, self._run.heard
        modules = [memory.modules.loaded[name] for name in loaded]
        is_import = step.statement.is_import
        is_baseline = is_import and not modules
        called = {name for statement in step.statements for name in statement.calls}
        if step.traits.uses or step.traits.modules:
            called |= step.traits.words.difference(self._namespace)
        called.update(word for module in modules for code in module.code.get("<module>", ()) for word in code.co_names)
        presumed = {group.name for group in GENERATORS} if any(map(SEEDING.search, called)) else set()
        seeded = (presumed - self._listened) | self._seeded
        reads, writes = memory.settings.changes(step.traits.words, heard.variables_set, seeded, is_baseline)
        reads |= {f"{name}:state" for name in self._drawn}
        # A handler is added to those that there are, and `basicConfig` does nothing where there is one.
        handlers = {key for key in writes if key.endswith(HANDLERS)}
        if "basicConfig" in called and step.key not in memory.settings_made:
            handlers.add(f"logging:root{HANDLERS}")
        if not is_import:
            for key in memory.settings_made.get(step.key, set()) - writes.keys() - reads:
                writes.update(memory.settings.current(key))
            made = {key for key in writes.keys() - reads if not key.startswith("environment")}
            memory.settings_made.keep(step.key, made)
        # Code that copies the whole environment is about to start a program.
        variables = heard.variables_read if len(heard.variables_read) < len(os.environ) or not is_import else set()
        for module in modules:
            module.environment, module.settings = _values_of(variables), writes
        if is_baseline:
            variables = self._note_libraries(variables)
        self._read(reads | handlers | {f"environment:{name}" for name in variables})
        heard.variables_read = set()
        if heard.has_listed_environment and "environ" in step.traits.words:
            run.facts.add("environment")
        run.settings_written.update(writes)
        self._note_draws()
        for statement in [] if writes else step.statements:
            self._guess(statement)

    def would_load_alike(self, name: str) -> bool:
        """Whether running a module again would find and leave things as they are."""
        memory, module = self._memory, self._memory.modules.loaded[name]
        return (
            _values_of(set(module.environment)) == module.environment
            and all(memory.settings.holds(key, digest) for key, digest in module.settings.items())
            and not memory.modules.is_shadowed(name)
        )

    def note_import(self, name: str, has_run: bool) -> None:
        """Only a module's first import runs it, and only the host knows which that is in a run from the top.

        So an import stands for the load if that would come to the same. Otherwise it depends on one above it.
        """
        run, statement, key = self._run, self._step.statement, f"{IMPORT}:{name}"
        module = self._memory.modules.loaded[name]
        if not has_run:
            if statement.is_definition:
                return
            if not ((statement.is_import or module.is_withdrawn) and self.would_load_alike(name)):
                self._read({key})
                return
            self._read({f"environment:{one}" for one in module.environment} - module.settings.keys())
            run.settings_written.update(module.settings)
        module.is_withdrawn = False
        run.settings_written[key] = module.circumstances

    def note_waiting_results(self) -> None:
        """DuckDB keeps the result of `execute` in the connection, where a later statement may fetch it."""
        step, written = self._step, self._run.settings_written
        calls = step.statement.calls
        for name in step.statement.reads:
            if type(self._namespace.get(name)).__name__ != "DuckDBPyConnection":
                continue
            key, fetches = f"library {name}:state", any(map(FETCHING.match, calls))
            if "execute" in calls and not fetches and not changes_database(step.traits):
                written[key] = None
            elif fetches and all(
                FETCHING.match(call) or call not in vars(type(self._namespace[name])) for call in calls
            ):
                if key in written:
                    del written[key]
                else:
                    self._read({key})
                    written[key] = None

    def _read(self, keys: set[str]) -> None:
        self._run.settings_read |= keys - self._run.settings_written.keys()

    def _note_libraries(self, heard: set[str]) -> set[str]:
        """A library is imported once, under the environment of that moment. Gives the variables that matter."""
        memory, run = self._memory, self._run
        variables: set[str] = set()
        for library in self._step.traits.packages - sys.stdlib_module_names - memory.modules.loaded.keys():
            if library not in sys.modules:
                continue
            own = {name for name in os.environ if name.startswith(f"{library.upper()}_")}
            then = memory.library_environments.setdefault(library, _values_of(heard | own))
            variables |= then.keys() | own
            if changed := sorted(name for name in then.keys() | own if os.environ.get(name) != then.get(name)):
                run.caveats.setdefault("lasting setting", f"setting environment:{changed[0]}")
            if any(memory.settings.has_been_set(f"environment:{name}") for name in then.keys() | own):
                run.settings_written[f"library {library}:{library}"] = "outdated" if changed else INITIAL
        return variables

    def _note_draws(self) -> None:
        traits = self._step.traits
        for library in self._memory.seeded_libraries & traits.packages:
            if any(DRAWING.search(word) and not SEEDING.search(word) for word in traits.words):
                self._read({key := f"library {library}:state"})
                self._run.settings_written[key] = None

    def _guess(self, statement: Statement) -> None:
        run = self._run
        keys = hidden_settings(statement, self._namespace)
        for key in keys:
            library, _, name = key.partition(":")
            if key.startswith("builtins:builtins."):
                continue
            if SEEN.match(key):
                run.facts.add("confirms")
                continue
            if SEEDING.search(name):
                self._memory.seeded_libraries.add(library)
                name = "state"
            run.settings_written[f"library {library}:{name}"] = self.digest_of(statement)
        if keys and (uses := self._step.traits.uses):
            for word in {key.rpartition(".")[2] for key in keys} | statement.strings:
                self._memory.patches[word] = Traits(uses=set(uses))
        if not keys and not statement.is_definition:
            for key in settings_in_functions(self._step.traits, self._namespace):
                run.settings_written[f"library {key}"] = None

    def digest_of(self, statement: Statement) -> str | None:
        values = map(self._namespace.get, sorted(statement.reads))
        inputs = [value for value in values if not callable(value) or getattr(value, "__module__", "") == "__main__"]
        return str(hash((self._step.key, *inputs))) if all(type(one) in PLAIN_TYPES for one in inputs) else None


def _values_of(variables: set[str]) -> dict[str, str | None]:
    return {name: os.environ.get(name) for name in variables}
