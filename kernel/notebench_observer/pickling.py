"""Pickles a value so that it comes back as it was: with the notebook's classes and functions, and with its views.

What would come back as something else is refused.
"""

from __future__ import annotations

import _thread
import copyreg
import enum
import functools
import io
import linecache
import marshal
import pickle
import sys
import time
import types
import typing
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from . import rebuilding as rebuild
from .buffers import LARGE_BYTES
from .fingerprints import MACHINERY, SHOWN_BY_IPYTHON, OverBudget, is_importable, is_plain
from .library_values import Reduced, columns_of, lineage
from .places import source_of

FUNCTION_ATTRIBUTES = (
    "__annotations__ __defaults__ __dict__ __doc__ __kwdefaults__ __module__ __name__ __qualname__".split()
)
LOCKS = (_thread.LockType, _thread.RLock)
CLASS_BODY = ("__module__", "__orig_bases__", "__slots__")
#: By the names in library_values.REDUCERS. Pickle would give a copy of these that is cut off from what it stands for.
ATTACHED = frozenset((("ipywidgets", "Widget"), ("numpy", "memmap"), ("sqlalchemy", "Engine")))


class Refused(Exception):
    """Its text completes "It holds ..."."""


class _Deferred:
    """Is asked what it stands for when pickle comes to it."""

    def __init__(self, reduce: Callable[[], Reduced]) -> None:
        self.reduce = reduce


