"""Starts ipykernel, leaves it idle for some milliseconds, and times one cell. Prints that time and the cell's text."""

import json
import sys
import time
from typing import Any

from jupyter_client.manager import run_kernel

pause, source = sys.argv[1:]
printed: list[str] = []


def keep(message: dict[str, Any]) -> None:
    printed.append(message["content"].get("text", ""))


with run_kernel(kernel_name="python3") as client:
    time.sleep(int(pause) / 1000)
    start = time.perf_counter()
    client.execute_interactive(source, output_hook=keep, timeout=60)
    print(json.dumps([(time.perf_counter() - start) * 1000, "".join(printed)]))
