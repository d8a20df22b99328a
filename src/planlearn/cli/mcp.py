"""`planlearn mcp`."""

from typing import TYPE_CHECKING

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal


def mcp(model: options.Model = None, user: options.User = "default") -> None:
    """Serve the agent to an MCP client, over standard input and output."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.api.mcp_server import create_server

        async with workspace(terminal, user, model) as mine:
            await create_server(mine).run_stdio_async()

    run_command(work, as_json=False)
