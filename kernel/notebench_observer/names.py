"""Finds the variables that a statement reads and binds."""

from __future__ import annotations

import fnmatch
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath
from types import BuiltinFunctionType, FunctionType, ModuleType

from .audit import PEEKS
from .files import fill_in
from .memory import DEFAULT_DATABASE, Memory
from .run import Run, Step
from .syntax import Statement
from .traits import LONGEST_STRING, Traits, stored_first, traits_of_nested
from .variables import HISTORY_NAME

WORD = re.compile(r"[^\W\d]\w*")
#: What `f"sales_{year}"` may name.
PARTIAL_WORD = re.compile(r"\w+\*\w*|\*\w+")
#: In a pandas query, other words are columns.
MARKED_WORD = re.compile(r"(?<=@)[^\W\d]\w*")
LISTING_MAGICS = frozenset(("reset", "reset_selective", "who", "who_ls", "whos"))
#: These reach variables only through `$name` and `{name}`, which are evaluated and so heard.
EXPANDING_MAGICS = frozenset("bash cd conda env html javascript markdown pip run script sh writefile".split())
FUNCTION_KEEPERS = frozenset(("Connection", "DuckDBPyConnection", "Expr", "LazyFrame", "ufunc"))
ABSENT = object()


class Names:
    def __init__(self, memory: Memory, run: Run, step: Step) -> None:
        self._memory = memory
        self._run = run
        self._step = step
        self._namespace = memory.variables.namespace
        self._records = memory.variables.records
        memory.function_globals |= step.functions.uses | step.functions.stores

    def before(self, statement: Statement) -> None:
        run, step = self._run, self._step
        if statement is not step.statement:
            # The magic's text is now known as code, and its look at the variables was only to expand its line.
            step.traits.strings -= step.statement.strings
            run.heard.has_peeked = False
        step.traits.words |= statement.words
        step.traits.strings |= statement.strings
        step.traits.modules |= statement.imports
        step.traits.packages.update(name.partition(".")[0] for name in statement.imports)
        run.handled |= statement.handled
        self._read(statement.reads, is_certain=True)
        if not statement.is_definition:
            self._read(step.functions.uses, is_certain=False)
            self._follow_modules(statement)
            for word in step.traits.words & self._memory.patches.keys():
                step.traits.add(patch := self._memory.patches[word])
                self._read(patch.uses, is_certain=False)
        sees_namespace = statement.sees_namespace or ("globals" in step.traits.uses and not statement.is_definition)
        if sees_namespace or (statement.is_magic and statement.strings & LISTING_MAGICS):
            run.facts.add("namespace")
            self._read([name for name in self._records if name in self._namespace], is_certain=False)
        if step.is_scoped:
            return
        called = set() if statement.is_definition else step.traits.stores
        uncertain = (statement.may_bind | called | self._memory.names_bound.get(step.key, set())) - statement.binds
        for name in uncertain | statement.binds:
            step.addresses.setdefault(name, id(self._namespace.get(name, ABSENT)))
        for name in uncertain - statement.deletes:
            if self._may_set_aside(name, statement):
                step.set_aside[name] = self._namespace.pop(name)
        if PEEKS:
            PEEKS.set_aside = step.set_aside

    def after(self, has_failed: bool) -> None:
        run, step, namespace = self._run, self._step, self._namespace
        self._read_indirectly()
        bound = step.set_aside.keys() & namespace.keys()
        unclear: set[str] = set()
        for name in step.addresses.keys() - step.set_aside.keys():
            (bound if id(namespace.get(name, ABSENT)) != step.addresses[name] else unclear).add(name)
        for statement in [] if step.is_scoped else step.statements:
            run.incidental |= statement.incidental
            bound |= (statement.deletes & run.reads.keys()).difference(namespace)
            if not has_failed:
                bound |= statement.binds | _exported_by(statement.star_imports)
        if not step.inner and (step.statement.is_magic or step.statement.calls & {"exec", "globals"}):
            bound |= self._memory.variables.rebound() - step.set_aside.keys() - run.bound.keys()
            bound |= unclear & self._memory.names_bound.get(step.key, set())
            self._memory.names_bound.keep(step.key, bound)
        # Where the old value may have stayed, it is an input.
        for name in (unclear & self._records.keys()) - bound - run.bound.keys():
            run.reads.setdefault(name, False)
        self._note_hidden_functions(bound)
        # What a statement called says nothing of its result, unless that can be called too.
        inert = replace(step.traits, words=step.functions.words) if bound else step.traits
        for name in bound:
            run.bound[name] = step.traits if callable(namespace.get(name)) else inert

    def _note_hidden_functions(self, bound: set[str]) -> None:
        """A digest does not find a function that native code keeps, so its globals are remembered by the name."""
        traits, patches = self._step.traits, self._memory.patches
        for name in bound & patches.keys():
            del patches[name]
        given = self._step.statement.reads if any(word.startswith("create_") for word in traits.words) else set()
        for name in bound | given if traits.uses else ():
            if type(self._namespace.get(name)).__name__ in FUNCTION_KEEPERS:
                patches.setdefault(name, Traits()).uses |= traits.uses

    def put_back(self) -> None:
        for name, value in self._step.set_aside.items():
            self._namespace.setdefault(name, value)
        if PEEKS:
            PEEKS.set_aside = {}

    def _read(self, names: Iterable[str], is_certain: bool) -> None:
        run, step = self._run, self._step
        for name in list(names):
            if name not in run.bound and HISTORY_NAME.fullmatch(name):
                if is_certain:
                    run.caveats.setdefault("history", name)
            elif name not in run.bound:
                run.reads[name] = is_certain or run.reads.get(name, False)
            if not is_certain:
                run.handled.add(name)
            if name in step.followed:
                continue
            step.followed.add(name)
            record = self._records.get(name)
            if traits := run.bound.get(name) or (record and record.traits):
                step.traits.add(traits)
                self._read(traits.uses, is_certain=False)
            value = self._namespace.get(name)
            if name in run.bound and (type(value) is str or isinstance(value, PurePath)):
                step.traits.strings.add(str(value)[:LONGEST_STRING])
            if _is_duckdb(value):
                self._read_default_database()

    def _read_default_database(self) -> None:
        if "connect" not in self._step.traits.words:
            if DEFAULT_DATABASE not in self._records:
                self._memory.follow_module("duckdb")
            self._read([DEFAULT_DATABASE], is_certain=True)

    def _follow_modules(self, statement: Statement) -> None:
        traits, modules = self._step.traits, self._memory.modules
        if modules.loaded and not statement.is_import:
            modules.reach(traits, scripts=statement.is_magic or bool(traits.words & {"exec", "run_path"}))
        if "duckdb" in traits.packages & traits.words and "duckdb" in sys.modules:
            self._read_default_database()

    def _may_set_aside(self, name: str, statement: Statement) -> bool:
        """Binding a name to the object that it has already leaves no sign, unless the name is unbound meanwhile."""
        step, record = self._step, self._records.get(name)
        if name not in self._namespace or name in self._run.bound or name in step.followed:
            return False
        # Holding a large value or an open file would keep it past the moment at which the code lets go of it.
        if not record or not record.is_small or record.traits.kinds:
            return False
        texts = (text for text in step.traits.strings if name in text and name not in statement.bound_at.get(text, ()))
        is_named = any(name in WORD.findall(text) for text in texts)
        return not is_named and name not in self._memory.function_globals

    def _read_indirectly(self) -> None:
        """Through code that was made from strings, and through names in strings that a library looks up."""
        step, heard = self._step, self._run.heard
        traits = step.traits
        is_unknown_magic = step.statement.is_magic and not step.inner
        names: set[str] = set()
        if not traits.packages.isdisjoint(("_duckdb", "duckdb")):
            traits.strings |= heard.files.queries()
        if step.statement.is_magic or traits.words & {"eval", "exec"}:
            for code in heard.evaluated:
                functions = traits_of_nested(code)
                self._memory.function_globals |= functions.uses | functions.stores
                names |= functions.uses
                if not step.inner:
                    stored = stored_first(code)
                    names |= set(code.co_names) - stored
                    step.addresses.update(dict.fromkeys(stored & self._namespace.keys(), 0))
        if (heard.has_peeked or is_unknown_magic) and not (is_unknown_magic and _only_expands(step.statement)):
            pattern = MARKED_WORD if "query" in traits.words and "duckdb" not in traits.packages else WORD
            names.update(word for text in traits.strings for word in pattern.findall(text))
            for template in (one for statement in step.statements for one in statement.templates):
                for word in PARTIAL_WORD.findall(fill_in(template, self._namespace, step.statement.may_bind)):
                    names.update(fnmatch.filter(self._records, word))
        known = {name for name in names if name in self._records or name in self._run.bound}
        self._read(known - step.set_aside.keys(), is_certain=False)


def _only_expands(magic: Statement) -> bool:
    return bool(magic.strings & EXPANDING_MAGICS or magic.calls & {"getoutput", "system"})


def _exported_by(modules: set[str]) -> set[str]:
    names: set[str] = set()
    for members in (vars(sys.modules[module]) for module in modules):
        names.update(members.get("__all__") or (name for name in members if not name.startswith("_")))
    return names


def _is_duckdb(value: object) -> bool:
    if isinstance(value, ModuleType):
        return value.__name__ == "duckdb"
    return isinstance(value, (BuiltinFunctionType, FunctionType)) and value.__module__ in ("duckdb", "_duckdb")
