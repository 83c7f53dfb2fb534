"""What the user's namespace holds. server/live/variables.ts has the shapes of these functions' results."""

from __future__ import annotations

import math
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import islice
from types import ModuleType
from typing import Any

from .variables_deadline import Clock, Overdue
from .variables_filters import Refusal
from .variables_frames import as_frame
from .variables_outputs import name_of_output, named_value
from .variables_sources import as_source
from .variables_summaries import summarise
from .variables_tables import Table, as_table
from .variables_text import BRACKETS, TEXTS, Preview, attributes_of, base_among, cut, quoted_if_unclear, type_name

Json = dict[str, Any]

MAX_VARIABLES = 1_000
MAX_MODULES = 100
MAX_MEMBERS = 50
FIRST_ROWS = 10
FIRST_COLUMNS = 60
NAME_LENGTH = 200
SHORT_LENGTH = 100
FULL_LENGTH = 4_000
VALUE_SECONDS = 1.0
CALL_SECONDS = 4.0
NULLS_SECONDS = 2.0
SUMMARY_SECONDS = 3.0
# Compiled code cannot be interrupted, so it is given this many values at a time.
NULLS_STEP = 500_000


class Reader:
    """Describes values within the time of one call. Without `values`, it shows none, and calls no `__repr__` of one."""

    preview = Preview()
    #: Whether it may run code of the user's or of a library's, beyond reading a table.
    runs_code = True

    def __init__(self, values: bool, clock: Clock | None = None) -> None:
        self.values = values
        self.clock = clock or Clock()
        self.deadline = self.clock.now() + CALL_SECONDS
        self._slow_types: set[int] = set()

    def describe(self, name: str, value: Any, room: int = SHORT_LENGTH) -> Json:
        # A metaclass may compute `__name__`, so this is what stands if `fill` does not get to run.
        facts: Json = {"name": cut(name, NAME_LENGTH), "type": vars(type)["__name__"].__get__(type(value))}

        def fill() -> None:
            facts["type"] = type_name(value)
            if base := base_among(value, [*BRACKETS, *TEXTS]):
                facts["length"] = base.__len__(value)
            if table := self.table(value):
                facts.update(shape=table.shape, isTable=True, bytes=table.size_in_bytes())
            if not self.values:
                return
            if self.runs_code and (source := as_source(value)):
                facts.update(source.describe(room, in_depth=room == FULL_LENGTH))
            else:
                facts["value"] = self._summary(table) if table else self.preview(value, room)

        if problem := self.attempt(value, fill):
            facts["value"] = problem
        return {key: fact for key, fact in facts.items() if fact is not None}

    def table(self, value: Any) -> Table | None:
        return as_table(value, subclasses=self.values and self.runs_code)

    def members(self, value: Any) -> list[tuple[str, Any]]:
        """The first items of a container, or an object's attributes."""
        base = base_among(value, BRACKETS)
        if base is dict:
            return [(f"[{self.preview(key, 60)}]", item) for key, item in list(islice(dict.items(value), MAX_MEMBERS))]
        if base in (list, tuple, deque):
            return [(f"[{at}]", item) for at, item in enumerate(list(islice(base.__iter__(value), MAX_MEMBERS)))]
        return [(f".{name}", item) for name, item in attributes_of(value)[:MAX_MEMBERS]]

    def attempt(self, subject: Any, work: Callable[[], Any]) -> str | None:
        """Says what went wrong, if anything. Of many objects of a class that hangs, only the first is waited for."""
        seconds = min(VALUE_SECONDS, self.deadline - self.clock.now())
        if seconds <= 0 or id(type(subject)) in self._slow_types:
            return "<not shown: out of time>"
        try:
            self.clock.within(seconds, work)
        except Overdue:
            # A container is slow only because of what it holds.
            if type(subject) not in BRACKETS and not as_table(subject, subclasses=False):
                self._slow_types.add(id(type(subject)))
            return "<not shown: its repr takes too long>"
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return f"<not shown: its repr raised {type(error).__name__}>"
        return None

    def page(self, table: Table, row: int, rows: int, column: int, columns: int, positions: Any = None) -> Json:
        """`positions` are those of the rows that a filter or a sort has chosen, in order, at least up to this page."""
        count = table.row_count if positions is None else len(positions)
        span = slice(min(row, count), min(row + rows, count) if self.values else 0)
        height = max(span.stop - span.start, 0)
        shown = span if positions is None else [int(position) for position in positions[span]]
        found = [table.column(at) for at in range(table.column_count)[column : column + columns]]
        heads: list[Json] = [
            {"name": self.preview.cell(name) or "", "type": cut(str(data.dtype), SHORT_LENGTH)} for name, data in found
        ]
        cells = [self._texts(table.cells(data, shown)) if height else [] for _, data in found]
        index = self._texts(table.labels(shown)) if height else []
        if row == 0 and positions is None:
            deadline = min(self.clock.now() + NULLS_SECONDS, self.deadline)
            for at, head in enumerate(heads):
                if (nulls := _count_nulls(table, found[at][1], self.clock, deadline)) is not None:
                    head["nulls"] = nulls
        return {
            "rowCount": count,
            "columnCount": table.column_count,
            "row": row,
            "column": column,
            "columns": heads,
            "index": index,
            "rows": [[texts[at] for texts in cells] for at in range(height)],
        }

    def _texts(self, values: list[Any]) -> list[str | None]:
        return [self._text(value) for value in values]

    def _text(self, value: Any) -> str | None:
        if type(value) in (str, float, bool, type(None)):
            return self.preview.cell(value)
        texts: list[str | None] = []
        return self.attempt(value, lambda: texts.append(self.preview.cell(value))) or texts[0]

    def _summary(self, table: Table) -> str:
        if table.has_named_columns:
            names = [str(self.preview.cell(table.column(at)[0])) for at in range(min(table.column_count, 12))]
            names = [quoted_if_unclear(name) for name in names]
            return cut(f"columns: {', '.join(names)}{', …' * (table.column_count > 12)}", SHORT_LENGTH)
        if len(table.shape) > 1:
            return str(table.value.dtype)
        column = table.column(0)[1]
        cells = map(self.preview.cell, table.cells(column, slice(0, 6)))
        first = ["null" if cell is None else quoted_if_unclear(cell) for cell in cells]
        return cut(f"{column.dtype} [{', '.join(first)}{', …' * (table.row_count > 6)}]", SHORT_LENGTH)


