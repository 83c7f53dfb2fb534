"""How to digest the libraries' objects that pickle would be slow on, would refuse, or would get wrong."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any

from .places import source_of
from .traits import DATABASE, LAZY, PARTIAL, REMOTE, VOLATILE, traits_of_code

if TYPE_CHECKING:
    from .fingerprints import Digester

#: What pickle is given in place of an object: any callable, arguments, and a state that may lead back to the object.
Reduced = Any


def _array(digester: Digester, array: Any) -> Reduced:
    digester.sink.afford(array.nbytes)
    owner = base = array
    # A window's base is a stand-in that has the array as its own, and that of `frombuffer` is a memoryview.
    while (base := base.obj if type(base) is memoryview else getattr(base, "base", None)) is not None:
        owner = base if isinstance(base, (sys.modules["numpy"].ndarray, bytearray)) else owner
    offset = 0 if owner is array or isinstance(owner, bytearray) else array.ctypes.data - owner.ctypes.data
    digester.part(owner, (offset, array.strides))
    extras = getattr(array, "__dict__", None)
    plain = sys.modules["numpy"].asarray(array)
    if plain.dtype.hasobject:
        return described(type(array), plain.shape, state=(plain.ravel().tolist(), extras))
    is_transposed = plain.flags.f_contiguous and not plain.flags.c_contiguous
    if plain.size and plain.itemsize and digester.found.is_hashed:
        digester.sink.write((plain.T if is_transposed else plain).ravel().view("u1"))
    return described(type(array), plain.shape, str(plain.dtype).encode(), is_transposed, state=extras)


def _table(digester: Digester, table: Any) -> Reduced:
    digester.part(table)
    digester.sink.afford(table.estimated_size())
    for column in columns_of(table) if digester.found.is_hashed else ():
        digester.sink.write(column)
    return described(type(table), table.shape)


def _arrow_column(digester: Digester, column: Any) -> Reduced:
    """Pickling one of pandas' copies it whole. A slice still has to be cut out of the buffers that it shares."""
    digester.part(column)
    data = column.__arrow_array__()
    chunks = [chunk if chunk.nbytes * 2 > chunk.get_total_buffer_size() else _cut_out(chunk) for chunk in data.chunks]
    return described(type(column), state=(column.dtype, chunks))


def _tensor(digester: Digester, tensor: Any) -> Reduced:
    # A forked process cannot reach a GPU.
    if tensor.device.type != "cpu" or tensor.is_sparse:
        return digester.unseen(tensor, VOLATILE)
    digester.part(tensor, tensor.storage_offset(), tensor.untyped_storage().data_ptr())
    torch = sys.modules["torch"]
    data = tensor.detach().view({1: torch.uint8, 2: torch.int16}.get(tensor.element_size(), tensor.dtype)).numpy()
    return described(str(tensor.dtype), tensor.requires_grad, state=(data, tensor.grad if tensor.is_leaf else 0))


def _file(digester: Digester, file: Any) -> Reduced:
    if isinstance(file, (io.BytesIO, io.StringIO)) and not file.closed:
        return digester.instance(file, type(file), "io")
    if getattr(file, "closed", True) or file in (sys.stdout, sys.stderr):
        return described(type(file))
    return digester.unseen(file, VOLATILE, seen=str(getattr(file, "name", "")))


def _cached_function(digester: Digester, function: Any) -> Reduced:
    if function.__module__ != "__main__" and not source_of(function.__module__):
        return digester.named(function.__module__, function.__qualname__)
    digester.part(function)
    if size := function.cache_info().currsize:
        digester.found.traits.kinds.add(PARTIAL)
    return described(size, state=function.__wrapped__)


def _engine(digester: Digester, engine: Any) -> Reduced:
    url = engine.engine.url
    is_local = url.get_backend_name() in ("sqlite", "duckdb")
    return digester.unseen(engine, DATABASE, *([] if is_local else [REMOTE]), seen=url.database)


def _connection(digester: Digester, connection: Any) -> Reduced:
    seen = [connection.row_factory, connection.text_factory]
    # One that is closed refuses.
    with suppress(Exception):
        seen.append(connection.total_changes)
    return digester.unseen(connection, DATABASE, seen=tuple(seen))


def _holder(digester: Digester, holder: object, content: object) -> Reduced:
    """For machinery that carries a value of the user's."""
    digester.part(holder)
    return described(type(holder), state=[content])


