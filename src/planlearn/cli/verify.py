"""`planlearn verify`."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models, resume_hint
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal

if TYPE_CHECKING:
    from planlearn.app import Workspace

NOT_ALL_SUPPORTED = 3


@command(model=True)
async def verify(
    mine: "Workspace",
    terminal: Terminal,
    file: Annotated[Path, typer.Argument(help="A memo or a report, in any format that is read.")],
    source: options.Sources = None,
    max_seconds: options.MaxSeconds = None,
    max_cost: options.MaxCost = None,
) -> int:
    """Check each statement of a draft against your documents."""
    from planlearn.app.drafts import run_for_file
    from planlearn.cli.person import see_through
    from planlearn.cli.run_view import conclude
    from planlearn.domain.budget import Budget
    from planlearn.library.sync import existing_paths

    paths, run = existing_paths(source or []), await asyncio.to_thread(run_for_file, file)
    run.options.budget = Budget().changed(max_seconds=max_seconds, max_cost=max_cost)
    await announce_models(mine.app, terminal, web=False, needs_price=max_cost is not None)
    run.options.source_ids = await mine.prepare(paths)
    await mine.submit(run)
    terminal.if_interrupted = resume_hint(run, mine.owner)
    run = await see_through(mine, terminal, run)
    if terminal.as_json and run.status != "answered":
        terminal.say(run.lead or "", style="yellow")
    status = conclude(terminal, run, mine.owner, run.checked())
    return status or NOT_ALL_SUPPORTED * any(one.verdict != "supported" for one in run.checked())
