"""Hooks into IPython, and answers the host. server/staleness/observer.ts is the other end."""

from __future__ import annotations

import ast
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import CodeType
from typing import Any

from .audit import shared_audit
from .background import MAY_FORK
from .checkpoints import Checkpoints
from .files import listing, standing, written_in
from .memory import MODULE, Memory
from .names import Names
from .reports import HEAD_LENGTH, Json, Reports
from .restoring import Restoration
from .run import Run, Step
from .saved_state import State
from .surroundings import Surroundings
from .syntax import Statement
from .traits import Traits

SWEEP_SECONDS = 0.02


class Observer:
    def __init__(self, shell: Any, only_writes: bool, state: State) -> None:
        #: The files that have been written, where nothing else is asked for.
        self.written: set[str] | None = set() if only_writes else None
        self.identity = f"{os.getpid()} {time.time()}"
        self.folder = os.getcwd()
        self.shell = shell
        self.memory = Memory(shell)
        self.reports = Reports(self.memory)
        self.checkpoints = Checkpoints(shell, self.memory, self.reports, state)
        self.checkpoints.is_on &= not only_writes
        #: Whether the next run is to be discarded, and the values that were set aside for it and that it has used.
        self.is_protected = False
        self.used_aside: dict[str, object] = {}
        #: Values that a stale run displaces and will want back, by name and version.
        self.held: dict[tuple[str, str], object] = {}
        self._has_used_widgets = False
        self._audit = shared_audit()
        self._run: Run | None = None
        self._nodes: deque[ast.stmt] = deque()
        self._before_inner: Callable[[Statement], None] | None = None
        self._run_code = shell.run_code
        self._transform_ast = shell.transform_ast
        shell.run_code = self._run_statement
        shell.transform_ast = self._take_syntax
        shell.events.register("pre_run_cell", self._begin)
        shell.events.register("post_run_cell", self._end)
        shell.events.register("post_execute", self._note_comm)
        if MAY_FORK:
            shell.kernel.on_idle.append(self._rest)

    def notice_changes(self, names: list[str]) -> None:
        """Reports what threads, tasks and callbacks have rebound since the last run, or done to these variables."""
        if names or self.memory.variables.rebound():
            run = Run(None)
            run.reads = dict.fromkeys(names, True)
            self.reports.add(run)

    def notice_upgrades(self) -> None:
        if replaced := self.memory.installed.take_replaced(is_urgent=True):
            run = Run(None)
            run.upgraded = replaced
            self.reports.add(run)

    def notice_widgets(self) -> None:
        """Reports what widgets and their callbacks have changed since the last run."""
        if self._has_used_widgets:
            self._has_used_widgets = False
            run = Run(None)
            run.reads = dict.fromkeys(_quick_to_digest(self), True)
            run.facts.add("widgets")
            self.reports.add(run)

    def _note_comm(self) -> None:
        """A comm fires IPython's events around each message, as a cell does."""
        with suppress(AttributeError, KeyError):
            self._has_used_widgets |= self.shell.kernel.get_parent()["header"]["msg_type"] == "comm_msg"

    def _begin(self, info: Any) -> None:
        # A magic may run a cell within a statement. VS Code passes the host's own questions off as cells.
        if self._before_inner or "_notebench_probe_" in info.raw_cell[:HEAD_LENGTH]:
            return
        self._end()
        if self.written is None:
            with self._guarded():
                self.notice_widgets()
                self.notice_changes([])
                if not self.is_protected:
                    self.checkpoints.set_aside.clear()
                self.checkpoints.take()
                self.checkpoints.wait_until_ready()
        self._run = Run(info.raw_cell)

    def _rest(self) -> None:
        """Nobody waits for a checkpoint that is taken now. Digests that are still due may show that none is needed."""
        if not self.reports.is_waiting and self.checkpoints.state.number < self.reports.count:
            with self._guarded():
                self.checkpoints.take()

    def _note_use_of_aside(self, run: Run) -> None:
        used = self.memory.variables.group_of(run.handled)
        for values in self.checkpoints.set_aside.values():
            self.used_aside.update({name: values.pop(name) for name in used & values.keys()})
        self.is_protected = False

    def _end(self, _: object = None) -> None:
        if self._run and not self._before_inner:
            run, self._run = self._run, None
            self._nodes.clear()
            with self._guarded():
                if self.written is None:
                    self.checkpoints.note_work(time.perf_counter() - run.started)
                    if self.is_protected:
                        self._note_use_of_aside(run)
                    self.reports.add(run)
                else:
                    self.written.update(written_in(run.heard.files.report()))

    def _take_syntax(self, given: ast.Module) -> ast.Module:
        module: ast.Module = self._transform_ast(given)
        if self._before_inner:
            self._before_inner(Statement(module.body))
        elif self._run:
            self._nodes = deque(module.body)
        return module

    async def _run_statement(self, code: CodeType, result: Any = None, **options: Any) -> Any:
        run = self._run
        if run is None or self._before_inner or not self._nodes:
            return await self._run_code(code, result, **options)
        try:
            step = Step(Statement([self._nodes.popleft()]), code)
        except RecursionError:
            run.caveats["unobserved"] = None
            return await self._run_code(code, result, **options)
        names, surroundings = Names(self.memory, run, step), Surroundings(self.memory, run, step)

        def before(statement: Statement) -> None:
            with self._guarded():
                step.inner += [] if statement is step.statement else [statement]
                names.before(statement)
                surroundings.before(statement)
                self.checkpoints.make_room_for(statement, step.traits.uses)

        has_failed = True
        run.heard.begin_statement()
        try:
            self._before_inner = before
            before(step.statement)
            self._audit.heard = run.heard
            try:
                surroundings.load_changed_modules()
            except Exception as error:
                return self._fail(error, result)
            has_failed = await self._run_code(code, result, **options)
            return has_failed
        finally:
            self._audit.heard = self._before_inner = None
            try:
                with self._guarded():
                    names.after(has_failed)
                    surroundings.after(has_result=getattr(result, "result", None) is not None)
            finally:
                surroundings.taps.close()
                names.put_back()

    def _fail(self, error: Exception, result: Any) -> bool:
        """Shows the error of a module that was loaded again as its import would have."""
        traceback = error.__traceback__
        while traceback and traceback.tb_frame.f_code.co_name != "<module>":
            traceback = traceback.tb_next
        if result is not None:
            result.error_in_exec = error
        self.shell.showtraceback((type(error), error, traceback), tb_offset=0)
        return True

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """The observer's own work is not the run's, and a fault in it must not fail the user's code."""
        heard, self._audit.heard = self._audit.heard, None
        try:
            yield
        except Exception:
            if self._run:
                self._run.caveats["unobserved"] = None
            if os.environ.get("NOTEBENCH_STRICT_OBSERVER"):
                raise
        finally:
            self._audit.heard = heard


