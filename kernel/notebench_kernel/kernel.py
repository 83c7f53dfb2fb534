"""Takes requests one at a time, on the main thread, where signals arrive."""

import os
from collections.abc import Callable
from typing import Any

from . import introspection
from .comms import Comms
from .descriptors import Descriptors
from .event_loop import EventLoop
from .framing import Json
from .inbox import Inbox
from .interrupts import Interrupts
from .lookalike import Session, io_loop_for, pass_for_ipykernel
from .magics import register_magics
from .outlet import Outlet
from .peeks import Peeks
from .profile import Profile
from .prompts import Prompts
from .shell import create_shell, describe
from .widgets import Widgets


class Kernel:
    """Libraries reach this as `get_ipython().kernel`."""

    language_info = introspection.LANGUAGE_INFO
    iopub_socket = None

    def __init__(self, descriptors: Descriptors, spare_ipython_folder: str) -> None:
        self.execution_count = 0
        self.storing_history = False
        self.interrupts = Interrupts()
        self.outlet = Outlet(descriptors)
        self.widgets = Widgets(self.outlet)
        self._inbox = Inbox(descriptors, Peeks(self.outlet.send, descriptors.log))
        self.event_loop = EventLoop(self._inbox)
        self._comms = Comms(self, self.outlet, self.widgets)
        self._prompts = Prompts(self._inbox, self.outlet)
        self._request: Json = {}
        #: Each is called when a request has been answered and no other waits.
        self.on_idle: list[Callable[[], None]] = []
        self.session = Session(self.outlet)
        self.send_response = self.session.send
        profile = Profile(spare_ipython_folder)
        self.shell: Any = create_shell(self, profile)
        register_magics(self.shell)
        pass_for_ipykernel(self.shell, self._comms)
        self.outlet.start()
        profile.run_startup(self.shell)

    @property
    def comm_manager(self) -> Any:
        return self._comms.manager

    @property
    def io_loop(self) -> Any:
        """Threads hand work to the main one through this."""
        return io_loop_for(self.event_loop.asyncio_loop)

    @property
    def is_ending(self) -> bool:
        return self._inbox.closed

    def get_parent(self, channel: str | None = None) -> Json:
        """The request under way, in the shape of a Jupyter message."""
        return self._request

    @property
    def _parent_header(self) -> Json:
        return self._request

    def do_shutdown(self, restart: bool = False) -> Json:
        """Notebooks call this to restart themselves. The kernel ends after the cell, and the host starts the next."""
        self.shell.exit_now = True
        return {"status": "ok", "restart": restart}

    def serve(self) -> None:
        """Returns when the host has gone or a cell has called `exit()`."""
        description = f"Python {self.language_info['version']}"
        self.outlet.send("ready", {"pid": os.getpid(), "description": description, "sidecar": True})
        self._inbox.start()
        while not self.shell.exit_now:
            for callback in [] if self._inbox.has_request() else self.on_idle:
                callback()
            self._idle()
            request = self._inbox.next_request()
            if request is None or self._inbox.closed:
                break
            if request:
                self._answer(request)
        self.outlet.close()
        # Exit handlers may run loops of their own.
        self.event_loop.count_as_running(False)

    def _idle(self) -> None:
        # A background task that never yields keeps every request waiting, so it has to be interruptible.
        try:
            self.interrupts.state = "raised"
            self.event_loop.turn_until_request()
            self.interrupts.state = "ignored"
        except KeyboardInterrupt:
            self.interrupts.state = "ignored"

    def _answer(self, request: Json) -> None:
        kind = request["type"]
        cause = request.get("cause")
        if cause:
            self.outlet.send("status", {"execution_state": "busy"}, cause=cause)
        header = {"msg_id": cause or str(request.get("id", "")), "msg_type": kind}
        self._request = request = {"metadata": {}, "parent_header": {}, **request, **header, "header": header}
        self.interrupts.install()
        self.event_loop.count_as_running(True)
        try:
            try:
                reply = {"status": "ok", **self._handle(kind, request)}
            finally:
                self.interrupts.state = "ignored"
        except BaseException as error:
            reply = {"status": "error", "ename": type(error).__name__, "evalue": describe(error), "traceback": []}
            if kind == "execute_request" and not self.outlet.forked:
                # The exception has escaped IPython, so nothing has shown it yet.
                reply["traceback"] = [f"{reply['ename']}: {reply['evalue']}"]
                self.outlet.send("error", {key: reply[key] for key in ("ename", "evalue", "traceback")})
        if self.outlet.forked:
            # A child of os.fork() has run to the end of the cell, and must not go on as a second kernel.
            self.outlet.stdout.flush()
            self.outlet.stderr.flush()
            os._exit(0 if reply["status"] == "ok" else 1)
        self._prompts.allowed = False
        if cause:
            self.outlet.send("status", {"execution_state": "idle"}, cause=cause)
        self.widgets.flush()
        if kind == "execute_request":
            reply["execution_count"] = self.execution_count
            self.shell.execution_count = self.execution_count + 1
        if kind.endswith("_request"):
            self.outlet.send(kind.removesuffix("request") + "reply", reply, id=request.get("id"))

    def _handle(self, kind: str, request: Json) -> Json:
        content = request["content"]
        if kind == "execute_request" and (content["code"] or not content.get("silent")):
            return self._execute(content)
        self.interrupts.state = "raised"
        if kind in ("comm_open", "comm_msg", "comm_close"):
            self._comms.receive(request)
            return {}
        if kind == "comm_info_request":
            return self._comms.info(content)
        if kind not in introspection.HANDLERS:
            raise NotImplementedError(f"This kernel does not answer {kind}")
        with self.shell.builtin_trap:
            return introspection.HANDLERS[kind](self.shell, content)

    def _execute(self, content: Json) -> Json:
        shell, code = self.shell, content["code"]
        self.interrupts.hold()
        self.storing_history = content.get("store_history", True)
        counted = bool(self.storing_history and code.strip())
        self.execution_count = shell.execution_count - 1 + counted
        self.outlet.send("execute_input", {"execution_count": self.execution_count})
        self._prompts.allowed = content.get("allow_stdin", False)
        shell.current_source, shell.last_error, shell.result_failed = "", None, False
        result = shell.run_cell(code, store_history=self.storing_history)
        self.outlet.flush_replacements()
        self.interrupts.state = "ignored"
        shell.compile.forget_old(shell)

        evaluated = shell.user_expressions(content.get("user_expressions", {})) if not self.outlet.forked else {}
        reply = {"user_expressions": evaluated, "payload": shell.payload_manager.read_payload()}
        shell.payload_manager.clear_payload()
        if result.success and not shell.result_failed:
            return reply
        error = result.error_in_exec if result.error_before_exec is None else result.error_before_exec
        # A UsageError is only printed, so there may be no traceback.
        shown = shell.last_error or {"ename": type(error).__name__, "evalue": describe(error), "traceback": []}
        return {**reply, **shown, "status": "error"}
