"""Times bare ipykernel, Kishu and dill on one frame. Takes the cells as JSON, and prints milliseconds as JSON."""

import json
import os
import statistics
import sys
import tempfile
import time

import nbformat
from jupyter_client.manager import start_new_kernel

job = json.loads(sys.argv[1])


def session(measure):
    with tempfile.TemporaryDirectory() as folder:
        notebook = os.path.join(folder, "n.ipynb")
        nbformat.write(nbformat.v4.new_notebook(), notebook)
        env = {**os.environ, "TEST_NOTEBOOK_PATH": notebook, "KISHU_PATH_ROOT": folder, "ENV_KISHU_TEST_MODE": "1"}
        manager, client = start_new_kernel(cwd=folder, env=env)

        def run(code):
            start = time.perf_counter()
            client.execute(code)
            while not client.shell_channel.socket.poll(1000):
                if not manager.is_alive():
                    raise MemoryError
            reply = client.get_shell_msg()["content"]
            assert reply["status"] == "ok", reply
            return (time.perf_counter() - start) * 1000

        try:
            return measure(run)
        except MemoryError:
            print(f"The kernel of {measure.__name__} has died, most likely for lack of memory.", file=sys.stderr)
            return {}
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def cells(run):
    run(job["make"])
    turns = [[run(code) for code in job["cells"]] for _ in range(job["samples"])]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def bare(run):
    times = cells(run)
    run("import dill; dill.dump_module('state.pkl')")
    return {"bare": times, "dill": run("del df; dill.load_module('state.pkl')")}


def kishu(run):
    run("from kishu import init_kishu; init_kishu()")
    times = cells(run)
    run(job["step"])
    # Kishu counts the cells after the one that starts it.
    before_step = 1 + job["samples"] * len(job["cells"])
    rewind = run(f"_kishu.checkout('1:0:{before_step}', skip_notebook=True)")
    run("assert df.shape[1] == 10")
    return {"kishu": times, "kishuRewind": rewind}


print(json.dumps({**session(bare), **session(kishu)}))
