"""Runs each notebook that is named on a line of input, in place, and answers "ran" or the error that stopped it."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

for line in sys.stdin:
    path = Path(line.rstrip("\n"))
    try:
        notebook = nbformat.read(path, 4)
        client = NotebookClient(
            notebook, kernel_name="python3", timeout=60, resources={"metadata": {"path": path.parent}}
        )
        nbformat.write(client.execute(), path)
    except Exception as error:
        print(getattr(error, "ename", type(error).__name__), flush=True)
    else:
        print("ran", flush=True)
