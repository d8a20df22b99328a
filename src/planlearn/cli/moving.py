"""`planlearn migrate`, `backup` and `restore`. Each is for all users' data."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal
from planlearn.errors import UsageError

if TYPE_CHECKING:
    from planlearn.app.moving import Copied
    from planlearn.config.settings import Settings

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]


@command()
async def migrate(
    terminal: Terminal,
    to: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An empty database. [default: PLANLEARN_DATABASE_URL]"),
    ] = None,
) -> None:
    """Copy this home's SQLite data to PostgreSQL, whole. The home is left as it is."""
    from planlearn.app import moving
    from planlearn.config.settings import load_settings

    settings = load_settings(database_url=to)
    if not (url := settings.database_url):
        raise UsageError("Name the database, as in --to postgresql://USER@HOST/NAME.")
    copied = await asyncio.to_thread(moving.migrate, settings, url, terminal.report)
    terminal.result(copied, [_told(copied), "Set PLANLEARN_DATABASE_URL to use it."])


@command()
async def backup(terminal: Terminal, file: File) -> None:
    """Write all users' data to one new file. Servers and workers can go on meanwhile."""
    from planlearn.app import moving

    settings = _as_a_server_has_them(terminal)
    copied = await asyncio.to_thread(moving.back_up, settings, file, terminal.report)
    terminal.result(copied, [_told(copied)])


@command()
async def restore(terminal: Terminal, file: File) -> None:
    """Fill an empty home or PostgreSQL database from a backup of either."""
    from planlearn.app import moving

    settings = _as_a_server_has_them(terminal)
    copied = await asyncio.to_thread(moving.restore, settings, file, terminal.report)
    terminal.result(copied, [_told(copied)])


def _as_a_server_has_them(terminal: Terminal) -> "Settings":
    """A backup is of the data that `serve` would use, and not of a file that it has left behind."""
    from planlearn.config.settings import load_settings, with_platform_database

    settings, said = with_platform_database(load_settings())
    if said:
        terminal.say(said)
    return settings


def _told(copied: "Copied") -> str:
    counts = ", ".join(f"{name} {copied.rows[name]:,}" for name in ("runs", "memories", "sources"))
    return f"Copied {copied.source} to {copied.target}: {counts}."
