"""Comms for an environment without the `comm` package. ipykernel brings that, so Panel and Bokeh count on it."""

import os
from collections.abc import Callable
from typing import Any

from .framing import Json


class BasicCommManager:
    def __init__(self) -> None:
        self.comms: dict[str, Any] = {}
        self.targets: dict[str, Callable[[Any, Json], object]] = {}
        self.comm_class: Any = type("Comm", (BasicComm,), {"manager": self})

    def register_target(self, target_name: str, callback: Callable[[Any, Json], object]) -> None:
        self.targets[target_name] = callback

    def unregister_target(self, target_name: str, _: object = None) -> object:
        return self.targets.pop(target_name)

    def comm_open(self, _stream: object, _ident: object, message: Json) -> None:
        target_name = message["content"]["target_name"]
        comm = self.comm_class(target_name, comm_id=message["content"]["comm_id"], primary=False)
        if callback := self.targets.get(target_name):
            callback(comm, message)
        else:
            comm.close()

    def comm_msg(self, _stream: object, _ident: object, message: Json) -> None:
        if (comm := self.comms.get(message["content"]["comm_id"])) and comm.message_callback:
            comm.message_callback(message)

    def comm_close(self, _stream: object, _ident: object, message: Json) -> None:
        if (comm := self.comms.pop(message["content"]["comm_id"], None)) and comm.close_callback:
            comm.close_callback(message)


class BasicComm:
    manager: BasicCommManager
    publish_msg: Callable[..., None]

    def __init__(
        self,
        target_name: str = "comm",
        data: Json | None = None,
        metadata: Json | None = None,
        buffers: list[Any] | None = None,
        comm_id: str | None = None,
        primary: bool = True,
        **_: object,
    ) -> None:
        """`primary` is false for one that the other side has opened."""
        self.target_name = target_name
        self.comm_id = comm_id or os.urandom(16).hex()
        self.message_callback: Callable[[Json], object] | None = None
        self.close_callback: Callable[[Json], object] | None = None
        self.manager.comms[self.comm_id] = self
        if primary:
            self.publish_msg("comm_open", data, metadata, buffers, target_name=target_name)

    def send(self, data: Json | None = None, metadata: Json | None = None, buffers: list[Any] | None = None) -> None:
        self.publish_msg("comm_msg", data, metadata, buffers)

    def close(self, data: Json | None = None, metadata: Json | None = None, buffers: list[Any] | None = None) -> None:
        if self.manager.comms.pop(self.comm_id, None):
            self.publish_msg("comm_close", data, metadata, buffers)

    def on_msg(self, callback: Callable[[Json], object] | None) -> None:
        self.message_callback = callback

    def on_close(self, callback: Callable[[Json], object] | None) -> None:
        self.close_callback = callback
