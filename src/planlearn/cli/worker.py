"""`planlearn worker`."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command, keep_logs
from planlearn.cli.terminal import Terminal
from planlearn.errors import UsageError
from planlearn.text.words import counted


@command(json=False, serves=True)
async def worker(
    terminal: Terminal,
    concurrency: Annotated[
        int | None,
        typer.Option(metavar="N", help="Runs at once. [default: 8, or 1 with the embedded model]"),
    ] = None,
    model: options.Model = None,
) -> None:
    """Take runs and indexing from the queue of a PostgreSQL database."""
    from planlearn.app import App
    from planlearn.config.settings import load_settings, with_platform_database
    from planlearn.workers import executor
    from planlearn.workers.scheduler import Scheduler

    settings, said = with_platform_database(load_settings(model=model, concurrency=concurrency))
    keep_logs(settings, terminal)
    if said:
        terminal.say(said)
    if settings.database_url is None:
        raise UsageError(
            "A worker needs PostgreSQL: set PLANLEARN_DATABASE_URL. "
            "On SQLite, `planlearn serve` does the work itself."
        )
    async with App(settings, terminal.report) as app:
        await announce_models(app, terminal, web=settings.web, fills=True)
        await asyncio.to_thread(app.warm_up)
        scheduler = Scheduler(app, as_worker=True)
        try:
            await scheduler.open()
            places = counted(await executor.concurrency(app), "run")
            terminal.say(f"This worker is taking work from {app.store.name}, {places} at once.")
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
            terminal.say("Stopping. Runs that do not finish soon go to another worker.")
        finally:
            await scheduler.close()
