"""Digests a value by pickling it into a hash, and notes on the way which mutable objects it is made of.

Nothing is ever unpickled, so what pickle refuses is described by whatever can be seen of it.
"""

from __future__ import annotations

import copyreg
import enum
import gc
import io
import math
import os
import pickle
import re
import sys
import time
import zlib
from _blake2 import blake2b  # `hashlib` would load OpenSSL, which takes 3 MB.
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from types import BuiltinFunctionType, CodeType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any

from .places import source_of
from .traits import DATABASE, LAZY, LONGEST_STRING, PARTIAL, REMOTE, VOLATILE, Traits, traits_of_code

#: About the rate of CRC-32, by which a value is judged too large before any time is spent on it.
BYTES_PER_SECOND = 3e9
#: Data of this size goes through CRC-32 first, which is much faster and is enough to tell a block from its successor.
BLOCK_BYTES = 1 << 17
#: A value with more objects than this is data, whose strings name no files or variables.
FEW_OBJECTS = 2_000
#: The flag of a class that was written in C, where that cannot be told from its `__new__`.
IMMUTABLE_TYPE = 1 << 8
#: SciPy notes in `_has_sorted_indices` and the like what it has found out.
CACHE_NAME = re.compile(r"_cache$|^_has_")
ATOMS = frozenset((bool, bytes, complex, float, int, range, str, type(None)))
CONTAINERS = frozenset((bytearray, dict, list, set))
#: Their objects belong to the process and not to a value, and lead to all of the kernel.
MACHINERY = frozenset(
    "IPython _asyncio _thread asyncio comm concurrent ipykernel logging notebench_kernel threading tornado zmq".split()
)
#: Their native objects keep nothing but references. A hash or a compressor has state that nothing shows.
SEEN_THROUGH = frozenset("abc builtins collections functools re types typing weakref".split())
SHOWN_BY_IPYTHON = ("IPython.core.display", "IPython.lib.display", "IPython.utils.text", "IPython.utils.capture")
#: What pickle is given in place of an object: any callable, arguments, and a state that may lead back to the object.
Reduced = Any


class OverBudget(BaseException):
    """Not an Exception, so that no library's `__reduce__` swallows it."""


@dataclass
class Fingerprint:
    #: None if the value could not be gone through.
    digest: str | None = None
    traits: Traits = field(default_factory=Traits)
    #: Where in the value each mutable object lies, by its id. Those of `copied_on_write` are pandas' own arrays.
    parts: dict[int, object] = field(default_factory=dict)
    copied_on_write: set[int] = field(default_factory=set)
    #: Keeps the ids of temporary objects from being used again while fingerprints are compared.
    alive: list[object] = field(default_factory=list)
    #: About how many bytes it has.
    size: int = 0
    #: It cannot change.
    is_constant: bool = False
    #: Without this, the digest means nothing, and large data costs no time.
    is_hashed: bool = True


def take_fingerprint(value: object, namespace: dict[str, Any], deadline: float, paths: set[str]) -> Fingerprint:
    """Raises OverBudget rather than pass the deadline. Those of `paths` that the value mentions go into its traits."""
    found = Fingerprint()
    try:
        found.digest = _Pickler(found, namespace, deadline, paths).digest(value)
    except Exception:
        return Fingerprint(traits=found.traits)
    found.is_constant = not found.parts and not found.traits.kinds and _is_constant(value)
    return found


def objects_in(value: object, namespace: dict[str, Any]) -> list[object]:
    """It and the mutable objects that it is made of, less those that pandas copies before it writes."""
    found = Fingerprint(is_hashed=False)
    with suppress(Exception):
        _Pickler(found, namespace, math.inf, set()).digest(value)
    return [value, *(one for one in found.alive if id(one) not in found.copied_on_write)]


def _is_constant(value: object) -> bool:
    return type(value) in ATOMS or isinstance(value, (type, BuiltinFunctionType, FunctionType, ModuleType))


