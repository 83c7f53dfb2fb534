"""The package that holds a probe's modules inside a kernel. server/kernels/probe.ts is the other end."""

from __future__ import annotations

import json
import marshal
import os
import sys
import threading
from binascii import crc32
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from types import CodeType, ModuleType
from typing import Any

CHECKSUM_BYTES = 4


class Answer:
    """A kernel sends the `repr` of an expression's value, so this one's is JSON."""

    def __init__(self, **fields: Any) -> None:
        self._text = json.dumps(fields, separators=(",", ":"), allow_nan=False)

    def __repr__(self) -> str:
        return self._text


class Uncompiled:
    """Asks for the modules' text. To raise would replace the error that IPython keeps from the user's last failure."""

    def call(self, *_: str) -> Answer:
        return Answer(uncompiled=True)


def install(package: ModuleType, sources: str | None) -> ModuleType | Uncompiled:
    """Runs each module in the order given. A package that fails to load is not kept."""
    if (codes := _compiled(package.__name__, sources)) is None:
        return Uncompiled()
    package.__path__ = []
    sys.modules[package.__name__] = package
    try:
        for name, code in codes.items():
            module = sys.modules[f"{package.__name__}.{name}"] = ModuleType(f"{package.__name__}.{name}")
            module.__package__ = package.__name__
            exec(code, vars(module))
            setattr(package, name, module)
    except BaseException:
        del sys.modules[package.__name__]
        raise
    return package


def _compiled(name: str, sources: str | None) -> dict[str, CodeType] | None:
    """Compiling takes longer than the rest of a start, so the sidecar keeps the result in its own private folder."""
    folders = getattr(sys.modules.get("notebench_kernel"), "__path__", [])
    paths = [os.path.join(folder, f"{name}.{sys.implementation.cache_tag}.{sys.flags.optimize}") for folder in folders]
    for path in paths:
        with suppress(OSError, EOFError, ValueError), open(path, "rb") as file:
            # Damaged bytes may load without complaint, and then fail or crash when they run.
            if file.read(CHECKSUM_BYTES) == _checksum(data := file.read()):
                return dict(marshal.loads(data))
    if sources is None:
        return None
    codes = {
        module: compile(source, f"<notebench {module}>", "exec", dont_inherit=True)
        for module, source in json.loads(sources).items()
    }
    for path in paths:
        with suppress(OSError):
            with open(unfinished := f"{path}.{os.getpid()}", "wb") as output:
                data = marshal.dumps(codes)
                output.write(_checksum(data) + data)
            os.replace(unfinished, path)
    return codes


def _checksum(data: bytes) -> bytes:
    return crc32(data).to_bytes(CHECKSUM_BYTES, "big")


def call(target: str, arguments: str) -> Answer:
    """`target` is `module.function`, and `arguments` a JSON object of its keyword arguments.

    What the function shows is dropped, unless it has the attribute `is_heard`.
    """
    module, name = target.split(".")
    function = getattr(sys.modules.get(f"{__name__}.{module}"), name, None)
    with nullcontext() if hasattr(function, "is_heard") else _muted():
        return peek(target, arguments)


def peek(target: str, arguments: str) -> Answer:
    """As `call`, but leaves the streams alone, which a running cell is using."""
    module, function = target.split(".")
    try:
        return Answer(value=getattr(sys.modules[f"{__name__}.{module}"], function)(**json.loads(arguments)))
    except KeyboardInterrupt:
        return Answer(interrupted=True)
    except BaseException as error:
        return Answer(fault=f"{type(error).__name__}: {error}")


@contextmanager
def _muted() -> Iterator[None]:
    """Drops what this thread prints or displays. The streams stay in place, as log handlers hold on to them."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    publisher = getattr(shell, "display_pub", None)
    with ExitStack() as undo:
        for owner, method in (
            (sys.stdout, "write"),
            (sys.stderr, "write"),
            (publisher, "publish"),
            (publisher, "clear_output"),
        ):
            if hasattr(owner, "__dict__") and hasattr(owner, method):
                _mute(owner, method, undo)
        yield


def _mute(owner: Any, method: str, undo: ExitStack) -> None:
    original, caller = getattr(owner, method), threading.get_ident()

    def muted(*arguments: Any, **options: Any) -> Any:
        if threading.get_ident() != caller:
            return original(*arguments, **options)
        return len(arguments[0]) if method == "write" else None

    attributes = vars(owner)
    if method in attributes:
        undo.callback(attributes.__setitem__, method, original)
    else:
        undo.callback(attributes.pop, method, None)
    attributes[method] = muted