class Pickler(pickle.Pickler):
    def __init__(
        self,
        file: Any,
        on_buffer: Callable[[pickle.PickleBuffer], None],
        namespace: dict[str, Any],
        anchors: Sequence[object],
        deadline: float,
    ) -> None:
        """`anchors` are objects that the loader has already. They are referred to by their positions."""
        super().__init__(file, 5, buffer_callback=on_buffer)
        self.memo = {id(anchor): (position, anchor) for position, anchor in enumerate(anchors)}
        self.modules: set[str] = set()
        #: Whether the user's own classes get a say in how they are pickled.
        self.runs_user_code = False
        self.is_apart = False
        #: The ids of the variables' own values.
        self.roots: set[int] = set()
        self.last_kind: type = object
        self._namespace = namespace
        self._deadline = deadline
        self._frames_entered = 0
        self._globals: dict[str, dict[int, str]] = {}
        self._storages: dict[int, _Deferred] = {}

    def reducer_override(self, value: Any) -> Reduced:
        if time.perf_counter() > self._deadline:
            raise OverBudget
        kind = self.last_kind = type(value)
        if kind is _Deferred:
            return value.reduce()
        if issubclass(kind, type):
            return self._class(value)
        if kind is types.FunctionType:
            return self._function(value)
        if issubclass(kind, types.ModuleType):
            self.modules.add(imported := value.__name__)
            if sys.modules.get(imported) is not value:
                raise Refused("a module that cannot be imported")
            return rebuild.find_global, (imported, "")
        # Only the kernel can learn a new token. A lock by itself is a matter between threads.
        if kind in LOCKS and not (id(value) in self.roots or (self.is_apart and not rebuild.has_token(value))):
            return rebuild.make_lock, (rebuild.token_of(value), kind is _thread.RLock)
        if reducer := LANGUAGE_REDUCERS.get(kind):
            return reducer(value)
        module = str(kind.__module__)
        if module == "__main__" or source_of(module):
            if is_plain(kind) and not self.runs_user_code and not isinstance(value, enum.Enum):
                return _by_attributes(value)
        elif (name := self._global_name(module, value)) is not None:
            return rebuild.find_global, (module, name)
        return self._instance(value, kind, module)

    def _global_name(self, module: str, value: object) -> str | None:
        """A library's sentinels and registries must not be copied."""
        if module not in self._globals:
            self.modules.add(module)
            members = {} if module == "builtins" else getattr(sys.modules.get(module), "__dict__", {})
            self._globals[module] = {id(one): name for name, one in members.items()}
        return self._globals[module].get(id(value))

    def _instance(self, value: Any, kind: type, module: str) -> Reduced:
        ancestors = lineage(kind)
        is_machinery = module.partition(".")[0] in MACHINERY and not module.startswith(("logging", *SHOWN_BY_IPYTHON))
        if is_machinery or not ATTACHED.isdisjoint(ancestors) or (module, kind.__name__) == ("weakref", "finalize"):
            raise Refused(describe(kind))
        for ancestor in ancestors:
            if reducer := LIBRARY_REDUCERS.get(ancestor):
                return reducer(self, value)
        return NotImplemented

    def _class(self, kind: Any) -> Reduced:
        if _is_importable(kind) or (kind.__module__ != "__main__" and "<locals>" not in kind.__qualname__):
            self.modules.add(str(kind.__module__))
            return NotImplemented
        body = {name: vars(kind)[name] for name in CLASS_BODY if name in vars(kind)}
        body["__qualname__"] = kind.__qualname__
        enumerated: Any = kind.__members__ if isinstance(kind, enum.EnumMeta) else {}
        body.update({name: member._value_ for name, member in enumerated.items()})
        state = (rebuild.members_of(kind), {name: dict(vars(member)) for name, member in enumerated.items()})
        arguments = (rebuild.token_of(kind), kind.__name__, kind.__bases__, type(kind), body)
        return rebuild.make_class, arguments, state, None, None, rebuild.fill_class

    def _function(self, function: types.FunctionType) -> Reduced:
        if _is_importable(function):
            self.modules.add(function.__module__)
            return NotImplemented
        code, own = function.__code__, function.__globals__
        module = "__main__" if own is self._namespace else own.get("__name__")
        if own is not self._namespace and getattr(sys.modules.get(module or ""), "__dict__", None) is not own:
            module = None
        self.modules.add(module or "")
        source = linecache.cache.get(code.co_filename, ()) if module == "__main__" else ()
        arguments = (marshal.dumps(code), module, function.__closure__, source[2] if len(source) == 4 else None)
        attributes = {name: getattr(function, name) for name in FUNCTION_ATTRIBUTES}
        own_globals = {} if module else {name: own[name] for name in _names_in(code) if name in own}
        return rebuild.make_function, arguments, (attributes, own_globals), None, None, rebuild.fill_function

    def cached_function(self, function: Any) -> Reduced:
        if _is_importable(function):
            return NotImplemented
        if function.cache_info().currsize:
            raise Refused("a function's cache")
        return rebuild.make_cached_function, (function.__wrapped__, function.cache_parameters())

    def file(self, file: Any) -> Reduced:
        if isinstance(file, (io.BytesIO, io.StringIO)):
            return NotImplemented
        if type(file) in (io.BufferedReader, io.BufferedWriter, io.TextIOWrapper) and file.closed:
            return rebuild.make_closed_file, (file.name, getattr(file, "mode", "r"))
        raise Refused("an open file")

    def frame(self, frame: Any) -> Reduced:
        """Frames share arrays only while pandas knows of it, and copies before it writes. So views end at a frame."""

        def move(step: int) -> Reduced:
            self._frames_entered += step
            return tuple, ()

        maker, *rest = frame.__reduce_ex__(5)
        # Pickle would check that `__newobj__` gets the class of the stand-in.
        inner = _Deferred(lambda: (object.__new__ if maker.__name__ == "__newobj__" else maker, *rest))
        return rebuild.second, (_Deferred(lambda: move(1)), inner, _Deferred(lambda: move(-1)))

    def arrow_column(self, column: Any) -> Reduced:
        """pandas would copy it first, for fear that it is a small slice of large buffers or has countless chunks."""
        chunks = column._pa_array
        # Arrow cannot measure every type.
        with suppress(NotImplementedError, TypeError):
            if LARGE_BYTES * chunks.num_chunks <= chunks.get_total_buffer_size() <= 1.1 * chunks.nbytes:
                state: Any = ({**vars(column), "_cache": {}}, {})
                return object.__new__, (type(column),), state, None, None, rebuild.fill_instance
        return NotImplemented

    def table(self, table: Any) -> Reduced:
        polars = sys.modules["polars"]
        if type(table) not in (polars.DataFrame, polars.Series) or 0 in table.shape:
            return NotImplemented
        return rebuild.make_table, (type(table), [pickle.PickleBuffer(column) for column in columns_of(table)])

    def array(self, array: Any) -> Reduced:
        numpy = sys.modules["numpy"]
        if type(array) is not numpy.ndarray:
            if type(array).__reduce__ is not numpy.ndarray.__reduce__:
                return NotImplemented
            state: Any = (getattr(array, "__dict__", None), {})
            return numpy.ndarray.view, (numpy.asarray(array), type(array)), state, None, None, rebuild.fill_instance
        owner = array
        while isinstance(owner.base, numpy.ndarray):
            owner = owner.base
        if type(getattr(owner.base, "obj", owner.base)).__module__ == "mmap":
            raise Refused("memory that is mapped from a file or shared with another process")
        if array.dtype.hasobject or owner.dtype.hasobject or not array.nbytes:
            return NotImplemented
        is_writeable = array.flags.writeable
        if owner is not array and not self._frames_entered and owner.flags.forc and type(owner) is numpy.ndarray:
            offset = array.ctypes.data - owner.ctypes.data
            return rebuild.make_view, (owner, array.dtype, array.shape, offset, array.strides, is_writeable)
        order = "F" if array.flags.fnc else "C"
        data = pickle.PickleBuffer(array.ravel(order).view("u1"))
        return rebuild.make_array, (data, array.dtype, array.shape, order, is_writeable)

    def tensor(self, tensor: Any) -> Reduced:
        torch = sys.modules["torch"]
        if tensor.device.type != "cpu":
            raise Refused("GPU memory")
        if tensor.grad_fn is not None:
            raise Refused("a tensor's gradient graph")
        is_ordinary = tensor.layout is torch.strided and not (
            tensor.is_quantized or tensor.is_conj() or tensor.is_neg()
        )
        if not is_ordinary or type(tensor) not in (torch.Tensor, torch.nn.Parameter):
            return NotImplemented
        if tensor.is_shared():
            raise Refused("memory that is shared with another process")
        storage = tensor.untyped_storage()
        shared = self._storages.setdefault(
            storage.data_ptr(),
            _Deferred(lambda: (rebuild.make_storage, (torch.empty(0, dtype=torch.uint8).set_(storage).numpy(),))),
        )
        layout = (tensor.storage_offset(), tuple(tensor.shape), tensor.stride())
        arguments = (shared, tensor.dtype, layout, type(tensor) is torch.nn.Parameter, tensor.requires_grad)
        return rebuild.make_tensor, arguments, (tensor.grad, vars(tensor)), None, None, rebuild.fill_tensor


