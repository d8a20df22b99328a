"""What every command does around its own work: the event loop, errors and the exit status."""

import asyncio
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from planlearn.errors import PlanlearnError, UsageError

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.cli.terminal import Terminal
    from planlearn.config.settings import Settings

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
    from planlearn.config.settings import load_settings

    async with App(load_settings(model=model), terminal.report) as app:
        yield app.user(user)


def keep_logs(settings: "Settings", terminal: "Terminal") -> None:
    """For a command that runs until it is stopped. With JSON logs, what it says is logged too."""
    if settings.log_format == "json":
        from planlearn.tracing.logs import log_as_json

        log_as_json()
        terminal.is_logged = True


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


def check_output(path: Path, *suffixes: str) -> None:
    """Refuse a file that cannot be written, before anything is spent."""
    if suffixes and path.suffix.lower() not in suffixes:
        raise UsageError(f"--output takes a file that ends in {' or '.join(suffixes)}, not {path}.")
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}: it is a folder, or its folder does not exist.")


def write_output(path: Path, content: str | bytes) -> None:
    try:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise PlanlearnError(f"Cannot write {path}: {error.strerror}.") from None
