"""What a pickle from packing.py calls as it is loaded. Saved state names these functions, so they keep their names."""

from __future__ import annotations

import _thread
import enum
import functools
import importlib
import linecache
import marshal
import os
import sys
import types
import typing
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

#: Python makes these for each class by itself.
OWN_MEMBERS = frozenset(("__dict__", "__slotnames__", "__weakref__", "_abc_impl"))
#: By token, the notebook's classes and locks that are still alive. A value comes back with the very same ones.
living: WeakValueDictionary[str, Any] = WeakValueDictionary()
_tokens: dict[int, str] = {}


def has_token(value: object) -> bool:
    return living.get(_tokens.get(id(value), "")) is value


def token_of(value: object) -> str:
    if not has_token(value):
        _tokens[id(value)] = os.urandom(8).hex()
        living[_tokens[id(value)]] = value
    return _tokens[id(value)]


def members_of(kind: type) -> dict[str, Any]:
    members = {
        name: member
        for name, member in vars(kind).items()
        if name not in OWN_MEMBERS and type(member) is not types.MemberDescriptorType
    }
    if not isinstance(kind, enum.EnumMeta):
        return members
    return {
        name: member
        for name, member in members.items()
        if name not in kind.__members__ and not name.startswith("__new") and (name[0] != "_" or name[1:2] == "_")
    }


def make_class(token: str, name: str, bases: tuple[type, ...], metaclass: type, body: dict[str, Any]) -> type:
    def define(namespace: dict[str, Any]) -> None:
        for key, value in body.items():
            namespace[key] = value

    kind: type | None = living.get(token)
    if kind is None:
        kind = living[token] = types.new_class(name, bases, {"metaclass": metaclass}, define)
        _tokens[id(kind)] = token
    return kind


def make_lock(token: str, is_reentrant: bool) -> Any:
    lock = living.setdefault(token, _thread.RLock() if is_reentrant else _thread.allocate_lock())
    _tokens[id(lock)] = token
    return lock


def fill_class(kind: Any, state: tuple[dict[str, Any], dict[str, dict[str, Any]]]) -> None:
    members, enumerated = state
    for name in members_of(kind).keys() - members.keys():
        with suppress(AttributeError, TypeError):
            delattr(kind, name)
    for name, member in members.items():
        setattr(kind, name, member)
    for name, attributes in enumerated.items():
        vars(kind[name]).update(attributes)


def fill_instance(instance: object, state: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
    attributes, slots = state
    if attributes:
        vars(instance).update(attributes)
    for name, value in slots.items():
        object.__setattr__(instance, name, value)


def make_function(code: bytes, module: str | None, closure: Any, lines: list[str] | None) -> types.FunctionType:
    """Its globals are those of the module, or of the notebook if that is `__main__`."""
    if module == "__main__":
        namespace = sys.modules["IPython"].get_ipython().user_ns
    else:
        namespace = vars(importlib.import_module(module)) if module else {}
    function = types.FunctionType(marshal.loads(code), namespace, None, None, closure)
    if lines:
        path = function.__code__.co_filename
        linecache.cache.setdefault(path, (sum(map(len, lines)), None, lines, path))
    return function


def fill_function(function: types.FunctionType, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    attributes, own_globals = state
    for name, value in attributes.items():
        setattr(function, name, value)
    function.__globals__.update(own_globals)


def make_cell() -> types.CellType:
    return types.CellType()


def fill_cell(cell: types.CellType, contents: list[object]) -> None:
    for content in contents:
        cell.cell_contents = content


def make_cached_function(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def make_cached_property(function: Any, name: str) -> Any:
    made = functools.cached_property(function)
    made.attrname = name
    return made


def make_mapping_proxy(mapping: dict[Any, Any]) -> Any:
    return types.MappingProxyType(mapping)


def make_type_variable(name: str, constraints: tuple[Any, ...], options: dict[str, Any]) -> Any:
    make: Any = typing.TypeVar
    variable = make(name, *constraints, **options)
    variable.__module__ = "__main__"
    return variable


def make_closed_file(name: object, mode: str) -> Any:
    with open(os.devnull, mode.replace("x", "w")) as file:
        buffered: Any = getattr(file, "buffer", file)
        buffered.raw.name = name
    return file


def find_global(module: str, name: str) -> Any:
    return functools.reduce(getattr, filter(None, name.split(".")), importlib.import_module(module))


def make_array(data: Any, dtype: Any, shape: tuple[int, ...], order: str, is_writeable: bool) -> Any:
    array = importlib.import_module("numpy").ndarray(shape, dtype, data, order=order)
    # Only an array that owns its data can be resized, and a small one is quickly copied.
    array = array.copy(order) if array.nbytes < 1 << 20 else array
    array.flags.writeable = is_writeable
    return array


def make_view(owner: Any, dtype: Any, shape: Any, offset: int, strides: Any, is_writeable: bool) -> Any:
    view = importlib.import_module("numpy").ndarray(shape, dtype, owner.ravel("K").view("u1"), offset, strides)
    view.flags.writeable = is_writeable and view.flags.writeable
    return view


def make_table(kind: Any, states: list[Any]) -> Any:
    series, columns = sys.modules["polars"].Series, []
    for state in states:
        columns.append(series.__new__(series))
        columns[-1].__setstate__(bytes(state))
    return columns[0] if kind is series else kind(columns)


def make_storage(data: Any) -> Any:
    return importlib.import_module("torch").from_numpy(data).clone()


def make_tensor(storage: Any, dtype: Any, layout: Any, is_parameter: bool, requires_grad: bool) -> Any:
    torch = sys.modules["torch"]
    tensor = torch.empty(0, dtype=dtype).set_(storage.untyped_storage(), *layout)
    return torch.nn.Parameter(tensor, requires_grad) if is_parameter else tensor.requires_grad_(requires_grad)


def fill_tensor(tensor: Any, state: tuple[Any, dict[str, Any]]) -> None:
    tensor.grad, attributes = state
    vars(tensor).update(attributes)


def second(*items: object) -> object:
    return items[1]
