"""Plain tools on the Python SDK, over stdio, for the tests of `dryfit call`."""

from datetime import UTC, datetime

from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ToolAnnotations
from pydantic import BaseModel

server = FastMCP("tides")
tool = server.tool(description="Reads a tide gauge.", annotations=ToolAnnotations(readOnlyHint=True))


class Reading(BaseModel):
    port: str
    height: float
    at: datetime
    note: str | None = None


@tool
async def text(port: str, ctx: Context) -> str:
    await ctx.info("reading the gauge")
    return f"High tide in {port} is at noon."


@tool
def record(port: str) -> Reading:
    return Reading(port=port, height=2, at=datetime(2026, 1, 2, tzinfo=UTC))


@tool
def number(port: str) -> int:
    return len(port)


@tool
def names(port: str) -> list[str]:
    return [port, "Brest"]


@tool
def no_names(port: str) -> list[str]:
    return []


@tool
def untyped(port: str):
    return {"port": port, "open": True}


@tool
def nothing(port: str) -> None:
    return None


@tool
def broken(port: str) -> str:
    raise ValueError("the gauge is down")


server.run()
