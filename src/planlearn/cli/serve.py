"""`planlearn serve`."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command, keep_logs
from planlearn.cli.terminal import Terminal
from planlearn.errors import ModelError

if TYPE_CHECKING:
    from planlearn.app import App


@command(json=False, serves=True)
async def serve(
    terminal: Terminal,
    host: Annotated[
        str, typer.Option(metavar="H", help="Any address but loopback needs --team.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(metavar="P", help="0 picks a free one. [default: 8000]")
    ] = None,
    team: Annotated[
        bool, typer.Option("--team", help="Callers need a token, and limits apply.")
    ] = False,
    model: options.Model = None,
) -> None:
    """Serve the dashboard and the HTTP API."""
    from planlearn.app import App
    from planlearn.config.settings import load_settings, with_platform_database
    from planlearn.server import dashboard
    from planlearn.server.serve import check_host
    from planlearn.server.serve import serve as listen

    settings = load_settings(model=model, port=port, team=team or None)
    keep_logs(settings, terminal)
    check_host(host, settings)
    settings, said = with_platform_database(settings)
    if said:
        terminal.say(said)
    async with App(settings, terminal.report) as app:
        try:
            await announce_models(app, terminal, web=settings.web, fills=True)
        except ModelError as error:  # The library, the history and users' own keys still work.
            terminal.say(str(error), style="yellow")
        await _announce_terms(app, terminal)
        if not dashboard.is_built():
            terminal.say(dashboard.NOT_BUILT, style="yellow")
        with suppress(asyncio.CancelledError):
            await listen(
                app,
                host,
                settings.port,
                lambda url: print(f"planlearn is at {url}", flush=True),
            )


async def _announce_terms(app: "App", terminal: Terminal) -> None:
    """Who may call, and how much they may ask."""
    settings = app.settings
    terms = f"Rate limit: {settings.rate_limit}. Free runs: {settings.free_runs}."
    if not settings.team:
        terminal.say(terms, style="dim")
        return
    terminal.say(f"Team mode: every caller needs a token. {terms}")
    terminal.say(
        "Both are for each user, who after the free runs needs a key of their own. "
        "PLANLEARN_RATE_LIMIT and PLANLEARN_FREE_RUNS change them, and take `off`.",
        style="dim",
    )
    proxies = ", ".join(settings.trusted_proxies) or "none"
    terminal.say(f"Trusted proxies: {proxies}.", style="dim")
    if not await app.tokens.listing():
        terminal.say("Nobody can sign in yet. Run `planlearn token create USER`.", style="yellow")
