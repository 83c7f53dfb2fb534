"""Describes values without running any code of the user's, which might be slow or change something."""

from __future__ import annotations

import sys
from collections.abc import Callable
from enum import Enum
from types import FunctionType, MethodType, ModuleType
from typing import Any

from .variables import Reader
from .variables_deadline import Clock, Result
from .variables_tables import as_table
from .variables_text import CELL_LENGTH, MAX_DEPTH, TEXTS, Preview, attributes_of, base_among, cut, type_name

#: The types whose own words are short and ask nothing of another object, by the name that `type_name` gives.
PLAIN = {
    *("NoneType", "bool", "int", "float", "complex", "range", "decimal.Decimal", "fractions.Fraction", "uuid.UUID"),
    *("datetime.date", "datetime.time", "datetime.datetime", "datetime.timedelta", "re.Pattern", "re.Match"),
    *("pathlib.PosixPath", "pathlib.WindowsPath", "pathlib.PurePosixPath", "torch.device", "torch.dtype"),
    *("pandas.Timestamp", "pandas.Timedelta", "pandas.Period", "pandas.Interval", "pandas.NAType", "pandas.NaTType"),
}
#: An object's attributes are shown this deep, and no deeper.
OBJECT_DEPTH = 2
MAX_TENSOR_ITEMS = 8


class InertPreview(Preview):
    def cell(self, value: Any) -> str | None:
        return super().cell(value) if type(value) is str or _is_plain(value) else self(value, CELL_LENGTH)

    def has_own_words(self, container: Any, base: Any) -> bool:
        return type(container) is base and not container

    def other(self, value: Any, room: int, depth: int) -> str:
        kind, name = type(value), type_name(value)
        # Of containers, only an empty one of a built-in type comes here.
        if _is_plain(value) or name in ("list", "tuple", "dict", "set", "frozenset", "collections.deque"):
            return str(value) if name.startswith("numpy.") and not base_among(value, TEXTS) else repr(value)
        if base_among(value, [Enum]):
            return f"{kind.__name__}.{vars(value).get('_name_')}"
        if base := base_among(value, [int, float, *TEXTS]):
            return cut(base.__repr__(value), room)
        if kind in (FunctionType, MethodType) or base_among(value, [type]):
            return f"<{'class' if base_among(value, [type]) else 'function'} {value.__qualname__}>"
        if base_among(value, [ModuleType]):
            return "<module>"
        if base_among(value, [BaseException]):
            arguments = list(vars(BaseException)["args"].__get__(value))
            return f"{kind.__name__}({', '.join(self.fit(arguments, room, MAX_DEPTH))})"
        if name in ("torch.Tensor", "torch.Parameter"):
            return _tensor(value)
        if table := as_table(value, subclasses=False):
            return f"<{name} {tuple(table.shape)}>"
        return self._object(value, room, depth)

    def _object(self, value: Any, room: int, depth: int) -> str:
        parts, left = [], room - len(type(value).__name__) - 2
        for name, item in attributes_of(value) if depth < OBJECT_DEPTH else []:
            # A connection, for one, carries all its module's exceptions.
            if base_among(item, [type]):
                continue
            if left < len(name) + 8:
                parts.append("…")
                break
            parts.append(f"{name}={self(item, left - len(name) - 1, depth + 1)}")
            left -= len(parts[-1]) + 2
        return f"{type(value).__name__}({', '.join(parts)})" if parts else f"<{type_name(value)}>"


class PlainClock(Clock):
    """Has no alarm and no tracer, either of which a running cell would feel."""

    def find_alarm(self) -> bool:
        return False

    def within(self, seconds: float, work: Callable[[], Result]) -> Result:
        return work()


class InertReader(Reader):
    preview = InertPreview()
    runs_code = False

    def __init__(self, values: bool) -> None:
        super().__init__(values, PlainClock())


def _is_plain(value: Any) -> bool:
    name, numpy = type_name(value), sys.modules.get("numpy")
    if numpy and name.startswith("numpy."):
        return isinstance(value, numpy.generic) and not isinstance(value, numpy.void)
    # A class of the notebook's has no prefix either.
    return name in PLAIN and type(value).__module__ != "__main__"


def _tensor(tensor: Any) -> str:
    """Reading a GPU's memory would wait for all the work that is queued there."""
    if tensor.is_cpu and tensor.numel() <= MAX_TENSOR_ITEMS and not tensor.is_sparse:
        return f"tensor({tensor.tolist()})"
    return f"<tensor {list(tensor.shape)}, {tensor.dtype}, {tensor.device}>"
