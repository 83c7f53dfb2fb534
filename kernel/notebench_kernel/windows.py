"""What Windows needs in place of process groups, poll() and one encoding for all programs."""

import sys

if sys.platform == "win32":
    import _winapi
    import codecs
    import ctypes
    import msvcrt
    import os
    import struct
    import threading
    from collections.abc import Iterable
    from ctypes import wintypes
    from typing import Any

    EXTENDED_LIMIT_INFORMATION = 9
    KILL_ON_JOB_CLOSE = 0x2000
    LIMIT_FLAGS_OFFSET = 16
    PEEK_SECONDS = 0.02

    def bind_to_jobs(host_pid: int) -> None:
        """Puts the kernel and its future children in two jobs: one ends with the host, the other with the kernel."""
        host = _winapi.OpenProcess(_winapi.PROCESS_DUP_HANDLE, False, host_pid)
        move = _winapi.DUPLICATE_SAME_ACCESS | _winapi.DUPLICATE_CLOSE_SOURCE
        _winapi.DuplicateHandle(_winapi.GetCurrentProcess(), _join_new_job(), host, 0, False, move)
        _winapi.CloseHandle(host)
        _join_new_job()

    def _join_new_job() -> int:
        """Gives the job's only handle. Its processes are killed when that closes."""
        kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel32.CreateJobObjectW.restype = wintypes.HANDLE
        job: int = kernel32.CreateJobObjectW(None, None)
        limits = ctypes.create_string_buffer(144 if sys.maxsize > 2**32 else 112)
        struct.pack_into("I", limits, LIMIT_FLAGS_OFFSET, KILL_ON_JOB_CLOSE)
        handle, process = wintypes.HANDLE(job), wintypes.HANDLE(_winapi.GetCurrentProcess())
        if not (
            kernel32.SetInformationJobObject(handle, EXTENDED_LIMIT_INFORMATION, limits, len(limits))
            and kernel32.AssignProcessToJobObject(handle, process)
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        return job

    def roomy_pipe(size: int) -> tuple[int, int]:
        """That of `os.pipe` holds 4 KB, which would be all that a program gets to write between two peeks."""
        reader, writer = _winapi.CreatePipe(None, size)
        return msvcrt.open_osfhandle(reader, os.O_NOINHERIT), msvcrt.open_osfhandle(writer, os.O_NOINHERIT)

    class MixedDecoder(codecs.BufferedIncrementalDecoder):
        """Some programs write UTF-8, and others a code page. A line that is not UTF-8 is taken for the latter."""

        def __init__(self, code_page: str) -> None:
            super().__init__()
            self._legacy = codecs.getincrementaldecoder(code_page)("replace")

        def _buffer_decode(self, data: Any, errors: str, final: bool) -> tuple[str, int]:
            text, consumed = [], 0
            for line in data.splitlines(keepends=True):
                try:
                    piece, count = codecs.utf_8_decode(line, "strict", final)
                except UnicodeDecodeError:
                    piece, count = self._legacy.decode(line, final), len(line)
                text.append(piece)
                consumed += count
            return "".join(text), consumed

    class PipeWatch:
        """As its namesake in pipe_watch.py. Anonymous pipes cannot be waited for, only peeked at."""

        def __init__(self, descriptors: Iterable[int]) -> None:
            self._handles = {descriptor: msvcrt.get_osfhandle(descriptor) for descriptor in descriptors}
            self._woken = threading.Event()
            self.any_ready = self.ready

        def ready(self) -> list[int]:
            return [descriptor for descriptor, handle in self._handles.items() if _winapi.PeekNamedPipe(handle)[0]]

        def wait(self, seconds: float | None) -> None:
            if not self.ready() and self._woken.wait(PEEK_SECONDS):
                self._woken.clear()

        def wake(self) -> None:
            self._woken.set()
