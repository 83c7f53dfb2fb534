"""Finds what a statement does beyond variables: to files, databases, modules and settings, and over the network."""

from __future__ import annotations

import os
import re

from .files import fill_in, paths_in
from .library_state import changes_database, hidden_settings, replaces_tables
from .memory import MODULE, Memory
from .run import Run, Step
from .syntax import Statement
from .traits import DATABASE, REMOTE

URL = re.compile(r"""(^|['"])(?!file:)[a-z][a-z0-9]+://""")
NATIVE_READERS = frozenset(("_duckdb", "duckdb", "polars", "pyarrow"))
DATABASE_FILE = re.compile(r"\.(db|ddb|duckdb|sqlite3?)$")
EXISTENCE_CALLS = frozenset(("exists", "getmtime", "getsize", "is_file", "isfile", "stat"))
QUERY_CALLS = frozenset(("execute", "query", "read_database", "read_sql", "read_sql_query", "read_sql_table", "sql"))
SEEDING = re.compile(r"seed|set_?(rng_)?state")
PLAIN_TYPES = (bool, float, int, str, type(None), type(os))


class Surroundings:
    def __init__(self, memory: Memory, run: Run, step: Step) -> None:
        self._memory = memory
        self._run = run
        self._step = step
        self._namespace = memory.variables.namespace
        self._files = run.heard.files

    def before(self, statement: Statement) -> None:
        traits = self._step.traits
        traits.strings.update(fill_in(one, self._namespace, statement.may_bind) for one in statement.templates)
        if statement.is_definition or (statement.is_inert and not traits.paths):
            return
        self._run.facts.add("imports" if statement.is_import else "calls")
        self._memory.settings.prepare(traits.words)
        words = {word for text in statement.strings for word in text.split()} if statement.is_magic else set()
        is_duckdb = not traits.packages.isdisjoint(("_duckdb", "duckdb"))
        for path in map(os.path.abspath, paths_in(traits.strings | words) | traits.paths):
            if is_duckdb and DATABASE_FILE.search(path):
                self._run.heard.connected.add(path)
            if path in self._run.heard.connected or (path in self._memory.databases and DATABASE in traits.kinds):
                self._files.connect(path, self._is_query())
            else:
                self._files.name(path, even_if_missing=not traits.words.isdisjoint(EXISTENCE_CALLS))

    def load_changed_modules(self) -> None:
        """Raises what a module does as it is loaded."""
        modules = self._memory.modules
        for name in modules.outdated(modules.behind(self._step.traits.modules)) if modules.loaded else ():
            modules.reload(name)
            self._run.reset.add(self._memory.follow_module(name))

    def after(self) -> None:
        step = self._step
        if not all(statement.is_inert for statement in step.statements):
            self._note_new_modules()
            self._note_settings()
            if not step.statement.is_definition:
                self._note_outside()
        self._note_modules_used()
        self._run.packages |= step.traits.packages

    def _is_query(self) -> bool:
        traits = self._step.traits
        return not traits.words.isdisjoint(QUERY_CALLS) and not changes_database(traits)

    def _note_new_modules(self) -> None:
        read = [path for path, use in self._files.uses.items() if use.read == "read"]
        for name in self._memory.modules.discover(read if self._step.statement.is_import else ()):
            self._step.traits.modules.add(name)
            self._run.reset.add(self._memory.follow_module(name))

    def _note_modules_used(self) -> None:
        modules, files = self._memory.modules, self._files
        for name in modules.behind(self._step.traits.modules) if modules.loaded else ():
            for path, loaded_as in modules.loaded[name].files.items():
                files.read(path)
                if path in files.uses and loaded_as is not None:
                    files.uses[path].before = loaded_as
            if MODULE + name in self._memory.variables.records:
                self._run.reads[MODULE + name] = True

    def _note_settings(self) -> None:
        run, step, memory, heard = self._run, self._step, self._memory, self._run.heard
        is_baseline = step.statement.is_import and not memory.modules.behind(step.traits.modules)
        called = (step.traits.words - self._namespace.keys()) | step.statement.calls
        is_seeding = any(map(SEEDING.search, called))
        reads, writes = memory.settings.changes(step.traits.words, heard.variables_set, is_seeding, is_baseline)
        for key in memory.settings_made.get(step.key, set()) - writes.keys() - reads:
            writes.update(memory.settings.current(key))
        memory.settings_made.keep(step.key, {key for key in writes.keys() - reads if not key.startswith("environment")})
        if not is_baseline:
            reads |= {f"environment:{name}" for name in heard.variables_read}
        heard.variables_read = set()
        run.settings_read |= reads - run.settings_written.keys()
        run.settings_written.update(writes)
        for statement in [] if writes else step.statements:
            for key in hidden_settings(statement, self._namespace):
                run.settings_written[f"library {key}"] = self._digest_of(statement)

    def _digest_of(self, statement: Statement) -> str | None:
        inputs = [value for value in map(self._namespace.get, sorted(statement.reads)) if not callable(value)]
        return str(hash((self._step.key, *inputs))) if all(type(one) in PLAIN_TYPES for one in inputs) else None

    def _note_outside(self) -> None:
        run, step, heard = self._run, self._step, self._run.heard
        traits, records = step.traits, self._memory.variables.records
        for path in heard.connected:
            self._files.connect(path, self._is_query())
            self._memory.databases.add(os.path.abspath(path))
            traits.paths.add(os.path.abspath(path))
            traits.kinds.add(DATABASE)
        if DATABASE in traits.kinds and changes_database(traits):
            run.changed_databases |= step.followed
            if replaces_tables(traits):
                run.facts.add("replaces")
        self._files.notice_writes()
        # What `!ls` or `%pip` prints goes into no variable.
        if heard.has_reached_out and not (step.statement.is_magic and not step.statement.may_bind and not step.inner):
            run.facts.add("captures")
        if traits.packages & NATIVE_READERS and any(map(URL.search, traits.strings)):
            heard.outside.add("network")
        for name in sorted(step.followed & records.keys()) if REMOTE in traits.kinds else ():
            if REMOTE in records[name].traits.kinds:
                run.caveats.setdefault("connection", name)
