"""Connects the `comm` package, through which widgets talk, to the host."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from .framing import Json
from .import_hooks import when_imported
from .outlet import Outlet
from .widgets import Widgets


class Comms:
    def __init__(self, kernel: object, outlet: Outlet, widgets: Widgets) -> None:
        self._kernel = kernel
        self._outlet = outlet
        self._widgets = widgets
        when_imported("comm", self._adopt_package)
        # Older libraries use ipykernel's own class, which would look for a ZeroMQ socket.
        when_imported("ipykernel.comm.comm", lambda module: self._connect(getattr(module, "BaseComm", module.Comm)))

    @property
    def manager(self) -> Any:
        try:
            from comm import get_comm_manager
        except ImportError:
            return self._basic_manager
        return get_comm_manager()

    @property
    def comm_class(self) -> Any:
        try:
            from comm import create_comm
        except ImportError:
            return self._basic_manager.comm_class
        return create_comm

    @cached_property
    def _basic_manager(self) -> Any:
        from .basic_comms import BasicCommManager

        manager = BasicCommManager()
        self._connect(manager.comm_class)
        return manager

    def receive(self, message: Json) -> None:
        kind, content = message["type"], message["content"]
        getattr(self.manager, kind)(None, None, message)
        if kind == "comm_close":
            self._widgets.closed(content["comm_id"])
        else:
            self._widgets.changed(content["comm_id"])

    def info(self, content: Json) -> Json:
        wanted = content.get("target_name")
        targets = {comm_id: comm.target_name for comm_id, comm in self.manager.comms.items()}
        return {"comms": {key: {"target_name": name} for key, name in targets.items() if wanted in (None, name)}}

    def _adopt_package(self, package: Any) -> None:
        # The notebook's folder may hold a comm.py of the user's.
        if hasattr(package, "create_comm"):
            # anywidget sends nothing on a comm that has no `kernel`.
            package.create_comm = self._connect(type("Comm", (package.base_comm.BaseComm,), {"kernel": self._kernel}))

    def _connect(self, comm_class: Any) -> Any:
        def publish_msg(
            comm: Any,
            msg_type: str,
            data: Json | None = None,
            metadata: Json | None = None,
            buffers: Iterable[Any] | None = None,
            **keys: Any,
        ) -> None:
            content = {"data": data or {}, "comm_id": comm.comm_id, **keys}
            self._outlet.send(msg_type, content, metadata=metadata or {}, buffers=buffers or ())
            if msg_type == "comm_close":
                self._widgets.closed(comm.comm_id)
            # An echo comes before the change, and would only delay the callbacks.
            elif not (isinstance(data, dict) and data.get("method") == "echo_update"):
                self._widgets.changed(comm.comm_id)

        comm_class.publish_msg = publish_msg
        return comm_class
