"""How an MCP server is reached, over stdio or HTTP, and the secrets that it is handed."""

import os
import re
from collections.abc import Iterator
from contextlib import AsyncExitStack
from pathlib import Path
from typing import IO, Any, TextIO, cast
from urllib.parse import parse_qsl, urlsplit

import httpx2
from mcp import StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from pydantic import SecretStr

from planlearn.config.outside import McpServer
from planlearn.errors import UsageError
from planlearn.models.endpoint import is_loopback


class Transport:
    def __init__(self, name: str, config: McpServer, home: Path) -> None:
        self._config = config
        self._home = home
        self._env = _expanded(name, config.env)
        self._headers = _expanded(name, config.headers)

    @property
    def secrets(self) -> Iterator[str]:
        yield from self._env.values()
        yield from (word for value in self._headers.values() for word in value.split())
        if self._config.url:
            url = urlsplit(self._config.url.get_secret_value())
            yield from (url.geturl(), url.password or "")
            yield from (value for _, value in parse_qsl(url.query))

    async def open(self, stack: AsyncExitStack, errors: IO[bytes]) -> Any:
        """What an MCP client connects through. A command's standard error goes to `errors`."""
        config = self._config
        if config.url is None:
            start = StdioServerParameters(
                command=config.command or "", args=config.args, env=self._env, cwd=self._home
            )
            return stdio_client(start, cast(TextIO, errors))
        http = httpx2.AsyncClient(
            headers=self._headers,
            timeout=httpx2.Timeout(None, connect=10),
            trust_env=not is_loopback(config.host),
        )
        await stack.enter_async_context(http)
        return streamable_http_client(config.url.get_secret_value(), http_client=http)


def _expanded(server: str, values: dict[str, SecretStr]) -> dict[str, str]:
    """With each ${NAME} taken from the environment, so that the file need hold no key."""

    def variable(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise UsageError(f"The MCP server '{server}' needs {found[1]} in the environment.")
        return os.environ[found[1]].strip()

    return {
        name: re.sub(r"\$\{(\w+)\}", variable, value.get_secret_value())
        for name, value in values.items()
    }
