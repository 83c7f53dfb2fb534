"""Stands in for pip, on PYTHONPATH, where only the supplement has it.

With the supplement itself on its path, pip would take the packages there for installed ones.
"""

import os
import runpy
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def load_real_pip() -> None:
    # Another Python started from a cell inherits PYTHONPATH, and keeps its own pip.
    elsewhere = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    spec = PathFinder.find_spec("pip", [*elsewhere, os.environ["NOTEBENCH_PIP_FOLDER"]])
    if not spec or not spec.loader:
        raise ModuleNotFoundError("No module named 'pip'", name="pip")
    sys.modules["pip"] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules["pip"])


load_real_pip()
if __name__ == "__main__":
    runpy.run_module("pip", run_name="__main__", alter_sys=True)
