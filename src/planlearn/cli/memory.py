"""`planlearn memory`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from planlearn.cli import evaluate, options, transfer
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal
from planlearn.errors import UsageError

if TYPE_CHECKING:
    from planlearn.app import Workspace

memory = typer.Typer(help="See and change what has been learned.", no_args_is_help=True)

Kind = Annotated[
    Literal["pattern", "lesson", "fact", "preference", "question"] | None,
    typer.Option(help="Its kind."),
]
Days = Annotated[float | None, typer.Option(metavar="DAYS", help="It expires after so many days.")]


@memory.command("list")
@command()
async def list_memories(mine: "Workspace", terminal: Terminal, kind: Kind = None) -> None:
    """List memories with their record, newest first."""
    from planlearn.cli.memory_view import listed

    found = await mine.memory.newest(kind)
    paused = ["Learning is paused."] * (await mine.memory.settings()).paused
    terminal.result(found, [*listed(found, "Nothing has been learned yet."), *paused])


@memory.command()
@command()
async def search(
    mine: "Workspace",
    terminal: Terminal,
    query: str,
    limit: Annotated[int, typer.Option("-k", min=1, max=1000, metavar="N", help="How many.")] = 10,
    kind: Kind = None,
) -> None:
    """Find memories by meaning and by words."""
    from planlearn.cli.memory_view import listed

    found = await mine.memory.search(query, limit, kind)
    terminal.result(found, listed(found, "No memory matches."))


@memory.command()
@command()
async def show(mine: "Workspace", terminal: Terminal, memory_id: options.MemoryId) -> None:
    """Show a memory, with its history."""
    from planlearn.cli.memory_view import in_full

    found, history = await mine.memory.get(memory_id), await mine.memory.history(memory_id)
    terminal.result(found.model_dump() | {"history": history}, in_full(found, history))


@memory.command()
@command()
async def add(
    mine: "Workspace", terminal: Terminal, text: str, kind: Kind = None, ttl: Days = None
) -> None:
    """Remember a fact, a preference or a lesson. Without --kind, the model decides."""
    added = await mine.memory.add(text, kind, ttl)
    terminal.result(
        added, [f"Remembered as {added.kind} {added.id}.", *filter(None, [added.notice])]
    )


@memory.command()
@command()
async def edit(
    mine: "Workspace",
    terminal: Terminal,
    memory_id: options.MemoryId,
    text: Annotated[
        str | None, typer.Argument(help="For a pattern, a wording. For a question, its guideline.")
    ] = None,
    ttl: Days = None,
) -> None:
    """Change a memory's text, or its expiry (--ttl 0 for none). The old text stays in its
    history."""
    if text is None and ttl is None:
        raise UsageError("Give the new text, or --ttl DAYS.")
    changed = await mine.memory.change(memory_id, text=text, days=ttl)
    terminal.result(changed, [f"Changed {changed.kind} {changed.id}."])


@memory.command()
@command()
async def pin(
    mine: "Workspace",
    terminal: Terminal,
    memory_id: options.MemoryId,
    off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False,
) -> None:
    """Use a memory whatever its record, and before its rivals."""
    changed = await mine.memory.change(memory_id, pinned=not off)
    terminal.result(changed, [f"The {changed.kind} {changed.id} is now {changed.status}."])


memory.command()(evaluate.trial)


@memory.command()
@command()
async def pause(mine: "Workspace", terminal: Terminal) -> None:
    """Go on recalling, but learn and count nothing."""
    terminal.result(await mine.memory.change_settings(paused=True), ["Learning is paused."])


@memory.command()
@command()
async def unpause(mine: "Workspace", terminal: Terminal) -> None:
    """Learn again."""
    terminal.result(await mine.memory.change_settings(paused=False), ["Learning is on."])


@memory.command()
@command()
async def forget(
    mine: "Workspace",
    terminal: Terminal,
    memory_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Memories, runs and grids.")] = False,
    library: Annotated[
        bool, typer.Option("--library", help="With --all: the sources too.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm --all.")] = False,
) -> None:
    """Erase a memory, or everything, from the files on disk too. It cannot be undone."""
    if (memory_id is None) != everything or (library and not everything):
        raise UsageError("Give either a memory's id, or --all --yes.")
    if memory_id is not None:
        await mine.memory.forget(memory_id)
        terminal.result({"forgotten": 1}, ["Forgotten."])
        return
    what = "memories, runs, grids and sources" if library else "memories, runs and grids"
    if not yes:
        raise UsageError(f"That erases all the {what} of '{mine.owner}'. Add --yes to go ahead.")
    count = len(await mine.memory.newest())
    await mine.erase(library=library)
    terminal.result({"forgotten": count}, [f"Erased all {what}."])


memory.command()(transfer.export)
memory.command("import")(transfer.import_memories)
