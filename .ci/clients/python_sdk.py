"""Does for the Python SDK what libraries.mjs does for the others, with the same input and output."""

import json
import sys
from importlib.metadata import version

import anyio
import httpx
from mcp import ClientSession, StdioServerParameters
from mcp.client.auth import OAuthClientProvider
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamablehttp_client
from mcp.shared.auth import OAuthClientMetadata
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
            offer["result"] = str((await session.call_tool(tool.name, calls[tool.name])).model_dump())
    except Exception as error:
        offer["callError"] = repr(error)
        offer["result"] = str(getattr(error, "error", ""))
    return offer


class NoTokens:
    """The storage of a user who has never logged in."""

    async def get_tokens(self):
        return None

    async def get_client_info(self):
        return None


def login_of(job):
    metadata = OAuthClientMetadata(redirect_uris=["http://127.0.0.1/callback"])
    return OAuthClientProvider(job["url"], metadata, NoTokens()) if job["login"] else None


def http_client(**options):
    """The SDK's own client, less the loading of certificates, which takes 20 ms a server."""
    return httpx.AsyncClient(follow_redirects=True, verify=False, **options)


def transport_of(job):
    if "url" not in job:
        return stdio_client(StdioServerParameters(command=job["command"], args=job["args"]))
    connect = sse_client if job["old"] else streamablehttp_client
    return connect(job["url"], auth=login_of(job), httpx_client_factory=http_client)


async def cancel_after_idle(scope, ms):
    """Waits in short steps, so the time in which other servers keep this process busy does not count."""
    step = 100
    for _ in range(0, ms, step):
        await anyio.sleep(step / 1000)
    scope.cancel()


async def measure(job):
    calls = {call["tool"]: call["arguments"] for call in job["calls"]}
    outcome = {}
    try:
        # The SDK drops a reply that it cannot parse, and would wait for ever.
        async with anyio.create_task_group() as limited:
            limited.start_soon(cancel_after_idle, limited.cancel_scope, job["limitMs"])
            async with transport_of(job) as streams, ClientSession(*streams[:2]) as session:
                await session.initialize()
                outcome["offers"] = [await offer_of(session, tool, calls) for tool in await list_tools(session)]
            limited.cancel_scope.cancel()
    except Exception as error:
        outcome["error"] = repr(error)
    return outcome or {"error": f"no tools within the limit of {job['limitMs']} ms"}


async def main():
    given = json.load(sys.stdin)
    servers = [None] * len(given["jobs"])
    waiting = enumerate(given["jobs"])

    async def work():
        for index, job in waiting:
            servers[index] = await measure(job)

    async with anyio.create_task_group() as workers:
        for _ in range(given["atOnce"]):
            workers.start_soon(work)
            await anyio.sleep(0.005)
    json.dump({"version": version("mcp"), "servers": servers}, sys.stdout)


anyio.run(main)
