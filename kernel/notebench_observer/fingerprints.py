"""Digests a value by pickling it into a hash, and notes on the way which mutable objects it is made of.

Nothing is ever unpickled, so what pickle refuses is described by whatever can be seen of it.
"""

from __future__ import annotations

import copyreg
import enum
import gc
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

from .library_values import REDUCERS, Reduced, described, lineage
from .places import source_of
from .traits import LONGEST_STRING, PARTIAL, REMOTE, VOLATILE, Traits, traits_of_code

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
#: Python fills these in when a class is merely used.
UNSTABLE_MEMBERS = frozenset(
    "__annotations__ __annotations_cache__ __dict__ __firstlineno__ __slotnames__ __weakref__ _abc_impl".split()
)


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
        found.digest = Digester(found, namespace, deadline, paths).digest(value)
    except Exception:
        return Fingerprint(traits=found.traits)
    found.is_constant = not found.parts and not found.traits.kinds and _is_constant(value)
    return found


def objects_in(value: object, namespace: dict[str, Any]) -> list[object]:
    """It and the mutable objects that it is made of, less those that pandas copies before it writes."""
    found = Fingerprint(is_hashed=False)
    with suppress(Exception):
        Digester(found, namespace, math.inf, set()).digest(value)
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


class Digester(pickle.Pickler):
    def __init__(self, found: Fingerprint, namespace: dict[str, Any], deadline: float, paths: set[str]) -> None:
        self.found = found
        self.namespace = namespace
        self._paths = paths
        self.sink = _Sink(found, deadline, paths)
        self._root: object = None
        super().__init__(self.sink, 5, buffer_callback=self.sink.write)

    def digest(self, value: object) -> str:
        self._root = value
        self.dump(value)
        memo = self.memo.copy()
        self.found.size += self.sink.length + 50 * len(memo)
        strings = self.found.traits.strings if len(memo) <= FEW_OBJECTS else None
        for address, (position, one) in memo.items():
            if type(one) in CONTAINERS:
                self.found.parts[address] = position
                self.found.alive.append(one)
            elif strings is not None and type(one) is str and len(one) <= LONGEST_STRING:
                strings.add(one)
        return self.sink.hash.hexdigest()

    def reducer_override(self, value: Any) -> Reduced:
        if value is tuple:
            return NotImplemented
        self.sink.afford(0)
        kind = type(value)
        if issubclass(kind, type):
            return self._class(value)
        if kind is FunctionType:
            return self._function(value)
        if issubclass(kind, ModuleType):
            return self.named(value.__name__, "")
        if kind is CodeType:
            parameters = (value.co_argcount, value.co_posonlyargcount, value.co_kwonlyargcount, value.co_flags)
            return described(value.co_code, value.co_consts, value.co_names, value.co_varnames, parameters)
        if kind is MethodType:
            return described(state=(value.__func__, value.__self__))
        if kind is BuiltinFunctionType and isinstance(value.__self__, (ModuleType, type(None))):
            return self.named(value.__module__, value.__name__)
        if isinstance(value, enum.Enum):
            return described(kind, value.name)
        module = str(kind.__module__)
        package = module.partition(".")[0]
        for ancestor in lineage(kind):
            if reducer := REDUCERS.get(ancestor):
                self.named(module, "")
                return reducer(self, value)
        if package in MACHINERY and not module.startswith(SHOWN_BY_IPYTHON):
            return described(kind)
        return self.instance(value, kind, package)

    def part(self, value: object, place: object = 0, address: int | None = None) -> None:
        self.found.parts.setdefault(address or id(value), (len(self.found.parts), place))
        self.found.alive.append(value)

    def named(self, module: object, name: str) -> Reduced:
        module = str(module)
        if source_of(module):
            self.found.traits.modules.add(module)
        else:
            self.found.traits.packages.add(module.partition(".")[0])
        # As bytes, so that it is not taken for one of the value's own strings.
        return described(f"{module} {name}".encode())

    def _class(self, kind: Any) -> Reduced:
        if kind.__module__ != "__main__":
            named = self.named(kind.__module__, kind.__qualname__)
            # A function may make many classes of one name.
            is_made = "<locals>" in kind.__qualname__ if source_of(kind.__module__) else kind is self._root
            if not is_made or kind.__flags__ & IMMUTABLE_TYPE or is_importable(kind):
                return named
        self.part(kind)
        members = [item for item in vars(kind).items() if item[0] not in UNSTABLE_MEMBERS]
        # A class that is defined again is another class to its instances, however alike it is.
        return described(id(kind), state=(kind.__bases__, members))

    def _function(self, function: FunctionType) -> Reduced:
        contents = [gc.get_referents(cell) for cell in function.__closure__ or ()]
        if function.__globals__ is not self.namespace:
            if source_of(str(function.__module__)):
                self.found.traits.words.add(function.__name__)
            named: tuple[Any, ...] = self.named(function.__module__, function.__qualname__)
            # A decorator's wrapper has the name of the notebook's function, and is nothing without that.
            if function.__module__ == "__main__":
                self.part(function)
                return (*named, (contents, function.__dict__))
            if is_importable(function):
                return named
            code = function.__code__
            return (*named, (contents, code.co_code, code.co_consts, code.co_names, function.__defaults__))
        self.part(function)
        self.found.traits.add(traits_of_code(function.__code__))
        # From Python 3.14, asking for the annotations would evaluate them.
        annotations = function.__annotate__ if hasattr(function, "__annotate__") else function.__annotations__
        state = (contents, function.__defaults__, function.__kwdefaults__, function.__dict__, annotations)
        return described(function.__qualname__, function.__code__, state=state)

    def instance(self, value: Any, kind: Any, package: str) -> Reduced:
        is_value = kind.__hash__ is not None and kind.__hash__ is not object.__hash__
        is_own = package == "__main__" or source_of(kind.__module__) is not None
        if is_own or not (is_value or package == "pyarrow"):
            self.part(value)
        if package in ("pandas", "polars", "pyarrow") and type(shape := getattr(value, "shape", None)) is tuple:
            self.sink.afford(8 * math.prod(shape))
        if is_own and is_plain(kind):
            # Its own `__getstate__` may leave things out, or do things.
            return described(kind, state=_referents(value))
        try:
            # Python 3.12 warns against pickling these, and 3.14 refuses.
            if package == "itertools" and sys.version_info >= (3, 12):
                raise TypeError
            reducer = copyreg.dispatch_table.get(kind)
            reduced: Any = reducer(value) if reducer else value.__reduce_ex__(5)
        except Exception:
            return self._opaque(value)
        if isinstance(reduced, str):
            return self.named(getattr(value, "__module__", package), reduced)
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
            self.found.traits.kinds |= {PARTIAL, VOLATILE}
        if is_foreign and kind.__name__.lower().endswith(("client", "connection", "session")):
            self.found.traits.kinds.add(REMOTE)
        if kind is GeneratorType and value.gi_frame and value.gi_frame.f_globals is self.namespace:
            self.found.traits.add(traits_of_code(value.gi_code))
        return described(kind, state=_referents(value))

    def unseen(self, value: object, *kinds: str, seen: object = None) -> Reduced:
        self.part(value)
        self.found.traits.kinds |= {PARTIAL, *kinds}
        return described(type(value), state=seen)

    def frame(self, frame: Any) -> Reduced:
        """Frames that are made from each other share arrays and labels, without a change to one reaching the other."""
        if frame is self._root and self._is_inner:
            return self.instance(frame, type(frame), "pandas")
        self.part(frame)
        inner = Fingerprint(traits=self.found.traits, alive=self.found.alive, is_hashed=self.found.is_hashed)
        pickler = Digester(inner, self.namespace, self.sink.deadline, set())
        pickler._is_inner = True
        strings = set(inner.traits.strings)
        digest = pickler.digest(frame)
        inner.traits.strings = strings
        self.found.size += inner.size
        is_index = not hasattr(frame, "_mgr")
        if is_index or int(sys.modules["pandas"].__version__.partition(".")[0]) >= 3:
            own = (address for address, place in inner.parts.items() if type(place) is tuple)
            self.found.copied_on_write.update(address for address in own if address not in self.found.parts)
        self.found.copied_on_write |= inner.copied_on_write
        for address, place in inner.parts.items():
            self.found.parts.setdefault(address, (len(self.found.parts), place))
        return described(digest.encode())

    _is_inner = False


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
    return held if attributes is None or hasattr(type(value), "__slots__") else [attributes]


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
