"""The order in which the bridge starts and ends."""

import json
import os
import sys

from notebench_kernel.descriptors import Descriptors
from notebench_kernel.guard import exit_with, start_guard


def main() -> None:
    # Taken out of the environment, which the kernel inherits.
    settings = json.loads(os.environ.pop("NOTEBENCH_BRIDGE"))
    if supplement := settings.get("supplement"):
        # First, unlike the sidecar's: no code of the user's runs here, so none of their packages need to win.
        sys.path.insert(0, supplement)

    descriptors = Descriptors()
    start_guard(descriptors, settings["hostPid"])
    # What the kernel writes to its own stdout belongs in the log, not among the messages.
    os.dup2(2, 1)

    from .host import Host
    from .process import KernelProcess
    from .relay import Relay

    host = Host(descriptors)
    try:
        process = KernelProcess(settings["folder"], settings["argv"], settings["connectionFile"])
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        exit_with(1)
    try:
        Relay(host, process).serve()
    except BrokenPipeError:
        pass
    finally:
        status = process.stop()
    exit_with(status)
