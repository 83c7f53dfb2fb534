"""The variables and import path that cells see."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib.machinery import PathFinder
from typing import Any

from .import_hooks import when_imported

INLINE_BACKEND = "module://matplotlib_inline.backend_inline"


def prepare_environment(own_folder: str, supplement: str | None) -> None:
    # Programs keep their colours, as under ipykernel, and start no pager.
    os.environ.update(
        TERM="xterm-color", CLICOLOR="1", CLICOLOR_FORCE="1", FORCE_COLOR="1", PAGER="cat", GIT_PAGER="cat"
    )
    if not os.environ.get("MPLBACKEND"):
        if supplement:
            # The variable would reach child Pythons, which cannot import the backend from the supplement.
            when_imported("matplotlib", _choose_inline_backend)
        else:
            os.environ["MPLBACKEND"] = INLINE_BACKEND
    pip = PathFinder.find_spec("pip") if supplement else None
    if supplement and pip and pip.origin and pip.origin.startswith(os.path.join(supplement, "")):
        os.environ["NOTEBENCH_PIP_FOLDER"] = supplement
        _extend_python_path(os.path.join(own_folder, "pip_relay"))


def open_notebook_folder(python_path: str | None) -> None:
    """Makes the notebook's folder importable. Called once the kernel has imported what it needs to start.

    `python_path` holds the relative entries of the user's PYTHONPATH, which the host kept back for the same reason.
    """
    # IPython's own place for it: a random.py there cannot hide the standard library's.
    installed = (index for index, entry in enumerate(sys.path) if entry.endswith(("site-packages", "dist-packages")))
    sys.path.insert(next(installed, 0), "")
    if python_path is not None:
        sys.path[:0] = map(os.path.abspath, python_path.split(os.pathsep))
        _extend_python_path(python_path or os.curdir)


def report_environment(send: Callable[[str, dict[str, str]], None]) -> None:
    """Tells the host each variable before any output can show it, so that it can mask those that are secrets."""
    stock_putenv = os.putenv

    @wraps(stock_putenv)
    def putenv(name: Any, value: Any, /) -> None:
        stock_putenv(name, value)
        send("environment", {os.fsdecode(name): os.fsdecode(value)})

    # Every change to `os.environ` passes through this.
    os.putenv = putenv
    send("environment", dict(os.environ))


def _extend_python_path(entry: str) -> None:
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), entry]))


def _choose_inline_backend(matplotlib: Any) -> None:
    if not os.environ.get("MPLBACKEND"):
        matplotlib.rcParams["backend"] = INLINE_BACKEND
