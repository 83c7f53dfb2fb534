"""The settings of the process and of libraries that can be read, and so compared and put back."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

#: The digest of a setting that is as the kernel or its library began.
INITIAL = ""
MOST_VALUES = 1_000
HANDLERS = " handlers"
#: The group of the settings that say where and under which environment each of the user's modules was imported.
IMPORT = "import"
UNSET: Any = type("Unset", (), {})()


@dataclass(frozen=True)
class Group:
    """Both functions get the module. A setting's key is the group's name, a colon, and its own name."""

    name: str
    module: str
    read: Callable[[Any], dict[str, Any]]
    write: Callable[[Any, str, Any], object]
    #: A name that appears is a change. Elsewhere it is an option that a library has only now registered.
    is_open: bool = False
    #: Libraries change it for their own ends all the time, so it counts only in code that has one of these words.
    words: frozenset[str] = frozenset()


def _flatten(tree: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for name, value in tree.items():
        flat.update(_flatten(value, f"{prefix}{name}.") if type(value) is dict else {prefix + name: value})
    return flat


def _set_member(items: list[Any], item: Any, is_wanted: bool) -> None:
    items[:] = [*([item] if is_wanted else []), *(one for one in items if one != item)]


def _set_variable(_: object, name: str, value: Any) -> None:
    if value is UNSET:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def _set_filter(warnings: Any, name: str, value: Any) -> None:
    warnings.filters[:] = [*([] if value is UNSET else [value]), *(one for one in warnings.filters if str(one) != name)]
    warnings._filters_mutated()


def _numpy_state(random: Any) -> dict[str, Any]:
    name, key, *rest = random.get_state()
    return {"state": (name, key.tobytes(), *rest)}


def _set_numpy_state(random: Any, _: str, state: Any) -> object:
    if state is UNSET:
        return random.seed()
    return random.set_state((state[0], sys.modules["numpy"].frombuffer(state[1], "u4"), *state[2:]))


def _set_torch_state(torch: Any, _: str, state: Any) -> object:
    return torch.seed() if state is UNSET else torch.set_rng_state(torch.ByteTensor(list(state)))


@dataclass(frozen=True)
class Handlers:
    """A logger's. Two that write alike have one `repr`, and so one digest."""

    objects: tuple[Any, ...] = field(repr=False)
    forms: tuple[object, ...]


