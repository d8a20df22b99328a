"""`planlearn grid`."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command, workspace
from planlearn.cli.terminal import Terminal
from planlearn.errors import ModelError, UsageError

GO_ON = "The same command goes on from here."
FORMATS = (".xlsx", ".csv", ".json", ".ics")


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
        Path | None, typer.Option(metavar="FILE", help="As .xlsx, .csv, .json or, for dates, .ics.")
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
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep it current, until this is stopped.")
    ] = False,
    every: options.Every = None,
    monthly_cost: options.MonthlyCost = None,
    monthly_tokens: options.MonthlyTokens = None,
    webhook: options.Webhook = None,
    webhook_format: options.WebhookFormat = None,
    model: options.Model = None,
    user: options.User = "default",
) -> int:
    """Ask the same questions for every row. Run it again, and it does only what has changed."""
    from planlearn.cli.grid_view import conclude, show_first_rows, show_taken
    from planlearn.cli.watch import Watcher, in_words, let_settle, of_its_webhook
    from planlearn.domain import record
    from planlearn.domain.budget import Budget
    from planlearn.domain.grid import Definition, GridBudget
    from planlearn.domain.watch import WatchChange
    from planlearn.grids import webhooks
    from planlearn.grids.grids import Grids
    from planlearn.grids.on_disk import define_from_files, read_definition
    from planlearn.grids.playbooks import Playbooks
    from planlearn.grids.reviewed import reviewed_in
    from planlearn.grids.watching import Watching
    from planlearn.library.sync import existing_paths

    limits = {"max_tokens": max_tokens, "max_seconds": max_seconds, "max_cost": max_cost}
    checked = Budget().changed(**limits)
    budget = GridBudget(**{k: getattr(checked, k) for k in limits if limits[k] is not None})
    terms = {"every_minutes": every, "monthly_cost": monthly_cost, "monthly_tokens": monthly_tokens}
    change = record.checked(WatchChange, webhook=webhook, webhook_format=webhook_format, **terms)
    if watch and (preview or budget.model_fields_set):
        raise UsageError("--watch takes --monthly-cost and --monthly-tokens, and no other limit.")
    if not watch and any(one is not None for one in terms.values()):
        raise UsageError("--every, --monthly-cost and --monthly-tokens go with --watch.")
    (place,), paths = existing_paths([rows]), existing_paths(source or [])
    if (questions is None) == (playbook is None):
        raise UsageError("Give either --questions FILE or --playbook NAME.")
    asked: Path | list[str] = questions or []
    if playbook:
        async with workspace(terminal, user) as mine:
            asked = await Playbooks(mine).lines(playbook)

    async def as_on_disk() -> Definition:
        read = await asyncio.to_thread(read_definition, place, asked, paths, reviewed)
        read.name, read.web, read.memory = name or read.name, web, not no_memory
        return read

    definition = await as_on_disk()
    settled = await asyncio.to_thread(reviewed_in, reviewed) if reviewed else None
    async with workspace(terminal, user, model) as mine:
        if output:
            await mine.outputs.check(output, *FORMATS)
        for note in definition.notes:
            terminal.say(note, style="yellow")
        await announce_models(
            mine.app,
            terminal,
            web=web,
            needs_price=max_cost is not None,
            fills=True,
            new_webhook=bool(webhook),
        )
        grids = Grids(mine)
        lay_out = partial(define_from_files, mine, sources=paths, known_by=name or str(place))
        if watch and (folders := [*[place] * definition.on_disk, *paths]):
            await let_settle(mine, folders)
        laid_out = await lay_out(definition)
        watching = Watching(mine, laid_out.id)
        its = await (watching.change(change) if change != WatchChange() else watching.get())
        for line in (in_words if watch else of_its_webhook)(its):
            terminal.say(line, style="dim")
        budget = await watching.allowance() if watch else budget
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
        await webhooks.deliver(mine, before.id)
        if output:
            terminal.as_json &= watch  # The one JSON value is out, whatever happens to the file.
            await grids.save(before.id, output)
            terminal.say(f"Wrote {output}.", style="dim")
        if watch:

            async def again() -> None:
                await lay_out(await as_on_disk())

            own_files = list(map(Path, definition.made_from))
            await Watcher(terminal, mine, before.id, own_files, again, output).run()
    return status
