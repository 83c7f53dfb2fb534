"""Imports IPython without what it loads and a kernel seldom needs: half the start of 8, and a tenth of that of 9."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from .import_hooks import when_imported

COMPLETER = "IPython.core.completer"
# ipykernel has loaded these, so notebooks use them after importing only the package, as in `import concurrent`.
EXPECTED_SUBMODULES = {
    "IPython": "extensions terminal",
    "IPython.core": "debugger",
    "IPython.terminal": "debugger embed interactiveshell",
    "concurrent": "futures",
    "email": "charset encoders errors feedparser header iterators message parser utils",
    "html": "entities",
    "http": "client server",
    "importlib": "abc metadata resources",
    "logging": "config handlers",
    "urllib": "parse",
    "xml": "dom parsers",
    "xml.dom": "minidom",
    "xml.parsers": "expat",
    "xmlrpc": "client server",
}


def import_ipython() -> None:
    stand_ins = {
        # None makes an import fail, which IPython takes for an optional package that is missing.
        "jedi": None,
        "IPython.terminal.embed": _deferring("IPython.terminal.embed", "embed"),
        "logging.config": _deferring("logging.config", "dictConfig"),
    }
    with _standing_in(stand_ins):
        import_module(COMPLETER)
    # IPython 9 reads its theme with a module that brings in zipfile, tempfile and the compressors.
    resources = SimpleNamespace(files=lambda package: Path(sys.modules[package].__path__[0]))
    with _standing_in({"importlib.resources": resources}), suppress(Exception):
        sys.modules["IPython.utils.PyColorize"].theme_table["neutral"]
    for package in EXPECTED_SUBMODULES:
        when_imported(package, _load_submodules_on_use)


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


def _load_submodules_on_use(package: Any) -> None:
    own_lookup = vars(package).get("__getattr__")

    def look_up(name: str) -> Any:
        if name in EXPECTED_SUBMODULES[package.__name__].split():
            return import_module(f"{package.__name__}.{name}")
        if own_lookup:
            return own_lookup(name)
        raise AttributeError(f"module {package.__name__!r} has no attribute {name!r}")

    package.__getattr__ = look_up
