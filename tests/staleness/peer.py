"""Puts one case in kinds/ through ipyflow or marimo, and prints each cell's text once that has caught up."""

import asyncio
import json
import os
import queue
import sys
import tempfile
import time
from pathlib import Path


class Ipyflow:
    """Runs what its schedule calls ready, from the top down, as its front end does. Modules are left to autoreload."""

    def __init__(self):
        from ipyflow.shell import IPyflowInteractiveShell
        from ipyflow.singletons import flow

        self.shell = IPyflowInteractiveShell.instance()
        self.shell.displayhook.write_output_prompt = self.shell.displayhook.write_format_data = lambda *_, **__: None
        self.shell.run_line_magic("load_ext", "autoreload")
        self.shell.run_line_magic("autoreload", "2")
        self.flow = flow()
        self.flow.initialize(interface="jupyterlab", exec_schedule="hybrid_dag_liveness_based")
        self.cells, self.texts = {}, {}

    def schedule(self):
        cells = {id: {"index": at, "content": code, "type": "code"} for at, (id, code) in enumerate(self.cells.items())}
        return self.flow.comm_manager.handle_compute_exec_schedule({"cell_metadata_by_id": cells})

    async def run(self, id, code):
        if id != "scratch":
            self.cells[id] = code
        self.schedule()
        self.flow.set_active_cell(id)
        # It takes `sys.stdout` for itself.
        with tempfile.TemporaryFile() as text:
            os.dup2(text.fileno(), 1)
            result = self.shell.run_cell(code, store_history=True, cell_id=id)
            sys.stdout.flush()
            os.dup2(2, 1)
            text.seek(0)
            self.texts[id] = text.read().decode() if result.success else None

    async def delete(self, id):
        del self.cells[id]

    async def catch_up(self):
        for _ in range(3 * len(self.cells)):
            ready = self.schedule()["ready_cells"]
            if (id := next((id for id in self.cells if id in ready), None)) is None:
                return
            await self.run(id, self.cells[id])


class Marimo:
    """Runs a cell's descendants by itself, and reloads modules."""

    def __init__(self):
        from marimo._ast.app_config import _AppConfig
        from marimo._config.manager import get_default_config_manager
        from marimo._messaging.types import KernelStreams, NoopStream
        from marimo._runtime import commands
        from marimo._runtime.kernel_lifecycle import KernelArgs, create_kernel
        from marimo._session.model import SessionMode

        config = get_default_config_manager(current_path=None).get_config()
        config.runtime.auto_reload = "autorun"
        self.commands, self.texts = commands, {}
        self.kernel, self.context = create_kernel(
            KernelArgs(
                streams=KernelStreams(stream=NoopStream(), stdout=None, stderr=None, stdin=None),
                debugger=None,
                configs={},
                app_metadata=commands.AppMetadata({}, {}, _AppConfig(), filename=os.path.abspath("n.py")),
                user_config=config,
                mode=SessionMode.EDIT,
                control_queue=queue.Queue(),
                set_ui_element_queue=queue.Queue(),
                virtual_file_storage=None,
            )
        )
        self.runs = {}
        sys.stdout = self

    def write(self, text):
        if execution := self.context.execution_context:
            if self.runs.get(execution.cell_id) is not execution:
                self.runs[execution.cell_id], self.texts[execution.cell_id] = execution, ""
            self.texts[execution.cell_id] += text

    def flush(self):
        pass

    async def run(self, id, code):
        if id == "scratch":
            await self.kernel.run_scratchpad(code)
            return
        self.texts[id] = ""
        await self.kernel.run([self.commands.ExecuteCellCommand(id, code)])
        self.note_failures()

    def note_failures(self):
        for id in self.texts:
            cell = self.kernel.graph.cells.get(id)
            if cell is None or id in self.kernel.errors or cell.run_result_status != "success":
                self.texts[id] = None

    async def delete(self, id):
        await self.kernel.delete_cell(self.commands.DeleteCellCommand(id))

    async def catch_up(self):
        await self.kernel.run_stale_cells()
        self.note_failures()


async def play(peer, case):
    cells = {f"c{at}": code for at, code in enumerate(case["cells"])}
    for id, code in cells.items():
        await peer.run(id, code)
    if any(peer.texts[id] is None for id in cells):
        return None
    if "scratch" in case:
        await peer.run("scratch", case["scratch"])
    if "rerun" in case:
        await peer.run(case["rerun"], cells[case["rerun"]])
    for name, text in case.get("write", {}).items():
        # Both notice a module by its time of writing, and marimo looks once a second.
        time.sleep(1.5)
        Path(name).write_text(text)
        time.sleep(2.5)
    for at, code in case.get("edit", {}).items():
        if code is None:
            await peer.delete(f"c{at}")
            del cells[f"c{at}"]
        else:
            await peer.run(f"c{at}", code)
    await peer.catch_up()
    return [peer.texts[id] for id in cells]


sys.path.insert(0, os.getcwd())
sys.dont_write_bytecode = True
output = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
name, case = sys.argv[1], json.loads(sys.argv[2])
if name == "marimo":

    async def main():
        return await play(Marimo(), case)

    texts = asyncio.run(main())
else:
    # IPython runs a loop of its own for each cell.
    try:
        play(Ipyflow(), case).send(None)
    except StopIteration as end:
        texts = end.value
print(json.dumps(texts), file=output, flush=True)
os._exit(0)
