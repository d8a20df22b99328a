"""`planlearn add`, `search` and `sources`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace
from planlearn.errors import UsageError

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.cli.terminal import Terminal
    from planlearn.domain.source import Passage, Source

sources = typer.Typer(help="List and remove what is in the library.", no_args_is_help=True)

Shared = Annotated[bool, typer.Option("--shared", help="The team's library, which everyone reads.")]


@asynccontextmanager
async def _library(terminal: "Terminal", user: str, shared: bool) -> AsyncIterator["Workspace"]:
    if shared and user != "default":
        raise UsageError("The team's library is no one user's. Give --shared or --user, not both.")
    async with workspace(terminal, user) as mine:
        yield mine.app.shared if shared else mine


def add(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH|URL]...", help="Files, folders and web pages."),
    ] = None,
    password: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="For locked PDF and Office files; - asks for it. It is not kept."
        ),
    ] = None,
    shared: Shared = False,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Add files, folders and web pages. With none, refresh the files and finish embedding."""
    if password == "-":
        password = typer.prompt("Password", hide_input=True, err=True)

    async def work(terminal: "Terminal") -> int:
        from planlearn.formats.reading import NEEDS_PASSWORD

        async with _library(terminal, user, shared) as mine:
            added = await mine.add_any(paths or [], password)
            terminal.if_interrupted = (
                "The files can be found by keyword. `planlearn add` goes on embedding."
            )
            await mine.embed()
        lines = [
            f"Added {added.added:,}, unchanged {added.unchanged:,}, removed {added.removed:,}."
        ]
        lines += added.left_out()
        if not password and any(NEEDS_PASSWORD in skip.reason for skip in added.skipped):
            lines.append("`planlearn add PATH --password -` asks for the password.")
        terminal.result(added, lines)
        return int(bool(added.skipped) and not added.added + added.unchanged)

    run_command(work, as_json=as_json)


def search(
    query: str,
    limit: Annotated[
        int, typer.Option("-k", min=1, max=1000, metavar="N", help="How many passages.")
    ] = 5,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Find passages by keyword and by meaning. No chat model is used."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.terminal import plain
        from planlearn.domain.source import Found

        async with workspace(terminal, user) as mine:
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

    run_command(work, as_json=as_json)


def _shown(passage: "Passage") -> str:
    from planlearn.text.sentences import with_bars
    from planlearn.text.words import one_line

    return with_bars(passage.with_header) if passage.header else one_line(passage.text)


@sources.command("list")
def list_sources(
    shared: Shared = False, user: options.User = "default", as_json: options.Json = False
) -> None:
    """List the library's files, with the reason for any that was skipped."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.terminal import table

        async with _library(terminal, user, shared) as mine:
            await mine.add([])
            found = await mine.library.sources()
        rows = [(source.id, source.passages, _listed(source)) for source in found]
        empty = "The library is empty. `planlearn add PATH` adds sources."
        terminal.result(found, table(("Id", "Passages", "Source"), rows, empty=empty))

    run_command(work, as_json=as_json)


def _listed(source: "Source") -> str:
    how = "read in part" if source.state == "read" else "skipped"
    why = f" ({how}: {source.reason})" if source.reason else ""
    return source.source + " (shared)" * source.shared + why


@sources.command()
def remove(
    source: Annotated[str, typer.Argument(help="A source's id or name, or a file or folder.")],
    shared: Shared = False,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Take sources out of the library. The files themselves are not touched."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.text.words import counted

        async with _library(terminal, user, shared) as mine:
            removed = await mine.library.remove(source)
        terminal.result({"removed": len(removed)}, [f"Removed {counted(len(removed), 'source')}."])

    run_command(work, as_json=as_json)
