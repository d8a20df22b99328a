"""`planlearn mcp`."""

from typing import TYPE_CHECKING

from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal

if TYPE_CHECKING:
    from planlearn.app import Workspace


@command(model=True, json=False)
async def mcp(mine: "Workspace", terminal: Terminal) -> None:
    """Serve the agent to an MCP client, over standard input and output."""
    from planlearn.api.mcp_server import create_server

    await create_server(mine).run_stdio_async()
