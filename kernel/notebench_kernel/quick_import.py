"""Imports IPython without what it loads and a kernel seldom needs: half the start of 8, and a tenth of that of 9."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

COMPLETER = "IPython.core.completer"


def import_ipython() -> None:
    stand_ins = {
        # None makes an import fail, which IPython takes for an optional package that is missing.
        "jedi": None,
        "IPython.terminal.embed": _deferring("IPython.terminal.embed", "embed"),
        "logging.config": _deferring("logging.config", "dictConfig"),
    }
    with _standing_in(stand_ins):
        import_module(COMPLETER)
    vars(logging).setdefault("__getattr__", _logging_submodule)
    # IPython 9 reads its theme with a module that brings in zipfile, tempfile and the compressors.
    resources = SimpleNamespace(files=lambda package: Path(sys.modules[package].__path__[0]))
    with _standing_in({"importlib.resources": resources}), suppress(Exception):
        sys.modules["IPython.utils.PyColorize"].theme_table["neutral"]


def restore_jedi(completer: Any) -> None:
    """Gives the completer what `import_ipython` kept from it."""
    module: Any = sys.modules[COMPLETER]
    if getattr(module, "JEDI_INSTALLED", True):
        return
    try:
        module.jedi = import_module("jedi")
    except ImportError:
        return
    module.jedi.settings.case_insensitive_completion = False
    module.JEDI_INSTALLED = True
    completer.use_jedi = all(
        completer.config.get(name, {}).get("use_jedi", True) for name in ("Completer", "IPCompleter")
    )


@contextmanager
def _standing_in(stand_ins: dict[str, Any]) -> Iterator[None]:
    absent = {name: module for name, module in stand_ins.items() if name not in sys.modules}
    sys.modules.update(absent)
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def _deferring(module: str, function: str) -> SimpleNamespace:
    """Stands for a module of which only one function is imported, and loads it when that is called."""

    def call(*arguments: Any, **options: Any) -> Any:
        return getattr(import_module(module), function)(*arguments, **options)

    return SimpleNamespace(**{function: call})


def _logging_submodule(name: str) -> Any:
    """Notebooks use these after a bare `import logging`, since on ipykernel they are loaded already."""
    if name not in ("config", "handlers"):
        raise AttributeError(f"module 'logging' has no attribute {name!r}")
    return import_module(f"logging.{name}")
