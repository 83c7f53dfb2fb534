"""The files and folders that one run reads and writes.

The host hashes their content. The kernel must not: closing a file drops the locks that a database holds on it.
"""

from __future__ import annotations

import ast
import glob
import os
import re
import stat
import sys
from _blake2 import blake2b
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from .places import is_users
from .traits import LONGEST_STRING

MOST_FILES = 2_000
MOST_LISTINGS = 200
MOST_ENTRIES = 20_000
LOOKS_LIKE_FILE = re.compile(r"[^\n\0]{0,1000}[\w*\])]\.[A-Za-z][\w*]{0,9}")
QUOTED = re.compile(r"""'([^'\n]+)'|"([^"\n]+)\"""")
WILDCARD = re.compile(r"[*?]")
#: Where SQLite and DuckDB keep what is committed and not yet in the database's own file.
LOG_SUFFIXES = ("-wal", ".wal")
#: How a folder stands. Its listing is another input.
FOLDER = "folder"
#: What code in this kernel has written. A listing that has such a file needs the cell that makes it.
_made: set[str] = set()
_spellings: dict[str, str] = {}


def _first_spelling(path: str) -> str:
    """Windows and macOS open one file under names that differ in case, and macOS also in how accents are composed."""
    if sys.platform not in ("win32", "darwin"):
        return path
    from unicodedata import normalize

    first = _spellings.setdefault(normalize("NFC", path).upper(), path)
    with suppress(OSError, ValueError):
        return first if first == path or os.path.samefile(first, path) else path
    return path