def describe(kind: type) -> str:
    package = str(kind.__module__).partition(".")[0].lstrip("_")
    name = kind.__name__ if package in ("builtins", "main__") else f"{package}.{kind.__name__}"
    return f"{'an' if name[0].lower() in 'aeiou' else 'a'} {name}"


def _is_importable(value: Any) -> bool:
    return value.__module__ != "__main__" and is_importable(value)


def _names_in(code: types.CodeType) -> set[str]:
    nested = (_names_in(one) for one in code.co_consts if type(one) is types.CodeType)
    return set(code.co_names).union(*nested)


def _by_attributes(value: object) -> Reduced:
    """Its own `__getstate__` may leave things out, or do things."""
    slots = {}
    for name in copyreg._slotnames(type(value)):  # type: ignore[attr-defined]
        try:
            slots[name] = object.__getattribute__(value, name)
        except AttributeError:
            continue
    attributes = object.__getattribute__(value, "__dict__") if type(value).__dictoffset__ else None
    return object.__new__, (type(value),), (attributes, slots), None, None, rebuild.fill_instance


def _cell(cell: types.CellType) -> Reduced:
    try:
        return rebuild.make_cell, (), [cell.cell_contents], None, None, rebuild.fill_cell
    except ValueError:
        return rebuild.make_cell, ()


def _type_variable(variable: Any) -> Reduced:
    if variable.__module__ != "__main__":
        return NotImplemented
    options = {name: getattr(variable, f"__{name}__") for name in ("bound", "contravariant", "covariant")}
    return rebuild.make_type_variable, (variable.__name__, variable.__constraints__, options)


LANGUAGE_REDUCERS: dict[Any, Callable[[Any], Reduced]] = {
    types.CellType: _cell,
    types.MappingProxyType: lambda proxy: (rebuild.make_mapping_proxy, (dict(proxy),)),
    typing.TypeVar: _type_variable,
    classmethod: lambda method: (classmethod, (method.__func__,)),
    staticmethod: lambda method: (staticmethod, (method.__func__,)),
    property: lambda one: (property, (one.fget, one.fset, one.fdel, one.__doc__)),
    functools.cached_property: lambda one: (rebuild.make_cached_property, (one.func, one.attrname)),
}
LIBRARY_REDUCERS: dict[tuple[str, str], Callable[[Pickler, Any], Reduced]] = {
    ("numpy", "ndarray"): Pickler.array,
    ("pandas", "NDFrame"): Pickler.frame,
    ("pandas", "Index"): Pickler.frame,
    ("pandas", "ArrowExtensionArray"): Pickler.arrow_column,
    ("polars", "DataFrame"): Pickler.table,
    ("polars", "Series"): Pickler.table,
    ("torch", "Tensor"): Pickler.tensor,
    ("io", "_IOBase"): Pickler.file,
    ("functools", "_lru_cache_wrapper"): Pickler.cached_function,
}
