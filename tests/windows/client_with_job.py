"""Relays to a server that it keeps in a job, and kills all in that at the end, as Codex and Python's MCP SDK do."""

import ctypes
import struct
import subprocess
import sys
from ctypes import wintypes

EXTENDED_LIMIT_INFORMATION = 9
KILL_ON_JOB_CLOSE = 0x2000
CREATE_SUSPENDED = 4

kernel32, ntdll = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll")
kernel32.CreateJobObjectW.restype = wintypes.HANDLE
job = wintypes.HANDLE(kernel32.CreateJobObjectW(None, None))
limits = ctypes.create_string_buffer(144)
struct.pack_into("I", limits, 16, KILL_ON_JOB_CLOSE)
assert kernel32.SetInformationJobObject(job, EXTENDED_LIMIT_INFORMATION, limits, len(limits))

server = subprocess.Popen(
    sys.argv[1:], stdin=subprocess.PIPE, bufsize=0, stdout=1, stderr=2, creationflags=CREATE_SUSPENDED
)
handle = wintypes.HANDLE(server._handle)
assert kernel32.AssignProcessToJobObject(job, handle)
ntdll.NtResumeProcess(handle)
server.stdin.writelines(sys.stdin.buffer)
server.stdin.close()
server.wait()
assert kernel32.TerminateJobObject(job, 1)
