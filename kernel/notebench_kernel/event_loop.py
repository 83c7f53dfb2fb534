"""One asyncio loop for the life of the kernel, made only once something imports asyncio."""

from __future__ import annotations

import contextvars
import os
import signal
import sys
import threading
from collections.abc import Coroutine
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from .descriptors import FIRST_PRIVATE
from .import_hooks import when_imported
from .inbox import Inbox

if TYPE_CHECKING:
    import asyncio


class EventLoop:
    """The loop turns between requests and during a cell that awaits.

    During any other cell it only counts as running, as in ipykernel, so that the cell can create tasks.
    """

    def __init__(self, inbox: Inbox) -> None:
        # Whether an interrupt has cancelled the cell that is running.
        self.cancelled = False
        self._inbox = inbox
        self._loop: asyncio.AbstractEventLoop | None = None
        self._counts_as_running = False
        self._idle = False
        inbox.on_request = self._wake
        when_imported("asyncio", self._create)

    @property
    def asyncio_loop(self) -> asyncio.AbstractEventLoop:
        import asyncio  # noqa: F401 - importing it is what makes the loop

        assert self._loop
        return self._loop

    def count_as_running(self, running: bool) -> None:
        if not self._loop:
            return
        import asyncio

        if self._loop.is_closed():
            self._loop = type(self._loop)()
        if sys.platform == "win32":
            # There a signal does not end the loop's wait for its sockets, unless it is written to one.
            signal.set_wakeup_fd(vars(self._loop)["_csock"].fileno(), warn_on_full_buffer=False)
        self._counts_as_running = running
        asyncio._set_running_loop(self._loop if running else None)

    def turn_until_request(self) -> None:
        if not (loop := self._loop):
            return
        self.count_as_running(False)
        self._idle = True
        try:
            while not loop.is_closed():
                # Even with a request waiting, tasks get one turn between cells.
                loop.call_soon(self._stop_if_idle)
                # An interrupt or a sys.exit() in a background task ends that task, not the kernel.
                with suppress(KeyboardInterrupt, SystemExit):
                    loop.run_forever()
                if self._inbox.has_request():
                    return
        finally:
            self._idle = False

    def run(self, cell: Coroutine[Any, Any, Any]) -> Any:
        """IPython's `loop_runner`."""
        import asyncio

        loop = self._loop
        if not loop or not self._counts_as_running or threading.current_thread() is not threading.main_thread():
            cell.close()
            raise RuntimeError("This event loop is already running")

        async def run_and_capture() -> tuple[Any, contextvars.Context]:
            return await cell, contextvars.copy_context()

        self.count_as_running(False)
        try:
            task = asyncio.ensure_future(run_and_capture(), loop=loop)
            task.add_done_callback(lambda _: loop.stop())
            while not task.done():
                try:
                    loop.run_forever()
                except KeyboardInterrupt:
                    self.cancelled = True
                    task.cancel()
                except SystemExit:
                    continue
        finally:
            self.cancelled = False
            self.count_as_running(True)
        if task.cancelled():
            raise KeyboardInterrupt
        result, context = task.result()
        # A task works on a copy of the context, and settings such as NumPy's print options live there.
        for variable, value in context.items():
            variable.set(value)
        return result

    def _create(self, _: object) -> None:
        import asyncio

        owner = self

        # The selector loop on Windows too: ipykernel's choice, and the one that tornado and pyzmq need.
        class KernelLoop(asyncio.SelectorEventLoop):
            def is_running(self) -> bool:
                return owner._counts_as_running or super().is_running()

        with _only_private_numbers():
            self._loop = KernelLoop()
        if threading.current_thread() is threading.main_thread():
            self.count_as_running(True)
        else:
            # The main thread may be waiting for a request, with no loop to turn so far.
            self._inbox.nudge()

    def _wake(self) -> None:
        if self._loop and self._idle:
            # A task may have closed the loop.
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._stop_if_idle)

    def _stop_if_idle(self) -> None:
        if self._loop and self._idle and self._inbox.has_request():
            self._loop.stop()


def _only_private_numbers() -> ExitStack:
    """Takes up the low descriptors until its exit, so that the loop's own get high ones."""
    taken = ExitStack()
    try:
        descriptor = 0
        while sys.platform != "win32" and descriptor < FIRST_PRIVATE:
            taken.callback(os.close, descriptor := os.open(os.devnull, os.O_RDONLY))
    except OSError:
        # The process's limit is too low for that.
        taken.close()
    return taken