class _Sink:
    def __init__(self, found: Fingerprint, deadline: float, paths: set[str]) -> None:
        self.hash = blake2b(digest_size=8)
        self.deadline = deadline
        self._traits = found.traits
        self._is_hashed = found.is_hashed
        self._paths = paths
        self.length = 0

    def afford(self, size: int) -> None:
        if time.perf_counter() + size / BYTES_PER_SECOND > self.deadline:
            raise OverBudget

    def write(self, data: Any) -> None:
        view = pickle.PickleBuffer(data).raw()
        self.afford(len(view))
        self.length += len(view)
        if self.length < BLOCK_BYTES and self._paths:
            text = bytes(view)
            self._traits.paths.update(path for path in self._paths if os.fsencode(os.path.basename(path)) in text)
        if len(view) < BLOCK_BYTES:
            self.hash.update(view)
        elif self._is_hashed:
            for start in range(0, len(view), BLOCK_BYTES):
                self.hash.update(zlib.crc32(view[start : start + BLOCK_BYTES]).to_bytes(4, "little"))


class _Pickler(pickle.Pickler):
    def __init__(self, found: Fingerprint, namespace: dict[str, Any], deadline: float, paths: set[str]) -> None:
        self._found = found
        self._namespace = namespace
        self._paths = paths
        self._sink = _Sink(found, deadline, paths)
        self._root: object = None
        super().__init__(self._sink, 5, buffer_callback=self._sink.write)

    def digest(self, value: object) -> str:
        self._root = value
        self.dump(value)
        memo = self.memo.copy()
        self._found.size += self._sink.length + 50 * len(memo)
        strings = self._found.traits.strings if len(memo) <= FEW_OBJECTS else None
        for address, (position, one) in memo.items():
            if type(one) in CONTAINERS:
                self._found.parts[address] = position
                self._found.alive.append(one)
            elif strings is not None and type(one) is str and len(one) <= LONGEST_STRING:
                strings.add(one)
        return self._sink.hash.hexdigest()

    def reducer_override(self, value: Any) -> Reduced:
        if value is tuple:
            return NotImplemented
        self._sink.afford(0)
        kind = type(value)
        if issubclass(kind, type):
            return self._class(value)
        if kind is FunctionType:
            return self._function(value)
        if issubclass(kind, ModuleType):
            return self._named(value.__name__, "")
        if kind is CodeType:
            parameters = (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount, value.co_flags)
            return _described(value.co_code, value.co_consts, value.co_names, value.co_varnames, parameters)
        if kind is MethodType:
            return _described(state=(value.__func__, value.__self__))
        if kind is BuiltinFunctionType and isinstance(value.__self__, (ModuleType, type(None))):
            return self._named(value.__module__, value.__name__)
        if isinstance(value, enum.Enum):
            return _described(kind, value.name)
        module = str(kind.__module__)
        package = module.partition(".")[0]
        for ancestor in lineage(kind):
            if reducer := REDUCERS.get(ancestor):
                self._named(module, "")
                return reducer(self, value)
        if package in MACHINERY and not module.startswith(SHOWN_BY_IPYTHON):
            return _described(kind)
        return self._instance(value, kind, package)

    def _part(self, value: object, place: object = 0, address: int | None = None) -> None:
        self._found.parts.setdefault(address or id(value), (len(self._found.parts), place))
        self._found.alive.append(value)

    def _named(self, module: object, name: str) -> Reduced:
        module = str(module)
        if source_of(module):
            self._found.traits.modules.add(module)
        else:
            self._found.traits.packages.add(module.partition(".")[0])
        # As bytes, so that it is not taken for one of the value's own strings.
        return _described(f"{module} {name}".encode())

    def _class(self, kind: Any) -> Reduced:
        if kind.__module__ != "__main__":
            named = self._named(kind.__module__, kind.__qualname__)
            # A function may make many classes of one name.
            is_made = "<locals>" in kind.__qualname__ if source_of(kind.__module__) else kind is self._root
            if not is_made or kind.__flags__ & IMMUTABLE_TYPE or is_importable(kind):
                return named
        self._part(kind)
        members = [item for item in vars(kind).items() if item[0] not in UNSTABLE_MEMBERS]
        # A class that is defined again is another class to its instances, however alike it is.
        return _described(id(kind), state=(kind.__bases__, members))

    def _function(self, function: FunctionType) -> Reduced:
        contents = [gc.get_referents(cell) for cell in function.__closure__ or ()]
        if function.__globals__ is not self._namespace:
            if source_of(str(function.__module__)):
                self._found.traits.words.add(function.__name__)
            named: tuple[Any, ...] = self._named(function.__module__, function.__qualname__)
            # A decorator's wrapper has the name of the notebook's function, and is nothing without that.
            if function.__module__ == "__main__":
                self._part(function)
                return (*named, (contents, function.__dict__))
            if is_importable(function):
                return named
            code = function.__code__
            return (*named, (contents, code.co_code, code.co_consts, code.co_names, function.__defaults__))
        self._part(function)
        self._found.traits.add(traits_of_code(function.__code__))
        # From Python 3.14, asking for the annotations would evaluate them.
        annotations = function.__annotate__ if hasattr(function, "__annotate__") else function.__annotations__
        state = (contents, function.__defaults__, function.__kwdefaults__, function.__dict__, annotations)
        return _described(function.__qualname__, function.__code__, state=state)

    def _instance(self, value: Any, kind: Any, package: str) -> Reduced:
        is_value = kind.__hash__ is not None and kind.__hash__ is not object.__hash__
        is_own = package == "__main__" or source_of(kind.__module__) is not None
        if is_own or not (is_value or package == "pyarrow"):
            self._part(value)
        if package in ("pandas", "polars", "pyarrow") and type(shape := getattr(value, "shape", None)) is tuple:
            self._sink.afford(8 * math.prod(shape))
        if is_own and is_plain(kind):
            # Its own `__getstate__` may leave things out, or do things.
            return _described(kind, state=_referents(value))
        try:
            # Python 3.12 warns against pickling these, and 3.14 refuses.
            if package == "itertools" and sys.version_info >= (3, 12):
                raise TypeError
            reducer = copyreg.dispatch_table.get(kind)
            reduced: Any = reducer(value) if reducer else value.__reduce_ex__(5)
        except Exception:
            return self._opaque(value)
        if isinstance(reduced, str):
            return self._named(getattr(value, "__module__", package), reduced)
        maker, arguments, state, *items = (*reduced, None, None, None)[:5]
        if type(state) is dict and not is_own:
            state = _without_caches(kind, state)
        elif type(state) is tuple and state and type(state[-1]) is dict and not is_own:
            # Cython puts an object's attributes after its fields, once it has any.
            state = [*state[:-1], *_without_caches(kind, state[-1])]
        elif type(state) is tuple:
            state = [*state]
        return (tuple, (), (kind, maker, arguments, state), *items)

    def _opaque(self, value: Any) -> Reduced:
        kind = type(value)
        package = kind.__module__.partition(".")[0].lstrip("_")
        is_foreign = package not in sys.stdlib_module_names
        if isinstance(value, Iterator) or not (package in SEEN_THROUGH or is_plain(kind)):
            self._found.traits.kinds |= {PARTIAL, VOLATILE}
        if is_foreign and kind.__name__.lower().endswith(("client", "connection", "session")):
            self._found.traits.kinds.add(REMOTE)
        if kind is GeneratorType and value.gi_frame and value.gi_frame.f_globals is self._namespace:
            self._found.traits.add(traits_of_code(value.gi_code))
        return _described(kind, state=_referents(value))

    def _unseen(self, value: object, *kinds: str, seen: object = None) -> Reduced:
        self._part(value)
        self._found.traits.kinds |= {PARTIAL, *kinds}
        return _described(type(value), state=seen)

    def array(self, array: Any) -> Reduced:
        self._sink.afford(array.nbytes)
        owner = base = array
        # A window's base is a stand-in that has the array as its own, and that of `frombuffer` is a memoryview.
        while (base := base.obj if type(base) is memoryview else getattr(base, "base", None)) is not None:
            owner = base if isinstance(base, (sys.modules["numpy"].ndarray, bytearray)) else owner
        offset = 0 if owner is array or isinstance(owner, bytearray) else array.ctypes.data - owner.ctypes.data
        self._part(owner, (offset, array.strides))
        extras = getattr(array, "__dict__", None)
        plain = sys.modules["numpy"].asarray(array)
        if plain.dtype.hasobject:
            return _described(type(array), plain.shape, state=(plain.ravel().tolist(), extras))
        is_transposed = plain.flags.f_contiguous and not plain.flags.c_contiguous
        if plain.size and plain.itemsize and self._found.is_hashed:
            self._sink.write((plain.T if is_transposed else plain).ravel().view("u1"))
        return _described(type(array), plain.shape, str(plain.dtype).encode(), is_transposed, state=extras)

    def frame(self, frame: Any) -> Reduced:
        """Frames that are made from each other share arrays and labels, without a change to one reaching the other."""
        if frame is self._root and self._is_inner:
            return self._instance(frame, type(frame), "pandas")
        self._part(frame)
        inner = Fingerprint(traits=self._found.traits, alive=self._found.alive, is_hashed=self._found.is_hashed)
        pickler = _Pickler(inner, self._namespace, self._sink.deadline, set())
        pickler._is_inner = True
        strings = set(inner.traits.strings)
        digest = pickler.digest(frame)
        inner.traits.strings = strings
        self._found.size += inner.size
        is_index = not hasattr(frame, "_mgr")
        if is_index or int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3:
            own = (address for address, place in inner.parts.items() if type(place) is tuple)
            self._found.copied_on_write.update(address for address in own if address not in self._found.parts)
        self._found.copied_on_write |= inner.copied_on_write
        for address, place in inner.parts.items():
            self._found.parts.setdefault(address, (len(self._found.parts), place))
        return _described(digest.encode())

    _is_inner = False

    def table(self, table: Any) -> Reduced:
        self._part(table)
        self._sink.afford(table.estimated_size())
        for column in columns_of(table) if self._found.is_hashed else ():
            self._sink.write(column)
        return _described(type(table), table.shape)

    def arrow_column(self, column: Any) -> Reduced:
        """Pickling one of pandas' copies it whole. A slice still has to be cut out of the buffers that it shares."""
        self._part(column)
        data = column.__arrow_array__()
        chunks = [
            chunk if chunk.nbytes * 2 > chunk.get_total_buffer_size() else _cut_out(chunk) for chunk in data.chunks
        ]
        return _described(type(column), state=(column.dtype, chunks))

    def tensor(self, tensor: Any) -> Reduced:
        # A forked process cannot reach a GPU.
        if tensor.device.type != "cpu" or tensor.is_sparse:
            return self._unseen(tensor, VOLATILE)
        self._part(tensor, tensor.storage_offset(), tensor.untyped_storage().data_ptr())
        torch = sys.modules["torch"]
        data = tensor.detach().view({1: torch.uint8, 2: torch.int16}.get(tensor.element_size(), tensor.dtype)).numpy()
        return _described(str(tensor.dtype), tensor.requires_grad, state=(data, tensor.grad if tensor.is_leaf else 0))

    def file(self, file: Any) -> Reduced:
        if isinstance(file, (io.BytesIO, io.StringIO)) and not file.closed:
            return self._instance(file, type(file), "io")
        if getattr(file, "closed", True) or file in (sys.stdout, sys.stderr):
            return _described(type(file))
        return self._unseen(file, VOLATILE, seen=str(getattr(file, "name", "")))

    def cached_function(self, function: Any) -> Reduced:
        if function.__module__ != "__main__" and not source_of(function.__module__):
            return self._named(function.__module__, function.__qualname__)
        self._part(function)
        if size := function.cache_info().currsize:
            self._found.traits.kinds.add(PARTIAL)
        return _described(size, state=function.__wrapped__)

    def engine(self, engine: Any) -> Reduced:
        url = engine.engine.url
        is_local = url.get_backend_name() in ("sqlite", "duckdb")
        return self._unseen(engine, DATABASE, *([] if is_local else [REMOTE]), seen=url.database)

    def connection(self, connection: Any) -> Reduced:
        seen = [connection.row_factory, connection.text_factory]
        # One that is closed refuses.
        with suppress(Exception):
            seen.append(connection.total_changes)
        return self._unseen(connection, DATABASE, seen=tuple(seen))

    def holder(self, holder: object, content: object) -> Reduced:
        """For machinery that carries a value of the user's."""
        self._part(holder)
        return _described(type(holder), state=[content])

    def widget(self, widget: Any) -> Reduced:
        self._part(widget)
        for callback in _callbacks_of(widget):
            if type(callback) in (FunctionType, MethodType) and getattr(callback, "__globals__", 0) is self._namespace:
                self._found.traits.add(traits_of_code(callback.__code__))
        if widget.has_trait("value"):
            return _described(type(widget), state=widget.value)
        # What a page fills in by itself as it draws is private or read-only, or an Output widget's content.
        names = [
            name
            for name, trait in sorted(widget.traits(sync=True).items())
            if not (name.startswith("_") or trait.read_only or name in ("layout", "msg_id", "outputs", "style"))
        ]
        return _described(type(widget), state=[getattr(widget, name) for name in names])


