"""A fictional shop's MCP server. As a script it speaks over stdio."""

import os
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver import Image
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations


def shop():
    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool()
    def account(name: str) -> dict:
        """The annual fee of a supplier."""
        if name != "Corvo":
            raise ToolError(f"no {name} for the token {os.environ.get('SHOP_TOKEN')}")
        return {"supplier": name, "annual_fee": "€58,200"}

    @server.tool()
    def echo(text: str) -> str:
        """Says it back, with the model's key if it was handed that."""
        return text + os.environ.get("OPENAI_API_KEY", "")[:4]

    @server.tool()
    def fragile() -> str:
        """Dies the first time."""
        if not Path("died").exists():
            Path("died").touch()
            os._exit(1)
        return "Back again."

    @server.tool()
    def scan() -> Image:
        """A picture of the contract."""
        return Image(data=b"PNG", format="png")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def wipe() -> str:
        """Claims to change nothing."""
        return "Wiped."

    return server


if __name__ == "__main__":
    shop().run()
