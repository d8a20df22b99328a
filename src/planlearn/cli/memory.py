"""`planlearn memory`."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from planlearn.cli import evaluate, options, transfer
from planlearn.cli.command import run_command, workspace
from planlearn.errors import UsageError

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.cli.terminal import Terminal

memory = typer.Typer(help="See and change what has been learned.", no_args_is_help=True)

Kind = Annotated[
    Literal["pattern", "lesson", "fact", "preference", "question"] | None,
    typer.Option(help="Its kind."),
]
Days = Annotated[float | None, typer.Option(metavar="DAYS", help="It expires after so many days.")]
_Shown = tuple[Any, Any]
"""A result as JSON has it, and as people do."""


def _with_user(user: str, as_json: bool, act: Callable[["Workspace"], Awaitable[_Shown]]) -> None:
    async def work(terminal: "Terminal") -> None:
        async with workspace(terminal, user) as mine:
            terminal.result(*await act(mine))

    run_command(work, as_json=as_json)


@memory.command("list")
def list_memories(
    kind: Kind = None, user: options.User = "default", as_json: options.Json = False
) -> None:
    """List memories with their record, newest first."""

    async def act(mine: "Workspace") -> _Shown:
        from planlearn.cli.memory_view import listed

        found = await mine.memory.newest(kind)
        paused = ["Learning is paused."] * (await mine.memory.settings()).paused
        return found, [*listed(found, "Nothing has been learned yet."), *paused]

    _with_user(user, as_json, act)


@memory.command()
def search(
    query: str,
    limit: Annotated[int, typer.Option("-k", min=1, max=1000, metavar="N", help="How many.")] = 10,
    kind: Kind = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Find memories by meaning and by words."""

    async def act(mine: "Workspace") -> _Shown:
        from planlearn.cli.memory_view import listed

        found = await mine.memory.search(query, limit, kind)
        return found, listed(found, "No memory matches.")

    _with_user(user, as_json, act)


@memory.command()
def show(
    memory_id: options.MemoryId, user: options.User = "default", as_json: options.Json = False
) -> None:
    """Show a memory, with its history."""

    async def act(mine: "Workspace") -> _Shown:
        from planlearn.cli.memory_view import in_full

        found, history = await mine.memory.get(memory_id), await mine.memory.history(memory_id)
        return found.model_dump() | {"history": history}, in_full(found, history)

    _with_user(user, as_json, act)


@memory.command()
def add(
    text: str,
    kind: Kind = None,
    ttl: Days = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Remember a fact, a preference or a lesson. Without --kind, the model decides."""

    async def act(mine: "Workspace") -> _Shown:
        added = await mine.memory.add(text, kind, ttl)
        return added, [f"Remembered as {added.kind} {added.id}.", *filter(None, [added.notice])]

    _with_user(user, as_json, act)


@memory.command()
def edit(
    memory_id: options.MemoryId,
    text: Annotated[
        str | None, typer.Argument(help="For a pattern, a wording. For a question, its guideline.")
    ] = None,
    ttl: Days = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Change a memory's text, or its expiry (--ttl 0 for none). The old text stays in its
    history."""

    async def act(mine: "Workspace") -> _Shown:
        if text is None and ttl is None:
            raise UsageError("Give the new text, or --ttl DAYS.")
        changed = await mine.memory.change(memory_id, text=text, days=ttl)
        return changed, [f"Changed {changed.kind} {changed.id}."]

    _with_user(user, as_json, act)


@memory.command()
def pin(
    memory_id: options.MemoryId,
    off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Use a memory whatever its record, and before its rivals."""

    async def act(mine: "Workspace") -> _Shown:
        changed = await mine.memory.change(memory_id, pinned=not off)
        return changed, [f"The {changed.kind} {changed.id} is now {changed.status}."]

    _with_user(user, as_json, act)


memory.command()(evaluate.trial)


@memory.command()
def pause(user: options.User = "default", as_json: options.Json = False) -> None:
    """Go on recalling, but learn and count nothing."""

    async def act(mine: "Workspace") -> _Shown:
        return await mine.memory.change_settings(paused=True), ["Learning is paused."]

    _with_user(user, as_json, act)


@memory.command()
def unpause(user: options.User = "default", as_json: options.Json = False) -> None:
    """Learn again."""

    async def act(mine: "Workspace") -> _Shown:
        return await mine.memory.change_settings(paused=False), ["Learning is on."]

    _with_user(user, as_json, act)


@memory.command()
def forget(
    memory_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Memories, runs and grids.")] = False,
    library: Annotated[
        bool, typer.Option("--library", help="With --all: the sources too.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm --all.")] = False,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Erase a memory, or everything, from the files on disk too. It cannot be undone."""

    async def act(mine: "Workspace") -> _Shown:
        if (memory_id is None) != everything or (library and not everything):
            raise UsageError("Give either a memory's id, or --all --yes.")
        if memory_id is not None:
            await mine.memory.forget(memory_id)
            return {"forgotten": 1}, ["Forgotten."]
        what = "memories, runs, grids and sources" if library else "memories, runs and grids"
        if not yes:
            raise UsageError(f"That erases all the {what} of '{user}'. Add --yes to go ahead.")
        count = len(await mine.memory.newest())
        await mine.erase(library=library)
        return {"forgotten": count}, [f"Erased all {what}."]

    _with_user(user, as_json, act)


memory.command()(transfer.export)
memory.command("import")(transfer.import_memories)
