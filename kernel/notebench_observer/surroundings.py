"""Finds what a statement does beyond variables: to files, databases, modules and settings, and over the network."""

from __future__ import annotations

import os
import re
import sys
from contextlib import ExitStack

from .files import existing_in, fill_in, paths_in, paths_within
from .library_state import changes_database, replaces_tables
from .memory import MODULE, Memory
from .preloading import Load, replay, take_loads
from .run import Run, Step
from .statement_settings import StatementSettings
from .syntax import Statement
from .traits import DATABASE, LAZY, REMOTE
from .unseen_state import UnseenState

URL = re.compile(r"""(^|['"])(?!file:)[a-z][a-z0-9]+://""")
NATIVE_READERS = frozenset(("_duckdb", "duckdb", "polars", "pyarrow"))
DATABASE_FILE = re.compile(r"\.(db|ddb|duckdb|sqlite3?)$")
EXISTENCE_CALLS = frozenset(("exists", "getmtime", "getsize", "is_file", "isfile", "stat"))
QUERY_CALLS = frozenset(("execute", "query", "read_database", "read_sql", "read_sql_query", "read_sql_table", "sql"))
WORKERS = frozenset(("Parallel", "Pool", "ProcessPoolExecutor"))
READING = re.compile(r"open$|(im)?read|load|scan_")


class Surroundings:
    def __init__(self, memory: Memory, run: Run, step: Step) -> None:
        self._memory = memory
        self._run = run
        self._step = step
        self._namespace = memory.variables.namespace
        self._files = run.heard.files
        self._settings = StatementSettings(memory, run, step)
        self._unseen = UnseenState(memory, run, step)
        #: To be closed when the statement has ended.
        self.taps = ExitStack()
        #: The modules that have been run for this statement.
        self._loaded: set[str] = set()
        self._preloaded: list[Load] = []

    def before(self, statement: Statement) -> None:
        traits = self._step.traits
        traits.strings.update(fill_in(one, self._namespace, statement.may_bind) for one in statement.templates)
        if statement.is_definition or (statement.is_inert and not traits.paths):
            return
        self._run.facts.add("imports" if statement.is_import else "calls")
        self._memory.settings.prepare(traits.words)
        self._settings.listen_for_seeds(statement, self.taps)
        self._preloaded = take_loads(statement)
        self._unseen.before(statement, self.taps, {name for load in self._preloaded for name in load.modules})
        words = {word for text in statement.strings for word in text.split()} if statement.is_magic else set()
        is_duckdb = not traits.packages.isdisjoint(("_duckdb", "duckdb"))
        paths = paths_in(traits.strings | words)
        if traits.packages - sys.stdlib_module_names or "stat" in traits.words:
            paths |= paths_within(traits.strings, paths) | existing_in(statement.strings)
        for path in map(os.path.abspath, paths | traits.paths):
            if is_duckdb and DATABASE_FILE.search(path):
                self._run.heard.connected.add(path)
            if path in self._run.heard.connected or (path in self._memory.databases and DATABASE in traits.kinds):
                self._files.connect(path, self._is_query())
            else:
                self._files.name(path, even_if_missing=not traits.words.isdisjoint(EXISTENCE_CALLS))

    def load_changed_modules(self) -> None:
        """Raises what a module does as it is loaded."""
        replay(self._preloaded, self._run.heard)
        modules = self._memory.modules
        names = modules.behind(self._step.traits.modules) if modules.loaded else set()
        for name in names:
            if modules.loaded[name].is_withdrawn and not self._settings.would_load_alike(name):
                modules.outdate(name)
        for name in modules.outdated(names):
            known = set(self._files.uses)
            modules.reload(name)
            modules.note_files(name, (path for path in self._files_read() if path not in known))
            self._note_load(name)

    def after(self, has_result: bool) -> None:
        step = self._step
        if self._loaded or not all(statement.is_inert for statement in step.statements):
            self._note_new_modules()
            self._settings.note(self._loaded)
            if not step.statement.is_definition:
                self._note_outside()
        self._unseen.after(self._loaded, has_result, self._settings.digest_of)
        self._note_modules_used()
        self._run.packages |= step.traits.packages
        for statement in step.statements:
            if new := statement.imports - self._memory.imports.keys():
                self._memory.imports.update((name, None) for name in list(sys.modules) if name in new)

    def _is_query(self) -> bool:
        traits = self._step.traits
        return not traits.words.isdisjoint(QUERY_CALLS) and not changes_database(traits)

    def _note_new_modules(self) -> None:
        for name in self._memory.modules.discover(self._files_read() if self._step.statement.is_import else ()):
            self._step.traits.modules.add(name)
            self._note_load(name)

    def _files_read(self) -> list[str]:
        return [path for path, use in self._files.uses.items() if use.read == "read"]

    def _note_load(self, name: str) -> None:
        self._loaded.add(name)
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
            self._settings.note_import(name, has_run=name in self._loaded)

    def _note_outside(self) -> None:
        run, step, heard = self._run, self._step, self._run.heard
        traits, records = step.traits, self._memory.variables.records
        for path in heard.connected:
            self._files.connect(path, self._is_query())
            self._memory.databases.add(os.path.abspath(path))
            traits.paths.add(os.path.abspath(path))
            traits.kinds.add(DATABASE)
        # A value whose survey is still due may turn out to be a database.
        is_unsurveyed = any(name in records and records[name].digest is None for name in step.followed)
        if (DATABASE in traits.kinds or is_unsurveyed) and changes_database(traits):
            run.changed_databases |= step.followed
            if DATABASE in traits.kinds and replaces_tables(traits):
                run.facts.add("replaces")
        if DATABASE in traits.kinds and LAZY not in traits.kinds:
            self._settings.note_waiting_results()
        self._files.notice_writes()
        # No event is heard from a worker process.
        if (traits.words & WORKERS or "multiprocessing" in traits.packages) and any(map(READING.match, traits.words)):
            heard.outside.add("program")
            heard.has_reached_out = True
        # What `!ls` or `%pip` prints goes into no variable.
        if heard.has_reached_out and not (step.statement.is_magic and not step.statement.may_bind and not step.inner):
            run.facts.add("captures")
        if traits.packages & NATIVE_READERS and any(map(URL.search, traits.strings)):
            heard.outside.add("network")
        for name in sorted(step.followed & records.keys()) if REMOTE in traits.kinds else ():
            if REMOTE in records[name].traits.kinds:
                run.caveats.setdefault("connection", name)
