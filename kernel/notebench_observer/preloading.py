"""Does a cell's leading imports in a spare kernel, before it runs. server/live/runs/preloader.ts is the other end."""

from __future__ import annotations

import ast
import importlib.util
import json
import os
import sys
import warnings
from collections import deque
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from .audit import Heard, shared_audit
from .premises import Premises
from .saved_state import FIRST_SETTINGS
from .syntax import Statement

#: A module, and the name that is taken from it, if any.
Import = tuple[str, str | None]


@dataclass
class Load:
    full_name: str
    heard: Heard
    modules: set[str]
    #: As the host received them.
    outputs: list[dict[str, Any]] = field(default_factory=list)


#: Those that no statement has yet been credited with.
_loads: deque[Load] = deque()
_premises: list[Premises] = []


def leading_imports(source: str) -> list[Import]:
    """What the code imports before it does anything else."""
    try:
        with warnings.catch_warnings(record=True):
            nodes = ast.parse(_shell().input_transformer_manager.transform_cell(source)).body
    except (SyntaxError, ValueError, RecursionError):
        return []
    nodes = [node for node in nodes if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))]
    return [one for imports in takewhile(bool, map(_imports_of, nodes)) for one in imports]


def resumed_imports(folder: str) -> list[Import]:
    """What loading this saved state imports before it does anything else."""
    with open(os.path.join(folder, "index.json"), "rb") as file:
        index = json.load(file)
    if any(entry["names"][0].startswith(FIRST_SETTINGS) for entry in index["parcels"]):
        return []
    return [(module, None) for module in index["session"]["imports"]]


def worth_loading(imports: list[Import], familiar: list[str]) -> list[Import]:
    """The first of these, as far as the user has imported them before, and up to the last that would take any time."""
    known = {*familiar, *sys.stdlib_module_names, *sys.modules}
    chosen = list(takewhile(lambda one: one[0] in known, imports))
    while chosen and (chosen[-1][0] in sys.modules or chosen[-1][0].partition(".")[0] in sys.stdlib_module_names):
        chosen.pop()
    return chosen


def load(module: str, name: str | None, familiar: list[str], root: str, file_name: str) -> None:
    """Raises, or ends the process, where the import is not one to be done ahead. The kernel is then of no use."""
    if not _premises:
        _premises.append(Premises(shared_audit(), root))
    shell, heard = _shell(), Heard()
    modules, names, hooks = set(sys.modules), set(shell.user_ns), _hooks_before_a_cell()
    # Warnings of some kinds are shown only to this module.
    namespace = {"__name__": "__main__"}
    shared_audit().heard = heard
    exec(compile(f"__import__({module!r})", file_name, "exec"), namespace)
    if name is not None:
        if _is_unloaded_submodule(module, name) and f"{module}.{name}" not in familiar:
            raise ImportError(f"{module}.{name} has not been imported before")
        target = "*" if name == "*" else f"{name} as __imported__"
        exec(compile(f"from {module} import {target}", file_name, "exec"), namespace)
    if names != set(shell.user_ns) or (name != "*" and not all(key.startswith("__") for key in namespace)):
        raise ImportError(f"{module} gives variables to the code that imports it")
    if hooks != _hooks_before_a_cell():
        raise ImportError(f"{module} would act on the cell that imports it")
    _loads.append(Load(module if name in (None, "*") else f"{module}.{name}", heard, set(sys.modules) - modules))
    _premises[0].note(_loads[-1].modules)


load.is_heard = True  # type: ignore[attr-defined]


def adopt(outputs: list[list[dict[str, Any]]] | None) -> bool:
    """Says whether the imports would still come to the same. Without `outputs`, no statement is going to make them."""
    if not _premises[0].release():
        return False
    for one, made in zip(_loads, outputs or (), strict=False):
        one.outputs = made
    if outputs is None:
        _loads.clear()
    return True


def take_loads(statement: Statement) -> list[Load]:
    """What has been done ahead for this statement."""
    taken = []
    while _loads and _loads[0].full_name in statement.imports:
        taken.append(_loads.popleft())
    return taken


def replay(loads: list[Load], heard: Heard) -> None:
    """Lets the statement show, and be heard to do, what its imports did."""
    for one in loads:
        heard.variables_read |= one.heard.variables_read
        heard.variables_set |= one.heard.variables_set
        heard.files.uses.update(one.heard.files.uses)
        for output in one.outputs:
            if output["type"] == "stream":
                getattr(sys, output["content"]["name"]).write(output["content"]["text"])
            else:
                _shell().kernel.outlet.send(output["type"], output["content"])


def _imports_of(node: ast.stmt) -> list[Import]:
    if isinstance(node, ast.Import):
        return [(alias.name, None) for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [(node.module, alias.name) for alias in node.names]
    return []


def _hooks_before_a_cell() -> list[object]:
    shell = _shell()
    events = shell.events.callbacks
    transformers = [*shell.input_transformers_cleanup, *shell.input_transformers_post, *shell.ast_transformers]
    return [*events["pre_execute"], *events["pre_run_cell"], *transformers]


def _is_unloaded_submodule(module: str, name: str) -> bool:
    members = getattr(sys.modules[module], "__dict__", {})
    return "__path__" in members and name not in members and bool(importlib.util.find_spec(f"{module}.{name}"))


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython()
