"""`planlearn ask`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models, resume_hint
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal

if TYPE_CHECKING:
    from planlearn.app import Workspace


@command(model=True)
async def ask(
    mine: "Workspace",
    terminal: Terminal,
    task: Annotated[str, typer.Argument(help="A question, or a topic to research.")],
    source: options.Sources = None,
    web: options.Web = None,
    no_memory: options.NoMemory = False,
    strategy: options.Strategy = "auto",
    review: options.Review = False,
    max_steps: options.MaxSteps = None,
    max_tokens: options.MaxTokens = None,
    max_seconds: options.MaxSeconds = None,
    max_cost: options.MaxCost = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the answer to a .md or .html file."),
    ] = None,
) -> int:
    """Answer a question or write a report from your documents, with checked quotes."""
    from planlearn.cli.offer import offer_web
    from planlearn.cli.person import see_through
    from planlearn.cli.run_view import conclude
    from planlearn.domain.budget import Budget
    from planlearn.domain.export import as_html, as_markdown
    from planlearn.domain.run import Run, RunOptions, check_task
    from planlearn.library.sync import existing_paths

    budget = Budget().changed(
        max_steps=max_steps, max_tokens=max_tokens, max_seconds=max_seconds, max_cost=max_cost
    )
    checked = check_task(task)
    wanted = RunOptions(
        memory=not no_memory, budget=budget, strategy=strategy, attended=True, review=review
    )
    paths = existing_paths(source or [])
    if output:
        await mine.outputs.check(output, ".md", ".html")
    settings = mine.app.settings

    async def attempt(*, web: bool, earlier: Run | None = None) -> tuple[Run, int]:
        await announce_models(mine.app, terminal, web=web, needs_price=max_cost is not None)
        way = wanted.model_copy(update={"web": web})
        run = earlier.again(way) if earlier else Run(task=checked, options=way)
        run.options.source_ids = await mine.prepare(paths)
        await mine.submit(run)
        terminal.if_interrupted = resume_hint(run, mine.owner)
        run = await see_through(mine, terminal, run)
        terminal.if_interrupted = ""
        return run, conclude(terminal, run, mine.owner)

    run, status = await attempt(web=settings.web if web is None else web)
    might_help = run.status == "unanswered" and not run.options.web and web is None
    if might_help and not run.has_asked_to_change and await offer_web(terminal, settings.home):
        run, status = await attempt(web=True, earlier=run)
    if output and run.answer:
        terminal.as_json = False  # The one JSON value is out, whatever happens to the file.
        written = as_html if output.suffix.lower() == ".html" else as_markdown
        await mine.outputs.write(output, written(run))
    return status
