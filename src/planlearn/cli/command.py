"""What every command does around its own work: the event loop, errors and the exit status."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Any, NoReturn

import typer

from planlearn.cli import options
from planlearn.cli.terminal import Terminal
from planlearn.errors import UsageError, in_words

if TYPE_CHECKING:
    from planlearn.app import Workspace
    from planlearn.config.settings import Settings

Work = Callable[..., Awaitable[int | None]]

INTERRUPTED = 130
_MODEL = Parameter("model", Parameter.KEYWORD_ONLY, default=None, annotation=options.Model)
_USER = Parameter("user", Parameter.KEYWORD_ONLY, default="default", annotation=options.User)
_JSON = Parameter("as_json", Parameter.KEYWORD_ONLY, default=False, annotation=options.Json)


def command(
    *, model: bool = False, json: bool = True, serves: bool = False
) -> Callable[[Work], Callable[..., NoReturn]]:
    """Make a command of a coroutine, which may return an exit status.

    It is handed its `terminal`, and gets the option --json. If it takes `mine`, that is the open
    workspace, and it gets --user; with `model`, --model too. One that `serves` may listen to
    PostgreSQL, which psycopg cannot do on the event loop that Windows has by default.
    """

    def make(work: Work) -> Callable[..., NoReturn]:
        own = dict(signature(work).parameters)
        del own["terminal"]
        is_a_users = bool(own.pop("mine", None))
        shared = [*[_MODEL] * model, *[_USER] * is_a_users, *[_JSON] * json]

        async def begin(terminal: Terminal, given: dict[str, Any]) -> int | None:
            if not is_a_users:
                return await work(terminal, **given)
            chosen = given.pop("model") if model else None
            async with workspace(terminal, given.pop("user"), chosen) as mine:
                return await work(mine, terminal, **given)

        @wraps(work, assigned=("__name__", "__doc__"))
        def run(**given: Any) -> NoReturn:
            terminal = Terminal(as_json=given.pop("as_json", False))
            _run(begin(terminal, given), terminal, serves=serves)

        parameters = [*own.values(), *shared]
        vars(run)["__signature__"] = Signature(parameters)
        run.__annotations__ = {one.name: one.annotation for one in parameters}
        return run

    return make


@asynccontextmanager
async def workspace(
    terminal: Terminal, user: str, model: str | None = None
) -> AsyncIterator["Workspace"]:
    from planlearn.app import App
    from planlearn.config.settings import load_settings

    async with App(load_settings(model=model), terminal.report) as app:
        yield app.user(user)


def keep_logs(settings: "Settings", terminal: Terminal) -> None:
    """For a command that runs until it is stopped. With JSON logs, what it says is logged too."""
    if settings.log_format == "json":
        from planlearn.tracing.logs import log_as_json

        log_as_json()
        terminal.is_logged = True


def _run(work: Awaitable[int | None], terminal: Terminal, *, serves: bool) -> NoReturn:
    # A command's last line says why it failed. A server has only its log to say so in.
    logging.lastResort = _Log(says_failures=serves)
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop if serves else None) as runner:
        try:
            raise typer.Exit(runner.run(_guarded(work, terminal)))
        except KeyboardInterrupt:  # A second Ctrl-C, which does not wait for the work to wind down.
            _leave(terminal)


async def _guarded(work: Awaitable[int | None], terminal: Terminal) -> int:
    with suppress(NotImplementedError, RuntimeError):  # Not on Windows, or off the main thread.
        if task := asyncio.current_task():
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    try:
        return await work or 0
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


def _leave(terminal: Terminal) -> NoReturn:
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
