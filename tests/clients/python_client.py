"""Makes the calls that PLAN lists with the official Python client, and prints what came back as JSON."""

import asyncio
import json
import os
from contextlib import AsyncExitStack
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client


async def follow(plan):
    progress = []

    async def note(_done, _total, message):
        progress.append(message)
        if message.startswith("Running"):
            Path(plan["gate"]).touch()

    async with AsyncExitStack() as stack:
        if http := plan.get("http"):
            # The library's own timeout of 5 s is shorter than a call may take.
            web = await stack.enter_async_context(httpx2.AsyncClient(headers=http["headers"], timeout=60))
            transport = streamable_http_client(http["url"], http_client=web)
        else:
            transport = stdio_client(StdioServerParameters(**plan["stdio"]))
        client = await stack.enter_async_context(Client(transport))
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(**call, progress_callback=note) for call in plan["calls"]]
        return {
            "version": client.protocol_version,
            "tools": tools,
            "results": [result.model_dump(mode="json", by_alias=True) for result in results],
            "progress": progress,
        }


print(json.dumps(asyncio.run(follow(json.loads(os.environ["PLAN"])))))
