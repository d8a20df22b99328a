"""`planlearn runs reply`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models, resume_hint
from planlearn.cli.command import command, workspace
from planlearn.cli.terminal import Terminal
from planlearn.errors import ConflictError, UsageError
from planlearn.files import read_input

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.domain.requests import Script

MAX_PLAN_BYTES = 10**6


@command()
async def reply(
    mine: "Workspace",
    terminal: Terminal,
    run_id: options.RunId,
    answer: Annotated[str | None, typer.Argument(help="The answer to its question.")] = None,
    approve: Annotated[
        bool, typer.Option("--approve", help="Run the plan, or make the call.")
    ] = False,
    reject: Annotated[
        bool, typer.Option("--reject", help="Do without the call, or stop the run.")
    ] = False,
    plan: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Run this plan, written as the run shows its own."),
    ] = None,
    to: Annotated[
        int | None, typer.Option(metavar="N", help="The request's number. An approval needs it.")
    ] = None,
) -> int:
    """Answer a run that is waiting, and go on with it. With no answer given, it asks you."""
    from planlearn.cli.person import see_through
    from planlearn.cli.run_view import conclude
    from planlearn.domain.record import checked
    from planlearn.domain.requests import Reply

    if approve and reject:
        raise UsageError("Give either --approve or --reject.")
    decision = "approve" if approve else "reject" if reject else None
    script = _script_in(plan) if plan else None
    given = checked(Reply, to=to, decision=decision, answer=answer, plan=script)
    run = await mine.find_run(run_id)
    if run.waiting_for is None:
        raise ConflictError(f"Run {run.id} is {run.status}, and not waiting for anything.")
    if run.options.own_key:
        raise UsageError(f"Run {run.id} uses its caller's own key. Answer it in the dashboard.")
    # A run that began on a local model must not go on in the cloud because a key is set.
    async with workspace(terminal, mine.owner, run.options.model) as mine:
        await announce_models(mine.app, terminal, web=run.options.web)
        if given != Reply(to=to):
            run = await mine.reply(run.id, given)
        terminal.if_interrupted = resume_hint(run, mine.owner)
        return conclude(terminal, await see_through(mine, terminal, run), mine.owner)


def _script_in(path: Path) -> "Script":
    from planlearn.domain.waiting import read_script
    from planlearn.formats.encoding import encoding_of

    content = read_input(path, MAX_PLAN_BYTES)
    return read_script(content.decode(encoding_of(content, None) or "utf-8", errors="replace"))
