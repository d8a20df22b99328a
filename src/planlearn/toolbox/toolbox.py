"""The one path to the operator's tools: approval, schema, timeout, retries and a cap."""

import asyncio
import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, SecretStr

from planlearn.config.settings import Settings
from planlearn.domain.owners import real_owner
from planlearn.domain.plan import Args
from planlearn.domain.run import Run
from planlearn.errors import OutageError, UsageError
from planlearn.outputs import Outputs
from planlearn.store.database import Store
from planlearn.text.words import shorten
from planlearn.toolbox.functions import FunctionTool, load
from planlearn.toolbox.output import as_text, without
from planlearn.toolbox.own import DeniedError, OwnTool, ToolError, UnreachableError
from planlearn.toolbox.write_file import WRITE_FILE, write_file

if TYPE_CHECKING:
    from planlearn.toolbox.servers import Server

MAX_OUTPUT_CHARS = 50_000
BACKOFF_SECONDS = (0.5, 2.0)

_A_FILE = re.compile(r"\S\.(?:md|txt|html|json)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Output:
    text: str
    cut: bool


class Toolbox:
    def __init__(
        self, settings: Settings, store: Store, functions: Sequence[FunctionTool[..., Any]]
    ) -> None:
        self._store = store
        self._known: dict[str, OwnTool] = {}
        self._shapes: dict[str, type[BaseModel]] = {}
        self._output = settings.output_folder
        self._attended = True
        self._built_in: dict[str, OwnTool] = {}
        self._run: Run | None = None
        self.off: dict[str, str] = {}
        """Why each tool that cannot be called cannot."""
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
        self._add([*functions, *(load(place, settings.home) for place in settings.tools)])

    async def with_functions(self, functions: Sequence[FunctionTool[..., Any]]) -> "Toolbox":
        """The same tools and connections, and these functions for one caller alone."""
        if not functions:
            return self
        await self.open()
        view = copy.copy(self)
        view._known, view._shapes, view.off = dict(self._known), dict(self._shapes), dict(self.off)
        view._unlisted, view.down = [], dict(self.down)
        view._add(functions)
        return view

    def for_run(self, owner: str, run: Run) -> "Toolbox":
        """The same tools and connections, as one run has them. If nobody could approve a call,
        those that change things are not among them."""
        view = copy.copy(self)
        view._attended = run.options.attended
        outputs = Outputs(self._store, real_owner(owner))
        writer = write_file(self._output, outputs, served=run.options.served)
        view._built_in = {WRITE_FILE: writer}
        view._run = run
        return view

    @property
    def tools(self) -> dict[str, OwnTool]:
        """Those that a planner is offered: `write_file` only if the task has a file's name."""
        names_a_file = self._run is not None and _A_FILE.search(self._run.goal)
        return {
            name: tool
            for name, tool in self._callable.items()
            if names_a_file or name not in self._built_in
        }

    @property
    def shapes(self) -> dict[str, type[BaseModel]]:
        """The arguments of each, as a planner writes them."""
        return {name: self._shape(tool) for name, tool in self.tools.items()}

    @property
    def names(self) -> list[str]:
        """The operator's functions and servers. No server is started for this."""
        functions = (name for name in self._callable if name in self._known and "." not in name)
        return [*functions, *(server.name for server in self._servers)]

    async def open(self) -> None:
        """Ask the servers for their tools. One that cannot be reached is asked again next time."""
        async with self._opening:
            await asyncio.gather(*map(self._list, list(self._unlisted)))

    async def close(self) -> None:
        await asyncio.gather(*(server.close() for server in self._servers))

    def has(self, name: str, written: Args) -> bool:
        """Whether a stored call could still be made. If its server is down, it may yet be."""
        if (tool := self._callable.get(name)) is None:
            return name.partition(".")[0] in self.down
        try:
            self._shape(tool).model_validate(written)
        except ValueError:
            return False
        return True

    def changes(self, name: str) -> bool:
        """A tool counts as changing things unless the operator has said that it does not."""
        if tool := self._known.get(name):
            return not tool.read_only
        server, _, bare = name.partition(".")
        return not any(one.name == server and bare in one.config.read_only for one in self._servers)

    def named(self, name: str) -> OwnTool:
        """Raises OutageError if its server is down, and ToolError if there is no such tool."""
        if down := self.down.get(name.partition(".")[0]):
            raise OutageError(down)
        if (tool := self._callable.get(name)) is None:
            raise ToolError("is not among the tools that may be called")
        return tool

    def arguments(self, name: str, written: Args) -> dict[str, Any]:
        """Exactly what the tool would be given. Raises ToolError if it would not take them."""
        from planlearn.toolbox.arguments import typed

        tool = self.named(name)
        try:
            arguments = typed(written, tool.schema)
            if tool.check:
                tool.check(arguments)
        except ValueError as error:
            raise ToolError(f"does not take these arguments: {error}") from None
        return arguments

    async def call(self, name: str, written: Args, *, approved: bool = False) -> Output:
        """Raises ToolError if the tool refuses, and OutageError if it does not answer."""
        tool, arguments = self.named(name), self.arguments(name, written)
        if not (tool.read_only or approved):
            raise DeniedError
        # Only a call that changes nothing is safe to repeat. One that timed out may still be at
        # work, and is not asked again.
        for tries, pause in enumerate((0, *BACKOFF_SECONDS * tool.read_only), start=1):
            await asyncio.sleep(pause)
            try:
                async with asyncio.timeout(tool.timeout_seconds):
                    text = without(self._secrets, as_text(await tool.call(arguments)))
                return Output(text[:MAX_OUTPUT_CHARS], len(text) > MAX_OUTPUT_CHARS)
            except ToolError as error:
                raise ToolError(self._sayable(error)) from None
            except UnreachableError as error:
                problem = f"was tried {tries} times, and " * (tries > 1) + self._sayable(error)
            except TimeoutError:
                problem = f"did not answer in {tool.timeout_seconds:g} seconds"
                break
        unsure = " It is not known whether the call took effect." * (not tool.read_only)
        raise OutageError(f"The tool {name} {problem}.{unsure}")

    @property
    def _callable(self) -> dict[str, OwnTool]:
        every = self._known | self._built_in
        return {name: tool for name, tool in every.items() if tool.read_only or self._attended}

    def _shape(self, tool: OwnTool) -> type[BaseModel]:
        """Raises ValueError for a tool whose arguments no plan could hold."""
        from planlearn.toolbox.arguments import written_shape

        if tool.name not in self._shapes:
            self._shapes[tool.name] = written_shape(tool.name, tool.schema)
        return self._shapes[tool.name]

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

    def _add(self, functions: Sequence[FunctionTool[..., Any]]) -> None:
        for function in functions:
            if function.own.name in (*self._known, *self.off, WRITE_FILE):
                raise UsageError(f"Two tools are named '{function.own.name}'. Rename one.")
            self._admit(function.own)

    def _admit(self, tool: OwnTool) -> None:
        try:
            self._shape(tool)
        except ValueError as error:
            self.off[tool.name] = str(error)
        else:
            self._known[tool.name] = tool
            self.off.pop(tool.name, None)

    def _sayable(self, error: Exception) -> str:
        return shorten(without(self._secrets, str(error)), 300).rstrip(".")
