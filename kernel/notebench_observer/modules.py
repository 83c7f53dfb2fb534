"""The user's own modules: which files they were made from, and loading them again when those change."""

from __future__ import annotations

import ast
import gc
import importlib
import importlib.util
import os
import sys
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from importlib.machinery import PathFinder
from types import CodeType, FunctionType
from typing import Any

from .files import paths_in, signature
from .places import source_of
from .traits import Traits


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
    #: The environment's variables that its load read, and the digests of the settings that it made.
    environment: dict[str, str | None] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    #: A stale run is at a place where a run from the top would not yet have imported it.
    is_withdrawn: bool = False

    @property
    def circumstances(self) -> str:
        return str(zlib.crc32(ascii((self.path, *sorted(self.environment.items()))).encode()))

    @cached_property
    def code(self) -> dict[str, list[CodeType]]:
        """Of its functions and classes, by name, and of its top level as `<module>`."""
        found: dict[str, list[CodeType]] = {}
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(record=True):
            for code in _within(compile(self.text, self.path, "exec", dont_inherit=True)):
                found.setdefault(code.co_name, []).append(code)
        return found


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

    def reach(self, traits: Traits, scripts: bool) -> None:
        """Adds the modules that the code names without importing them, and what their functions of its words have."""
        named = traits.words | traits.strings
        for name in sorted(self.loaded):
            parent, _, last = name.rpartition(".")
            if parent and last in named and name.partition(".")[0] in traits.packages | _tops(traits.modules):
                traits.modules.add(name)
        if traits.words & {"__import__", "import_module"}:
            traits.modules |= traits.strings & self.loaded.keys()
        for path in paths_in(word for text in traits.strings for word in text.split()) if scripts else ():
            traits.modules |= _imports_in(_read(path), None) if path.endswith(".py") else set()
        modules = [self.loaded[name] for name in self.behind(traits.modules)]
        seen: set[str] = set()
        while words := traits.words - seen:
            seen |= words
            for module in modules:
                for code in (inner for word in words for one in module.code.get(word, ()) for inner in _within(one)):
                    traits.words.update(code.co_names)
                    traits.strings.update(one for one in code.co_consts if type(one) is str)
                    traits.packages |= _tops(module.imports) - self.loaded.keys()

    def restore(self, name: str, circumstances: str) -> bool:
        """Takes a module as not imported, for empty circumstances, or as imported again."""
        if name not in self.loaded or circumstances not in ("", self.loaded[name].circumstances):
            return False
        self.loaded[name].is_withdrawn = not circumstances
        return True

    def is_shadowed(self, name: str) -> bool:
        """Whether an import would now find another file."""
        found = None if "." in name else PathFinder.find_spec(name)
        return bool(found and found.origin and os.path.abspath(found.origin) != self.loaded[name].path)

    def note_files(self, name: str, files: Iterable[str]) -> None:
        self.loaded[name].files.update({path: signature(path) for path in files if not path.endswith(".py")})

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
        self.loaded[name] = _describe(name, source_of(name) or old.path, old.files)
        self.loaded[name].old_objects = old.old_objects


def state_of(name: str) -> list[tuple[str, object]]:
    """A module's data, which its functions and the notebook may change."""
    members = vars(sys.modules[name]).items() if name in sys.modules else ()
    return _data_among(members, name)


def plain_data_of(name: str) -> dict[str, object]:
    members = vars(sys.modules[name]).items()
    return {key: one for key, one in members if not key.startswith("__") and not isinstance(one, (type, FunctionType))}


def _data_among(members: Iterable[tuple[str, Any]], module: str, is_nested: bool = False) -> list[tuple[str, object]]:
    """A digest knows the module's own functions and classes only by name, so what they hold is given beside them."""
    data: list[tuple[str, object]] = []
    for key, value in members:
        if key.startswith("__") or key == "_abc_impl":
            continue
        data.append((key, value))
        if type(value) is FunctionType and value.__module__ == module:
            contents = [gc.get_referents(cell) for cell in value.__closure__ or ()]
            data.append((key, (value.__defaults__, value.__kwdefaults__, value.__dict__, contents)))
        elif issubclass(type(value), type) and value.__module__ == module and not is_nested:
            data.append((key, _data_among(vars(value).items(), module, is_nested=True)))
    return data


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if type(constant) is CodeType:
            yield from _within(constant)


def _tops(modules: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in modules}


def _read(path: str) -> bytes:
    with suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""


def _describe(name: str, path: str, files: Iterable[str]) -> Loaded:
    signatures = {one: signature(one) for one in (path, *(one for one in files if not one.endswith(".py")))}
    text = _read(path)
    return Loaded(path, text, signatures, _imports_in(text, sys.modules[name].__package__))


def _imports_in(text: bytes, package: str | None) -> set[str]:
    imports: set[str] = set()
    with suppress(SyntaxError, ValueError, ImportError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                imports.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                imports.update(f"{base}.{alias.name}" for alias in node.names)
    return imports
