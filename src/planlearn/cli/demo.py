"""`planlearn demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal


@command()
async def demo(terminal: Terminal, model: options.Model = None) -> None:
    """Fill a grid on four fictional contracts, correct one cell, and do its column again."""
    from planlearn.app import App
    from planlearn.cli.tour import Tour
    from planlearn.config.settings import load_settings

    with TemporaryDirectory(prefix="planlearn-demo-", ignore_cleanup_errors=True) as scratch:
        apart: dict[str, object] = {
            "database_url": None,
            "home": Path(scratch),
            "web": False,
            "tools": [],
            "mcp": {},
        }
        settings = load_settings(model=model).model_copy(update=apart)
        async with App(settings, terminal.report) as app:
            await announce_models(app, terminal)
            await Tour(app.user("demo"), terminal).give()
