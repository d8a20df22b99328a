"""`planlearn memory export` and `planlearn memory import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from planlearn.cli.command import command, workspace
from planlearn.cli.terminal import Terminal
from planlearn.errors import UsageError
from planlearn.files import read_input
from planlearn.text.words import counted

if TYPE_CHECKING:
    from planlearn.app import App, Workspace

EMBED_SECONDS = 20
"""The rest is embedded a little before each run, and found by its words until then."""
SKIPS_NAMED = 10


@command()
async def export(
    mine: "Workspace",
    terminal: Terminal,
    path: Annotated[Path, typer.Argument(readable=False, help="A file; for skills, a folder.")],
    form: Annotated[Literal["jsonl", "skills"], typer.Option("--format")] = "jsonl",
) -> None:
    """Write every memory as JSON Lines, or the proven patterns and lessons as Agent Skills."""
    from planlearn.api.skills import write_skills

    if form == "skills":
        count = len(await write_skills(await mine.memory.newest(), path, mine.outputs))
    else:
        await mine.outputs.write(path, lines := await mine.memory.export())
        count = lines.count("\n")
    why = ["No pattern or lesson is proven or pinned yet."] * (form == "skills" and not count)
    terminal.result({"exported": count, "path": path}, [f"Wrote {count:,} to {path}.", *why])


@command()
async def import_memories(
    terminal: Terminal,
    path: Annotated[Path | None, typer.Argument(readable=False, help="An export.")] = None,
    memori: Annotated[
        str | None, typer.Option(metavar="URL", help="Memori's SQLite file or PostgreSQL database.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose memory. With --memori: only theirs.")
    ] = None,
) -> None:
    """Add the memories of an export, or of Memori. Those that you have already stay as they are."""
    from planlearn.memory.transfer import MAX_BYTES

    if (path is None) == (memori is None):
        raise UsageError("Give either the file of an export, or --memori URL.")
    async with workspace(terminal, "default" if user is None else user) as mine:
        if path is None:
            return await _from_memori(mine.app, terminal, memori or "", user)
        result = await mine.memory.import_(read_input(path, MAX_BYTES))
        await mine.memory.embed(EMBED_SECONDS)
    said = f"Added {result.added:,}; {result.known:,} were known already."
    pairs = [f"“{one.imported}” and your “{one.yours}”" for one in result.conflicts]
    heading = ["These may disagree. Both are kept, so forget any that no longer holds:"]
    return terminal.result(result, [said, *heading * bool(pairs), *pairs])


async def _from_memori(app: "App", terminal: Terminal, url: str, only: str | None) -> None:
    from planlearn.api.memori import bring_over

    terminal.if_interrupted = "Run it again to go on."
    totals = await bring_over(app, url, only)
    lines = [
        f"Added {counted(totals.added, 'fact')} and {counted(totals.turns, 'turn')} for "
        f"{counted(len(totals.users), 'user')}. Facts known or imported before: {totals.known:,}.",
        *(f"Skipped {one.source}: {one.reason}" for one in totals.skipped[:SKIPS_NAMED]),
    ]
    if (more := len(totals.skipped) - SKIPS_NAMED) > 0:
        lines.append(f"And {more:,} more, which --json lists.")
    terminal.result(totals, lines)
