"""Keeps imports that nobody has asked for yet within the installation, and notes what their result rests on."""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from .audit import (
    FILE_TEST,
    FOLDER_TEST,
    INCIDENTAL_CALLERS,
    NETWORK_EVENTS,
    PROGRAM_EVENTS,
    Audit,
    Heard,
    is_called_by,
)
from .places import is_users

CODE_SUFFIXES = (".py", ".pyc", ".so", ".pyd")
#: These ask the system's own programs about the machine. Every import has importlib among its callers.
INQUIRERS = (*(name for name in INCIDENTAL_CALLERS if name != "importlib"), "numpy.testing")
#: What comes and goes in a folder as notebooks are saved and modules compiled.
PASSING_SUFFIXES = (".ipynb", ".ipynb_checkpoints", ".tmp", "__pycache__")


class Premises:
    """Ends the process before it touches the project, runs the user's code or a program, prompts, or goes online.

    An exception would not do, since a library may catch it and go on in another way.
    """

    def __init__(self, audit: Audit, root: str) -> None:
        self._audit = audit
        self._project = tuple(os.path.join(folder, "") for folder in (root, os.getcwd()))
        # The notebook's own modules would pass for installed ones.
        if not all(map(is_users, self._project)):
            _give_up()
        self._began = time.time_ns()
        self._listings = {folder: _names_in(folder) for folder in map(os.path.abspath, sys.path)}
        self._opened: set[str] = set()
        self._stamps: dict[str, tuple[int, int] | None] = {}
        self._sought: set[str] = set()
        self._found: dict[str, bool] = {}
        self._handlers = dict(audit.handlers)
        self._precede(("open", "os.mkdir", "os.remove", "os.rename", "sqlite3.connect"), self._check_file)
        self._precede(("import",), lambda _, path, *__: self._check_file(path))
        self._precede((FILE_TEST, FOLDER_TEST), lambda path: self._sought.add(os.path.abspath(os.fsdecode(path))))
        self._precede(("os.listdir", "os.scandir"), self._note_listing)
        self._precede((*NETWORK_EVENTS, "builtins.input"), _give_up)
        self._precede(PROGRAM_EVENTS, lambda *_: is_called_by(INQUIRERS) or _give_up())

    def note(self, modules: set[str]) -> None:
        """Comes after the import that loaded these."""
        files = {getattr(sys.modules.get(name), "__dict__", {}).get("__file__") for name in modules}
        sources = {path for path in files if type(path) is str}
        opened, self._opened = self._opened, set()
        sought, self._sought = self._sought, set()
        # Only now, since an import may make the cache that it has looked for.
        self._found.update({path: os.path.lexists(path) for path in sought})
        for path in sources | opened:
            stamp = self._stamps[path] = _stamp_of(path)
            # It may have been replaced after it was read.
            if path in sources and stamp and self._began < stamp[1] <= time.time_ns():
                _give_up()

    def release(self) -> bool:
        """Ends the watch, and says whether all that the imports read and searched is as it was."""
        self._audit.heard = None
        self._audit.handlers.update(self._handlers)
        for event in self._audit.handlers.keys() - self._handlers.keys():
            del self._audit.handlers[event]
        return (
            all(_names_in(folder) == names for folder, names in self._listings.items())
            and all(_stamp_of(path) == stamp for path, stamp in self._stamps.items())
            and all(os.path.lexists(path) == was_there for path, was_there in self._found.items())
        )

    def _precede(self, events: tuple[str, ...], check: Callable[..., object]) -> None:
        def handle(event: str, heard: Heard, *arguments: Any) -> None:
            check(*arguments)
            if usual := self._handlers.get(event):
                usual(heard, *arguments)

        self._audit.handlers.update({event: partial(handle, event) for event in events})

    def _note_listing(self, given: Any) -> None:
        folder = os.path.abspath(os.fsdecode(given or "."))
        if is_users(os.path.join(folder, "")):
            self._listings.setdefault(folder, _names_in(folder))

    def _check_file(self, given: Any, *_: object) -> None:
        if given is None or isinstance(given, int) or given == ":memory:":
            return
        path = os.path.abspath(os.fsdecode(given))
        source = path.replace(f"{os.sep}__pycache__{os.sep}", os.sep)
        if is_users(source) and (source.startswith(self._project) or source.endswith(CODE_SUFFIXES)):
            _give_up()
        # A module counts by its source.
        if source == path:
            self._opened.add(path)


def _give_up(*_: object) -> NoReturn:
    os._exit(0)


def _names_in(folder: str) -> set[str]:
    with suppress(OSError):
        return {name for name in os.listdir(folder) if not name.endswith(PASSING_SUFFIXES)}
    return set()


def _stamp_of(path: str) -> tuple[int, int] | None:
    """Folders change with what others put in them, and the files of /proc, which have no size, all the time."""
    with suppress(OSError, ValueError):
        found = os.stat(path)
        if found.st_size and stat.S_ISREG(found.st_mode):
            return found.st_size, max(found.st_mtime_ns, found.st_ctime_ns)
    return None
