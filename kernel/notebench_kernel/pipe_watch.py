"""Tells when the capture pipes hold something."""

import sys

__all__ = ["PipeWatch"]

if sys.platform == "win32":
    from .windows import PipeWatch

else:
    import os
    import select
    import struct
    from collections.abc import Callable, Collection
    from contextlib import suppress
    from functools import partial

    from .descriptors import private_copy, private_pipe
    from .libc import libc_function

    class PipeWatch:
        def __init__(self, descriptors: Collection[int]) -> None:
            self._descriptors = descriptors
            self._woken, self._waker = private_pipe()
            os.set_blocking(self._waker, False)
            self._waiter = _poller([*descriptors, self._woken])
            self.any_ready: Callable[[], object] = self.ready
            # This is asked at every print. Python's poll() gives up the GIL, and beside a busy thread it would take
            # 5 ms each time to get it back.
            if sys.platform == "linux" and (epoll_wait := libc_function("epoll_wait")):
                import ctypes

                # A quarter cheaper than poll(), which has to set up its table at every call.
                with select.epoll() as epoll:
                    for descriptor in descriptors:
                        epoll.register(descriptor, select.EPOLLIN)
                    self.any_ready = partial(epoll_wait, private_copy(epoll.fileno()), (ctypes.c_char * 16)(), 1, 0)
            elif poll := libc_function("poll"):
                import ctypes

                table = b"".join(struct.pack("ihh", descriptor, select.POLLIN, 0) for descriptor in descriptors)
                self.any_ready = partial(poll, ctypes.create_string_buffer(table), len(descriptors), 0)

        def ready(self) -> list[int]:
            return [descriptor for descriptor, _ in _poller(self._descriptors).poll(0)]

        def wait(self, seconds: float | None) -> None:
            """Returns when a pipe holds something, `wake` is called or the time is up. For one thread only."""
            if self._woken in dict(self._waiter.poll(None if seconds is None else seconds * 1000)):
                os.read(self._woken, 256)

        def wake(self) -> None:
            with suppress(BlockingIOError):
                os.write(self._waker, b"!")

    def _poller(descriptors: Collection[int]) -> "select.poll":
        poller = select.poll()
        for descriptor in descriptors:
            poller.register(descriptor, select.POLLIN)
        return poller
