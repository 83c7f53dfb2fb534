"""What the observer keeps from one run to the next."""

from __future__ import annotations

import importlib
import math
import sys
import time
from types import CodeType
from typing import Any

from .fingerprints import Fingerprint, OverBudget, take_fingerprint
from .installed import Installed
from .modules import Loaded, Modules, plain_data_of, state_of
from .places import source_of
from .settings import IMPORT, INITIAL, Settings
from .traits import Traits
from .variables import Record, Variables

MOST_STATEMENTS = 5_000
BASELINE_SECONDS = 1.0
MODULE = "module "
SETTING = "setting "
IMPORTED = f"{SETTING}{IMPORT}:"
#: The tables that `duckdb.sql` makes are followed as that module's data.
DEFAULT_DATABASE = MODULE + "duckdb"


class StatementMemory(dict[int, set[str]]):
    """What statements were seen to set. When one runs again and sets the same values, there is nothing to see."""

    def keep(self, statement: int, names: set[str]) -> None:
        self.pop(statement, None)
        if names:
            self[statement] = names
        if len(self) > MOST_STATEMENTS:
            del self[next(iter(self))]


class Memory:
    def __init__(self, shell: Any) -> None:
        self.variables = Variables(shell)
        self.modules = Modules()
        self.settings = Settings(self.modules.restore)
        #: Every global that a function of the notebook mentions.
        self.function_globals: set[str] = set()
        self.databases: set[str] = set()
        #: The libraries that keep a random generator to themselves, and have been given a seed.
        self.seeded_libraries: set[str] = set()
        #: By library, the environment's variables that its import read.
        self.library_environments: dict[str, dict[str, str | None]] = {}
        #: The notebook's code that has been put into a library, by the names under which it may be called.
        self.patches: dict[str, Traits] = {}
        #: The modules that statements have imported, in that order.
        self.imports: dict[str, None] = {}
        self._imports_told = 0
        self.installed = Installed()
        #: The libraries' functions that have been seen to change their library.
        self.setters: set[CodeType] = set()
        #: By the name of an attribute that one library has given another, the key of that setting.
        self.planted: dict[str, str] = {}
        #: The digests of what has been put into `builtins`.
        self.builtins: dict[str, str | None] = {}
        self.builtins_bound = StatementMemory()
        #: The modules that printed as they were imported.
        self.printing_imports: set[str] = set()
        self.names_bound = StatementMemory()
        self.settings_made = StatementMemory()
        #: The digest of each module's data as it was imported.
        self.baselines: dict[str, str | None] = {}

    def follow_module(self, name: str) -> str:
        """From now on its data is followed like a variable, under the key that this gives."""
        key, records = MODULE + name, self.variables.records
        records.pop(key, None)
        try:
            deadline = time.perf_counter() + BASELINE_SECONDS
            found = take_fingerprint(self.value_of(key), self.variables.namespace, deadline, set())
        except OverBudget:
            # Without a baseline, its data counts as made by the code that loaded it.
            found = Fingerprint()
        records[key] = Record(digest=found.digest, traits=found.traits)
        self.baselines[key] = found.digest
        return key

    def take_new_libraries(self) -> list[str]:
        """The installed modules that statements have imported since the last call."""
        if self._imports_told == len(self.imports):
            return []
        new, self._imports_told = list(self.imports)[self._imports_told :], len(self.imports)
        return [name for name in new if not source_of(name)]

    def follow_new_modules(self) -> None:
        for name in self.modules.discover(()):
            self.follow_module(name)

    def reset_module(self, key: str) -> None:
        if key == DEFAULT_DATABASE:
            duckdb = sys.modules["duckdb"]
            duckdb.set_default_connection(duckdb.connect())
        else:
            self.modules.outdate(key.removeprefix(MODULE))

    def value_of(self, name: str) -> object:
        if name == DEFAULT_DATABASE:
            return sys.modules["duckdb"].default_connection()
        return state_of(name.removeprefix(MODULE)) if name.startswith(MODULE) else self.variables.namespace.get(name)

    def has(self, name: str) -> bool:
        if name.startswith(SETTING):
            return self.settings.in_force.get(name.removeprefix(SETTING), INITIAL) != INITIAL
        return name in self.variables.records and (name.startswith(MODULE) or name in self.variables.namespace)

    def state_of(self, name: str) -> object:
        """What a checkpoint keeps of a variable, a module or a setting."""
        if name.startswith(IMPORTED):
            return self.modules.loaded[name.removeprefix(IMPORTED)].environment
        if name.startswith(SETTING):
            return self.settings.state_of(name.removeprefix(SETTING))
        if name.removeprefix(MODULE) not in self.modules.loaded or not name.startswith(MODULE):
            return self.value_of(name)
        loaded = self.modules.loaded[module := name.removeprefix(MODULE)]
        return loaded.text, loaded.files, self._digest_within(module), plain_data_of(module)

    def adopt_setting(self, name: str, state: Any) -> str | None:
        """Takes what `state_of` gave in another kernel, and gives the digest by which to restore it."""
        if not name.startswith(IMPORTED):
            return self.settings.adopt(name.removeprefix(SETTING), state)
        loaded = self._load(name.removeprefix(IMPORTED))
        loaded.environment = state
        return loaded.circumstances

    def set_module_state(self, key: str, state: Any) -> bool:
        """Says whether the module's functions and classes are still those that this data was for."""
        (text, files, digest, data), name = state, key.removeprefix(MODULE)
        loaded = self._load(name)
        if loaded.text != text or loaded.is_outdated:
            return False
        loaded.files = {**files, loaded.path: loaded.files[loaded.path]}
        if digest != self._digest_within(name):
            return False
        members = vars(sys.modules[name])
        for member in plain_data_of(name):
            del members[member]
        members.update(data)
        return True

    def _load(self, module: str) -> Loaded:
        importlib.import_module(module)
        self.follow_new_modules()
        return self.modules.loaded[module]

    def _digest_within(self, module: str) -> str | None:
        """Of what its functions and classes hold."""
        members = vars(sys.modules[module])
        held = [value for key, value in state_of(module) if members[key] is not value]
        return take_fingerprint(held, self.variables.namespace, math.inf, set()).digest
