"""Notices that a library which is imported has been replaced on disk."""

from __future__ import annotations

import os
import sys
import time

from .places import source_of

SECONDS_BETWEEN_LOOKS = 1.0


class Installed:
    def __init__(self) -> None:
        self._stamps: dict[str, tuple[str, object]] = {}
        self._known = {"__main__", *sys.stdlib_module_names}
        self._looked_at = 0.0

    def follow(self, packages: set[str]) -> None:
        for name in packages - self._known:
            if name in sys.modules:
                self._known.add(name)
                path = getattr(sys.modules[name], "__dict__", {}).get("__file__")
                if type(path) is str and not source_of(name):
                    self._stamps[name] = path, _stamp_of(path)

    def take_replaced(self, is_urgent: bool) -> set[str]:
        """Gives each only once."""
        if not is_urgent and time.monotonic() < self._looked_at + SECONDS_BETWEEN_LOOKS:
            return set()
        self._looked_at = time.monotonic()
        replaced = {name for name, (path, stamp) in self._stamps.items() if _stamp_of(path) != stamp}
        for name in replaced:
            del self._stamps[name]
        return replaced


def _stamp_of(path: str) -> object:
    """An upgrade writes every file anew. The time of change also moves when uv links the file into another venv."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_size, found.st_mtime_ns
