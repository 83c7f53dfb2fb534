"""IPython's shell, fitted to a kernel."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import traitlets
from IPython.core.autocall import ZMQExitAutocall
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from .display import Publisher, ResultHook, publish, show_help
from .framing import Json
from .history import Compiler
from .history_search import HistorySearch
from .import_hooks import when_imported
from .profile import Profile
from .system import run_command
from .tracebacks import end_outside_kernel, forget_parsed, parse_functions_alone
from .transforms import Transforms

# These draw in the notebook or use the kernel's own loop. The others need a desktop toolkit's.
LOOPLESS_GUIS = (None, "asyncio", "inline", "ipympl", "nbagg", "notebook", "webagg", "widget")


# rich, plotly and much code in notebooks look for this name.
class ZMQInteractiveShell(InteractiveShell):
    # pygwalker asks whether this is a trait.
    kernel: Any = traitlets.Any()
    displayhook: Any
    payload_manager: Any
    keepkernel_on_exit: object = False
    current_source = ""
    last_error: Json | None = None
    result_failed = False

    def init_virtualenv(self) -> None:
        """The host has chosen the environment."""

    def init_instance_attrs(self) -> None:
        super().init_instance_attrs()
        self.exiter = ZMQExitAutocall(self)

    def enable_gui(self, gui: str | None = None) -> None:
        if gui not in LOOPLESS_GUIS:
            raise UsageError(f"The {gui} event loop needs ipykernel. Use %matplotlib inline, or choose that kernel.")
        self.active_eventloop = gui

    def ask_exit(self) -> None:
        keep = self.keepkernel_on_exit
        self.exit_now = not keep
        self.payload_manager.write_payload(
            {"source": "ask_exit", "keepkernel": keep if isinstance(keep, int | None) else str(keep)}
        )

    def set_next_input(self, s: str, replace: bool = False) -> None:
        self.payload_manager.write_payload({"source": "set_next_input", "text": s, "replace": replace})

    def get_parent(self) -> Json:
        parent: Json = self.kernel.get_parent()
        return parent

    @property
    def parent_header(self) -> Json:
        return self.get_parent()

    def system_piped(self, cmd: str) -> None:
        self._run_command(cmd, run_command, depth=1)

    def _run_command(self, cmd: str, run: Callable[[str], int], depth: int) -> None:
        if cmd.rstrip().endswith("&"):
            raise OSError("Background processes not supported.")
        status = self.user_ns["_exit_code"] = run(self.var_expand(cmd, depth=depth + 1))
        if status and getattr(self, "system_raise_on_error", False):
            from subprocess import CalledProcessError

            raise CalledProcessError(status, cmd)

    system = system_piped

    if sys.platform == "win32":

        def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
            """IPython's own decodes `names = !dir` in a code page that cmd.exe does not write."""
            from IPython.utils.text import LSString, SList

            pieces: list[str] = []
            self._run_command(cmd, lambda command: run_command(command, pieces.append), depth + 1)
            return SList("".join(pieces).splitlines()) if split else LSString("".join(pieces))

    def transform_cell(self, raw_cell: str) -> str:
        transformed: str = super().transform_cell(raw_cell)
        # Magics such as %%time transform their bodies later.
        self.current_source = self.current_source or transformed
        return transformed

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        # IPython finds out by compiling the cell an extra time.
        source = options.get("transformed_cell") or raw_cell
        return ("await" in source or "async" in source) and super().should_run_async(raw_cell, **options)

    def run_ast_nodes(self, *arguments: Any, **options: Any) -> Any:
        self.kernel.interrupts.release()
        return super().run_ast_nodes(*arguments, **options)

    def _format_user_obj(self, obj: object) -> Any:
        """Looking for a probe's answer in each of IPython's formats would take longer than most probes do."""
        if not type(obj).__module__.startswith("_notebench_probe_"):
            return super()._format_user_obj(obj)
        return {"status": "ok", "data": {"text/plain": repr(obj)}, "metadata": {}}

    def _tee(self, channel: str) -> Any:
        """IPython 9 would keep all that is ever printed in memory."""
        return nullcontext()

    def _format_exception_for_storage(self, exception: BaseException, *_: Any, **__: Any) -> Json:
        """IPython 9 would format each traceback a second time."""
        return self.last_error or {"ename": type(exception).__name__, "evalue": "", "traceback": []}

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        if sys.exc_info()[0] is not KeyboardInterrupt:
            super().showtraceback(*arguments, **options)
        # A kernel that has been told to end needs its little time for the exit handlers.
        elif not self.kernel.is_ending:
            # A second interrupt would spoil the report of the first.
            with self.kernel.interrupts.ignored():
                super().showtraceback(*arguments, **options)

    def _get_exc_info(self, exc_tuple: Any = None) -> Any:
        kind, error, traceback = super()._get_exc_info(exc_tuple)
        if self.kernel.event_loop.cancelled and kind.__name__ == "CancelledError":
            kind, error = KeyboardInterrupt, KeyboardInterrupt().with_traceback(traceback)
        if kind is KeyboardInterrupt:
            end_outside_kernel(traceback)
        return kind, error, traceback

    def _showtraceback(self, etype: Any, evalue: BaseException, stb: list[str]) -> None:
        self.last_error = {"ename": etype.__name__, "evalue": describe(evalue), "traceback": stb}
        # IPython reports a `__repr__` that raises, yet calls the cell a success.
        self.result_failed |= self.displayhook.formatting
        publish(self, "error", self.last_error)
        forget_parsed()


def create_shell(kernel: Any, profile: Profile) -> ZMQInteractiveShell:
    config = profile.config
    # SQLite would take two thirds of a round trip. `In`, `Out` and %history work without it.
    config.HistoryManager.enabled = False
    config.HistoryManager.hist_file = ":memory:"
    shell = ZMQInteractiveShell.instance(
        kernel=kernel,
        config=config,
        ipython_dir=profile.ipython_folder,
        profile_dir=profile.directory,
        compiler_class=Compiler,
        input_transformer_manager=Transforms(),
        displayhook_class=ResultHook,
        display_pub_class=Publisher,
        autoindent=False,
    )
    shell.loop_runner = kernel.event_loop.run
    shell.loop_runner_map["asyncio"] = (kernel.event_loop.run, True)
    shell.set_hook("show_in_pager", show_help, 90)
    HistorySearch(shell)
    when_imported("stack_data", parse_functions_alone)
    return shell


def describe(error: BaseException | None) -> str:
    try:
        return str(error)
    except Exception:
        return "<exception str() failed>"
