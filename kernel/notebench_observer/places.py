"""Tells the user's own files and modules from those of the installation."""

from __future__ import annotations

import os
import sys
from functools import lru_cache

_STARTED_IN = os.path.join(os.getcwd(), "")
_STANDARD_LIBRARY = os.path.join(os.path.dirname(os.__file__), "")
_SIDECAR = tuple(map(os.path.dirname, getattr(sys.modules.get("notebench_kernel"), "__path__", ())))
_INSTALLED = tuple(f"{os.sep}{name}{os.sep}" for name in ("site-packages", "dist-packages", "__pycache__"))
_CACHES = (
    *(".cache", ".config", ".ipython", ".jupyter", ".matplotlib", "Library/Caches", "Library/Fonts"),
    *(r"AppData\Local\matplotlib", r"AppData\Local\Microsoft\Windows\Fonts"),
)
_SYSTEM = (
    *("/dev/", "/etc/", "/proc/", "/sys/", "/usr/lib/", "/usr/share/", "/System/", "/Library/Fonts/", "/private/etc/"),
    *(os.path.join(folder, "") for folder in [os.environ.get("SYSTEMROOT")] if folder),
    *(os.path.join(sys.prefix, name, "") for name in ("bin", "etc", "lib", "share", "DLLs", "Library")),
    *(os.path.join(os.path.expanduser("~"), name, "") for name in _CACHES),
)
#: A notebook may itself lie in one of those.
_ELSEWHERE = tuple(folder for folder in _SYSTEM if not _STARTED_IN.startswith(folder))


def is_users(path: str) -> bool:
    """Takes an absolute path."""
    if path.startswith((_STANDARD_LIBRARY, *_SIDECAR, *_ELSEWHERE)):
        return False
    return not any(part in path + os.sep for part in _INSTALLED)


def source_of(name: str) -> str | None:
    """The file of a module that is imported, if that is the user's own."""
    path = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    return _own_source(path) if type(path) is str and name != "__main__" else None


@lru_cache(maxsize=20_000)
def _own_source(path: str) -> str | None:
    path = os.path.abspath(path)
    return path if path.endswith(".py") and is_users(path) else None
