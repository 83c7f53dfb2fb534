"""Answers from memory what IPython would ask of its database, for `%rerun`, `%recall` and `%history -l` or `-g`."""

from fnmatch import fnmatchcase
from typing import Any

# A session, an execution count, and the source, alone or paired with its result.
Entry = tuple[int, int, Any]


class HistorySearch:
    """The parameters of its methods are IPython's."""

    def __init__(self, shell: Any) -> None:
        self._kernel = shell.kernel
        self._history = history = shell.history_manager
        history.get_tail, history.search = self.get_tail, self.search

    def get_tail(
        self, n: int | None = 10, raw: bool = True, output: bool = False, include_latest: bool = False
    ) -> list[Entry]:
        entries = self.search(raw=raw, output=output)
        # The latest is the code that asks, unless that is scratch code.
        if self._kernel.storing_history and not include_latest:
            entries = entries[:-1]
        return _last(entries, 10 if n is None else n)

    def search(
        self,
        pattern: str = "*",
        raw: bool = True,
        search_raw: bool = True,
        output: bool = False,
        n: int | None = None,
        unique: bool = False,
    ) -> list[Entry]:
        sources = self._history.input_hist_raw if search_raw else self._history.input_hist_parsed
        found = {
            source if unique else entry[1]: entry
            for source, entry in zip(sources[1:], self._history.get_range(raw=raw, output=output), strict=False)
            if source and fnmatchcase(source, pattern)
        }
        return _last(sorted(found.values()), len(found) if n is None else n)


def _last(entries: list[Entry], count: int) -> list[Entry]:
    return entries[max(len(entries) - count, 0) :]
