"""What every command does around its own work: the event loop, errors and the exit status."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NoReturn

import typer

from planlearn.core.errors import PlanlearnError, UsageError

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.cli.terminal import Terminal

INTERRUPTED = 130


def run_command(work: Callable[["Terminal"], Awaitable[int | None]], *, as_json: bool) -> NoReturn:
    """Run `work`, which may return an exit status."""
    from planlearn.cli.terminal import Terminal

    raise typer.Exit(asyncio.run(_guarded(work, Terminal(as_json=as_json))))


@asynccontextmanager
async def workspace(
    terminal: "Terminal", user: str, model: str | None = None
) -> AsyncIterator["Workspace"]:
    from planlearn.app import App
    from planlearn.core.settings import load_settings

    async with App(load_settings(model=model), terminal.report) as app:
        yield app.user(user)


async def _guarded(
    work: Callable[["Terminal"], Awaitable[int | None]], terminal: "Terminal"
) -> int:
    with suppress(NotImplementedError, RuntimeError):  # Not on Windows, or off the main thread.
        if task := asyncio.current_task():
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        return await work(terminal) or 0
    except PlanlearnError as error:
        terminal.fail(str(error))
        return 2 if isinstance(error, UsageError) else 1
    except asyncio.CancelledError:
        terminal.fail(f"Interrupted. {terminal.if_interrupted}".strip())
        sys.stdout.flush()
        # All that matters is committed. A download in a thread cannot be stopped any other way.
        os._exit(INTERRUPTED)
    finally:
        terminal.settle()
