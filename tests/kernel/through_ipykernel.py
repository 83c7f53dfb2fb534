"""Runs a JSON list of cells from stdin on real ipykernel, and prints each one's status and messages as JSON."""

import json
import queue
import sys

from jupyter_client.manager import start_new_kernel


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


def main():
    # nbclient does the same, and one of its notebooks checks it.
    manager, client = start_new_kernel(extra_arguments=["--HistoryManager.hist_file=:memory:"])
    try:
        json.dump([run_cell(manager, client, code) for code in json.load(sys.stdin)], sys.stdout)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


main()
