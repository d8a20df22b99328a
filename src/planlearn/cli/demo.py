"""`planlearn demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import run_command

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal


def demo(model: options.Model = None, as_json: options.Json = False) -> None:
    """Fill a grid on four fictional contracts, correct one cell, and do its column again."""

    async def work(terminal: "Terminal") -> None:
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

    run_command(work, as_json=as_json)
