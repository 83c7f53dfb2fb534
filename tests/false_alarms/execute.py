"""Runs notebooks in place with nbclient, each in its own folder, and prints those that ran to the end."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

SEED = "import random, numpy; random.seed(0); numpy.random.seed(0); del random, numpy"

is_seeded = sys.argv[1] == "seeded"
for path in map(Path, sys.argv[2:]):
    try:
        notebook = nbformat.read(path, 4)
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        client = NotebookClient(notebook, allow_errors=True, timeout=20, resources={"metadata": {"path": path.parent}})
        client.extra_arguments = [f"--IPKernelApp.exec_lines={SEED}"] if is_seeded else []
        nbformat.write(client.execute(), path)
    except Exception as error:
        print(f"{path.name}: {type(error).__name__}", file=sys.stderr)
    else:
        print(path, flush=True)
