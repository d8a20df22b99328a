"""`planlearn runs` and `feedback`."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from planlearn.cli import options
from planlearn.cli.announce import announce_models, resume_hint
from planlearn.cli.command import command, workspace
from planlearn.cli.options import RunId
from planlearn.cli.reply import reply
from planlearn.cli.terminal import Terminal, plain, table
from planlearn.errors import UsageError
from planlearn.text.words import counted, shorten

if TYPE_CHECKING:
    from planlearn.app import Workspace


runs = typer.Typer(help="List, show, answer, resume, cancel and delete runs.", no_args_is_help=True)
runs.command()(reply)


@runs.command("list")
@command()
async def list_runs(
    mine: "Workspace",
    terminal: Terminal,
    limit: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="N", help="How many to list.")
    ] = 50,
) -> None:
    """List runs, newest first."""
    found = await mine.runs(limit)
    rows = [
        (
            run.id,
            f"{run.created_at.astimezone():%Y-%m-%d %H:%M}",
            run.standing,
            shorten(run.task, 100),
        )
        for run in found
    ]
    terminal.result(found, table(("Run", "Started", "Status", "Task"), rows, empty="No runs yet."))


@runs.command()
@command()
async def show(mine: "Workspace", terminal: Terminal, run_id: RunId) -> None:
    """Show a run's steps, answer and quotes."""
    from planlearn.cli.run_view import (
        answer_blocks,
        branch_lines,
        how_to_reply,
        request_block,
        step_line,
    )

    run = await mine.find_run(run_id)
    error = [plain(run.error, "red")] if run.error else []
    ending: list[RenderableType] = ["", *error, *answer_blocks(run)]
    if run.waiting_for:
        ending = [request_block(run), how_to_reply(run, mine.owner)]
    steps = map(step_line, run.plan.steps)
    search = branch_lines([plan.branch for plan in run.branches])
    terminal.result(run, [plain(run.task, "bold"), *search, *steps, *ending])


@runs.command()
@command()
async def resume(
    mine: "Workspace",
    terminal: Terminal,
    run_id: RunId,
    max_steps: options.MaxSteps = None,
    max_tokens: options.MaxTokens = None,
    max_seconds: options.MaxSeconds = None,
    max_cost: options.MaxCost = None,
    model: options.Model = None,
) -> int:
    """Go on with a run that was interrupted, failed or ran out of budget.

    It keeps its budget, but for the limits given here, and what it has spent still counts.
    """
    from planlearn.cli.person import see_through
    from planlearn.cli.run_view import LiveView, conclude

    run = await mine.find_run(run_id)
    budget = run.options.budget.changed(
        max_steps=max_steps, max_tokens=max_tokens, max_seconds=max_seconds, max_cost=max_cost
    )
    # A run that began on a local model must not go on in the cloud because a key is set.
    async with workspace(terminal, mine.owner, model or run.options.model) as mine:
        await announce_models(
            mine.app, terminal, web=run.options.web, needs_price=max_cost is not None
        )
        terminal.if_interrupted = resume_hint(run, mine.owner)
        run = await mine.resume(run.id, listener=LiveView(terminal, run), budget=budget)
        return conclude(terminal, await see_through(mine, terminal, run), mine.owner)


@runs.command()
@command()
async def cancel(mine: "Workspace", terminal: Terminal, run_id: RunId) -> None:
    """Stop a run for good, wherever it is running."""
    run = await mine.cancel((await mine.find_run(run_id)).id)
    terminal.result(run, [f"Cancelled run {run.id}."])


@runs.command()
@command()
async def delete(mine: "Workspace", terminal: Terminal, run_id: RunId) -> None:
    """Erase a run, from the files on disk too. What it taught stays."""
    run = await mine.find_run(run_id)
    await mine.delete_run(run.id)
    terminal.result({"deleted": run.id}, [f"Deleted run {run.id}."])


@runs.command()
@command()
async def keep(
    mine: "Workspace",
    terminal: Terminal,
    days: Annotated[str | None, typer.Argument(help='A number of days, or "forever".')] = None,
) -> None:
    """Set or show how long runs are kept. Older ones are erased, and what they taught stays."""
    from planlearn.domain.memory import MAX_DAYS

    try:
        changes = {"keep_runs_days": None if days == "forever" else days} if days else {}
        settings = await mine.memory.change_settings(**changes)
    except ValueError:
        raise UsageError(f'Give 1 to {MAX_DAYS:,} days, or "forever".') from None
    deleted = await mine.delete_overdue_runs()
    kept = f"for {counted(limit, 'day')}" if (limit := settings.keep_runs_days) else "forever"
    older = f" Deleted {counted(deleted, 'older run')}." * bool(deleted)
    terminal.result(settings, [f"Runs are kept {kept}.{older}"])


@command()
async def feedback(
    mine: "Workspace",
    terminal: Terminal,
    run_id: RunId,
    good: Annotated[bool, typer.Option("--good", help="The result was right.")] = False,
    bad: Annotated[bool, typer.Option("--bad", help="The result was wrong.")] = False,
    answer: Annotated[str | None, typer.Option(metavar="TEXT", help="The right answer.")] = None,
    note: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="What to do differently. It becomes a lesson."),
    ] = None,
) -> None:
    """Say whether a run was right. It counts for or against the pattern that gave the result."""
    from planlearn.cli.run_view import verdict_lines
    from planlearn.domain.record import checked
    from planlearn.domain.run import Feedback

    if good == bad:
        raise UsageError("Give either --good or --bad.")
    verdict = checked(Feedback, verdict="good" if good else "bad", answer=answer, note=note)
    run = await mine.feedback((await mine.find_run(run_id)).id, verdict)
    terminal.result(run, verdict_lines(run))
