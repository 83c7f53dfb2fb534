"""The user's own modules: which files they were made from, and loading them again when those change."""

from __future__ import annotations

import ast
import importlib
import importlib.util
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from .files import signature
from .places import source_of


@dataclass
class Loaded:
    path: str
    text: bytes
    #: Its source, and the files that were read as it was imported, with their signatures.
    files: dict[str, str | None]
    imports: set[str]
    #: What IPython's reloader needs in order to update the functions and classes of all earlier loads.
    old_objects: dict[Any, Any] = field(default_factory=dict)
    is_outdated: bool = False


class Modules:
    def __init__(self) -> None:
        self.loaded: dict[str, Loaded] = {}
        self._seen: set[str] = set()
        self.discover(())

    def discover(self, files: Iterable[str]) -> set[str]:
        """Takes in the modules that have been imported since the last call, which read these files."""
        if len(sys.modules) == len(self._seen):
            return set()
        names = set(sys.modules)
        new = {name: path for name in names - self._seen if (path := source_of(name))}
        self._seen = names
        for name, path in new.items():
            self.loaded[name] = _describe(name, path, files)
        return set(new)

    def behind(self, names: Iterable[str]) -> set[str]:
        """Those of these modules that are the user's, and the user's modules that they import."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) and name not in found:
                waiting.append(name.rpartition(".")[0])
                if name in self.loaded and name in sys.modules:
                    found.add(name)
                    waiting.extend(self.loaded[name].imports)
        return found

    def outdate(self, name: str) -> None:
        for other, loaded in self.loaded.items():
            loaded.is_outdated |= name in self.behind([other])

    def outdated(self, names: set[str]) -> list[str]:
        """Those that have to be loaded again, each after those that it imports."""
        for name in names:
            loaded = self.loaded[name]
            for path, old in loaded.files.items():
                if (now := signature(path)) != old:
                    loaded.files[path] = now
                    if path != loaded.path or _read(path) != loaded.text:
                        self.outdate(name)
        due = {name for name in names if self.loaded[name].is_outdated}
        if not due:
            return []
        # Python moves a module to the end of `sys.modules` once it has run, which orders those that import each other.
        return sorted((name for name in list(sys.modules) if name in due), key=lambda name: len(self.behind([name])))

    def reload(self, name: str) -> None:
        """Raises what the module does, and then stays outdated."""
        from IPython.extensions.autoreload import superreload

        old, module = self.loaded[name], sys.modules[name]
        # Python trusts a compiled file whose source has the same size and was saved in the same second.
        with suppress(OSError):
            os.remove(importlib.util.cache_from_source(old.path))
        importlib.invalidate_caches()
        # The reloader empties the module, and a package would lose its submodules.
        submodules = {key: one for key, one in vars(module).items() if sys.modules.get(f"{name}.{key}") is one}
        superreload(module, importlib.reload, old.old_objects)  # type: ignore[no-untyped-call,unused-ignore]
        for key, one in submodules.items():
            vars(module).setdefault(key, one)
        self.loaded[name] = _describe(name, old.path, old.files)
        self.loaded[name].old_objects = old.old_objects


def state_of(name: str) -> list[tuple[str, object]]:
    """A module's data, which its functions and the notebook may change."""
    members = vars(sys.modules[name]).items() if name in sys.modules else ()
    return [
        (key, value)
        for key, value in members
        if not key.startswith("__") and not isinstance(value, (type, FunctionType, ModuleType))
    ]


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""


def _describe(name: str, path: str, files: Iterable[str]) -> Loaded:
    signatures = {one: signature(one) for one in (path, *(one for one in files if not one.endswith(".py")))}
    text = _read(path)
    imports: set[str] = set()
    with suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), sys.modules[name].__package__
                )
                imports.update(f"{base}.{alias.name}" for alias in node.names)
    return Loaded(path, text, signatures, imports)
