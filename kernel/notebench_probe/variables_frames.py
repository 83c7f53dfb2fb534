"""Filters and sorts the tables of pandas and polars. It gives positions of rows, so no table is copied or changed."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from numbers import Real
from typing import Any

from .variables_filters import COMPARISONS, Condition, Refusal, parse_filter
from .variables_tables import PandasTable, PolarsTable, Table
from .variables_text import preview

Json = dict[str, Any]

# A sort is compiled code, which cannot be stopped when its time is up.
MAX_SORTED_ROWS = 10_000_000
SAMPLED_ROWS = 10_000


class Frame:
    """A `series` is the library's own, and a mask is something that `&` and `~` work on."""

    def __init__(self, table: Table) -> None:
        self.table = table

    def filtered(self, filters: list[Json]) -> Any:
        """The positions of the rows that pass, or None if there is no filter."""
        kept = None
        for one in filters:
            if not one["text"].strip():
                continue
            with self._column(one) as series:
                kind = self.kind(series)
                conditions, is_negated = parse_filter(one["text"], kind)
                masks = [self._matching(series, kind, condition) for condition in conditions]
            mask = masks[0] & masks[-1]
            mask = ~mask if is_negated else mask
            kept = mask if kept is None else kept & mask
        return None if kept is None else self.positions(kept)

    def sorted(self, kept: Any, sort: Json, needed: int) -> Any:
        """At least the first `needed`. Equal values keep their order, and missing ones come last, either way."""
        with self._column(sort) as series:
            if (leading := self._leading(self.take(series, kept), sort["descending"], needed)) is not None:
                kept = leading if kept is None else kept[leading]
            if len(series if kept is None else kept) > MAX_SORTED_ROWS:
                raise Refusal("too many rows")
            order = self.order(self.take(series, kept), sort["descending"])
        return order if kept is None else kept[order]

    def _leading(self, series: Any, descending: bool, needed: int) -> Any:
        """The rows up to some value, if those are enough, so that a page of a large table does not sort all of it."""
        step = len(series) // SAMPLED_ROWS
        if step < 2 or not self.compares_as_it_sorts(series):
            return None
        series = self.numbers(series)
        sample = self.present(self.take(series, list(range(0, len(series), step))))
        rank = 2 * needed // step + 20
        if rank >= len(sample):
            return None
        sample = self.take(sample, None)
        limit = sample[int(self.order(sample, descending)[rank])]
        found = self.positions(self.mask(series >= limit if descending else series <= limit))
        return found if len(found) >= needed else None

    @contextmanager
    def _column(self, named: Json) -> Iterator[Any]:
        at = named["column"]
        if at >= self.table.column_count or (preview.cell(self.table.column(at)[0]) or "") != named["name"]:
            raise Refusal("column gone", at)
        try:
            yield self.table.column(at)[1]
        except Refusal as refusal:
            raise Refusal(refusal.reason, at) from None
        except Exception:
            raise Refusal("no order", at) from None

    def _matching(self, series: Any, kind: str, condition: Condition) -> Any:
        sign, value = condition
        if sign == "null":
            return self.missing(series)
        if kind == "text" and sign not in ("=", "contains") and (levels := self.levels(series)) is not None:
            if value not in levels:
                raise Refusal("not a category")
            values, value = self.ranks(series), levels.index(value)
        elif kind == "number":
            values, value = self.numbers(series), self.number_like(series, value)
        elif kind == "duration":
            values = self.numbers(series)
        else:
            values = self.times(series) if kind == "date" else self.texts(series)
        if sign == "contains" or kind == "boolean":
            values, value = self.lowered(values), value.lower()
        found = self.containing(values, value) if sign == "contains" else COMPARISONS[sign](values, value)
        return self.mask(found) & ~self.missing(series)

    def kind(self, series: Any) -> str:
        """One of number, date, duration, boolean and text. Whatever is none of the others is compared by its text."""
        raise NotImplementedError

    def levels(self, series: Any) -> list[str] | None:
        """The texts of its categories, if those have an order of their own."""
        raise NotImplementedError

    def ranks(self, series: Any) -> Any:
        """Each value's position among the levels."""
        raise NotImplementedError

    def compares_as_it_sorts(self, series: Any) -> bool:
        raise NotImplementedError

    def take(self, series: Any, positions: Any) -> Any:
        raise NotImplementedError

    def present(self, series: Any) -> Any:
        raise NotImplementedError

    def missing(self, series: Any) -> Any:
        raise NotImplementedError

    def mask(self, found: Any) -> Any:
        raise NotImplementedError

    def positions(self, mask: Any) -> Any:
        raise NotImplementedError

    def numbers(self, series: Any) -> Any:
        """With NaN as missing, so that it is neither more nor less than anything."""
        raise NotImplementedError

    def number_like(self, series: Any, number: Decimal) -> Any:
        raise NotImplementedError

    def finite_floats(self, series: Any) -> Any:
        raise NotImplementedError

    def times(self, series: Any) -> Any:
        """Without a zone, as the table shows them."""
        raise NotImplementedError

    def texts(self, series: Any) -> Any:
        raise NotImplementedError

    def lowered(self, texts: Any) -> Any:
        raise NotImplementedError

    def containing(self, texts: Any, part: str) -> Any:
        raise NotImplementedError

    def order(self, series: Any, descending: bool) -> Any:
        raise NotImplementedError

    def tally(self, series: Any, most: int) -> tuple[int, list[tuple[Any, int]]]:
        """How many distinct values there are, and the commonest with their counts."""
        raise NotImplementedError


