"""What the observer keeps from one run to the next."""

from __future__ import annotations

import sys
import time
from typing import Any

from .fingerprints import Fingerprint, OverBudget, take_fingerprint
from .modules import Modules, state_of
from .settings import Settings
from .traits import Traits
from .variables import Record, Variables

MOST_STATEMENTS = 5_000
BASELINE_SECONDS = 1.0
MODULE = "module "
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
