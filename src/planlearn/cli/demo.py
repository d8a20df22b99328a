"""`planlearn demo`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import run_command

if TYPE_CHECKING:
    from rich.console import RenderableType

    from planlearn.cli.terminal import Terminal
    from planlearn.domain.run import Run

TASKS = (
    "Which office does the account owner for Northwind work in?",
    "Which office does the account owner for Halden Freight work in?",
    "What was total spending on suppliers in 2025?",
)
REPORT = "Research best practices for building REST APIs"


def demo(model: options.Model = None, as_json: options.Json = False) -> None:
    """Real runs on a small fictional library, in a scratch home: the second reuses the first."""

    async def work(terminal: "Terminal") -> int:
        from planlearn.app import EXAMPLE_LIBRARY, App
        from planlearn.cli.run_view import LiveView, answer_blocks
        from planlearn.config.settings import load_settings
        from planlearn.errors import PlanlearnError

        runs = []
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
                for task in TASKS:
                    terminal.say(f"\n> {task}", style="bold magenta")
                    run = await app.user("demo").ask(
                        task, sources=[EXAMPLE_LIBRARY], listener=LiveView(terminal)
                    )
                    if run.error:
                        raise PlanlearnError(run.error)
                    if not as_json:
                        terminal.result(run, ["", *answer_blocks(run)])
                    runs.append(run)
        terminal.result({"runs": runs}, _saving(*runs[:2]))
        terminal.say(f'\nTry a report: planlearn ask "{REPORT}" --source "{EXAMPLE_LIBRARY}"')
        return 0

    run_command(work, as_json=as_json)


def _saving(first: "Run", second: "Run") -> Iterator["RenderableType"]:
    from planlearn.cli.terminal import plain, table

    rows = [
        (
            name,
            run.plan.origin,
            run.usage.planner_calls,
            run.usage.model_calls,
            f"{run.usage.tokens:,}",
            f"{run.usage.seconds:.1f}",
        )
        for name, run in (("First", first), ("Second", second))
    ]
    yield ""
    yield from table(
        ("Run", "Plan", "Planner calls", "Model calls", "Tokens", "Seconds"), rows, empty=""
    )
    if second.plan.origin == "replayed":
        share = second.usage.tokens / first.usage.tokens
        yield plain(
            f"The second run replayed the first one's plan, for {share:.0%} of the tokens.", "bold"
        )
    else:
        yield "With this model, the second run did not replay the first one's plan."
