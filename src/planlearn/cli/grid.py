"""`planlearn grid`."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import check_output, run_command, workspace
from planlearn.errors import ModelError

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal
    from planlearn.domain.grid import Definition

GO_ON = "The same command goes on from here."
FORMATS = (".xlsx", ".csv", ".json")


def grid(
    rows: Annotated[
        Path,
        typer.Argument(
            readable=False,
            help="A CSV or XLSX file; or a folder, with a row for each document or subfolder.",
        ),
    ],
    questions: Annotated[
        Path,
        typer.Option(
            metavar="FILE", readable=False, help="One on each line, naming columns as {supplier}."
        ),
    ],
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the grid as .xlsx, .csv or .json.")
    ] = None,
    source: options.Sources = None,
    name: Annotated[
        str | None, typer.Option(help="Keeps it apart from another grid on the same rows.")
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Stop after the first rows and the estimate.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Do every cell again, but those that you confirmed.")
    ] = False,
    web: Annotated[
        bool, typer.Option("--web", help="Search the web for what the library lacks.")
    ] = False,
    max_tokens: Annotated[int | None, typer.Option(min=1, metavar="N", help="In all.")] = None,
    max_seconds: Annotated[float | None, typer.Option(metavar="N", help="In all.")] = None,
    max_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="In all. [default: 5]")
    ] = None,
    model: options.Model = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Ask the same questions for every row. Run it again, and it does only what has changed."""

    async def work(terminal: "Terminal") -> int:
        from planlearn.cli.grid_view import conclude, show_first_rows
        from planlearn.domain.budget import Budget
        from planlearn.domain.grid import GridBudget
        from planlearn.grids.export import save
        from planlearn.grids.grids import Grids
        from planlearn.grids.on_disk import define_from_files
        from planlearn.library.sync import existing_paths

        limits = {"max_tokens": max_tokens, "max_seconds": max_seconds, "max_cost": max_cost}
        checked = Budget().changed(**limits)
        budget = GridBudget(**{k: getattr(checked, k) for k in limits if limits[k] is not None})
        (place,), paths = existing_paths([rows]), existing_paths(source or [])
        definition = await asyncio.to_thread(_read, place, questions, output, paths, terminal)
        definition.name, definition.web = name or definition.name, web
        async with workspace(terminal, user, model) as mine:
            await announce_models(mine.app, terminal, web=web, needs_price=max_cost is not None)
            grids = Grids(mine)
            laid_out = await define_from_files(mine, definition, paths, name or str(place))
            for column in range(len(laid_out.questions) * fresh):
                await grids.redo_column(laid_out.id, column)
            if fresh:
                terminal.say("If this stops, leave out --fresh to go on where it was.")
            before = await grids.get(laid_out.id)
            terminal.if_interrupted = GO_ON
            try:
                show = show_first_rows(terminal, grids, before)
                await grids.fill(before.id, budget, preview=preview, on_first_rows=show)
            except ModelError as error:
                raise ModelError(f"{error} {GO_ON}") from None
            filled = await grids.contents(before.id)
        status = conclude(terminal, before, filled)
        if output:
            terminal.as_json = False  # The one JSON value is out, whatever happens to the file.
            await asyncio.to_thread(save, filled, output)
            terminal.say(f"Wrote {output}.", style="dim")
        return status

    run_command(work, as_json=as_json)


def _read(
    rows: Path, questions: Path, output: Path | None, sources: list[Path], terminal: "Terminal"
) -> "Definition":
    """All that can be checked before the library is touched."""
    from planlearn.grids.on_disk import read_definition

    if output:
        check_output(output, *FORMATS)
    definition, notes = read_definition(rows, questions, sources, output)
    for note in notes:
        terminal.say(note, style="yellow")
    return definition
