"""Sees to it that nothing outlives the host.

The guard is a process, because no thread runs while a cell holds the GIL and none is left after a crash.
It keeps a copy of all that is imported before it forks, so it and its imports do without `typing`, `contextlib` and
the enums of `signal`, which would add half to its memory.
"""

import os
import sys
import time

from .descriptors import PIPE_BYTES, Descriptors
from .libc import libc_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import NoReturn
else:
    import _signal as signal

# How long a kernel has to run its exit handlers once the host has closed its pipe or died.
GRACE_SECONDS = 1.0
STEP_SECONDS = 0.05
PR_SET_CHILD_SUBREAPER = 36
# These processes outlast a crash, for as long as it takes to save the variables. notebench_observer/holder.py has them.
CHECKPOINT_NAME = b"notebench-past"

if sys.platform == "win32":
    from .windows import bind_to_jobs

    def start_guard(descriptors: Descriptors, host_pid: int) -> None:
        bind_to_jobs(host_pid)

else:
    import select

    def start_guard(descriptors: Descriptors, host_pid: int) -> None:
        """Forks, and returns only in the process that is to be the kernel."""
        # An interrupt goes to the whole process group. The kernel installs a handler of its own later.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform == "linux":
            # As the parent of the kernel, the guard inherits every orphan, even one in a session of its own.
            if prctl := libc_function("prctl"):
                prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            if kernel := os.fork():
                _guard_as_parent(kernel, descriptors)
        # macOS's frameworks refuse to work in a forked process, so there the kernel has to be the original.
        elif os.fork() == 0:
            _guard_as_child(descriptors)

    def _guard_as_child(descriptors: Descriptors) -> None:
        hangup = select.poll()
        hangup.register(descriptors.requests, select.POLLHUP)
        while not hangup.poll(500):
            pass
        time.sleep(GRACE_SECONDS)
        os.killpg(0, signal.SIGKILL)

    def _guard_as_parent(kernel: int, descriptors: Descriptors) -> None:
        parent = os.getppid()
        status, was_asked = _wait_for_end(kernel, descriptors.requests)
        _kill_descendants(spared=None if was_asked else CHECKPOINT_NAME)
        _pass_on_last_words(descriptors)
        if os.getppid() != parent:
            # The host ends the group if it is there to do so. That matters where prctl() is not to be had.
            os.killpg(0, signal.SIGKILL)
        exit_with(os.waitstatus_to_exitcode(status))

    def _wait_for_end(kernel: int, requests: int) -> tuple[int, bool]:
        """Gives the kernel's wait status, and whether the host had hung up. If it stays after that, it is killed."""
        signalled, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        # The guard has to outlast the kernel, so it passes these on.
        endings = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
        for number in (signal.SIGCHLD, *endings):
            signal.signal(number, lambda *_: None)
        events = select.poll()
        events.register(signalled, select.POLLIN)
        events.register(requests, select.POLLHUP)
        # Counted in steps, so that a machine which stalls does not use up the kernel's grace.
        waited: float | None = None
        while True:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if pid == kernel:
                return status, waited is not None
            if pid:
                continue
            ready = dict(events.poll(None if waited is None else STEP_SECONDS * 1000))
            if signalled in ready:
                for ending in set(os.read(signalled, 256)).intersection(endings):
                    os.kill(kernel, ending)
            if requests in ready:
                events.unregister(requests)
                waited, stepped_at = 0.0, time.monotonic()
            if waited is None:
                continue
            waited += min(time.monotonic() - stepped_at, STEP_SECONDS)
            stepped_at = time.monotonic()
            if waited >= GRACE_SECONDS:
                os.kill(kernel, signal.SIGKILL)

    def _kill_descendants(spared: bytes | None) -> None:
        """Each round orphans the next generation, which thereby becomes the guard's own children."""
        try:
            while True:
                if os.waitpid(-1, os.WNOHANG)[0]:
                    continue
                killed = [pid for pid in _children(spared) if _kill(pid)]
                if not killed:
                    return
                for pid in killed:
                    os.waitpid(pid, 0)
        except ChildProcessError:
            pass

    def _children(spared: bytes | None) -> list[int]:
        children = []
        for name in filter(str.isdigit, os.listdir("/proc")):
            try:
                with open(f"/proc/{name}/stat", "rb") as stat:
                    head, _, fields = stat.read().rpartition(b")")
                    parent = int(fields.split()[1])
            except (OSError, IndexError):
                continue
            if parent == os.getpid() and head.partition(b"(")[2] != spared:
                children.append(int(name))
        return children

    def _kill(pid: int) -> bool:
        try:
            os.kill(pid, signal.SIGKILL)
        except PermissionError:
            return False
        return True

    def _pass_on_last_words(descriptors: Descriptors) -> None:
        """What C code writes just before it aborts is still in the capture pipes."""
        for descriptor in descriptors.captured:
            os.set_blocking(descriptor, False)
            try:
                os.write(descriptors.log, os.read(descriptor, PIPE_BYTES)[-2000:])
            except OSError:
                continue


def exit_with(code: int) -> "NoReturn":
    """Ends this process as its child ended, so that the host learns how. A negative code is a signal."""
    if sys.platform != "win32" and code < 0:
        import resource

        # This process's core file would replace the kernel's.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -code != signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
        os.kill(os.getpid(), -code)
    os._exit(code)
