"""One view of the tables of pandas, polars and NumPy. No library is imported: a value's own is loaded already."""

from __future__ import annotations

import sys
from typing import Any

from .variables_text import base_among

# pandas measures a frame column by column.
MAX_MEASURED_COLUMNS = 200


class Table:
    """Each method costs no more than the rows that it is asked about."""

    has_named_columns = True

    def __init__(self, value: Any) -> None:
        self.value = value
        self.shape = [int(length) for length in value.shape]
        self.row_count = self.shape[0]
        self.column_count = self.shape[1] if len(self.shape) > 1 else 1

    def detached(self) -> Table:
        """One with the same data, which another thread's changes to the columns do not reach, nor meet locked."""
        return self

    def size_in_bytes(self) -> int | None:
        raise NotImplementedError

    def column(self, at: int) -> tuple[Any, Any]:
        """Its name, and its values as something that has a `dtype` and can be sliced by position."""
        raise NotImplementedError

    def cells(self, column: Any, rows: slice | list[int]) -> list[Any]:
        """None stands for a missing value."""
        raise NotImplementedError

    def count_nulls(self, column: Any, rows: slice) -> int:
        raise NotImplementedError

    def labels(self, rows: slice | list[int]) -> list[Any]:
        return list(range(self.row_count)[rows] if isinstance(rows, slice) else rows)


class PandasTable(Table):
    def __init__(self, value: Any) -> None:
        super().__init__(value)
        self.has_named_columns = len(self.shape) == 2

    def detached(self) -> Table:
        return PandasTable(self.value.copy(deep=False))

    def size_in_bytes(self) -> int | None:
        if not self.has_named_columns:
            return int(self.value.nbytes)
        return int(self.value.memory_usage(index=False).sum()) if self.column_count <= MAX_MEASURED_COLUMNS else None

    def column(self, at: int) -> tuple[Any, Any]:
        if self.has_named_columns:
            return self.value.columns[at], self.value.iloc[:, at]
        return "" if self.value.name is None else self.value.name, self.value

    def cells(self, column: Any, rows: slice | list[int]) -> list[Any]:
        part = column.iloc[rows]
        return [None if missing else part.array[at] for at, missing in enumerate(part.isna())]

    def count_nulls(self, column: Any, rows: slice) -> int:
        return int(column.iloc[rows].isna().sum())

    def labels(self, rows: slice | list[int]) -> list[Any]:
        return list(self.value.index[rows])


class PolarsTable(Table):
    def __init__(self, value: Any) -> None:
        super().__init__(value)
        self.has_named_columns = len(self.shape) == 2

    def detached(self) -> Table:
        return PolarsTable(self.value.clone())

    def size_in_bytes(self) -> int | None:
        return int(self.value.estimated_size())

    def column(self, at: int) -> tuple[Any, Any]:
        series = self.value.to_series(at) if self.has_named_columns else self.value
        return series.name, series

    def cells(self, column: Any, rows: slice | list[int]) -> list[Any]:
        return list(column[rows].to_list())

    def count_nulls(self, column: Any, rows: slice) -> int:
        return int(column[rows].null_count())


class NumpyTable(Table):
    """Beyond two dimensions, a cell holds an array."""

    def __init__(self, value: Any) -> None:
        super().__init__(value)
        self._numpy = sys.modules["numpy"]
        self._fields = value.dtype.names if value.ndim == 1 else None
        self.has_named_columns = bool(self._fields)
        if self._fields:
            self.column_count = len(self._fields)
        if isinstance(value, self._numpy.matrix):
            self.value = value.A

    def size_in_bytes(self) -> int | None:
        return int(self.value.nbytes)

    def column(self, at: int) -> tuple[Any, Any]:
        if self._fields:
            return self._fields[at], self.value[self._fields[at]]
        return at, self.value[:, at] if self.value.ndim > 1 else self.value

    def cells(self, column: Any, rows: slice | list[int]) -> list[Any]:
        part = column[rows]
        if part.ndim > 1:
            return [self._numpy.array2string(cell, threshold=6, edgeitems=2).replace("\n", "") for cell in part]
        return [None if missing else part[at] for at, missing in enumerate(self._missing(part))]

    def count_nulls(self, column: Any, rows: slice) -> int:
        return int(self._missing(column[rows]).sum())

    def _missing(self, part: Any) -> Any:
        numpy, kind = self._numpy, part.dtype.kind
        plain = numpy.asarray(part)
        if kind in "fcmM":
            missing = plain != plain
        elif kind == "O":
            missing = numpy.frompyfunc(lambda item: item is None, 1, 1)(plain).astype(bool)
        else:
            missing = numpy.zeros(plain.shape, bool)
        return missing | part.mask if hasattr(part, "mask") and kind != "V" else missing


KINDS: list[tuple[str, tuple[str, ...], type[Table]]] = [
    ("pandas", ("DataFrame", "Series"), PandasTable),
    ("polars", ("DataFrame", "Series"), PolarsTable),
    ("numpy", ("ndarray",), NumpyTable),
]


def as_table(value: Any, subclasses: bool = True) -> Table | None:
    for library, names, table in KINDS:
        module = sys.modules.get(library)
        base = module and base_among(value, [vars(module)[name] for name in names if name in vars(module)])
        if base and (subclasses or base is type(value)) and value.shape:
            return table(value)
    return None