def _log_settings(logging: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for logger in (logging.root, *logging.root.manager.loggerDict.values()):
        if getattr(logger, "level", 0):
            settings[logger.name] = logger.level
        if handlers := tuple(getattr(logger, "handlers", ())):
            settings[logger.name + HANDLERS] = Handlers(handlers, tuple(map(_form_of, handlers)))
    return settings


def _form_of(handler: Any) -> object:
    formats = [getattr(handler.formatter, name, None) for name in ("_fmt", "datefmt")]
    target = getattr(handler, "baseFilename", None) or getattr(getattr(handler, "stream", None), "name", None)
    return type(handler).__name__, handler.level, target, *formats


def _set_log(logging: Any, name: str, value: Any) -> None:
    logger = logging.getLogger(name.removesuffix(HANDLERS))
    if name.endswith(HANDLERS):
        logger.handlers = [] if value is UNSET else list(value.objects)
    else:
        logger.setLevel(0 if value is UNSET else value)


ENVIRONMENT = Group("environment", "os", lambda _: {}, _set_variable, is_open=True)
GENERATORS = (
    Group(
        "random",
        "random",
        lambda random: {"state": random.getstate()},
        lambda random, _, state: random.seed() if state is UNSET else random.setstate(state),
    ),
    Group("numpy.random", "numpy.random", _numpy_state, _set_numpy_state),
    Group("torch.random", "torch", lambda torch: {"state": torch.get_rng_state().numpy().tobytes()}, _set_torch_state),
)
OPTIONS = (
    Group("process", "os", lambda _: {"working folder": os.getcwd()}, lambda _, __, path: os.chdir(path)),
    Group(
        "sys.path",
        "sys",
        lambda _: dict.fromkeys(map(str, sys.path), True),
        lambda _, path, value: _set_member(sys.path, path, value is not UNSET),
        is_open=True,
    ),
    Group(
        "warnings",
        "warnings",
        lambda warnings: {str(one): one for one in warnings.filters},
        _set_filter,
        is_open=True,
        words=frozenset(("filterwarnings", "resetwarnings", "simplefilter")),
    ),
    Group(
        "logging",
        "logging",
        _log_settings,
        _set_log,
        is_open=True,
        words=frozenset(("addHandler", "basicConfig", "removeHandler", "setFormatter", "setLevel")),
    ),
    Group(
        "decimal",
        "decimal",
        lambda decimal: {name: getattr(decimal.getcontext(), name) for name in ("prec", "rounding")},
        lambda decimal, name, value: setattr(decimal.getcontext(), name, value),
    ),
    Group(
        "numpy.print",
        "numpy",
        lambda numpy: dict(numpy.get_printoptions()),
        lambda numpy, name, value: numpy.set_printoptions(**{name: value}),
    ),
    Group("numpy", "numpy", lambda numpy: numpy.geterr(), lambda numpy, name, value: numpy.seterr(**{name: value})),
    Group(
        "pandas",
        "pandas._config.config",
        lambda config: _flatten(config._global_config),
        lambda config, name, value: config.set_option(name, value),
    ),
    Group(
        "matplotlib",
        "matplotlib",
        # The first plot sets these two.
        lambda module: {**dict(dict.items(module.rcParams)), "backend": None, "interactive": None},
        lambda module, name, value: dict.__setitem__(module.rcParams, name, value),
    ),
    Group(
        "sklearn",
        "sklearn",
        lambda module: module.get_config(),
        lambda module, name, value: module.set_config(**{name: value}),
    ),
)
GROUPS = {group.name: group for group in (ENVIRONMENT, *GENERATORS, *OPTIONS)}


def _is_same(first: object, second: object) -> bool:
    try:
        return first is second or bool(first == second)
    except Exception:
        return False


class Settings:
    def __init__(self, restore_import: Callable[[str, str], bool]) -> None:
        self._restore_import = restore_import
        self._last: dict[str, dict[str, Any]] = {ENVIRONMENT.name: dict(os.environ)}
        self._initial: dict[str, Any] = {}
        #: The digest of each that any run has written.
        self.in_force: dict[str, str | None] = {}
        #: By key and digest, the latest last.
        self._values: dict[tuple[str, str], Any] = {}
        self._seeded: set[str] = set()
        self.take_as_baseline()

    def take_as_baseline(self) -> None:
        self.changes(set(), set(), seeded=set(), is_baseline=True)

    def changes(
        self, words: set[str], variables: set[str], seeded: set[str], is_baseline: bool = False
    ) -> tuple[set[str], dict[str, str]]:
        """The keys that were read and the digests of those that were written, since the last call.

        `variables` are the environment's that have been set. What a library does as it is imported `is_baseline`.
        `seeded` are the generators that have been given a seed.
        """
        reads: set[str] = set()
        writes: dict[str, str] = {}
        for name in variables:
            environment, value = self._last[ENVIRONMENT.name], os.environ.get(name, UNSET)
            if not is_baseline:
                writes.update(self._note(ENVIRONMENT, name, environment.get(name, UNSET), value))
            environment[name] = value
        for group in (*GENERATORS, *OPTIONS):
            if group.words and not group.words & words:
                continue
            last, now = self._last.get(group.name), self._sample(group)
            if now is None or _is_same(last, now) or is_baseline:
                continue
            if group in GENERATORS:
                if group.name in seeded:
                    self._seeded.add(group.name)
                else:
                    reads.add(f"{group.name}:state")
                # Until it is seeded, any state is as good as any other.
                if group.name in self._seeded:
                    writes.update(self._note(group, "state", UNSET, now["state"]))
            elif last is not None:
                for name in last.keys() | now.keys() if group.is_open else last.keys() & now.keys():
                    if not _is_same(last.get(name, UNSET), now.get(name, UNSET)):
                        writes.update(self._note(group, name, last.get(name, UNSET), now.get(name, UNSET)))
        return reads, writes

    def prepare(self, words: set[str]) -> None:
        """Comes before code with these words."""
        for group in OPTIONS:
            if group.words & words:
                self._sample(group)

    def current(self, key: str) -> dict[str, str]:
        """As a write, for code that has set what was set already."""
        group, _, name = key.partition(":")
        if GROUPS[group] in GENERATORS:
            self._seeded.add(group)
        value = self._last.get(group, {}).get(name, UNSET)
        return self._note(GROUPS[group], name, value, value)

    def has_moved(self, group: Group) -> bool:
        """Whether it differs from its last reading."""
        return not _is_same(self._last.get(group.name), group.read(sys.modules[group.module]))

    def has_been_set(self, key: str) -> bool:
        return key in self._initial

    def holds(self, key: str, digest: str) -> bool:
        group, _, name = key.partition(":")
        value = self._initial.get(key) if digest == INITIAL else self._values.get((key, digest))
        return _is_same(self._last.get(group, {}).get(name, UNSET), value)

    def restore(self, key: str, digest: str) -> bool:
        group_name, _, name = key.partition(":")
        if group_name == IMPORT:
            return self._restore_import(name, digest)
        group = GROUPS.get(group_name)
        if group is None or not (key in self._initial if digest == INITIAL else (key, digest) in self._values):
            return False
        value = self._initial[key] if digest == INITIAL else self._values[key, digest]
        group.write(sys.modules[group.module], name, value)
        if group is ENVIRONMENT:
            self._last[group.name][name] = value
        else:
            self._sample(group)
        if group in GENERATORS:
            (self._seeded.discard if digest == INITIAL else self._seeded.add)(group.name)
        return True

    def state_of(self, key: str) -> tuple[Any, ...]:
        """Its digest and value, as far as it has them."""
        digest = self.in_force[key]
        if digest is None or (key, digest) not in self._values:
            return ()
        value = self._values[key, digest]
        return (digest,) if value is UNSET else (digest, value)

    def adopt(self, key: str, state: Any) -> str | None:
        """Takes what `state_of` gave, in any kernel, and gives the digest by which to restore it."""
        if not state:
            return None
        group_name, _, name = key.partition(":")
        group = GROUPS[group_name]
        importlib.import_module(group.module)
        now = os.environ if group is ENVIRONMENT else {} if group in GENERATORS else self._sample(group) or {}
        self._initial.setdefault(key, now.get(name, UNSET))
        self._values.setdefault((key, state[0]), state[1] if state[1:] else UNSET)
        return str(state[0])

    def _sample(self, group: Group) -> dict[str, Any] | None:
        if group.module not in sys.modules:
            return None
        try:
            now = self._last[group.name] = group.read(sys.modules[group.module])
        except Exception:
            # Its import failed half way, or this version keeps them elsewhere.
            return None
        return now

    def _note(self, group: Group, name: str, old: Any, new: Any) -> dict[str, str]:
        key = f"{group.name}:{name}"
        if _is_same(self._initial.setdefault(key, old), new):
            return {key: INITIAL}
        digest = str(hash(new if group in GENERATORS else _describe(new)))
        self._values.pop((key, digest), None)
        self._values[key, digest] = new
        if len(self._values) > MOST_VALUES:
            del self._values[next(iter(self._values))]
        return {key: digest}


def _describe(value: Any) -> object:
    """A formatter is a new function each time that its cell runs."""
    code = getattr(value, "__code__", None)
    if code and not value.__closure__:
        return code.co_code, code.co_consts, code.co_names
    return repr(getattr(value, "__self__", value))
