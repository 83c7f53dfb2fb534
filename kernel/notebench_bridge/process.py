"""The kernel's process and sockets, as jupyter_client makes them."""

import logging
import time
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager
from jupyter_core.utils import run_sync
from notebench_kernel.guard import GRACE_SECONDS


class _Manager(KernelManager):
    """The host has found the kernelspec, in places that the bridge's own Python may not search."""

    kernel_spec: Any = None


class KernelProcess:
    def __init__(self, folder: str, argv: list[str], connection_file: str) -> None:
        # A failed start is reported in one line, without jupyter_client's tracebacks.
        logging.disable(logging.ERROR)
        manager = self._manager = _Manager(connection_file=connection_file)
        spec = manager.kernel_spec = KernelSpec.from_resource_dir(folder)
        # The host has resolved the program and `{prefix}`, and put the kernelspec's variables into the environment.
        spec.argv, spec.env = argv, {}
        if manager.has_trait("transport_encryption") and zmq.has("curve"):
            manager.transport_encryption = "auto"
        # A full queue would make the kernel's PUB socket drop output.
        manager.context.setsockopt(zmq.RCVHWM, 0)
        try:
            manager.start_kernel()
        except Exception:
            manager.cleanup_connection_file()
            raise
        self.session = manager.session
        # A kernel sends a prompt to the identity that the request came from.
        self.shell = manager.connect_shell(identity=self.session.bsession)
        self.stdin = manager.connect_stdin(identity=self.session.bsession)
        self.iopub = manager.connect_iopub()
        self._provisioner: Any = manager.provisioner
        self.pid: int = getattr(self._provisioner, "pid", None) or 0

    def status(self) -> int | None:
        """None while it runs, and negative for a signal."""
        status: int | None = run_sync(self._provisioner.poll)()
        return status

    def interrupt(self) -> None:
        """By signal or by message, as the kernelspec says."""
        self._manager.interrupt_kernel()

    def stop(self) -> int:
        """Ends it within the time that the guard allows, and gives its status."""
        if self.status() is None:
            self._manager.request_shutdown()
        deadline = time.monotonic() + GRACE_SECONDS * 0.7
        while (status := self.status()) is None and time.monotonic() < deadline:
            time.sleep(0.01)
        self._manager.cleanup_connection_file()
        # It leads a process group of its own, which the guard reaches only on Linux.
        run_sync(self._provisioner.kill)()
        return status or 0