def _widget(digester: Digester, widget: Any) -> Reduced:
    digester.part(widget)
    for callback in _callbacks_of(widget):
        if type(callback) in (FunctionType, MethodType) and getattr(callback, "__globals__", 0) is digester.namespace:
            digester.found.traits.add(traits_of_code(callback.__code__))
    if widget.has_trait("value"):
        return described(type(widget), state=widget.value)
    # What a page fills in by itself as it draws is private or read-only, or an Output widget's content.
    names = [
        name
        for name, trait in sorted(widget.traits(sync=True).items())
        if not (name.startswith("_") or trait.read_only or name in ("layout", "msg_id", "outputs", "style"))
    ]
    return described(type(widget), state=[getattr(widget, name) for name in names])


REDUCERS: dict[tuple[str, str], Any] = {
    ("numpy", "memmap"): lambda digester, value: digester.unseen(value, VOLATILE, seen=str(value.filename)),
    ("numpy", "ndarray"): _array,
    ("pandas", "NDFrame"): lambda digester, value: digester.frame(value),
    ("pandas", "Index"): lambda digester, value: digester.frame(value),
    ("pandas", "ArrowExtensionArray"): _arrow_column,
    ("polars", "DataFrame"): _table,
    ("polars", "Series"): _table,
    ("torch", "Tensor"): _tensor,
    ("io", "_IOBase"): _file,
    ("pathlib", "PurePath"): lambda digester, value: described(str(value)),
    ("functools", "_lru_cache_wrapper"): _cached_function,
    ("ipywidgets", "Widget"): _widget,
    # Pickling a figure takes tens of milliseconds, and changes it.
    ("matplotlib", "Artist"): lambda digester, value: digester.unseen(
        getattr(value, "figure", None) or value, VOLATILE
    ),
    ("sqlite3", "Connection"): _connection,
    ("duckdb", "DuckDBPyConnection"): lambda digester, value: digester.unseen(value, DATABASE),
    ("duckdb", "DuckDBPyRelation"): lambda digester, value: digester.unseen(value, DATABASE, LAZY),
    ("sqlalchemy", "Engine"): _engine,
    ("sqlalchemy", "Connection"): _engine,
    ("socket", "socket"): lambda digester, value: digester.unseen(value, REMOTE),
    ("subprocess", "Popen"): lambda digester, value: digester.unseen(value, REMOTE),
    # A future changes by itself, so its version is that of the code which made it.
    ("concurrent", "Future"): lambda digester, value: digester.unseen(value),
    ("asyncio", "Future"): lambda digester, value: digester.unseen(value),
    ("asyncio", "Queue"): lambda digester, value: _holder(digester, value, value._queue),
    ("thread", "_local"): lambda digester, value: _holder(digester, value, vars(value)),
    ("contextvars", "ContextVar"): lambda digester, value: _holder(digester, value, value.get(None)),
    ("logging", "Logger"): lambda digester, value: described(value.name.encode()),
    ("builtins", "frame"): lambda digester, value: described(),
    ("builtins", "traceback"): lambda digester, value: described(),
}
CONNECTIONS = frozenset((("duckdb", "DuckDBPyConnection"), ("sqlite3", "Connection"), ("sqlite3", "Cursor")))


def columns_of(table: Any) -> Iterator[bytes]:
    """Of a polars frame or series. Pickling one of several chunks as it is takes threads, which a fork lacks."""
    return (column.rechunk().__getstate__() for column in (table.get_columns() if table.shape[1:] else [table]))


def _cut_out(chunk: Any) -> Any:
    return sys.modules["pyarrow"].concat_arrays([chunk])


def _callbacks_of(widget: Any) -> Iterator[Any]:
    """What code calls when it sets a value or clicks a button."""
    observers = [one for kinds in widget._trait_notifiers.values() for some in kinds.values() for one in some]
    for one in (*observers, *getattr(getattr(widget, "_click_handlers", None), "callbacks", ())):
        # A partial wraps the user's function, and `interact` keeps it in the widget whose method observes.
        yield from (one, getattr(one, "func", None), getattr(getattr(one, "__self__", None), "f", None))


def described(*facts: object, state: object = None) -> Reduced:
    return (tuple, facts) if state is None else (tuple, facts, state)


def lineage(kind: type) -> list[tuple[str, str]]:
    # A cache must not keep a notebook's classes alive.
    return (_library_lineage.__wrapped__ if kind.__module__ == "__main__" else _library_lineage)(kind)


@cache
def _library_lineage(kind: type) -> list[tuple[str, str]]:
    names = ((str(one.__module__).partition(".")[0].lstrip("_"), one.__name__) for one in kind.__mro__)
    return [name for name in names if name in REDUCERS]


def is_connection(value: object) -> bool:
    """Not for an object of the user's own subclass, which may know how to be pickled."""
    return (type(value).__module__.lstrip("_"), type(value).__name__) in CONNECTIONS
