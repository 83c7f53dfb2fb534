"""Hears what the interpreter does for a run: Python's audit events, and a few functions that raise none."""

from __future__ import annotations

import functools
import glob
import os
import pathlib
import sys
import threading
from collections.abc import Callable
from types import CodeType, ModuleType
from typing import Any

from .files import Files
from .places import source_of

#: What these do is for their own ends, and has no bearing on a result.
INCIDENTAL_CALLERS = (
    *("importlib", "pkg_resources", "pkgutil", "ctypes.util", "platform", "uuid", "threadpoolctl", "tempfile"),
    *("joblib", "matplotlib.font_manager", "multiprocessing"),
    *("IPython.core.ultratb", "IPython.core.tbtools", "IPython.core.oinspect", "shutil"),
)
NETWORK_EVENTS = ("socket.connect", "socket.getaddrinfo", "socket.sendto", "http.client.send")
PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.exec", "os.forkpty")
#: Python has none for these, so taps raise them.
FILE_TEST, FOLDER_TEST = "os.path.exists", "os.path.isdir"
#: Only notebench's own kernel has this.
PEEKS: Any = sys.modules.get("notebench_kernel.peeks")


class Heard:
    """What one run has done so far."""

    def __init__(self) -> None:
        self.files = Files()
        self.variables_read: set[str] = set()
        self.outside: set[str] = set()
        self.begin_statement()

    def begin_statement(self) -> None:
        self.variables_set: set[str] = set()
        #: Code that was compiled from strings.
        self.evaluated: list[CodeType] = []
        #: A library has looked into its caller's variables.
        self.has_peeked = False
        self.has_globbed = False
        self.has_listed_environment = False
        self.has_reached_out = False
        self.connected: set[str] = set()