REDUCERS: dict[tuple[str, str], Any] = {
    ("numpy", "memmap"): lambda self, value: self._unseen(value, VOLATILE, seen=str(value.filename)),
    ("numpy", "ndarray"): _Pickler.array,
    ("pandas", "NDFrame"): _Pickler.frame,
    ("pandas", "Index"): _Pickler.frame,
    ("pandas", "ArrowExtensionArray"): _Pickler.arrow_column,
    ("polars", "DataFrame"): _Pickler.table,
    ("polars", "Series"): _Pickler.table,
    ("torch", "Tensor"): _Pickler.tensor,
    ("io", "_IOBase"): _Pickler.file,
    ("pathlib", "PurePath"): lambda self, value: _described(str(value)),
    ("functools", "_lru_cache_wrapper"): _Pickler.cached_function,
    ("ipywidgets", "Widget"): _Pickler.widget,
    # Pickling a figure takes tens of milliseconds, and changes it.
    ("matplotlib", "Artist"): lambda self, value: self._unseen(getattr(value, "figure", None) or value, VOLATILE),
    ("sqlite3", "Connection"): _Pickler.connection,
    ("duckdb", "DuckDBPyConnection"): lambda self, value: self._unseen(value, DATABASE),
    ("duckdb", "DuckDBPyRelation"): lambda self, value: self._unseen(value, DATABASE, LAZY),
    ("sqlalchemy", "Engine"): _Pickler.engine,
    ("sqlalchemy", "Connection"): _Pickler.engine,
    ("socket", "socket"): lambda self, value: self._unseen(value, REMOTE),
    ("subprocess", "Popen"): lambda self, value: self._unseen(value, REMOTE),
    # A future changes by itself, so its version is that of the code which made it.
    ("concurrent", "Future"): lambda self, value: self._unseen(value),
    ("asyncio", "Future"): lambda self, value: self._unseen(value),
    ("asyncio", "Queue"): lambda self, value: self.holder(value, value._queue),
    ("thread", "_local"): lambda self, value: self.holder(value, vars(value)),
    ("contextvars", "ContextVar"): lambda self, value: self.holder(value, value.get(None)),
    ("logging", "Logger"): lambda self, value: _described(value.name.encode()),
    ("builtins", "frame"): lambda self, value: _described(),
    ("builtins", "traceback"): lambda self, value: _described(),
}
CONNECTIONS = frozenset((("duckdb", "DuckDBPyConnection"), ("sqlite3", "Connection"), ("sqlite3", "Cursor")))
#: Python fills these in when a class is merely used.
UNSTABLE_MEMBERS = frozenset(
    "__annotations__ __annotations_cache__ __dict__ __firstlineno__ __slotnames__ __weakref__ _abc_impl".split()
)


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


