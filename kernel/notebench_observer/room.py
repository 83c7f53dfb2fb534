"""How much memory is free, within a container's limit too, and how much of the rest is kept only by checkpoints."""

from __future__ import annotations

import os
import re
import signal
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

MB = 1 << 20
#: Of the names of the kernel's forks.
PROCESS_PREFIX = "notebench-"
#: No program takes memory faster than this, which tells how long it is safe not to look.
FASTEST_BYTES_PER_SECOND = 8e9
SHORTEST_SECONDS, LONGEST_SECONDS = 0.01, 1.0
#: The folder of a hierarchy, and its files for the limit and the usage, by the controllers in /proc/self/cgroup.
CGROUPS = {
    "": ("/sys/fs/cgroup", "memory.max", "memory.current"),
    "memory": ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"),
}


class Room(NamedTuple):
    free: int
    total: int

    @property
    def reserve(self) -> int:
        """Checkpoints leave this much to the user's code, so that they have time to go when it wants more."""
        return min(max(self.total // 10, 64 * MB), 2048 * MB)

    @property
    def negligible(self) -> int:
        """About what one idle copy of the interpreter comes to hold."""
        return min(self.total // 16, 64 * MB) + self.total // 200


def memory_room() -> Room | None:
    with suppress(OSError, KeyError, ValueError):
        if sys.platform == "win32":
            return _windows_room()
        if sys.platform == "darwin":
            return _macos_room()
        machine = _figures("/proc/meminfo")
        rooms = [Room(machine["MemAvailable"] * 1024, machine["MemTotal"] * 1024)]
        for folder, limit, usage in _cgroups():
            if (text := read_text(f"{folder}/{limit}").strip()).isdigit() and int(text) < rooms[0].total:
                stat = _figures(f"{folder}/memory.stat")
                cached = sum(stat.get(f"total_{name}", stat[name]) for name in ("active_file", "inactive_file"))
                rooms.append(Room(int(text) - int(read_text(f"{folder}/{usage}")) + cached, int(text)))
        return Room(*map(min, zip(*rooms, strict=True)))
    return None


def seconds_to_take(count: int) -> float:
    return min(max(count / FASTEST_BYTES_PER_SECOND, SHORTEST_SECONDS), LONGEST_SECONDS)


def resident(pid: int) -> int:
    with suppress(OSError):
        return int(read_text(f"/proc/{pid}/statm").split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def is_dying(pid: int) -> bool:
    """Its pages then pass to its forks, well before it closes its descriptors."""
    with suppress(OSError):
        status = read_text(f"/proc/{pid}/status")
        pending = re.findall(r"^ShdPnd:\s*(\w+)", status, re.MULTILINE)
        return "VmRSS" not in status or any(int(mask, 16) >> signal.SIGKILL - 1 & 1 for mask in pending)
    return False


def wait_for_dying_helpers(kernel: int) -> None:
    """Their memory is not yet free, and the system no longer sees whose it is. It would kill another process for it."""
    for pid in filter(is_dying, _helpers_of(kernel)):
        with suppress(ChildProcessError):
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)


def held_by(holders: Iterable[int], kernel: int) -> int | None:
    """The bytes that would come free if these forks of the kernel ended. None where the system does not tell."""
    if not (own := _usage(kernel)):
        return None
    others = [usage for usage in map(_usage, {*holders, *_helpers_of(kernel)}) if usage]
    # A page that only forks share is private to none of them, but their shares of it add up.
    shares = sum(usage.get("Pss_Anon", usage["Pss"]) for usage in (own, *others)) - own["Anonymous"]
    return 1024 * max(shares, sum(usage["Private_Dirty"] for usage in others))


def _helpers_of(kernel: int) -> list[int]:
    """Those that take digests share the same pages."""
    found = []
    with suppress(OSError):
        for child in read_text(f"/proc/{kernel}/task/{kernel}/children").split():
            with suppress(OSError):
                found += [int(child)] if read_text(f"/proc/{child}/comm").startswith(PROCESS_PREFIX) else []
    return found


def _usage(pid: int) -> dict[str, int]:
    with suppress(OSError):
        return _figures(f"/proc/{pid}/smaps_rollup")
    return {}


@cache
def _cgroups() -> list[tuple[str, str, str]]:
    """A container may show its own group as the top one, so every folder on the way up is tried."""
    found = []
    for _, controllers, path in (line.split(":", 2) for line in read_text("/proc/self/cgroup").splitlines()):
        for top, limit, usage in (CGROUPS[name] for name in controllers.split(",") if name in CGROUPS):
            steps = path.rstrip("/").split("/")
            folders = (top + "/".join(steps[:depth]) for depth in range(1, len(steps) + 1))
            found += [(folder, limit, usage) for folder in folders if os.path.exists(f"{folder}/{limit}")]
    return found


def read_text(path: str) -> str:
    with open(path, "rb", buffering=0) as file:
        return file.readall().decode(errors="replace")


def _figures(path: str) -> dict[str, int]:
    return {name: int(figure) for name, figure in re.findall(r"^(\w+):? +(\d+)", read_text(path), re.MULTILINE)}


def _macos_room() -> Room:
    import ctypes

    percent, size = ctypes.c_uint(), ctypes.c_size_t(ctypes.sizeof(ctypes.c_uint))
    if ctypes.CDLL(None).sysctlbyname(b"kern.memorystatus_level", ctypes.byref(percent), ctypes.byref(size), None, 0):
        raise OSError
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return Room(total * percent.value // 100, total)


def _windows_room() -> Room:
    import ctypes

    # MEMORYSTATUSEX begins with its own length, and has the total and the free physical memory at 8.
    status = ctypes.create_string_buffer(struct.pack("<I", 64), 64)
    vars(ctypes)["windll"].kernel32.GlobalMemoryStatusEx(status)
    total, free = struct.unpack_from("<QQ", status.raw, 8)
    return Room(free, total)
