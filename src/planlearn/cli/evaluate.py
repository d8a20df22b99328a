"""`planlearn eval` and `planlearn memory trial`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal, plain, table
from planlearn.errors import UsageError
from planlearn.files import read_input
from planlearn.text.words import counted

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.evals.trial import Trial

GO_ON = "The same command goes on from here."
_VERDICTS = {
    "helps": "It helps.",
    "harms": "It harms.",
    "saves tokens": "It saves tokens, and no loss of accuracy was seen.",
    "not enough evidence": "There is not enough evidence that it helps or harms.",
}


@command(model=True)
async def evaluate(
    mine: "Workspace",
    terminal: Terminal,
    questions: Annotated[
        Path | None,
        typer.Argument(readable=False, help='JSONL or CSV, with "question" and "answer".'),
    ] = None,
    grid: Annotated[
        str | None, typer.Option("--grid", metavar="GRID", help="Draw its learning curves instead.")
    ] = None,
    learn: Annotated[
        Path | None,
        typer.Option(metavar="QUESTIONS", readable=False, help="Learn from these first."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the first N of each file.")
    ] = None,
    no_feedback: Annotated[
        bool, typer.Option("--no-feedback", help="Learn without being told the right answers.")
    ] = False,
    source: options.Sources = None,
    output: Annotated[
        Path, typer.Option(metavar="FILE", help="The report. Its .json and .html are both written.")
    ] = Path("planlearn-eval.html"),
    fresh: Annotated[bool, typer.Option("--fresh", help="Do not resume.")] = False,
) -> None:
    """Compare memory on and off, on your questions and a copy of your memory."""
    from planlearn.evals import evaluation, report
    from planlearn.evals.questions import MAX_BYTES, read_questions

    if grid and not questions:
        from planlearn.cli.grid_curves import draw_curves

        await draw_curves(mine, terminal, grid, output)
        return
    if grid or not questions:
        raise UsageError("Give either a file of questions, or --grid GRID.")
    asked, to_learn = (
        read_questions(read_input(path, MAX_BYTES), str(path))[:limit] if path else []
        for path in (questions, learn)
    )
    await mine.outputs.check(output, ".html", ".json")
    data, page = output.with_suffix(".json"), output.with_suffix(".html")
    for file in (data, page):
        await mine.outputs.check(file)
    await announce_models(mine.app, terminal)
    source_ids = await mine.prepare(source or [])
    if not await mine.library.sources():
        raise UsageError("There is nothing to read. Give --source PATH, or add sources.")
    await mine.embed(source_ids)
    terminal.if_interrupted = GO_ON
    found = await evaluation.evaluate(
        mine, asked, to_learn, source_ids, feedback=not no_feedback, fresh=fresh
    )
    figures = table(report.HEADINGS, report.rows(found), empty="")
    terminal.result(found, [*figures, "", *report.summary(found)])
    terminal.as_json = False  # The one JSON value is out, whatever happens to the files.
    await mine.outputs.write(data, found.model_dump_json(indent=2))
    await mine.outputs.write(page, report.as_html(found))
    terminal.say(f"Wrote {data} and {page}.", style="dim")


@command(model=True)
async def trial(
    mine: "Workspace",
    terminal: Terminal,
    memory_id: options.MemoryId,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Tasks to try, at most.")] = 20,
    max_tokens: options.MaxTokens = None,
    max_seconds: options.MaxSeconds = None,
    max_cost: options.MaxCost = None,
) -> None:
    """Run your judged tasks with and without a memory, and retire it if it harms."""
    from planlearn.domain.budget import Budget
    from planlearn.evals.trial import run_trial

    budget = Budget().changed(max_tokens=max_tokens, max_seconds=max_seconds, max_cost=max_cost)
    memory = await mine.memory.get(memory_id)
    await announce_models(mine.app, terminal, needs_price=max_cost is not None)
    await mine.prepare()
    found = await run_trial(mine, memory.id, budget, limit)
    terminal.result(found, _trial_blocks(found))


def _trial_blocks(found: "Trial") -> Iterator[RenderableType]:
    from planlearn.cli.run_view import usage_line
    from planlearn.evals.comparison import LEAST_SAMPLE
    from planlearn.evals.report import measure_row

    if found.accuracy and found.tokens:
        rows = [
            measure_row("Accuracy", found.accuracy, ".2f"),
            measure_row("Tokens", found.tokens, ",.0f"),
        ]
        yield from table(("", "Without", "With", "Difference", "95% interval"), rows, empty="")
    yield plain(_VERDICTS[found.verdict] + " It is retired." * found.retired, "bold")
    yield f"It was recalled for {counted(found.tasks, 'other judged task')}."
    if found.out_of_budget:
        yield "The budget ran out before every task was tried."
    elif found.tasks < LEAST_SAMPLE:
        yield f"A trial needs {LEAST_SAMPLE}. Judge more runs with `planlearn feedback`."
    yield plain(usage_line(found.usage), "dim")