observers: list[Observer] = []


def start(only_writes: bool = False, rescue_folder: str | None = None, host: int = 0) -> Json:
    """Says what ran before, where the kernel was in use already."""
    if not observers:
        observers.append(Observer(sys.modules["IPython"].get_ipython(), only_writes, State(rescue_folder, host)))
    observer = observers[0]
    since, variables = observer.reports.count, observer.memory.variables
    if names := variables.rebound() | variables.records.keys():
        run = Run(None)
        run.bound = {name: Traits() for name in names}
        observer.reports.add(run)
    return {
        "identity": observer.identity,
        "folder": observer.folder,
        "since": since,
        "keeps": "nothing" if not observer.checkpoints.is_on else "forks" if MAY_FORK else "pickles",
        "hasVariables": bool(names),
        "inputs": [source[:HEAD_LENGTH] for source in observer.shell.history_manager.input_hist_raw],
    }


def collect(
    since: int, wait: float = 0, files: Any = (), listings: Any = (), sweeps: bool = False, lists: bool = False
) -> Json:
    """The reports so far, and how these files and listings now stand."""
    if not observers:
        return {"identity": None, "reports": []}
    observer = observers[0]
    observer.notice_widgets()
    if sweeps:
        observer.notice_upgrades()
        observer.notice_changes(_quick_to_digest(observer))
    answer = {"identity": observer.identity, **observer.reports.collect(since, wait)}
    if imported := observer.memory.take_new_libraries():
        answer["imported"] = imported
    if lists:
        answer["checkpoints"] = observer.checkpoints.describe()
    if files or listings:
        answer["files"] = {path: standing(path) for path in files}
        answer["listings"] = {pattern: listing(pattern) for pattern in listings}
    return answer


def written_files() -> list[str]:
    """From the folder in which the kernel began, where they lie in that."""
    observer = observers[0]
    return sorted(path.removeprefix(os.path.join(observer.folder, "")) for path in observer.written or ())


def prepare(
    hold: dict[str, str],
    variables: dict[str, str],
    recalls: dict[str, list[list[int]]],
    settings: dict[str, str],
    releases: bool,
) -> int | None:
    """Keeps and brings back versions, by key, for a stale run. Gives the number of the report on what has come back.

    `recalls` has the spans of runs that began with the version which is wanted of a name.
    """
    observer = observers[0]
    memory, checkpoints = observer.memory, observer.checkpoints
    namespace = memory.variables.namespace
    observer.held.update({(name, version): namespace[name] for name, version in hold.items() if name in namespace})
    if releases:
        observer.held.clear()
    if not (variables or recalls or settings):
        return None
    observer.notice_changes([])
    checkpoints.take()
    restoration = Restoration(memory, observer.reports, checkpoints)
    with restoration.of({name: one for name, spans in recalls.items() if (one := checkpoints.find(name, spans))}):
        for name, version in variables.items():
            if name.startswith(MODULE):
                memory.reset_module(name)
                restoration.run.reset.add(name)
            elif (name, version) in observer.held:
                namespace[name] = observer.held[name, version]
                restoration.run.bound[name] = Traits()
                restoration.run.restored.pop(name, None)
        for key, digest in settings.items():
            restoration.set_setting(key, digest)
    return int(restoration.outcome["number"])


def _quick_to_digest(observer: Observer) -> list[str]:
    names, seconds = [], 0.0
    for name, record in sorted(observer.memory.variables.records.items(), key=lambda item: item[1].seconds):
        if record.is_small and not record.is_constant and (seconds := seconds + record.seconds) < SWEEP_SECONDS:
            names.append(name)
    return names
