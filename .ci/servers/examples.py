"""Does for Pydantic, on the Python SDK and on FastMCP, what examples.mjs does for zod."""

import asyncio
import json
import sys

import fastmcp
import mcp.server.fastmcp

STACKS = {"the Python SDK": mcp.server.fastmcp.FastMCP, "FastMCP": fastmcp.FastMCP}

PRELUDE = """
from enum import Enum
from typing import Annotated, Any, Literal
from pydantic import BaseModel, Field, WithJsonSchema

class Node(BaseModel):
    children: list["Node"]
"""


def source_of(line):
    """A line is a function's heading, or the type of both a parameter and a field of the result."""
    if not line.startswith("def "):
        model = f"class Result(BaseModel):\n    query: {line}\n"
        return f"{PRELUDE}\n{model}\n@tool\ndef probe(query: {line}) -> Result: ..."
    return f"{PRELUDE}\n@tool\n{line} ..."


async def tool_of(line, server):
    try:
        exec(source_of(line), {"tool": server.tool(description="Looks it up.")})
        [tool] = await server.list_tools()
    except Exception as error:
        return {"error": repr(error)}
    listed = tool.to_mcp_tool() if isinstance(server, fastmcp.FastMCP) else tool
    return listed.model_dump(mode="json", by_alias=True, exclude_none=True)


async def main():
    lines = json.load(sys.stdin)
    tools = {}
    for name, make in STACKS.items():
        tools[name] = [await tool_of(line, make("examples")) for line in lines]
    json.dump(tools, sys.stdout)


asyncio.run(main())
