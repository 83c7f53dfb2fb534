"""Turns finished runs into the reports that the host collects. server/staleness/report.ts has their shape."""

from __future__ import annotations

import math
import sys
import time
from collections import deque
from contextlib import suppress
from typing import Any

from .background import MAY_FORK, Job, fork_seconds
from .changes import Changes
from .fingerprints import ATOMS, OverBudget
from .memory import MODULE, Memory
from .run import Run
from .traits import DATABASE, LAZY, PARTIAL, VOLATILE, Traits
from .variables import Budget, Record, Survey

#: Where there is no fork, a run is held up for this long rather than leave a value unseen.
FORKLESS_SECONDS = 0.5
INLINE_SHARE = 0.01
MOST_JOBS = 64
MOST_REPORTS = 5_000
HEAD_LENGTH = 300
Json = dict[str, Any]


class Report:
    def __init__(self, number: int, run: Run, fields: Json) -> None:
        self.number = number
        self.run = run
        self.fields = fields
        self.job: Job | None = None
        #: The variables that may have changed, and about how long it takes to see.
        self.suspects: set[str] = set()
        self.seconds = 0.0


class Reports:
    def __init__(self, memory: Memory) -> None:
        self.count = 0
        self.changes = Changes()
        self._memory = memory
        self._records = memory.variables.records
        self._reports: deque[Report] = deque(maxlen=MOST_REPORTS)
        self._waiting: deque[Report] = deque()

    def add(self, run: Run) -> None:
        memory, variables = self._memory, self._memory.variables
        self._take_results(0)
        for name in variables.rebound() - run.bound.keys():
            run.bound[name] = Traits()
        if any(type(variables.namespace.get(name)) is str for name in run.bound):
            run.facts.add("text")
        memory.installed.follow(run.packages)
        run.upgraded |= memory.installed.take_replaced(is_urgent="program" in run.heard.outside)
        bound = set(filter(variables.is_tracked, run.bound))
        deleted = bound.difference(variables.namespace)
        report = Report(self.count, run, _describe(run, bound - deleted, deleted))
        self.count += 1
        self._reports.append(report)
        self.changes.add(report)
        memory.settings.in_force.update(run.settings_written)

        read = {name for name in run.reads.keys() & self._records.keys() if not self._records[name].is_constant}
        # A value may have been changed before its name was given to another.
        touched = (read | variables.group_of(read & bound) | bound) - deleted
        used = {name for name in read - bound if self._is_used_up(run, name, self._records[name].traits)}
        for name in bound:
            variables.renew(name, run.bound[name])
        changed = (bound | used) - deleted
        report.suspects = variables.group_of(touched)
        for name in touched:
            self._records[name].touched_in = report.number
        values = {name: memory.value_of(name) for name in report.suspects}
        paths = run.heard.files.paths() | {path for name in read - bound for path in self._records[name].traits.paths}

        def survey(budget: Budget) -> Survey:
            return variables.survey(values, touched, changed, paths, budget)

        seconds = fork_seconds() if MAY_FORK else FORKLESS_SECONDS
        seconds += INLINE_SHARE * (time.perf_counter() - run.started)
        try:
            return self._complete(report, survey(Budget(seconds, is_final=not MAY_FORK)))
        except (OverBudget, KeyboardInterrupt):
            pass
        # Until the survey is back, any of them may share with any other.
        for name in self._form_crowd(touched):
            self._records[name].traits.paths |= paths if name in bound else set()
            report.seconds += self._records[name].seconds
        with suppress(OSError):
            if MAY_FORK and len(self._waiting) < MOST_JOBS:
                earlier = self._waiting[-1].job if self._waiting else None
                report.job = Job(lambda: survey(Budget(math.inf, is_final=True)), earlier)
                return self._waiting.append(report)
        return self._complete(report, None)

    def collect(self, since: int, wait: float) -> Json:
        """The finished reports from this number on. Earlier ones are let go of."""
        self._take_results(wait)
        while self._reports and self._reports[0].number < since:
            self._reports.popleft()
        end = self._waiting[0].number if self._waiting else self.count
        answer: Json = {"reports": [{"number": one.number, **one.fields} for one in self._reports if one.number < end]}
        if self._waiting:
            answer["pendingSeconds"] = sum(report.seconds for report in self._waiting)
            answer["heldBack"] = [[one.number, one.fields.get("head")] for one in self._reports if one.number >= end]
        return answer

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def wait_for(self, number: int) -> None:
        """Returns when the reports from this number on have their digests."""
        while self._waiting and self._waiting[-1].number >= number:
            self._take_results(1)

    def _take_results(self, wait: float) -> None:
        while self._waiting and (job := self._waiting[0].job) and job.wait(wait):
            self._complete(self._waiting.popleft(), job.result())
            wait = 0

    def _form_crowd(self, names: set[str]) -> set[str]:
        """Gives those of them that can change."""
        records, namespace = self._records, self._memory.variables.namespace
        atoms = {name for name in names if name in namespace and type(namespace[name]) in ATOMS}
        mutable = {name for name in names - atoms if not records[name].is_constant}
        known = {id(crowd): crowd for name in mutable for crowd in records[name].crowds}
        wide = {address for address, crowd in known.items() if mutable <= crowd}
        for name in mutable:
            if wide.isdisjoint(map(id, records[name].crowds)):
                records[name].crowds.append(mutable)
        return mutable

    @staticmethod
    def _is_used_up(run: Run, name: str, traits: Traits) -> bool:
        """Whether the run changed the value in a way that its digest may not show."""
        is_volatile = VOLATILE in traits.kinds and name in run.handled and not name.startswith(MODULE)
        return is_volatile or (DATABASE in traits.kinds and LAZY not in traits.kinds and name in run.changed_databases)

    def _complete(self, report: Report, survey: Survey | None) -> None:
        run, fields = report.run, report.fields
        found = survey.records if survey else {name: Record() for name in report.suspects}
        used = {name for name, record in found.items() if self._is_used_up(run, name, record.traits)}
        is_handled = not run.handled.isdisjoint(found)
        fields["links"] = survey.links if survey else []
        values = fields["values"] = {}
        surveyed = set(found)
        crowds = {id(one): one for name in found if name in self._records for one in self._records[name].crowds}
        unsurveyed = {address: crowd - surveyed for address, crowd in crowds.items()}
        updated = set()
        for name, record in found.items():
            kinds = record.traits.kinds
            if LAZY in kinds and name in run.bound:
                record.traits.uses |= {one for one in run.reads if one in found and DATABASE in found[one].traits.kinds}
            if record.digest is not None or is_handled or name in run.bound:
                # Reading from a cursor leaves its database as it was.
                users = used & run.changed_databases if kinds == {PARTIAL, DATABASE} else used
                is_used = record.digest is None or name in used or bool(kinds and record.partners & users)
                values[name] = self._describe_value(name, record, is_used)
            if (known := self._records.get(name)) and known.touched_in <= report.number:
                if record.digest:
                    known.partners = known.partners.union(*(unsurveyed[id(one)] for one in known.crowds)) - surveyed
                    known.crowds = []
                self._update(known, record, is_bound=name in run.bound)
                updated.add(name)
        # What could not be gone through may share with any of the others.
        if any(found[name].digest is None for name in updated):
            self._form_crowd(updated)
        # A finished report has no more use for these.
        report.run, report.suspects = NO_RUN, set()

    @staticmethod
    def _update(record: Record, found: Record, is_bound: bool) -> None:
        record.partners |= found.partners
        record.digest, record.seconds, record.is_constant = found.digest, found.seconds, found.is_constant
        if found.digest is not None:
            record.size = found.size
            if not is_bound:
                found.traits.paths |= record.traits.paths
                found.traits.uses |= record.traits.uses if LAZY in found.traits.kinds else set()
            record.traits = found.traits

    def _describe_value(self, name: str, record: Record, is_used: bool) -> Json:
        is_baseline = record.digest is not None and record.digest == self._memory.baselines.get(name)
        facts = {
            "isUsed": is_used,
            "isPartial": record.digest is None or PARTIAL in record.traits.kinds,
            "isConstant": record.is_constant,
            "isSmall": record.is_small,
            "isWidget": _is_widget(self._memory.variables.namespace.get(name)),
            "uses": sorted(record.traits.uses | record.traits.stores),
            "stores": sorted(record.traits.stores | {MODULE + module for module in record.traits.modules}),
        }
        return {"digest": "" if is_baseline else record.digest, **{key: one for key, one in facts.items() if one}}


