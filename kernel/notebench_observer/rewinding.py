"""Answers the host's calls about checkpoints. server/staleness/observer.ts is the other end."""

from __future__ import annotations

import sys
import threading
from typing import Any

from .observer import Observer, observers
from .reports import Json
from .restoring import FROM_DISK, Restoration
from .saved_state import Saved, save

#: It is not known what went into saved values, and they may be the only copy.
RESUMED_WORTH_SECONDS = 60


def latest_change(runs: list[list[int]]) -> int | None:
    """Of these first and last numbers, the first pair between which anything was changed."""
    reports = observers[0].reports
    for first, last in runs:
        reports.wait_for(first)
        if reports.changes.has_any(first, last):
            return first
    return None


def protect() -> Json:
    """Comes before code that is to be discarded. Names what could not be put back for want of a copy."""
    observer = observers[0]
    checkpoints = observer.checkpoints
    observer.notice_changes([])
    checkpoints.take(is_thorough=True)
    _set_aside(observer, set(observer.memory.variables.records))
    observer.is_protected = True
    exposed = [name for name, parcel in checkpoints.state.parcels.items() if not checkpoints.has(parcel)]
    return {"number": observer.reports.count, "exposed": sorted(exposed)}


def rewind(number: int, is_final: bool = False) -> Json | None:
    """To before the run of this number. None if that is not kept. Unless it `is_final`, it can be undone."""
    observer = observers[0]
    checkpoints, reports = observer.checkpoints, observer.reports
    observer.notice_changes([])
    reports.wait_for(number)
    changed = reports.changes.names_since(number)
    checkpoint = next(iter(checkpoints.before(number, number)), None)
    if checkpoint is None:
        return None
    if not is_final:
        checkpoints.take(is_thorough=True)
        _set_aside(observer, changed)
    restoration = Restoration(observer.memory, reports, checkpoints)
    with restoration.of(dict.fromkeys(changed & checkpoint.parcels.keys(), (checkpoint, number))):
        restoration.remove(changed - checkpoint.parcels.keys())
        if is_final:
            # One that the code both used and let go of is better than none.
            for name, value in observer.used_aside.items():
                if name in restoration.lost:
                    observer.memory.variables.namespace[name] = value
            checkpoints.set_aside.clear()
            observer.used_aside.clear()
    return {**restoration.outcome, "files": sorted(reports.changes.files_since(number))}


def forget() -> None:
    observers[0].checkpoints.forget()


def sleep(folder: str) -> Json:
    """Saves the variables. Says whether threads are at work, which no saving can keep."""
    observer = observers[0]
    observer.notice_changes([])
    observer.reports.wait_for(0)
    state = observer.checkpoints.present()
    save(state, observer.memory, folder, known_until=state.number)
    return {"hasThreads": any(map(_is_at_work, threading.enumerate()))}


def _is_at_work(thread: threading.Thread) -> bool:
    """Libraries keep daemons and idle pools for their own ends."""
    target = getattr(thread, "_target", None) or thread
    module = str(getattr(target, "__module__", ""))
    is_idle = thread.daemon or module.startswith("concurrent") or thread is threading.main_thread()
    return module == "__main__" or not is_idle


def wake(folder: str, count: int) -> Json:
    """Makes the variables those that were saved, and has cells count on from `count`."""
    observer = observers[0]
    checkpoints, reports = observer.checkpoints, observer.reports
    observer.notice_changes([])
    earlier = reports.changes.names_since(0)
    if earlier:
        checkpoints.take(is_thorough=True)
        _set_aside(observer, earlier)
    saved, restoration = Saved(folder), Restoration(observer.memory, reports, checkpoints)
    with restoration.of({}):
        try:
            for unpacked, traits in saved.load(observer.memory, observer.shell):
                restoration.put(unpacked, traits, FROM_DISK)
            restoration.remove(earlier - restoration.run.restored.keys() - restoration.lost.keys())
        finally:
            observer.memory.settings.take_as_baseline()
        checkpoints.note_work(RESUMED_WORTH_SECONDS)
        _count_on(observer.shell, count)
    return {**restoration.outcome, "files": []}


def _count_on(shell: Any, count: int) -> None:
    if (missing := count + 1 - shell.execution_count) > 0:
        shell.execution_count = count + 1
        shell.history_manager.input_hist_parsed.extend([""] * missing)
        shell.history_manager.input_hist_raw.extend([""] * missing)
        if "notebench_kernel" in sys.modules:
            shell.kernel.execution_count = count


def _set_aside(observer: Observer, names: set[str]) -> None:
    """Keeps the very objects of those that no copy may do justice to."""
    variables, parcels = observer.memory.variables, observer.checkpoints.state.parcels
    observer.checkpoints.set_aside[observer.reports.count] = {
        name: variables.namespace[name]
        for name in names & variables.records.keys() & variables.namespace.keys() & parcels.keys()
        if variables.records[name].traits.kinds or name in parcels[name].refused
    }
