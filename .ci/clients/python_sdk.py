"""Does for the Python SDK what libraries.mjs does for the others, with the same input and output."""

import json
import sys
from datetime import timedelta
from importlib.metadata import version

import anyio
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import PaginatedRequestParams


async def list_tools(session):
    page = await session.list_tools()
    tools = list(page.tools)
    while page.nextCursor is not None:
        page = await session.list_tools(params=PaginatedRequestParams(cursor=page.nextCursor))
        tools += page.tools
    return tools


async def offer_of(session, tool, calls):
    offer = {"name": tool.name, "description": tool.description, "schema": tool.inputSchema}
    try:
        if tool.name in calls:
            await session.call_tool(tool.name, calls[tool.name])
    except Exception as error:
        offer["callError"] = repr(error)
    return offer


async def measure(job):
    server = StdioServerParameters(command=job["command"], args=job["args"])
    calls = {call["tool"]: call["arguments"] for call in job["calls"]}
    # The SDK drops a reply that it cannot parse, and would wait for ever.
    async with stdio_client(server) as streams, ClientSession(*streams, read_timeout_seconds=timedelta(seconds=20)) as session:
        try:
            await session.initialize()
            return {"offers": [await offer_of(session, tool, calls) for tool in await list_tools(session)]}
        except Exception as error:
            return {"error": repr(error)}


async def main():
    servers = [await measure(job) for job in json.load(sys.stdin)]
    json.dump({"version": version("mcp"), "servers": servers}, sys.stdout)


anyio.run(main)
