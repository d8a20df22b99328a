"""`planlearn grid`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command, workspace
from planlearn.cli.terminal import Terminal
from planlearn.errors import ModelError, UsageError

GO_ON = "The same command goes on from here."
FORMATS = (".xlsx", ".csv", ".json")


@command()
async def grid(
    terminal: Terminal,
    rows: Annotated[
        Path,
        typer.Argument(
            readable=False,
            help="A CSV or XLSX file; or a folder, with a row for each document or subfolder.",
        ),
    ],
    questions: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="One on each line, naming columns as {supplier}."
        ),
    ] = None,
    playbook: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its columns, in place of --questions.")
    ] = None,
    reviewed: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Settled answers, as .xlsx, .csv or .jsonl."
        ),
    ] = None,
    no_memory: Annotated[
        bool, typer.Option("--no-memory", help="Neither use nor change what was learned.")
    ] = False,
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
) -> int:
    """Ask the same questions for every row. Run it again, and it does only what has changed."""
    from planlearn.cli.grid_view import conclude, show_first_rows, show_taken
    from planlearn.domain.budget import Budget
    from planlearn.domain.grid import GridBudget
    from planlearn.grids.grids import Grids
    from planlearn.grids.on_disk import define_from_files, read_definition
    from planlearn.grids.playbooks import Playbooks
    from planlearn.grids.reviewed import reviewed_in
    from planlearn.library.sync import existing_paths

    limits = {"max_tokens": max_tokens, "max_seconds": max_seconds, "max_cost": max_cost}
    checked = Budget().changed(**limits)
    budget = GridBudget(**{k: getattr(checked, k) for k in limits if limits[k] is not None})
    (place,), paths = existing_paths([rows]), existing_paths(source or [])
    if (questions is None) == (playbook is None):
        raise UsageError("Give either --questions FILE or --playbook NAME.")
    asked: Path | list[str] = questions or []
    if playbook:
        async with workspace(terminal, user) as mine:
            asked = await Playbooks(mine).lines(playbook)
    definition = await asyncio.to_thread(read_definition, place, asked, paths, reviewed)
    definition.name, definition.web = name or definition.name, web
    definition.memory = not no_memory
    settled = await asyncio.to_thread(reviewed_in, reviewed) if reviewed else None
    async with workspace(terminal, user, model) as mine:
        if output:
            await mine.outputs.check(output, *FORMATS)
        for note in definition.notes:
            terminal.say(note, style="yellow")
        await announce_models(mine.app, terminal, web=web, needs_price=max_cost is not None)
        grids = Grids(mine)
        laid_out = await define_from_files(mine, definition, paths, name or str(place))
        if output:
            await grids.check_output(laid_out.id, output)
        if settled is not None:
            show_taken(terminal, await grids.take_reviewed(laid_out.id, settled))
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
            if output:
                await grids.save(before.id, output)
                terminal.say(f"Wrote what is done to {output}.", style="dim")
            raise ModelError(f"{error} {GO_ON}") from None
        status = conclude(terminal, before, await grids.learning(before.id))
        if output:
            terminal.as_json = False  # The one JSON value is out, whatever happens to the file.
            await grids.save(before.id, output)
            terminal.say(f"Wrote {output}.", style="dim")
    return status
