"""Times ipykernel through jupyter_client, with no notebook and no server.

Prints the milliseconds from launch to a first result, then those of one round trip for each line of input.
With --wait, it waits for the kernel to be ready first, as jupyter_client's own start_new_kernel() does.
"""

import asyncio
import sys
import time

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.manager import AsyncKernelManager


async def first_result(client: AsyncKernelClient) -> None:
    # Without wait_for_ready() output can be missed, so the result comes in the reply.
    client.execute("answer = 1 + 1", user_expressions={"answer": "answer"})
    reply = await client.get_shell_msg(timeout=60)
    assert reply["content"]["user_expressions"]["answer"]["data"]["text/plain"] == "2"


async def round_trip(client: AsyncKernelClient) -> None:
    request = client.execute("1 + 1")
    result = None
    while True:
        message = await client.get_iopub_msg(timeout=60)
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["msg_type"] == "execute_result":
            result = message["content"]["data"]["text/plain"]
        if message["content"].get("execution_state") == "idle":
            break
    await client.get_shell_msg(timeout=60)
    assert result == "2"


def report(start: float) -> None:
    print((time.perf_counter() - start) * 1000, flush=True)


async def main() -> None:
    start = time.perf_counter()
    manager = AsyncKernelManager(kernel_name="python3")
    await manager.start_kernel()
    client = manager.client()
    try:
        client.start_channels(hb=False)
        if "--wait" in sys.argv:
            await client.wait_for_ready(timeout=60)
        await first_result(client)
        report(start)
        await client.wait_for_ready(timeout=60)
        for _ in sys.stdin:
            start = time.perf_counter()
            await round_trip(client)
            report(start)
    finally:
        client.stop_channels()
        await manager.shutdown_kernel(now=True)


asyncio.run(main())
