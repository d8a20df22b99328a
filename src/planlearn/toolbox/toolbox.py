"""The one path to the operator's tools: allowlist, schema, timeout, retries and a cap."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, SecretStr

from planlearn.core.errors import OutageError, UsageError
from planlearn.core.plan import Args
from planlearn.core.settings import Settings
from planlearn.core.text import shorten
from planlearn.toolbox.functions import FunctionTool, load
from planlearn.toolbox.output import as_text, without
from planlearn.toolbox.own import OwnTool, ToolError, UnreachableError

if TYPE_CHECKING:
    from planlearn.toolbox.servers import Server

MAX_OUTPUT_CHARS = 50_000
BACKOFF_SECONDS = (0.5, 2.0)


@dataclass(frozen=True)
class Output:
    text: str
    cut: bool


class Toolbox:
    def __init__(self, settings: Settings, functions: Sequence[FunctionTool[..., Any]]) -> None:
        self.tools: dict[str, OwnTool] = {}
        """Those that may be called."""
        self.shapes: dict[str, type[BaseModel]] = {}
        """The arguments of each, as a planner writes them."""
        self.off: dict[str, str] = {}
        """Why each of the others may not."""
        self.down: dict[str, str] = {}
        """A sentence for each server whose tools are not known, since it could not be reached."""
        self._servers: list[Server] = []
        self._opening = asyncio.Lock()
        if settings.mcp:  # The client takes a second to import.
            from planlearn.toolbox import servers

            self._servers = [
                servers.Server(*named, settings.home) for named in settings.mcp.items()
            ]
        self._unlisted = list(self._servers)
        self._secrets = [secret for server in self._servers for secret in server.transport.secrets]
        self._secrets += [
            key.get_secret_value() for _, key in settings if isinstance(key, SecretStr)
        ]
        for function in [*functions, *(load(place, settings.home) for place in settings.tools)]:
            if function.own.name in self.tools | self.off:
                raise UsageError(f"Two tools are named '{function.own.name}'. Rename one.")
            self._admit(function.own)

    @property
    def names(self) -> list[str]:
        """The functions that may be called, and the servers. No server is started for this."""
        return [*(name for name in self.tools if "." not in name), *(s.name for s in self._servers)]

    async def open(self) -> None:
        """Ask the servers for their tools. One that cannot be reached is asked again next time."""
        async with self._opening:
            await asyncio.gather(*map(self._list, list(self._unlisted)))

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers))

    def has(self, name: str, written: Args) -> bool:
        """Whether a stored call could still be made. If its server is down, it may yet be."""
        if name not in self.tools:
            return name.partition(".")[0] in self.down
        try:
            self.shapes[name].model_validate(written)
        except ValueError:
            return False
        return True

    async def call(self, name: str, written: Args) -> Output:
        """Raises ToolError if the tool refuses, and OutageError if it does not answer."""
        if down := self.down.get(name.partition(".")[0]):
            raise OutageError(down)
        if (tool := self.tools.get(name)) is None:
            raise ToolError("is not among the tools that may be called")
        from planlearn.toolbox.arguments import typed

        try:
            arguments = typed(written, tool.schema)
        except ValueError as error:
            raise ToolError(f"does not take these arguments: {error}") from None
        # Only tools that change nothing get here, so a repeat is safe. One that timed out may still
        # be at work, and is not asked again.
        for tries, pause in enumerate((0, *BACKOFF_SECONDS), start=1):
            await asyncio.sleep(pause)
            try:
                async with asyncio.timeout(tool.timeout_seconds):
                    text = without(self._secrets, as_text(await tool.call(arguments)))
                return Output(text[:MAX_OUTPUT_CHARS], len(text) > MAX_OUTPUT_CHARS)
            except ToolError as error:
                raise ToolError(self._sayable(error)) from None
            except UnreachableError as error:
                problem = f"was tried {tries} times, and {self._sayable(error)}"
            except TimeoutError:
                problem = f"did not answer in {tool.timeout_seconds:g} seconds"
                break
        raise OutageError(f"The tool {name} {problem}.")

    async def _list(self, server: "Server") -> None:
        try:
            listed = await server.tools()
        except UnreachableError as error:
            self.down[server.name] = f"The MCP server {server.name} {self._sayable(error)}."
            return
        self._unlisted.remove(server)
        self.down.pop(server.name, None)
        for name in server.config.read_only:
            self.off[f"{server.name}.{name}"] = "the server has no such tool"
        for tool in listed:
            self._admit(tool)

    def _admit(self, tool: OwnTool) -> None:
        from planlearn.toolbox.arguments import written_shape

        try:
            if not tool.read_only:
                raise ValueError("it is not marked read_only, so it may change things")
            self.shapes[tool.name] = written_shape(tool.name, tool.schema)
        except ValueError as error:
            self.off[tool.name] = str(error)
        else:
            self.tools[tool.name] = tool
            self.off.pop(tool.name, None)

    def _sayable(self, error: Exception) -> str:
        return shorten(without(self._secrets, str(error)), 300).rstrip(".")
