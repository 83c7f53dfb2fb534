"""Imports IPython without jedi and the terminal interface, which take up half the start of older releases."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

COMPLETER = "IPython.core.completer"
TERMINAL = "IPython.terminal.embed"


def import_ipython() -> None:
    stand_in: Any = ModuleType(TERMINAL)
    stand_in.embed = _embed
    # None makes an import fail, which IPython takes for an optional package that is missing.
    hidden: dict[str, Any] = {TERMINAL: stand_in, "jedi": None}
    hidden = {name: module for name, module in hidden.items() if name not in sys.modules}
    sys.modules.update(hidden)
    try:
        import_module(COMPLETER)
    finally:
        for name in hidden:
            del sys.modules[name]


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


def _embed(**options: Any) -> Any:
    return import_module(TERMINAL).embed(**options)
