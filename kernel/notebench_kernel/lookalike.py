"""Shows libraries the signs by which they recognise a notebook, all of which are names from ipykernel."""

import os
import sys
from collections.abc import Callable, Coroutine
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from time import time
from typing import Any

from .comms import Comms
from .framing import Json
from .import_hooks import when_imported
from .outlet import Outlet, OutStream

SHELL_MODULE = "ipykernel.zmqshell"
# What a stand-in for ipykernel claims. Before 6.18, ipywidgets would want more of it than the `comm` package gives.
STAND_IN_VERSION = (6, 29, 0)
OUTPUT_TYPES = ("clear_output", "display_data", "error", "execute_result", "stream", "update_display_data")


class Session:
    """Enough of jupyter_client's class for code that publishes an output through `get_ipython().kernel.session`."""

    def __init__(self, outlet: Outlet) -> None:
        self._outlet = outlet

    def msg(self, msg_type: str, content: Json | None = None, *_: object, **__: object) -> Json:
        return {"msg_type": msg_type, "header": {"msg_type": msg_type}, "content": content or {}}

    def send(self, stream: object, msg_or_type: Json | str, content: Json | None = None, *_: Any, **__: Any) -> Json:
        message = self.msg(msg_or_type, content) if isinstance(msg_or_type, str) else msg_or_type
        if message["msg_type"] in OUTPUT_TYPES:
            self._outlet.send(message["msg_type"], dict(message["content"]))
        return message


class BasicIOLoop:
    """The scheduling methods of tornado's class, for an environment without tornado."""

    def __init__(self, loop: Any) -> None:
        self.asyncio_loop = loop

    def time(self) -> float:
        return time()

    def add_callback(self, callback: Callable[..., object], *arguments: object, **options: object) -> None:
        self.asyncio_loop.call_soon_threadsafe(self._call, callback, arguments, options)

    def call_later(self, delay: float, callback: Callable[..., object], *arguments: object, **options: object) -> Any:
        return self.asyncio_loop.call_later(delay, self._call, callback, arguments, options)

    def add_timeout(self, deadline: Any, callback: Callable[..., object], *arguments: object, **options: object) -> Any:
        delay = deadline.total_seconds() if hasattr(deadline, "total_seconds") else deadline - time()
        return self.call_later(delay, callback, *arguments, **options)

    def remove_timeout(self, timeout: Any) -> None:
        timeout.cancel()

    def _call(self, callback: Callable[..., Any], arguments: tuple[object, ...], options: Json) -> None:
        if isinstance(result := callback(*arguments, **options), Coroutine):
            self.asyncio_loop.create_task(result)


def io_loop_for(loop: Any) -> Any:
    """Safe to call from any thread."""
    import asyncio

    try:
        from tornado.ioloop import IOLoop
    except ImportError:
        return BasicIOLoop(loop)
    # tornado gives the one wrapper of a loop only to the thread in which that loop counts as running.
    running = asyncio._get_running_loop()
    asyncio._set_running_loop(loop)
    try:
        return IOLoop.current()
    finally:
        asyncio._set_running_loop(running)


def pass_for_ipykernel(shell: Any, comms: Comms) -> None:
    shell_class = type(shell)
    shell_class.__module__ = SHELL_MODULE
    shell.config.IPKernelApp.parent_appname = ""
    # Neither file exists. wandb looks for "jupyter" in the first name, and pyviz_comms for the second.
    own_folder = os.path.dirname(os.path.dirname(__file__))
    shell.config.IPKernelApp.connection_file = os.path.join(own_folder, "jupyter", f"kernel-{os.getpid()}.json")
    sys.argv[0] = os.path.join(own_folder, "ipykernel_launcher.py")
    os.environ["JPY_PARENT_PID"] = str(os.getppid())
    if notebook := os.environ.get("JPY_SESSION_NAME"):
        shell.user_ns["__session__"] = notebook
        # wandb would ask a Jupyter server for this, and report an error for want of one.
        when_imported("wandb", lambda _: os.environ.setdefault("WANDB_NOTEBOOK_NAME", notebook))
    # click keeps its colours only for a stream from this module.
    OutStream.__module__ = "ipykernel.iostream"
    package = sys.modules.get("ipykernel") or _unloaded_package() or _stand_in_package(comms)
    package.zmqshell = _add_module(SHELL_MODULE, ZMQInteractiveShell=shell_class)  # type: ignore[union-attr]


def _add_module(name: str, **members: object) -> Any:
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package="." not in name))
    vars(module).update(members)
    return module


def _stand_in_package(comms: Comms) -> Any:
    """Where ipykernel is not installed. Much code looks for it in `sys.modules`, and Bokeh takes its `Comm`."""

    def comm_member(name: str) -> Any:
        if name != "Comm":
            raise AttributeError(f"module 'ipykernel.comm' has no attribute {name!r}")
        return comms.comm_class

    return _add_module(
        "ipykernel",
        __version__=".".join(map(str, STAND_IN_VERSION)),
        version_info=STAND_IN_VERSION,
        comm=_add_module("ipykernel.comm", __getattr__=comm_member),
    )


def _unloaded_package() -> Any:
    """Where ipykernel is installed, lists it in `sys.modules` and leaves its slow import until something is read."""
    spec = find_spec("ipykernel")
    if not spec or not (loader := spec.loader):
        return None
    package: Any = module_from_spec(spec)

    def load_for(name: str) -> Any:
        # Tools that look through every module ask for names such as `__wrapped__`.
        if name.startswith("_") and name not in ("__version__", "__all__"):
            raise AttributeError(f"module 'ipykernel' has no attribute {name!r}")
        if name == "version_info":
            # All that ipywidgets asks for.
            return __import__("ipykernel._version", fromlist=[name]).version_info
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, name)

    package.__getattr__ = load_for
    sys.modules["ipykernel"] = package
    return package
