"""Tells which packages code needs and which this environment has. None of that code is run or imported."""

from __future__ import annotations

import ast
import json
import platform
import re
import shlex
import sys
from collections.abc import Iterator
from importlib import import_module, metadata
from importlib.machinery import PathFinder
from itertools import pairwise
from pathlib import Path
from typing import Any

INSTALL = re.compile(r"^[ \t]*[%!]?(?:\S+ -m |uv )?pip3? +install +([^#;&|\n]*)", re.MULTILINE)
TAKES_VALUE = re.compile(r"-[rceift]|--(?:requirement|constraint|editable|find-links|target|trusted-host|\S*index-url)")
REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)(\[[\w, -]*\])?(?:[<>=!~].*)?")
#: Magics whose last argument is Python.
WRAPPERS = {"time", "timeit", "capture", "prun"}


def unmet(requirements: list[str], python: str | None = None) -> list[str]:
    """Each requirement that does not hold here, with what there is instead."""
    # The notebook's folder comes before the packages, and a `packaging` or `pip` there is somebody's own code.
    path, sys.path = sys.path, [entry for entry in sys.path if entry]
    try:
        parse = import_module("packaging.requirements").Requirement
    except ImportError:
        parse = import_module("pip._vendor.packaging.requirements").Requirement
    finally:
        sys.path = path

    found = []
    if python and not parse(f"python{python}").specifier.contains(platform.python_version(), prereleases=True):
        found.append(f"Python {python} (it has {platform.python_version()})")
    for text in requirements:
        wanted = parse(text)
        if wanted.marker and not wanted.marker.evaluate():
            continue
        try:
            version = metadata.version(wanted.name)
        except metadata.PackageNotFoundError:
            found.append(f"{wanted.name}{wanted.specifier}")
            continue
        if not wanted.specifier.contains(version, prereleases=True):
            found.append(f"{wanted.name}{wanted.specifier} (it has {version})")
    return found


def needed(sources: list[str]) -> dict[str, Any]:
    """The packages that cells import or install, and that the modules beside the notebook import."""
    imports = _Imports()
    unreadable = [at for at, source in enumerate(sources) if not imports.read(source)]
    packages: dict[str, dict[str, Any]] = {}
    absent = set()
    providers = metadata.packages_distributions()
    for module, is_optional in imports.modules.items():
        top = module.partition(".")[0]
        names = _narrow(set(filter(None, providers.get(top, []))) or _by_files(top), module)
        for name in names:
            _describe(packages, name)["modules"].add(top)
        if not names and not is_optional:
            absent.add(top)
    for source in sources:
        for name, extras, text in _installed_by(source):
            _describe(packages, name).update(extras=extras or "", asked=text)
    return {
        "python": platform.python_version(),
        "packages": [{**one, "modules": sorted(one["modules"])} for _, one in sorted(packages.items())],
        "absent": sorted(absent),
        "unreadable": unreadable,
    }


def _describe(packages: dict[str, dict[str, Any]], name: str) -> dict[str, Any]:
    key = re.sub(r"[-_.]+", "-", name).lower()
    if key not in packages:
        packages[key] = {"name": name, "modules": set()}
        for installed in metadata.distributions(name=name):
            origin = json.loads(installed.read_text("direct_url.json") or "{}")
            # conda's packages name the folder that they were built in.
            is_conda = (installed.read_text("INSTALLER") or "").strip() == "conda"
            packages[key].update(name=installed.name, version=installed.version, isLocal=bool(origin) and not is_conda)
            break
    return packages[key]


def _holds(distribution: metadata.Distribution, parts: list[str]) -> bool:
    stem = "/".join(parts)
    return any(str(file).startswith((f"{stem}/", f"{stem}.")) for file in distribution.files or [])


def _by_files(top: str) -> set[str]:
    """Python 3.10 knows only the packages that list their modules in top_level.txt."""
    return {one.name for one in metadata.distributions() if _holds(one, [top])}


def _narrow(names: set[str], module: str) -> set[str]:
    """Of the packages that share a namespace such as `google`, those that hold the most of this module's path."""
    parts = module.split(".")
    while len(names) > 1 and parts:
        if holders := {name for name in names if _holds(metadata.distribution(name), parts)}:
            return holders
        parts.pop()
    return names


def _installed_by(source: str) -> Iterator[tuple[str, str | None, str]]:
    for arguments in INSTALL.findall(source):
        try:
            words = shlex.split(arguments)
        except ValueError:
            continue
        for before, word in pairwise(["", *words]):
            match = REQUIREMENT.fullmatch(word)
            if match and not TAKES_VALUE.fullmatch(before) and not word.endswith((".whl", ".tar.gz", ".zip")):
                yield match[1], match[2], word


def _own_files(top: str) -> list[Path]:
    """Those beside the notebook that Python would take for this name. Any module comes before a plain folder."""
    folder, module = Path(top), Path(f"{top}.py")
    if not (folder / "__init__.py").is_file():
        if module.is_file():
            return [module]
        if getattr(PathFinder.find_spec(top), "origin", None):
            return []
    return list(folder.rglob("*.py"))


class _Imports:
    def __init__(self) -> None:
        #: Each dotted name, and whether the code can do without it.
        self.modules: dict[str, bool] = {}
        self._files: set[Path] = set()

    def read(self, source: str, is_optional: bool = False) -> bool:
        transformer = import_module("IPython.core.inputtransformer2").TransformerManager()
        try:
            self._visit(ast.parse(transformer.transform_cell(source)), is_optional)
        except (SyntaxError, ValueError):
            return False
        return True

    def _visit(self, node: ast.AST, is_optional: bool) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                self._add(alias.name, is_optional)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for alias in node.names:
                self._add(f"{node.module}.{alias.name}", is_optional)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("run_line_magic", "run_cell_magic"):
            texts = [str(argument.value) for argument in node.args if isinstance(argument, ast.Constant)] or [""]
            magic, last = texts[0], texts[-1] if len(texts) > 1 else ""
            if magic in WRAPPERS:
                self.read(last, is_optional)
            elif magic == "matplotlib":
                self._add(magic, is_optional)
            elif magic in ("load_ext", "reload_ext") and last not in ("autoreload", "storemagic"):
                self._add(last.strip(), is_optional)
        guarded = node.body if isinstance(node, ast.Try) and node.handlers else []
        for child in ast.iter_child_nodes(node):
            self._visit(child, is_optional or child in guarded)

    def _add(self, module: str, is_optional: bool) -> None:
        top = module.partition(".")[0]
        # Every kernel has IPython.
        if not top.isidentifier() or top in sys.stdlib_module_names or top in ("IPython", "__main__"):
            return
        own = _own_files(top)
        if not own:
            self.modules[module] = is_optional and self.modules.get(module, True)
        for path in set(own) - self._files:
            self._files.add(path)
            self.read(path.read_text("utf-8-sig", "replace"), is_optional)
