"""Takes a run to its end in a terminal, and puts its requests to the person there, if any."""

from planlearn.app import Workspace
from planlearn.cli.run_view import LiveView, request_block
from planlearn.cli.terminal import Terminal
from planlearn.domain.run import Run


async def see_through(mine: Workspace, terminal: Terminal, run: Run) -> Run:
    """Gives the run when it has ended, or when it waits and nobody here answers."""
    while True:
        if run.status == "queued":
            run = await mine.execute(run.id, listener=LiveView(terminal, run))
        if run.waiting_for is None:
            return run
        terminal.settle()
        terminal.err.print(request_block(run))
        if not terminal.has_a_keyboard or terminal.as_json:
            return run
        from planlearn.cli.dialogue import put_to_person  # Most runs never need its imports.

        if (replied := await put_to_person(mine, terminal, run, run.waiting_for)) is None:
            return run
        run = replied
