"""Runs a JSON list of cells from stdin on real ipykernel, and prints each one's status and messages as JSON."""

import json
import queue
import sys
import tempfile

from jupyter_client.manager import KernelManager


def run_cell(manager, client, code):
    request = client.execute(code, allow_stdin=False, stop_on_error=False)
    messages = []
    while True:
        try:
            message = client.get_iopub_msg(timeout=1)
        except queue.Empty:
            if manager.is_alive():
                continue
            return {"status": "died", "messages": messages}
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["content"].get("execution_state") == "idle":
            break
        messages.append({"type": message["msg_type"], "content": message["content"]})
        # What the other side of the comparison does too.
        if message["msg_type"] == "stream" and "interrupt me" in message["content"]["text"]:
            manager.interrupt_kernel()
    while (reply := client.get_shell_msg())["parent_header"]["msg_id"] != request:
        pass
    return {"status": reply["content"]["status"], "messages": messages}


def main(folder):
    # Another test could take a port between its choice and its use.
    manager = KernelManager(transport="ipc", ip=f"{folder}/socket")
    # nbclient does the same, and one of its notebooks checks it.
    manager.start_kernel(extra_arguments=["--HistoryManager.hist_file=:memory:"])
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        json.dump([run_cell(manager, client, code) for code in json.load(sys.stdin)], sys.stdout)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


with tempfile.TemporaryDirectory() as folder:
    main(folder)
