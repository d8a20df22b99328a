"""`planlearn verify`."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models, resume_hint
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal

NOT_ALL_SUPPORTED = 3


def verify(
    file: Annotated[Path, typer.Argument(help="A memo or a report, in any format that is read.")],
    source: options.Sources = None,
    max_seconds: options.MaxSeconds = None,
    max_cost: options.MaxCost = None,
    model: options.Model = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Check each statement of a draft against your documents."""

    async def work(terminal: "Terminal") -> int:
        from planlearn.app.drafts import run_for_file
        from planlearn.cli.person import see_through
        from planlearn.cli.run_view import conclude
        from planlearn.domain.budget import Budget
        from planlearn.library.sync import existing_paths

        paths, run = existing_paths(source or []), await asyncio.to_thread(run_for_file, file)
        run.options.budget = Budget().changed(max_seconds=max_seconds, max_cost=max_cost)
        async with workspace(terminal, user, model) as mine:
            await announce_models(mine.app, terminal, web=False, needs_price=max_cost is not None)
            run.options.source_ids = await mine.prepare(paths)
            await mine.submit(run)
            terminal.if_interrupted = resume_hint(run, user)
            run = await see_through(mine, terminal, run)
        if as_json and run.status != "answered":
            terminal.say(run.lead or "", style="yellow")
        status = conclude(terminal, run, user, run.checked())
        return status or NOT_ALL_SUPPORTED * any(
            one.verdict != "supported" for one in run.checked()
        )

    run_command(work, as_json=as_json)