class Audit:
    def __init__(self) -> None:
        #: Set while the user's code runs.
        self.heard: Heard | None = None
        #: The threads that are not listened to: those in a handler, and the one that peeks.
        self._busy: set[int] = PEEKS.threads if PEEKS else set()
        self._last_new_variable: str | None = None
        handlers: dict[str, Callable[..., None]] = {
            "open": _open,
            "os.remove": _remove,
            "os.truncate": _remove,
            "os.mkdir": lambda heard, path, _, within: _write_folder(heard, path, within),
            "os.rmdir": _write_folder,
            "os.rename": _rename,
            "os.listdir": _list,
            "os.scandir": _list,
            "glob.glob/2": _glob,
            "pathlib.Path.glob": lambda heard, folder, pattern: _glob(heard, pattern, False, folder),
            "pathlib.Path.rglob": lambda heard, folder, pattern: _glob(heard, f"**/{pattern}", True, folder),
            "sqlite3.connect": _connect,
            "exec": _evaluate,
            "sys._getframe": _peek,
            "os.putenv": self._set_variable,
            "os.unsetenv": self._set_variable,
            "os.environ.get": self._get_variable,
            "os.environ.keys": lambda heard, _: setattr(heard, "has_listed_environment", True),
            "os.path.expanduser": _expand,
            FILE_TEST: _inspect,
            FOLDER_TEST: _inspect_folder,
            **dict.fromkeys(NETWORK_EVENTS, lambda heard, *_: _reach(heard, "network")),
            **dict.fromkeys(PROGRAM_EVENTS, lambda heard, *_: _reach(heard, "program")),
        }

        self.handlers = handlers

        # This is called for every `id()`, so it does as little as it can.
        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers and self.heard:
                self._tell(handlers[event], *arguments)

        sys.addaudithook(hook)
        self._tap(os.environ, "encodekey", "os.environ.get")
        self._tap(os.environ, "decodekey", "os.environ.keys")
        # polars, Arrow and pandas pass each path through this on its way to native code.
        self._tap(os.path, "expanduser", "os.path.expanduser")
        for name in ("exists", "getmtime", "getsize", "isfile"):
            self._tap(os.path, name, FILE_TEST)
        for name in ("exists", "is_file", "stat"):
            self._tap(pathlib.Path, name, FILE_TEST)
        self._tap(os.path, "isdir", FOLDER_TEST)
        self._tap(pathlib.Path, "is_dir", FOLDER_TEST)

    def _tell(self, handler: Callable[..., None], *arguments: Any) -> None:
        heard, thread = self.heard, threading.get_ident()
        if heard is None or thread in self._busy:
            return
        self._busy.add(thread)
        try:
            handler(heard, *arguments)
        except Exception:
            # The operation itself will refuse such arguments, in its own words.
            pass
        finally:
            self._busy.discard(thread)

    def _tap(self, owner: Any, name: str, event: str) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def tapped(*arguments: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            if self.heard and arguments:
                self._tell(self.handlers[event], arguments[0])
            return original(*arguments, **options)

        # Pickle finds a function by where it says that it lies.
        if isinstance(owner, ModuleType):
            tapped.__module__, tapped.__name__, tapped.__qualname__ = owner.__name__, name, name
        elif isinstance(owner, type):
            tapped.__module__, tapped.__qualname__ = owner.__module__, f"{owner.__name__}.{name}"
        setattr(owner, name, tapped)

    def _get_variable(self, heard: Heard, key: Any) -> None:
        # `os.get_exec_path` tries a name in bytes, which is refused.
        if type(key) is not str:
            return
        name = key.upper() if os.name == "nt" else key
        self._last_new_variable = None if name in heard.variables_read else name
        heard.variables_read.add(name)

    def _set_variable(self, heard: Heard, key: Any, *_: object) -> None:
        name = os.fsdecode(key)
        heard.variables_set.add(name)
        # Setting a variable looks its name up too.
        if name == self._last_new_variable:
            heard.variables_read.discard(name)


@functools.cache
def shared_audit() -> Audit:
    """An audit hook cannot be removed, so a process has only one."""
    return Audit()


def _is_incidental() -> bool:
    return is_called_by(INCIDENTAL_CALLERS)


def is_called_by(modules: tuple[str, ...]) -> bool:
    frame: Any = sys._getframe()
    while frame and (module := str(frame.f_globals.get("__name__"))) != "__main__":
        if module.startswith(modules):
            return True
        frame = frame.f_back
    return False


def _open(heard: Heard, path: Any, _: object, flags: int) -> None:
    if not flags & (os.O_WRONLY | os.O_RDWR):
        heard.files.read(path)
    elif flags & (os.O_TRUNC | os.O_EXCL):
        heard.files.write(path)
    else:
        heard.files.write(path, "read" if flags & os.O_RDWR else "appended")


def _remove(heard: Heard, path: Any, *_: object) -> None:
    heard.files.write(path)


def _write_folder(heard: Heard, path: Any, within: int) -> None:
    """`within` is the descriptor of the folder from which the path goes, or -1."""
    if within < 0:
        heard.files.write_folder(path)


def _rename(heard: Heard, source: Any, target: Any, *_: object) -> None:
    heard.files.write(source, "read")
    heard.files.write(target)


def _list(heard: Heard, folder: Any) -> None:
    if not heard.has_globbed and not _is_incidental():
        heard.files.list(os.path.join(glob.escape(os.path.abspath(os.fsdecode(folder or "."))), "*"))


def _glob(heard: Heard, pattern: Any, _: bool, folder: Any, *__: object) -> None:
    heard.has_globbed = True
    if not _is_incidental():
        heard.files.list(os.path.join(glob.escape(os.path.abspath(folder or ".")), os.fsdecode(pattern)))


def _expand(heard: Heard, given: Any) -> None:
    path = os.path.expanduser(os.fsdecode(given))
    if "://" in path or _is_incidental():
        return
    if not os.path.isfile(path) and sys._getframe(3).f_globals["__name__"].startswith(("polars", "pyarrow")):
        heard.files.name_dataset(path)
    heard.files.name(path)


def _is_users_call() -> bool:
    """Libraries look for many files that have no bearing on a result, so only the user's own code counts."""
    caller = sys._getframe(4).f_globals["__name__"]
    return caller == "__main__" or bool(source_of(caller))


def _inspect(heard: Heard, given: Any) -> None:
    if _is_users_call():
        heard.files.name(os.fsdecode(given), even_if_missing=True)
        heard.files.test_folder(os.fsdecode(given))


def _inspect_folder(heard: Heard, given: Any) -> None:
    if _is_users_call():
        heard.files.test_folder(os.fsdecode(given))


def _connect(heard: Heard, given: Any) -> None:
    path = os.fsdecode(given).removeprefix("file:").partition("?")[0]
    if path not in ("", ":memory:"):
        heard.connected.add(path)
        heard.files.connect(path, is_queried=False)


def _evaluate(heard: Heard, code: Any) -> None:
    if type(code) is CodeType and len(heard.evaluated) < 1_000 and not _is_incidental():
        heard.evaluated.append(code)


def _peek(heard: Heard, *_: object) -> None:
    """Warnings and logs ask for frames too, to name a line. Native code has no frame in which to see what it wants."""
    if heard.has_peeked:
        return
    frame: Any = sys._getframe(3)
    while frame.f_back and frame.f_globals.get("__name__") == "inspect":
        frame = frame.f_back
    names = frame.f_code.co_names
    heard.has_peeked = "f_locals" in names or not ("currentframe" in names or "_getframe" in names)


def _reach(heard: Heard, what: str) -> None:
    if not _is_incidental():
        heard.outside.add(what)
        heard.has_reached_out = True