def signature(path: str) -> str | None:
    """Its size, and when it was written and changed. Empty if there is nothing, and None if that is not a file."""
    try:
        found = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{found.st_size} {found.st_mtime_ns // 10**6} {found.st_ctime_ns}" if stat.S_ISREG(found.st_mode) else None


def standing(path: str) -> str:
    """A file's signature, FOLDER, or empty."""
    found = signature(path)
    return FOLDER if found is None and os.path.isdir(path) else found or ""


def matches(pattern: str) -> list[str]:
    return sorted(path for path in islice(glob.iglob(pattern, recursive=True), MOST_ENTRIES) if is_users(path))


def listing(pattern: str) -> str:
    return _digest_of(matches(pattern))


def _digest_of(paths: list[str]) -> str:
    """The same in every process, since saved state has these."""
    return blake2b(os.fsencode("\0".join(paths)), digest_size=8).hexdigest()


@dataclass
class Use:
    before: str
    #: "read" if what the file held was used, "named" if it may have been, and "appended" if it was only added to.
    read: str | None = None
    is_written: bool = False


class Files:
    def __init__(self) -> None:
        self.uses: dict[str, Use] = {}
        self.listings: dict[str, str] = {}
        self.patterns: set[str] = set()
        self.databases: set[str] = set()
        self.has_overflowed = False
        self._datasets: dict[str, set[str]] = {}

    def _use(self, given: Any, may_be_folder: bool = False) -> Use | None:
        if isinstance(given, int):
            return None
        path = _first_spelling(os.path.abspath(os.fsdecode(given)))
        if path not in self.uses and is_users(path):
            if len(self.uses) >= MOST_FILES:
                self.has_overflowed = True
            elif (before := signature(path)) is not None:
                self.uses[path] = Use(before)
            elif may_be_folder and os.path.isdir(path):
                self.uses[path] = Use(FOLDER)
        return self.uses.get(path)

    def read(self, path: Any) -> None:
        if (use := self._use(path)) and not use.is_written:
            use.read = "read"

    def write(self, path: Any, read: str | None = None) -> None:
        if (use := self._use(path)) and not use.is_written:
            use.read = "read" if use.read == "read" else read
            use.is_written = True
            if read is None:
                _made.add(os.path.abspath(os.fsdecode(path)))

    def name(self, path: str, even_if_missing: bool = False) -> None:
        """Native code opens files unseen, so one that is merely named may be read or written."""
        if WILDCARD.search(path):
            self.patterns.add(pattern := os.path.abspath(path))
            for match in self.list(pattern):
                self.name(match)
        elif (use := self._use(path)) and not use.is_written and (use.before or even_if_missing):
            use.read = use.read or "named"

    def test_folder(self, path: str) -> None:
        """A file's content has no bearing on whether it is a folder."""
        if not signature(path) and (use := self._use(path, may_be_folder=True)) and not use.is_written:
            use.read = use.read or "named"

    def write_folder(self, path: Any) -> None:
        if use := self._use(path, may_be_folder=True):
            use.read, use.is_written = None, True

    def name_dataset(self, folder: str) -> None:
        """A folder of parts, which native code is about to read or write."""
        pattern = os.path.join(glob.escape(os.path.abspath(folder)), "**", "*.*")
        self._datasets.setdefault(pattern, set(matches(pattern)))
        if os.path.isdir(folder):
            self.name(pattern)

    def connect(self, path: str, is_queried: bool) -> None:
        for one in (path, *(path + suffix for suffix in LOG_SUFFIXES)):
            self.databases.add(os.path.abspath(one))
            self.read(one) if is_queried else self.name(one, even_if_missing=True)

    def list(self, pattern: str) -> list[str]:
        if pattern in self.listings or not is_users(pattern):
            return []
        if len(self.listings) >= MOST_LISTINGS:
            self.has_overflowed = True
            return []
        found = matches(pattern)
        self.has_overflowed |= len(found) >= MOST_ENTRIES
        self.listings[pattern] = _digest_of(found)
        for path in _made.intersection(found):
            if (use := self._use(path)) and not use.is_written:
                use.read = use.read or "named"
        return found

    def queries(self) -> set[str]:
        """The texts of the SQL files that have been read. The files that they name count as named."""
        texts = set()
        for path in [path for path, use in self.uses.items() if use.read == "read" and path.endswith(".sql")]:
            with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                texts.add(file.read(LONGEST_STRING))
        for path in paths_in(texts):
            self.name(path)
        return texts

    def notice_writes(self) -> None:
        while self._datasets:
            pattern, before = self._datasets.popitem()
            for path in set(matches(pattern)) - before:
                self.listings.pop(pattern, None)
                self.uses.setdefault(path, Use("")).is_written = True
        for path, use in self.uses.items():
            if not use.is_written and standing(path) != use.before:
                self.write(path, "read" if path in self.databases else None)

    def paths(self) -> set[str]:
        """Those that a value made by this run may go on to read."""
        return {
            path
            for path, use in self.uses.items()
            if (use.read in ("read", "named") and use.before != FOLDER) or path in self.databases
        } | self.patterns

    def report(self) -> dict[str, Any]:
        entries = {}
        for path, use in self.uses.items():
            after = standing(path) if use.is_written else None
            if after or use.before or (use.read and not use.is_written):
                entries[path] = {"before": use.before, "read": use.read, "after": after}
        return entries


def written_in(report: dict[str, Any]) -> list[str]:
    """The files, without the folders."""
    return [path for path, use in report.items() if use["after"] not in (None, FOLDER) and use["before"] != FOLDER]


def paths_in(strings: Iterable[str]) -> set[str]:
    """The strings that look like a file's name, and such names in quotes within them, as SQL has."""
    found: set[str] = set()
    for text in strings:
        if "." in text:
            quoted = (single or double for single, double in QUOTED.findall(text))
            found.update(one for one in (text, *quoted) if LOOKS_LIKE_FILE.fullmatch(one) and "://" not in one)
    return found


def existing_in(strings: Iterable[str]) -> set[str]:
    """The same for names without an extension, of which only the file's being there tells."""
    names = (one for text in strings for one in (text, *map("".join, QUOTED.findall(text))) if len(one) < 1_000)
    return set(filter(signature, islice(names, MOST_LISTINGS)))


def paths_within(strings: set[str], names: set[str]) -> set[str]:
    """What `folder / name` would give, where that exists."""
    folders = [text for text in strings - names if len(text) < 1_000 and os.path.isdir(text)] if names else []
    joined = (os.path.join(folder, name) for folder in folders for name in names)
    return {path for path in islice(joined, MOST_FILES) if WILDCARD.search(path) or signature(path)}


def fill_in(template: ast.JoinedStr, namespace: dict[str, Any], unsettled: set[str]) -> str:
    """An f-string with the values of plain variables, and a wildcard for whatever it would take code to know."""
    pieces = []
    for piece in template.values:
        if isinstance(piece, ast.Constant):
            pieces.append(str(piece.value))
            continue
        name = getattr(getattr(piece, "value", None), "id", "")
        value = None if name in unsettled or getattr(piece, "format_spec", None) else namespace.get(name)
        pieces.append(str(value) if type(value) in (str, int) or isinstance(value, os.PathLike) else "*")
    return re.sub(r"\*+", "*", "".join(pieces))
