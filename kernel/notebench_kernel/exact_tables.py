"""Shows pandas' strings so that those which differ look different.

pandas strips the spaces from each value that it writes, and writes the string "NaN" as it does a missing value. Where
that hides something, the output's metadata gets a second rendering, with those strings quoted. The output's own data
stays what any other kernel would store.
"""

import re
import sys
from contextlib import suppress
from numbers import Number
from typing import Any

from .framing import Json

LOOK_MISSING = frozenset(("", "NaN", "nan", "None", "NaT", "<NA>"))
LOOKS_NUMERIC = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|-?inf|True|False")
# What pandas says below a table of the whole of it, which is to be taken from the whole.
FOOTERS = [
    re.compile(r"<p>\d+ rows . \d+ columns</p>"),
    re.compile(r"\bLength: \d+(?=, dtype: )"),
    re.compile(r"\nCategories \(\d+, .*", re.DOTALL),
]


def add_exact_tables(formatter: Any) -> None:
    stock_format = formatter.format

    def format(obj: Any, *arguments: Any, **options: Any) -> tuple[Json, Json]:
        data, metadata = stock_format(obj, *arguments, **options)
        # The output is whole without this, so no odd frame may make it fail.
        with suppress(Exception):
            if exact := _exact_rendering(obj, data):
                metadata = {**metadata, "notebench": {"exact": exact}}
        return data, metadata

    formatter.format = format


def _exact_rendering(value: Any, data: Json) -> Json | None:
    pandas = sys.modules.get("pandas")
    if pandas is None or type(value) not in (pandas.DataFrame, pandas.Series):
        return None
    is_frame = value.ndim == 2
    mime = "text/html" if is_frame else "text/plain"
    # Some libraries put a viewer of their own in place of the table.
    if mime not in data or (is_frame and 'class="dataframe"' not in data[mime]):
        return None
    part = _ends(value, 0, pandas.get_option("display.max_rows"))
    if is_frame:
        part = _ends(part, 1, pandas.get_option("display.max_columns"))
    quoted = _with_quotes(pandas, part)
    if quoted is None:
        return None
    text = quoted._repr_html_() if is_frame else repr(quoted)
    for footer in FOOTERS:
        if (whole := footer.search(data[mime])) and (partial := footer.search(text)):
            text = text[: partial.start()] + whole.group() + text[partial.end() :]
    return None if text == data[mime] else {mime: text}


def _ends(table: Any, axis: int, most: int | None) -> Any:
    """All that pandas will show, and enough more that it cuts the table short just as before."""
    length = table.shape[axis]
    kept = (most or length) // 2 + 2
    return table if length <= 2 * kept else table.take([*range(kept), *range(length - kept, length)], axis=axis)


def _with_quotes(pandas: Any, table: Any) -> Any:
    """None if no string needs them."""
    is_frame = table.ndim == 2
    columns = {
        at: table.iloc[:, at] if is_frame else table
        for at, dtype in enumerate(table.dtypes if is_frame else [table.dtype])
        if dtype.kind in "OU"
    }
    unclear = {at: strings for at, column in columns.items() if (strings := _unclear_among(column.tolist()))}
    labels = [label for axis in table.axes for label in (*_flat(axis), *axis.names)]
    if not is_frame:
        labels.append(table.name)
    # An empty label is how pandas fills the unused levels of a MultiIndex.
    if not unclear and not any(label != "" for label in filter(_is_unclear, labels)):
        return None

    quoted = table.copy()
    for at, strings in unclear.items():
        column = columns[at]
        literals = {string: repr(str(string)) for string in strings}
        if column.dtype.name == "category":
            column = column.cat.rename_categories(literals)
        else:
            items = [literals.get(item, item) if isinstance(item, str) else item for item in column]
            column = pandas.Series(items, table.index, column.dtype, column.name)
        if is_frame:
            quoted.isetitem(at, column.array)
        else:
            quoted = column
    for number, axis in enumerate(table.axes):
        if any(map(_is_unclear, _flat(axis))):
            axis = axis.map(_quoted_label)
        quoted = quoted.set_axis(axis.set_names([_quoted(name) for name in axis.names]), axis=number)
    if not is_frame:
        quoted.name = _quoted(table.name)
    return quoted


def _flat(axis: Any) -> list[Any]:
    if axis.dtype.kind not in "OU":
        return []
    return [part for label in axis.tolist() for part in (label if type(label) is tuple else (label,))]


def _unclear_among(values: list[Any]) -> set[str]:
    """Beside real numbers, as in a column read from a spreadsheet, the string "1" would pass for one of them."""
    # NaN is not equal to itself, and only marks a missing value.
    has_numbers = any(isinstance(value, Number) and value == value for value in values)
    strings = (value for value in values if isinstance(value, str))
    return {string for string in strings if _is_unclear(string) or (has_numbers and LOOKS_NUMERIC.fullmatch(string))}


def _is_unclear(value: Any) -> bool:
    return isinstance(value, str) and (
        value in LOOK_MISSING
        or value != value.strip()
        or not value[:1000].isprintable()
        or (value[0] == value[-1] == "'")
    )


def _quoted(value: Any) -> Any:
    return repr(str(value)) if _is_unclear(value) else value


def _quoted_label(label: Any) -> Any:
    if type(label) is tuple:
        return tuple(part if isinstance(part, str) and not part else _quoted(part) for part in label)
    return _quoted(label)