def _described(*facts: object, state: object = None) -> Reduced:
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


def is_importable(value: Any) -> bool:
    found: object = sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, "__dict__", {}).get(name)
    return found is value


def is_plain(kind: Any) -> bool:
    """Whether it is written in Python all the way up, so that its attributes are all of its state."""
    return all(
        "__module__" in vars(one) and one.__new__ is object.__new__ and not one.__flags__ & IMMUTABLE_TYPE
        for one in kind.__mro__[:-1]
    )


def _referents(value: object) -> list[object]:
    # Asking for the dictionary first has Python make it, where it otherwise might between two looks.
    attributes = getattr(value, "__dict__", None) if is_plain(type(value)) else None
    held = [one for one in gc.get_referents(value) if not (type(one) is dict and "__builtins__" in one)]
    return held if attributes is None or hasattr(value, "__slots__") else [attributes]


@cache
def _cached_properties(kind: type) -> frozenset[str]:
    members = (item for one in kind.__mro__ for item in vars(one).items())
    return frozenset(name for name, member in members if "cache" in type(member).__name__.lower())


def _without_caches(kind: type, state: dict[Any, Any]) -> list[object]:
    """Looking at a library's object fills its caches. What it has from its class is shared by all its like."""
    cached = _cached_properties(kind)
    return [
        (name, value)
        for name, value in state.items()
        if type(name) is not str
        or not (name in cached or CACHE_NAME.search(name) or (type(value) is list and value is getattr(kind, name, 0)))
    ]
