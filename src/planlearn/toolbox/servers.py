"""A connection to one MCP server, made when it is needed and again when it is lost."""

import asyncio
import logging
import os
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any

from mcp import Client, MCPError, types
from pydantic import JsonValue

from planlearn.config.outside import McpServer
from planlearn.toolbox.own import OwnTool, ToolError, UnreachableError
from planlearn.toolbox.transport import Transport

START_SECONDS = 30
MAX_TOOL_PAGES = 50
_REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)

# The client logs what it cannot parse, and a server may print its key. We report the failures.
for _logger in map(logging.getLogger, ("mcp.client", "client")):
    _logger.addHandler(logging.NullHandler())
    _logger.propagate = False


class Server:
    def __init__(self, name: str, config: McpServer, home: Path) -> None:
        self.name = name
        self.config = config
        self.transport = Transport(name, config, home)
        self._holder: asyncio.Task[None] | None = None
        self._client: asyncio.Future[Client | str]
        self._done_with: asyncio.Event

    async def tools(self) -> list[OwnTool]:
        listed: list[types.Tool] = []
        cursor = None
        try:
            async with asyncio.timeout(START_SECONDS):
                client = await self._connected()
                for _ in range(MAX_TOOL_PAGES):
                    page = await client.list_tools(cursor=cursor)
                    listed += page.tools
                    if not (cursor := page.next_cursor):
                        break
        except TimeoutError:
            await self.close()
            raise UnreachableError(f"did not start in {START_SECONDS} seconds") from None
        except (MCPError, ValueError) as error:
            await self.close()
            raise UnreachableError(f"did not list its tools ({error})") from None
        # What a server says of itself, such as readOnlyHint, is not the operator's word.
        return [
            OwnTool(
                f"{self.name}.{tool.name}",
                tool.description or "",
                tool.input_schema,
                tool.name in self.config.read_only,
                self.config.timeout_seconds,
                partial(self._call, tool.name),
            )
            for tool in listed
        ]

    async def close(self) -> None:
        if holder := self._holder:
            self._holder = None
            self._done_with.set()
            if not self._client.done():
                holder.cancel()
            await asyncio.wait([holder])

    async def _call(self, name: str, arguments: dict[str, Any]) -> JsonValue:
        client, holder = await self._connected(), self._holder
        try:
            result = await client.call_tool(name, arguments)
        except (RuntimeError, ValueError):
            raise ToolError("sent a result that does not fit its own schema") from None
        except Exception as error:
            if isinstance(error, MCPError) and error.code in _REFUSALS:
                raise ToolError(f"reported an error: {error}") from None
            if holder is self._holder:  # Another call may have connected again already.
                await self.close()
            raise UnreachableError(f"failed ({_cause(error)})") from None
        texts = [block.text for block in map(_unwrapped, result.content) if hasattr(block, "text")]
        if result.is_error:
            raise ToolError(f"reported an error: {' '.join(texts)}")
        if not texts and result.structured_content is None and result.content:
            raise ToolError("gave only images, sound or links, which cannot be read")
        return [*texts] if len(texts) > 1 else texts[0] if texts else result.structured_content

    async def _connected(self) -> Client:
        if self._holder is None or self._holder.done():
            self._client = asyncio.get_running_loop().create_future()
            self._done_with = asyncio.Event()
            self._holder = asyncio.create_task(self._hold(self._client, self._done_with))
        if isinstance(client := await asyncio.shield(self._client), str):
            raise UnreachableError(client)
        return client

    async def _hold(self, ready: "asyncio.Future[Client | str]", done_with: asyncio.Event) -> None:
        """The client must be left by the task that entered it, and runs come and go."""
        problem = "was stopped"
        with tempfile.TemporaryFile() as errors:
            try:
                async with AsyncExitStack() as stack:
                    transport = await self.transport.open(stack, errors)
                    ready.set_result(await stack.enter_async_context(Client(transport)))
                    await done_with.wait()
            except Exception as error:
                problem = f"could not be reached ({_last_line(errors) or _cause(error)})"
            finally:
                if not ready.done():
                    ready.set_result(problem)


def _unwrapped(block: types.ContentBlock) -> Any:
    return block.resource if isinstance(block, types.EmbeddedResource) else block


def _last_line(errors: IO[bytes]) -> str:
    errors.seek(max(errors.seek(0, os.SEEK_END) - 10_000, 0))
    return errors.read().decode(errors="replace").strip().rpartition("\n")[2]


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error) or type(error).__name__
