"""`planlearn grids`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal

grids = typer.Typer(help="List, show, export and delete grids.", no_args_is_help=True)

Named = Annotated[str, typer.Argument(metavar="GRID", help="Its name, or the start of its id.")]


@grids.command("list")
def list_grids(user: options.User = "default", as_json: options.Json = False) -> None:
    """List the grids, newest first."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.grid_view import tally
        from planlearn.cli.terminal import table
        from planlearn.grids.grids import Grids

        async with workspace(terminal, user) as mine:
            await mine.add([])
            found = await Grids(mine).checked()
        rows = [
            (one.id, f"{one.created_at.astimezone():%Y-%m-%d}", one.status, one.name, tally(one))
            for one in found
        ]
        none = "No grids yet. `planlearn grid ROWS --questions FILE` makes one."
        terminal.result(found, table(("Grid", "Made", "Status", "Name", "Cells"), rows, empty=none))

    run_command(work, as_json=as_json)


@grids.command()
def show(grid: Named, user: options.User = "default", as_json: options.Json = False) -> None:
    """Show a grid as it stands. No model is called."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.grid_view import as_it_stands
        from planlearn.grids.grids import Grids

        async with workspace(terminal, user) as mine:
            await Grids(mine).check(grid_id := (await Grids(mine).find(grid)).id)
            found = await Grids(mine).learning(grid_id)
        terminal.result(found, as_it_stands(found))

    run_command(work, as_json=as_json)


@grids.command()
def export(
    grid: Named,
    file: Annotated[Path, typer.Argument(help="It ends in .xlsx, .csv or .json.")],
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Write a grid to a file."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.grids.grids import Grids

        async with workspace(terminal, user) as mine:
            await Grids(mine).save((await Grids(mine).find(grid)).id, file)
        terminal.result({"written": str(file)}, [f"Wrote {file}."])

    run_command(work, as_json=as_json)


@grids.command()
def delete(grid: Named, user: options.User = "default", as_json: options.Json = False) -> None:
    """Delete a grid. Its runs and sources stay, and so does what its questions learned."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.grids.grids import Grids

        async with workspace(terminal, user) as mine:
            found = await Grids(mine).find(grid)
            await Grids(mine).delete(found.id)
        terminal.result({"deleted": found.id}, [f"Deleted the grid {found.name}."])

    run_command(work, as_json=as_json)
