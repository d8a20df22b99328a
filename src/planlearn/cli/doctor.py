"""`planlearn doctor`."""

from typing import TYPE_CHECKING

from planlearn.cli import options
from planlearn.cli.command import run_command

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal


def doctor(model: options.Model = None, as_json: options.Json = False) -> None:
    """Check the store, the embedder and the model by using each. Downloads what is missing."""

    async def work(terminal: "Terminal") -> int:
        from planlearn.app.doctor import examine
        from planlearn.cli.terminal import plain
        from planlearn.config.settings import load_settings

        checks = await examine(load_settings(model=model), terminal.report)
        lines = [
            (plain("✓", "green") if check.ok else plain("✗", "red"))
            + plain(f" {check.name:<9}{check.detail}".replace("\n", "\n" + " " * 11))
            for check in checks
        ]
        terminal.result(checks, lines)
        return int(not all(check.ok for check in checks))

    run_command(work, as_json=as_json)
