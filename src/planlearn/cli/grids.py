"""`planlearn grids`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options, sharing
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal, table

if TYPE_CHECKING:
    from planlearn.app import Workspace

grids = typer.Typer(help="List, show, export, share, watch and delete grids.", no_args_is_help=True)

Named = Annotated[str, typer.Argument(metavar="GRID", help="Its name, or the start of its id.")]


@grids.command("list")
@command()
async def list_grids(mine: "Workspace", terminal: Terminal) -> None:
    """List the grids, newest first."""
    from planlearn.cli.grid_view import tally
    from planlearn.grids.grids import Grids

    await mine.add([])
    found = await Grids(mine).checked()
    rows = [
        (
            one.id,
            f"{one.created_at.astimezone():%Y-%m-%d}",
            one.status + ", watched" * one.watched,
            sharing.named(one.name, one),
            tally(one),
        )
        for one in found
    ]
    none = "No grids yet. `planlearn grid ROWS --questions FILE` makes one."
    terminal.result(found, table(("Grid", "Made", "Status", "Name", "Cells"), rows, empty=none))


@grids.command()
@command()
async def show(mine: "Workspace", terminal: Terminal, grid: Named) -> None:
    """Show a grid as it stands. No model is called."""
    from planlearn.cli.grid_view import as_it_stands
    from planlearn.grids.grids import Grids

    found = await Grids(mine).view((await Grids(mine).find(grid)).id, learning=True)
    terminal.result(found, as_it_stands(found))


@grids.command()
@command()
async def export(
    mine: "Workspace",
    terminal: Terminal,
    grid: Named,
    file: Annotated[Path, typer.Argument(help="It ends in .xlsx, .csv, .json or .ics.")],
    column: Annotated[
        str | None, typer.Option(metavar="HEADING", help="For .ics: only this column's dates.")
    ] = None,
) -> None:
    """Write a grid to a file."""
    from planlearn.grids.grids import Grids

    await Grids(mine).save((await Grids(mine).find(grid)).id, file, column)
    terminal.result({"written": str(file)}, [f"Wrote {file}."])


@grids.command()
@command()
async def share(
    mine: "Workspace",
    terminal: Terminal,
    grid: Named,
    people: sharing.People = None,
    team: sharing.Team = False,
    role: sharing.Role = "review",
) -> None:
    """Share a grid and the documents behind its cells. With nobody named, say with whom it is."""
    from planlearn.grids.grids import Grids
    from planlearn.grids.sharing import Shares

    grid_id = (await Grids(mine).find(grid)).id
    await sharing.share_with(partial(Shares(mine).share_grid, grid_id), people, team, role)
    now = await Shares(mine).of_grid(grid_id)
    opens = f"They can open the documents behind its cells: {len(now.documents):,} so far."
    sharing.show_sharing(terminal, now, opens)


@grids.command()
@command()
async def watch(
    mine: "Workspace",
    terminal: Terminal,
    grid: Named,
    off: Annotated[bool, typer.Option("--off", help="Stop that. Its settings stay.")] = False,
    every: options.Every = None,
    monthly_cost: options.MonthlyCost = None,
    monthly_tokens: options.MonthlyTokens = None,
    webhook: options.Webhook = None,
    webhook_format: options.WebhookFormat = None,
) -> None:
    """Have `serve` or `worker` keep a grid current, as the dashboard's switch does."""
    from planlearn.cli.watch import in_words
    from planlearn.domain.record import checked
    from planlearn.domain.watch import WatchChange
    from planlearn.grids.grids import Grids
    from planlearn.grids.watching import Watching

    terms = {"every_minutes": every, "monthly_cost": monthly_cost, "monthly_tokens": monthly_tokens}
    change = checked(
        WatchChange, on=not off, webhook=webhook, webhook_format=webhook_format, **terms
    )
    now = await Watching(mine, (await Grids(mine).find(grid)).id).change(change)
    kept = "Any server or worker that is running keeps it current, with its own model."
    terminal.result(now, ["It is not watched." if off else kept, *in_words(now)])


@grids.command()
@command()
async def delete(mine: "Workspace", terminal: Terminal, grid: Named) -> None:
    """Delete a grid. Its runs and sources stay, and so does what its questions learned."""
    from planlearn.grids.grids import Grids

    found = await Grids(mine).find(grid)
    await Grids(mine).delete(found.id)
    terminal.result({"deleted": found.id}, [f"Deleted the grid {found.name}."])
