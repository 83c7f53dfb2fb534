"""What is known of each variable between runs, and the survey that brings that up to date."""

from __future__ import annotations

import re
import time
from dataclasses import dataclass, field
from itertools import combinations, compress, repeat, takewhile
from operator import ne
from typing import Any, NamedTuple

from .fingerprints import Fingerprint, OverBudget, take_fingerprint
from .traits import PARTIAL, Traits

#: IPython's own names for earlier inputs and results.
HISTORY_NAME = re.compile(r"_{1,3}|_i{1,3}|_i?\d+|_[iod]h|In|Out")
INPUT_NAME = re.compile(r"_i\d+")
UNTRACKED_NAME = re.compile(rf"{HISTORY_NAME.pattern}|__(builtins?|doc|name)__|_exit_code")
#: Python and IPython make such names for their own ends, so one is followed only once a statement has bound it.
SPECIAL_NAME = re.compile(r"__\w+__")
SMALL_BYTES = 1_000_000
#: Tells live objects apart as `id` does, but without the audit event that makes that five times as slow.
identity_of = object.__hash__


@dataclass
class Record:
    digest: str | None = None
    traits: Traits = field(default_factory=Traits)
    #: The variables that it shares a mutable object with. Some may no longer do so.
    partners: set[str] = field(default_factory=set)
    #: Groups within which any two may share one, until a survey has seen both. Their members all have the same set.
    crowds: list[set[str]] = field(default_factory=list)
    is_constant: bool = False
    size: int = 0
    #: How long its last digest took.
    seconds: float = 0.0
    #: The number of the last run that touched it. A survey for an earlier one says nothing of it now.
    touched_in: int = -1

    @property
    def is_small(self) -> bool:
        return self.digest is not None and self.size < SMALL_BYTES


class Budget(NamedTuple):
    seconds: float
    #: What is left when the time is up goes without a digest. Otherwise the survey raises OverBudget.
    is_final: bool


@dataclass
class Survey:
    records: dict[str, Record]
    #: Two names and a label for how they share.
    links: list[tuple[str, str, str]]


class Variables:
    def __init__(self, shell: Any) -> None:
        self.namespace: dict[str, Any] = shell.user_ns
        self.records: dict[str, Record] = {}
        #: Of the object that each name had when its record was made.
        self._identities: dict[str, int] = {}
        self._hidden: dict[str, Any] = shell.user_ns_hidden
        #: The latest of IPython's names for inputs that has been looked at. New names come after it.
        self._mark: object = None

    def rebound(self) -> set[str]:
        """The names that have come, gone, or got another object since their records were made."""
        namespace, absent = self.namespace, self
        recent = list(takewhile(lambda name: name != self._mark, reversed(namespace)))
        names = {
            name
            for name in recent
            if name not in self.records
            and self.is_tracked(name)
            and not SPECIAL_NAME.fullmatch(name)
            and self._hidden.get(name, absent) is not namespace[name]
        }
        if not names:
            self._mark = next((name for name in recent if INPUT_NAME.fullmatch(str(name))), self._mark)
        # This runs twice for each cell, over every name, so the loop is left to C.
        known = self._identities
        now = map(identity_of, map(namespace.get, known, repeat(absent)))
        return names.union(compress(known, map(ne, now, known.values())))

    def renew(self, name: str, traits: Traits) -> None:
        """Starts the record of a name that has been bound, or drops that of one that has been deleted."""
        old = self.records.pop(name, Record())
        self._identities.pop(name, None)
        for partner in old.partners & self.records.keys():
            self.records[partner].partners.discard(name)
        for crowd in old.crowds:
            crowd.discard(name)
        if name in self.namespace:
            self._identities[name] = identity_of(self.namespace[name])
            self.records[name] = Record(seconds=old.seconds)
            self.records[name].traits.add(traits)

    @staticmethod
    def is_tracked(name: object) -> bool:
        return type(name) is str and name.isidentifier() and not UNTRACKED_NAME.fullmatch(name)

    def group_of(self, names: set[str]) -> set[str]:
        """These names, and all that share objects with them."""
        group, crowds_seen, waiting = set(), set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in group and name in self.records:
                group.add(name)
                waiting.extend(self.records[name].partners)
                for crowd in self.records[name].crowds:
                    if id(crowd) not in crowds_seen:
                        crowds_seen.add(id(crowd))
                        waiting.extend(crowd)
        return group

    def survey(
        self, values: dict[str, Any], touched: set[str], changed: set[str], paths: set[str], budget: Budget
    ) -> Survey:
        """Digests the touched variables, and the partners of those that are or turn out to be changed.

        Objects come to be shared only between variables that one piece of code has touched, so no others are looked at.
        """
        deadline = time.perf_counter() + budget.seconds
        prints: dict[str, Fingerprint] = {}
        records: dict[str, Record] = {}

        def take(names: set[str]) -> None:
            for name in sorted((names & values.keys()) - prints.keys(), key=lambda name: self.records[name].seconds):
                # Time spent waiting for a core says nothing of the next digest.
                started, left = time.thread_time(), deadline - time.perf_counter()
                try:
                    if self.records[name].seconds > left and name not in changed:
                        raise OverBudget
                    found = take_fingerprint(values[name], self.namespace, deadline, paths)
                    seconds = time.thread_time() - started
                except OverBudget:
                    if not budget.is_final:
                        raise
                    found = Fingerprint(traits=self.records[name].traits)
                    # One that came too late for a fair try may be quick next time.
                    seconds = budget.seconds if left > budget.seconds / 2 else self.records[name].seconds
                # What cannot be seen through may hold on to any file that went into it.
                if PARTIAL in found.traits.kinds and name in changed:
                    found.traits.paths |= paths
                prints[name] = found
                records[name] = Record(
                    found.digest, found.traits, is_constant=found.is_constant, size=found.size, seconds=seconds
                )

        take(touched)
        differing = {name for name, one in records.items() if not one.digest or one.digest != self.records[name].digest}
        newly_shared = {name for a, b, _ in _links(prints) if {a, b} & changed for name in (a, b)}
        take(self.group_of(changed | differing | newly_shared))
        links = _links(prints)
        for a, b, _ in links:
            records[a].partners.add(b)
            records[b].partners.add(a)
        return Survey(records, links)


def _links(prints: dict[str, Fingerprint]) -> list[tuple[str, str, str]]:
    # The largest value is only looked up in, since going through its parts would be most of the work.
    names = sorted(prints, key=lambda name: len(prints[name].parts))
    owners: dict[int, list[str]] = {}
    for name in names[:-1]:
        for part in prints[name].parts:
            owners.setdefault(part, []).append(name)
    for part in owners.keys() & prints[names[-1]].parts.keys() if owners else ():
        owners[part].append(names[-1])
    groups = {tuple(some) for some in owners.values() if len(some) > 1}
    links = []
    for a, b in sorted({pair for group in groups for pair in combinations(sorted(group), 2)}):
        first, second = prints[a], prints[b]
        shared = (first.parts.keys() & second.parts.keys()) - (first.copied_on_write & second.copied_on_write)
        if shared:
            links.append((a, b, str(hash(frozenset((first.parts[one], second.parts[one]) for one in shared)))))
    return links
