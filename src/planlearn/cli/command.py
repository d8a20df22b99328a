"""What every command does around its own work: the event loop, errors and the exit status."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NoReturn

import typer

from planlearn.errors import UsageError, in_words

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.cli.terminal import Terminal
    from planlearn.config.settings import Settings

INTERRUPTED = 130


def run_command(
    work: Callable[["Terminal"], Awaitable[int | None]], *, as_json: bool, serves: bool = False
) -> NoReturn:
    """Run `work`, which may return an exit status. One that `serves` may listen to PostgreSQL,
    which psycopg cannot do on the event loop that Windows has by default."""
    from planlearn.cli.terminal import Terminal

    terminal = Terminal(as_json=as_json)
    # A command's last line says why it failed. A server has only its log to say so in.
    logging.lastResort = _Log(says_failures=serves)
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop if serves else None) as runner:
        try:
            raise typer.Exit(runner.run(_guarded(work, terminal)))
        except KeyboardInterrupt:  # A second Ctrl-C, which does not wait for the work to wind down.
            _leave(terminal)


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
    except asyncio.CancelledError:
        _leave(terminal)
    except Exception as error:
        if (problem := in_words(error)) is None:
            raise
        try:
            terminal.fail(problem)
            sys.stdout.flush()
        except OSError:  # The output is on the disk that is full, and Python would try it again.
            os._exit(1)
        return 2 if isinstance(error, UsageError) else 1
    finally:
        terminal.settle()


def _leave(terminal: "Terminal") -> NoReturn:
    with suppress(OSError):
        terminal.fail(f"Interrupted. {terminal.if_interrupted}".strip())
        sys.stdout.flush()
    # All that matters is committed. A download in a thread cannot be stopped any other way.
    os._exit(INTERRUPTED)


class _Log(logging.Handler):
    """Warnings, on standard error. Only a bug has a traceback."""

    def __init__(self, *, says_failures: bool) -> None:
        super().__init__(logging.WARNING)
        self._says_failures = says_failures

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, asyncio.CancelledError | KeyboardInterrupt):
            return
        problem = in_words(error)
        if problem is None or self._says_failures:
            with suppress(OSError):
                print(problem or self.format(record), file=sys.stderr)
