"""`planlearn memory`."""

from typing import TYPE_CHECKING

import typer

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal

memory = typer.Typer(help="See what has been learned.", no_args_is_help=True)


@memory.command("list")
def list_memories(user: options.User = "default", as_json: options.Json = False) -> None:
    """List memories with their record, newest first."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.terminal import table

        async with workspace(terminal, user) as mine:
            found = await mine.memories()
        rows = [
            (one.id, one.kind, one.status, one.uses, one.wins, one.losses, one.text)
            for one in found
        ]
        headings = ("Id", "Kind", "Status", "Uses", "Wins", "Losses", "Text")
        terminal.result(found, table(headings, rows, empty="Nothing has been learned yet."))

    run_command(work, as_json=as_json)