def _plain(number: Decimal) -> int | float:
    """A float would take neighbouring 64-bit ids for one."""
    return int(number) if abs(number) < 2**64 and number == int(number) else float(number)


class PandasFrame(Frame):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._pandas = sys.modules["pandas"]

    def _inferred(self, series: Any) -> str:
        return str(self._pandas.api.types.infer_dtype(series, skipna=True))

    def kind(self, series: Any) -> str:
        if series.dtype.name == "category":
            return self.kind(series.cat.categories)
        inferred = self._inferred(series)
        if inferred in ("integer", "floating", "decimal", "mixed-integer-float", "integer-na"):
            return "number"
        if inferred in ("timedelta64", "timedelta"):
            return "duration"
        return {"datetime64": "date", "datetime": "date", "date": "date", "boolean": "boolean"}.get(inferred, "text")

    def levels(self, series: Any) -> list[str] | None:
        is_ordered = series.dtype.name == "category" and series.cat.ordered
        return [str(level) for level in series.cat.categories] if is_ordered else None

    def ranks(self, series: Any) -> Any:
        return series.cat.codes

    def compares_as_it_sorts(self, series: Any) -> bool:
        return self._inferred(series) in ("integer", "floating", "string", "datetime64")

    def take(self, series: Any, positions: Any) -> Any:
        return (series if positions is None else series.iloc[positions]).reset_index(drop=True)

    def present(self, series: Any) -> Any:
        return series.dropna()

    def missing(self, series: Any) -> Any:
        return self.mask(series.isna())

    def mask(self, found: Any) -> Any:
        return found.to_numpy(dtype=bool, na_value=False) if found.hasnans else found.to_numpy(dtype=bool)

    def positions(self, mask: Any) -> Any:
        return mask.nonzero()[0]

    def numbers(self, series: Any) -> Any:
        return series.astype(object) if series.dtype.name == "category" else series

    def number_like(self, series: Any, number: Decimal) -> Any:
        return number if self._inferred(series) == "decimal" else _plain(number)

    def finite_floats(self, series: Any) -> Any:
        floats = series.astype("float64")
        return floats[floats.abs() < math.inf]

    def times(self, series: Any) -> Any:
        return self._pandas.to_datetime(self.numbers(series)).dt.tz_localize(None)

    def texts(self, series: Any) -> Any:
        return series if self._inferred(series) == "string" else series.astype(object).map(str).astype(object)

    def lowered(self, texts: Any) -> Any:
        return texts.str.lower()

    def containing(self, texts: Any, part: str) -> Any:
        return texts.str.contains(part, regex=False)

    def order(self, series: Any, descending: bool) -> Any:
        if self._inferred(series) in ("mixed", "mixed-integer"):
            # As in a column from a spreadsheet: the numbers, and then the rest by their text.
            series = series.map(lambda one: (0, one) if isinstance(one, Real) else (1, str(one)), na_action="ignore")
        return series.sort_values(ascending=not descending, kind="stable").index.to_numpy()

    def tally(self, series: Any, most: int) -> tuple[int, list[tuple[Any, int]]]:
        counts = series.value_counts(sort=False)
        # A category that no row has is counted too.
        counts = counts[counts > 0]
        return len(counts), list(counts.nlargest(most).items())


