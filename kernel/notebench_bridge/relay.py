"""Translates between Jupyter's channels and the sidecar's single stream."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import zmq
from notebench_kernel.framing import Json

from .host import Host
from .process import KernelProcess

# How often a starting kernel is asked again, and a silent one is checked for life.
PATIENCE_MS = 250
# So that a flood of output does not keep an interrupt waiting.
BATCH = 200
# With stop_on_error, a kernel also refuses the requests that come just after a failed one.
EXECUTE_DEFAULTS = {"silent": False, "user_expressions": {}, "stop_on_error": False}
# Deno's idle status overtakes output that is still queued. This is the longest that such output is waited for.
LATE_OUTPUT_SECONDS = 2
# Marks the msg_id of a comm message that the host has named, so that what it causes can be given that name.
CAUSE_PREFIX = "cause:"
INTERRUPTED: Json = {"status": "error", "ename": "KeyboardInterrupt", "evalue": "", "traceback": []}


@dataclass
class Execution:
    """Over once both the reply and the idle status are in, which travel on different sockets."""

    id: int
    msg_id: str
    announcement: Json | None = None
    reply: Json | None = None
    idle_since: float | None = None
    was_interrupted: bool = False
    may_have_more: bool = True
    # The msg_id of a request whose idle status will show whether more output was on its way.
    marker: str | None = None


class Relay:
    def __init__(self, host: Host, process: KernelProcess) -> None:
        self._host = host
        self._process = process
        # The host's ids for requests other than executions, by their msg_id.
        self._ids: dict[str, int] = {}
        # The msg_ids of the named comm messages that the kernel has yet to finish with.
        self._causes: set[str] = set()
        self._execution: Execution | None = None
        self._prompt: Json | None = None
        self._implementation: str | None = None
        self._hears_output = False
        self._is_ready = False

    def serve(self) -> None:
        """Returns when the host has gone or the kernel has ended."""
        process, bell = self._process, self._host.bell.fileno()
        poller = zmq.Poller()
        for source in (process.iopub, process.stdin, process.shell, bell):
            poller.register(source, zmq.POLLIN)
        self._send(process.shell, "kernel_info_request", {})
        while not self._host.has_gone:
            ready = dict(poller.poll(PATIENCE_MS))
            frames = self._host.take_frames() if bell in ready else []
            for frame in frames:
                self._on_frame(frame)
            self._pass_on()
            if not self._is_ready:
                self._greet(is_silent=not ready)
            self._host.flush()
            # A ring with no frame is SIGCHLD.
            if (not ready or (bell in ready and not frames)) and process.status() is not None:
                while process.iopub.poll(20):
                    self._pass_on()
                return self._host.flush()
        return None

    def _greet(self, is_silent: bool) -> None:
        """Output that is published before the subscription takes hold is lost, so ask until some comes through."""
        if self._implementation is not None and self._hears_output:
            self._is_ready = True
            self._host.send({"type": "ready", "content": {"pid": self._process.pid}})
        elif self._implementation is not None and is_silent:
            self._send(self._process.shell, "kernel_info_request", {})

    def _on_frame(self, frame: Json) -> None:
        kind, process = frame["type"], self._process
        if kind == "interrupt_request":
            if self._execution:
                self._execution.was_interrupted = True
            # Some kernels die of a signal that finds them idle.
            if self._execution or self._ids or self._causes:
                process.interrupt()
        elif kind == "input_reply":
            # An answer to a prompt that was interrupted must not be taken for the answer to the next.
            if prompt := self._prompt:
                self._prompt = None
                process.session.send(process.stdin, kind, frame["content"], parent=prompt)
        elif kind == "execute_request" and not frame["content"].get("silent"):
            msg_id = self._send(process.shell, kind, {**EXECUTE_DEFAULTS, **frame["content"]})
            self._execution = Execution(frame["id"], msg_id)
        else:
            msg_id = self._send(process.shell, kind, frame["content"], frame)
            if "id" in frame:
                self._ids[msg_id] = frame["id"]

    def _send(self, socket: Any, kind: str, content: Json, frame: Json | None = None) -> str:
        frame = frame or {}
        message = self._process.session.msg(kind, content, metadata=frame.get("metadata"))
        if "cause" in frame:
            message["msg_id"] = message["header"]["msg_id"] = CAUSE_PREFIX + frame["cause"]
            self._causes.add(message["msg_id"])
        self._process.session.send(socket, message, buffers=frame.get("buffers"))
        return str(message["msg_id"])

    def _received(self, socket: Any) -> Iterator[tuple[Json, Execution | None]]:
        """Each message that waits, with the execution under way if it belongs to that."""
        for _ in range(BATCH):
            message = self._process.session.recv(socket, zmq.NOBLOCK)[1]
            if message is None:
                return
            execution = self._execution
            yield message, execution if execution and _parent_id(message) == execution.msg_id else None

    def _pass_on(self) -> None:
        for message, execution in self._received(self._process.iopub):
            self._on_output(message, execution)
        for message, execution in self._received(self._process.stdin):
            self._prompt = message["header"]
            self._forward(message, execution)
        for message, execution in self._received(self._process.shell):
            if execution:
                self._give_up_before(execution.id)
                execution.reply = message["content"]
            elif (id := self._ids.pop(_parent_id(message), None)) is not None:
                self._give_up_before(id)
                self._host.send({"type": message["msg_type"], "content": message["content"], "id": id})
            elif message["msg_type"] == "kernel_info_reply":
                self._implementation = str(message["content"].get("implementation"))
        if self._execution:
            self._finish(self._execution)

    def _give_up_before(self, answered: int) -> None:
        """A kernel answers in turn, and need not answer a kind of request that it does not know."""
        for msg_id in [msg_id for msg_id, id in self._ids.items() if id < answered]:
            self._host.send({"type": "unknown_reply", "content": {"status": "error"}, "id": self._ids.pop(msg_id)})

    def _on_output(self, message: Json, execution: Execution | None) -> None:
        self._hears_output = True
        kind, content = message["msg_type"], message["content"]
        if kind == "status":
            is_idle = content.get("execution_state") == "idle"
            if is_idle and execution:
                execution.idle_since = time.monotonic()
            elif is_idle and self._execution and self._execution.marker == _parent_id(message):
                self._execution.marker = None
            elif is_idle and _parent_id(message) in self._causes:
                self._causes.remove(_parent_id(message))
                self._forward(message, None)
        elif kind == "execute_input":
            if execution:
                self._announce(execution, content.get("execution_count"))
        elif execution or _is_unclaimed(message, self._process.session.session):
            self._forward(message, execution)

    def _forward(self, message: Json, execution: Execution | None) -> None:
        if execution:
            execution.may_have_more = True
            if not execution.announcement:
                self._announce(execution, None)
        frame = {"type": message["msg_type"], "content": message["content"], "metadata": message["metadata"]}
        if (parent := _parent_id(message)).startswith(CAUSE_PREFIX):
            frame["cause"] = parent.removeprefix(CAUSE_PREFIX)
        try:
            self._host.send(frame, message["buffers"])
        except ValueError as too_large:
            self._host.send({"type": "stream", "content": {"name": "stderr", "text": f"{too_large}\n"}})

    def _announce(self, execution: Execution, count: int | None) -> None:
        """The host gives output to the execution that was announced last, and not every kernel announces."""
        execution.announcement = {"execution_count": count}
        self._host.send({"type": "execute_input", "content": execution.announcement})

    def _finish(self, execution: Execution) -> None:
        if execution.idle_since is None:
            return
        waited = time.monotonic() - execution.idle_since
        if self._implementation == "Deno kernel" and waited < LATE_OUTPUT_SECONDS:
            if execution.may_have_more and not execution.marker:
                execution.may_have_more = False
                execution.marker = self._send(self._process.shell, "kernel_info_request", {})
            if execution.marker:
                return
        reply = execution.reply
        if reply is None:
            # ipykernel sends no reply when an interrupt lands just before or after the cell's own code.
            if not execution.was_interrupted or waited < 1:
                return
            reply = INTERRUPTED
        announced = (execution.announcement or {}).get("execution_count")
        count = reply.get("execution_count", announced)
        if announced is None:
            self._announce(execution, count)
        self._execution = self._prompt = None
        self._host.send({"type": "execute_reply", "content": {**reply, "execution_count": count}, "id": execution.id})


def _parent_id(message: Json) -> str:
    return str((message["parent_header"] or {}).get("msg_id"))


def _is_unclaimed(message: Json, session: str) -> bool:
    """False for what a console that is attached to the kernel has caused."""
    return (message["parent_header"] or {}).get("session", session) in (session, "")
