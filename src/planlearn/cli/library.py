"""`planlearn add`, `search` and `sources`."""

from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal, plain, table
from planlearn.errors import UsageError
from planlearn.text.sentences import with_bars
from planlearn.text.words import counted, one_line

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.domain.source import Passage, Source

sources = typer.Typer(help="List and remove what is in the library.", no_args_is_help=True)

Shared = Annotated[bool, typer.Option("--shared", help="The team's library, which everyone reads.")]


def _library(mine: "Workspace", shared: bool) -> "Workspace":
    if shared and mine.owner != "default":
        raise UsageError("The team's library is no one user's. Give --shared or --user, not both.")
    return mine.app.shared if shared else mine


def _asked_for(password: str | None) -> str | None:
    return typer.prompt("Password", hide_input=True, err=True) if password == "-" else password


@command()
async def add(
    mine: "Workspace",
    terminal: Terminal,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH|URL]...", help="Files, folders and web pages."),
    ] = None,
    password: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT",
            callback=_asked_for,
            help="For locked PDF and Office files; - asks for it. It is not kept.",
        ),
    ] = None,
    shared: Shared = False,
) -> int:
    """Add files, folders and web pages. With none, refresh the files and finish embedding."""
    from planlearn.formats.reading import NEEDS_PASSWORD

    mine = _library(mine, shared)
    added = await mine.add_any(paths or [], password)
    terminal.if_interrupted = (
        "The files can be found by keyword. `planlearn add` goes on embedding."
    )
    await mine.embed(long=not paths)
    lines = [f"Added {added.added:,}, unchanged {added.unchanged:,}, removed {added.removed:,}."]
    lines += added.left_out()
    if not password and any(NEEDS_PASSWORD in skip.reason for skip in added.skipped):
        lines.append("`planlearn add PATH --password -` asks for the password.")
    terminal.result(added, lines)
    return int(bool(added.skipped) and not added.added + added.unchanged)


@command()
async def search(
    mine: "Workspace",
    terminal: Terminal,
    query: str,
    limit: Annotated[
        int, typer.Option("-k", min=1, max=1000, metavar="N", help="How many passages.")
    ] = 5,
) -> None:
    """Find passages by keyword and by meaning. No chat model is used."""
    from planlearn.domain.source import Found

    hits = await mine.search(query, limit)
    found = list(map(Found.of, hits))
    blocks = [
        plain(f"{hit.passage.source}, {hit.passage.place}", "cyan")
        + plain(f"  {hit.passage.title} ({hit.score:.2f})\n", "dim")
        + plain(f"{_shown(hit.passage)}\n")
        for hit in hits
    ]
    terminal.result(
        found, blocks or [plain("No passage matches. `planlearn add PATH` adds sources.")]
    )


def _shown(passage: "Passage") -> str:
    return with_bars(passage.with_header) if passage.header else one_line(passage.text)


@sources.command("list")
@command()
async def list_sources(mine: "Workspace", terminal: Terminal, shared: Shared = False) -> None:
    """List the library's files, with the reason for any that was skipped."""
    mine = _library(mine, shared)
    await mine.add([])
    found = await mine.library.sources()
    rows = [(source.id, source.passages, _listed(source)) for source in found]
    empty = "The library is empty. `planlearn add PATH` adds sources."
    terminal.result(found, table(("Id", "Passages", "Source"), rows, empty=empty))


def _listed(source: "Source") -> str:
    how = "read in part" if source.state == "read" else "skipped"
    why = f" ({how}: {source.reason})" if source.reason else ""
    return source.source + " (shared)" * source.shared + why


@sources.command()
@command()
async def remove(
    mine: "Workspace",
    terminal: Terminal,
    source: Annotated[str, typer.Argument(help="A source's id or name, or a file or folder.")],
    shared: Shared = False,
) -> None:
    """Take sources out of the library. The files themselves are not touched."""
    mine = _library(mine, shared)
    removed = await mine.library.remove(source)
    terminal.result({"removed": len(removed)}, [f"Removed {counted(len(removed), 'source')}."])