def listing(pattern: str, values: bool) -> Json:
    return list_variables(current_shell().user_ns, pattern, Reader(values))


def detail(name: str, values: bool) -> Json | None:
    return show_variable(current_shell().user_ns, name, Reader(values))


def list_variables(namespace: dict[str, Any], pattern: str, reader: Reader) -> Json:
    """As `%who` does, leaves out IPython's own names, and those with an underscore unless the pattern has one."""
    hidden, absent = current_shell().user_ns_hidden, object()
    found = [
        (name, value)
        for name, value in list(namespace.items())
        if type(name) is str and hidden.get(name, absent) is not value and fnmatchcase(name, pattern)
        if pattern.startswith("_") or not name.startswith("_")
    ]
    modules = [cut(name, NAME_LENGTH) for name, value in found if base_among(value, [ModuleType])]
    others = [(name, value) for name, value in found if not base_among(value, [ModuleType])]
    return {
        "variables": [reader.describe(name, value) for name, value in others[-MAX_VARIABLES:]],
        "total": len(others),
        "modules": modules[:MAX_MODULES],
    }


def show_variable(namespace: dict[str, Any], name: str, reader: Reader) -> Json | None:
    if name not in namespace:
        return None
    value = namespace[name]
    facts = reader.describe(name, value, FULL_LENGTH)
    if facts.get("isTable"):
        facts["table"] = _if_readable(reader, value, lambda table: reader.page(table, 0, FIRST_ROWS, 0, FIRST_COLUMNS))
    elif reader.values and "members" not in facts:
        members: list[tuple[str, Any]] = []
        type(reader)(values=True).attempt(value, lambda: members.extend(reader.members(value)))
        if members:
            facts["members"] = [reader.describe(label, member) for label, member in members]
    return facts


def table_page(
    name: str, row: int, rows: int, column: int, columns: int, filters: list[Json], sort: Json | None, summaries: bool
) -> Json | None:
    reader = Reader(values=True)

    def read(table: Table) -> Json:
        frame = as_frame(table)
        if not frame:
            return reader.page(table, row, rows, column, columns)
        try:
            kept = frame.filtered(filters)
            positions = frame.sorted(kept, sort, row + rows) if sort else kept
        except Refusal as refusal:
            return {"refused": refusal.reason, "column": refusal.column}
        except Overdue:
            return {"refused": "slow"}
        page = reader.page(table, row, rows, column, columns, positions)
        deadline = min(reader.clock.now() + SUMMARY_SECONDS, reader.deadline)
        for at, head in enumerate(page["columns"] if summaries else []):
            # One column that cannot be summarised, or not in time, must not cost the page.
            with suppress(Exception, Overdue):
                if reader.clock.now() < deadline:
                    head["summary"] = summarise(frame, column + at, kept)
        return {
            **page,
            "rowCount": table.row_count if kept is None else len(kept),
            "unfilteredRowCount": table.row_count,
        }

    return _if_readable(reader, named_value(current_shell(), name), read)


def find_table(count: int | None, text: str) -> str | None:
    """The name of the data frame that an output shows."""
    try:
        return Clock().within(CALL_SECONDS, lambda: name_of_output(current_shell(), count, text))
    except Overdue:
        return None


def _if_readable(reader: Reader, value: Any, read: Callable[[Table], Json]) -> Json | None:
    """None if it is no table, or a subclass that does not behave as one."""

    def work() -> Json | None:
        table = reader.table(value)
        return read(table) if table else None

    try:
        return reader.clock.within(CALL_SECONDS + VALUE_SECONDS, work)
    except (Exception, Overdue):
        return None


def current_shell() -> Any:
    return sys.modules["IPython"].get_ipython()


def _count_nulls(table: Table, column: Any, clock: Clock, deadline: float) -> int | None:
    """None if the time is up first."""
    row_size = max(math.prod(column.shape[1:]), 1)
    if row_size > NULLS_STEP:
        return None
    count, step = 0, NULLS_STEP // row_size
    for start in range(0, table.row_count, step):
        if clock.now() > deadline:
            return None
        count += table.count_nulls(column, slice(start, start + step))
    return count
