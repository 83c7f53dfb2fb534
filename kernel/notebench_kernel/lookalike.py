"""Shows libraries the signs by which they recognise a notebook, all of which are names from ipykernel."""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec, module_from_spec
from typing import Any

from .framing import Json
from .outlet import Outlet

SHELL_MODULE = "ipykernel.zmqshell"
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


def pass_for_ipykernel(shell: Any) -> None:
    shell_class = type(shell)
    shell_class.__module__ = SHELL_MODULE
    shell.config.IPKernelApp.parent_appname = ""
    shell_module: Any = module_from_spec(ModuleSpec(SHELL_MODULE, None))
    shell_module.ZMQInteractiveShell = shell_class
    sys.modules[SHELL_MODULE] = shell_module
    if package := sys.modules.get("ipykernel") or _unloaded_package():
        package.zmqshell = shell_module  # type: ignore[union-attr]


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
