"""`planlearn serve`."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.ask import announce_models
from planlearn.cli.command import run_command
from planlearn.core.errors import ModelError

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="A loopback address.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(metavar="P", help="0 picks a free one. [default: 8000]")
    ] = None,
    model: options.Model = None,
) -> None:
    """Serve the dashboard and the HTTP API on this machine."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.app import App
        from planlearn.core.settings import load_settings
        from planlearn.server import dashboard
        from planlearn.server.serve import check_host
        from planlearn.server.serve import serve as listen

        check_host(host)
        settings = load_settings(model=model, port=port)
        async with App(settings, terminal.report) as app:
            try:
                await announce_models(app, terminal, web=settings.web)
            except ModelError as error:  # The library, the history and users' own keys still work.
                terminal.say(str(error), style="yellow")
            terminal.say(
                f"Rate limit: {settings.rate_limit}. Free runs: {settings.free_runs}.", style="dim"
            )
            if not dashboard.is_built():
                terminal.say(dashboard.NOT_BUILT, style="yellow")
            with suppress(asyncio.CancelledError):
                await listen(
                    app,
                    host,
                    settings.port,
                    lambda url: print(f"planlearn is at {url}", flush=True),
                )

    run_command(work, as_json=False)