NO_RUN = Run(None)


def _is_widget(value: object) -> bool:
    widget = getattr(sys.modules.get("ipywidgets"), "Widget", None)
    return isinstance(widget, type) and issubclass(type(value), widget)


def _describe(run: Run, bound: set[str], deleted: set[str]) -> Json:
    files = run.heard.files
    caveats = {**dict.fromkeys(sorted(run.heard.outside)), **run.caveats}
    if files.has_overflowed:
        caveats["many files"] = None
    fields = {
        "head": run.source and run.source[:HEAD_LENGTH],
        "reads": [name for name, is_certain in run.reads.items() if is_certain],
        "mayRead": [name for name, is_certain in run.reads.items() if not is_certain],
        "bound": sorted(bound),
        "deleted": sorted(deleted),
        "incidental": sorted(run.incidental),
        "reset": sorted(run.reset),
        "restored": run.restored,
        "files": files.report(),
        "listings": files.listings,
        "settingsRead": sorted(run.settings_read),
        "settingsWritten": run.settings_written,
        "packages": sorted(name.lstrip("_") for name in run.packages),
        "upgraded": sorted(run.upgraded),
        "caveats": [{"kind": kind, **({"name": name} if name else {})} for kind, name in caveats.items()],
        "facts": sorted(
            run.facts | ({"libraries"} if run.packages - sys.stdlib_module_names - {"__main__"} else set())
        ),
    }
    return {name: value for name, value in fields.items() if value}