class PolarsFrame(Frame):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._polars = sys.modules["polars"]

    def kind(self, series: Any) -> str:
        if series.dtype.is_numeric():
            return "number"
        kinds = {"Date": "date", "Datetime": "date", "Duration": "duration", "Boolean": "boolean"}
        return kinds.get(type(series.dtype).__name__, "text")

    def levels(self, series: Any) -> list[str] | None:
        return series.dtype.categories.to_list() if series.dtype == self._polars.Enum else None

    def ranks(self, series: Any) -> Any:
        return series.to_physical()

    def compares_as_it_sorts(self, series: Any) -> bool:
        return bool(series.dtype.is_integer() or series.dtype.is_float() or series.dtype == self._polars.String)

    def take(self, series: Any, positions: Any) -> Any:
        return series if positions is None else series.gather(positions)

    def present(self, series: Any) -> Any:
        return series.drop_nulls()

    def missing(self, series: Any) -> Any:
        return series.is_null()

    def mask(self, found: Any) -> Any:
        return found.fill_null(False)

    def positions(self, mask: Any) -> Any:
        return mask.arg_true()

    def numbers(self, series: Any) -> Any:
        return series.fill_nan(None) if series.dtype.is_float() else series

    def number_like(self, series: Any, number: Decimal) -> Any:
        """As a series, since polars would cut a plain number down to the column's own type."""
        value = number if series.dtype.is_decimal() and number.is_finite() else _plain(number)
        if series.dtype.is_float():
            return self._polars.Series([float(number)], dtype=series.dtype)
        return self._polars.Series([value], dtype=self._polars.Int128 if isinstance(value, int) else None)

    def finite_floats(self, series: Any) -> Any:
        floats = series.cast(self._polars.Float64)
        return floats.filter(floats.is_finite())

    def times(self, series: Any) -> Any:
        naive = series.dt.replace_time_zone(None) if getattr(series.dtype, "time_zone", None) else series
        return naive.cast(self._polars.Datetime("us"))

    def texts(self, series: Any) -> Any:
        if type(series.dtype).__name__ in ("String", "Categorical", "Enum", "Boolean"):
            return series.cast(self._polars.String)
        return self._polars.Series([str(value) for value in series.to_list()], dtype=self._polars.String)

    def lowered(self, texts: Any) -> Any:
        return texts.str.to_lowercase()

    def containing(self, texts: Any, part: str) -> Any:
        return texts.str.contains(part, literal=True)

    def order(self, series: Any, descending: bool) -> Any:
        if series.dtype == self._polars.Object:
            raise Refusal("no order")
        numbered = self.numbers(series).to_frame("value").with_row_index("at")
        return numbered.sort("value", descending=descending, nulls_last=True, maintain_order=True)["at"]

    def tally(self, series: Any, most: int) -> tuple[int, list[tuple[Any, int]]]:
        if series.dtype == self._polars.Object:
            raise Refusal("no order")
        counts = series.to_frame("value").group_by("value", maintain_order=True).len()
        return len(counts), counts.sort("len", descending=True, maintain_order=True).head(most).rows()


def as_frame(table: Table | None) -> Frame | None:
    if isinstance(table, PandasTable):
        return PandasFrame(table)
    return PolarsFrame(table) if isinstance(table, PolarsTable) else None
