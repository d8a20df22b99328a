"""`planlearn practice`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import RenderableType

from planlearn.cli import options
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal, plain, table
from planlearn.text.words import counted

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.domain.events import Listener
    from planlearn.domain.run import Run
    from planlearn.evals.practice import PracticeReport


@command(model=True)
async def practice(
    mine: "Workspace",
    terminal: Terminal,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most tasks to take.")] = 20,
    max_tokens: options.MaxTokens = None,
    max_seconds: Annotated[
        float | None, typer.Option(metavar="N", help="Time budget. [default: 3600]")
    ] = None,
    max_cost: options.MaxCost = None,
) -> int:
    """Search for better plans for the tasks that failed or were marked wrong."""
    from planlearn.cli.announce import announce_models
    from planlearn.cli.run_view import LiveView
    from planlearn.domain.practice import BUDGET
    from planlearn.evals.practice import practise

    def follow(run: "Run") -> "Listener":
        terminal.say(f"\n{run.task}", style="bold")
        return LiveView(terminal)

    budget = BUDGET.changed(max_tokens=max_tokens, max_seconds=max_seconds, max_cost=max_cost)
    await mine.practice.check_can_learn()
    if due := [*await mine.practice.interrupted(), *await mine.practice.due()][:limit]:
        web, priced = any(run.options.web for run in due), max_cost is not None
        await announce_models(mine.app, terminal, web=web, needs_price=priced)
        await mine.prepare()
    terminal.if_interrupted = "What was learned is kept. Run it again to go on."
    report = await practise(mine, budget, limit, follow)
    terminal.result(report, _report_blocks(report))
    return 1 if any(task.error for task in report.tasks) else 3 * report.out_of_budget


def _report_blocks(report: "PracticeReport") -> Iterator[RenderableType]:
    from planlearn.cli.run_view import usage_line

    if not report.tasks and not report.left:
        yield (
            "Nothing to practise. Mark a wrong answer with "
            "`planlearn feedback RUN --bad --answer TEXT`, and run this again."
        )
        return
    rows = [(one.run_id[:8], one.outcome, one.branches_tried, one.task) for one in report.tasks]
    yield ""
    yield from table(["Run", "Outcome", "Plans", "Task"], rows, empty="No task was begun.")
    yield from (plain(f"{one.run_id[:8]}: {one.error}", "red") for one in report.tasks if one.error)
    for memory in report.learned:
        yield plain(f"Learned {memory.kind} {memory.id[:8]}: {memory.text}", "cyan")
    if report.out_of_budget:
        yield plain("The budget ran out.", "yellow")
    if report.left:
        yield f"{counted(report.left, 'task')} still to practise. Run this again to go on."
    yield plain(usage_line(report.usage), "dim")
