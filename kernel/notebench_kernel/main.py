"""The order in which a kernel starts."""

import faulthandler
import gc
import os
import sys

from .descriptors import Descriptors
from .guard import start_guard


def main() -> None:
    # Settings come in the environment and are taken out of it, so that a cell sees a plain `sys.argv` and `os.environ`.
    supplement = os.environ.pop("NOTEBENCH_SUPPLEMENT", None)
    python_path = os.environ.pop("NOTEBENCH_PYTHONPATH", None)
    host_pid = int(os.environ.pop("NOTEBENCH_HOST_PID"))
    own_folder = os.path.dirname(os.path.dirname(__file__))
    spellings = (own_folder, os.path.realpath(own_folder))
    sys.path[:] = [entry for entry in sys.path if entry not in spellings]
    if supplement:
        sys.path.append(supplement)

    descriptors = Descriptors()
    start_guard(descriptors, host_pid)
    faulthandler.enable(descriptors.log, all_threads=False)

    from .environment import open_notebook_folder, prepare_environment, report_environment
    from .quick_import import import_ipython

    prepare_environment(own_folder, supplement)
    import_ipython()

    from .exact_tables import add_exact_tables
    from .kernel import Kernel

    kernel = Kernel(descriptors, spare_ipython_folder=os.path.join(own_folder, "ipython"))
    add_exact_tables(kernel.shell.display_formatter)
    report_environment(kernel.outlet.send)
    gc.freeze()
    gc.enable()
    open_notebook_folder(python_path)
    try:
        kernel.serve()
    except Exception:
        import traceback

        # `sys.stderr` leads to a cell, through the very machinery that has failed.
        os.write(descriptors.log, traceback.format_exc().encode(errors="replace"))
        sys.exit(1)
