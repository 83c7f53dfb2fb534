"""Runs cells from the top in a bare IPython, each time in a new process. A line of JSON asks, and one answers."""

import contextlib
import importlib
import io
import json
import os
import pickle
import signal
import sys
import time
import zlib

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

sys.dont_write_bytecode = True
os.environ["MPLBACKEND"] = "agg"
# Only imported here: a library that had started its threads would hang in a forked process.
for library in sys.argv[1:]:
    importlib.import_module(library)


def is_own(shell, name):
    return not name.startswith("_") and name not in shell.user_ns_hidden


def describe(value):
    """Only tells which reruns were needless, so a value that cannot be pickled may pass for unchanged."""
    try:
        return zlib.crc32(pickle.dumps(value))
    except Exception:
        return type(value).__name__


def run(folder, cells):
    os.chdir(folder)
    sys.path.insert(0, folder)
    shell = InteractiveShell.instance()
    shell.displayhook.write_output_prompt = lambda *_, **__: None
    # An error in showing a result is not the cell's own.
    raised = []
    shell.showtraceback = lambda *_, **__: raised.append(sys.exc_info()[1])
    shell.display_pub.publish = lambda *_, **__: None
    shown = []
    shell.displayhook.write_format_data = lambda data, _=None: shown.append(data.get("text/plain"))
    results, values = [], {}
    for source in cells:
        started = time.perf_counter()
        shown.clear()
        raised.clear()
        with capture_output(display=False) as captured:
            result = shell.run_cell(source, store_history=True)
        error = result.error_before_exec or result.error_in_exec or next(iter(raised), None)
        seconds = time.perf_counter() - started
        earlier, values = (
            values,
            {name: describe(value) for name, value in shell.user_ns.items() if is_own(shell, name)},
        )
        changes = {name: value for name, value in values.items() if earlier.get(name) != value}
        results.append(
            {
                "text": captured.stdout,
                "result": "".join(filter(None, shown)),
                "error": error and type(error).__name__,
                "seconds": seconds,
                "changes": changes,
            }
        )
    return results


InteractiveShell.instance(ipython_dir=os.environ["IPYTHONDIR"]).history_manager.enabled = False
for line in sys.stdin:
    if child := os.fork():
        if os.waitpid(child, 0)[1]:
            print("null", flush=True)
        continue
    signal.alarm(int(os.environ["SECONDS"]))
    sys.stdin = io.StringIO()
    with contextlib.redirect_stdout(sys.stderr):
        answer = run(**json.loads(line))
    print(json.dumps(answer), flush=True)
    os._exit(0)
