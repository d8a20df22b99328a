"""`planlearn doctor`."""

from planlearn.cli import options
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal, plain


@command()
async def doctor(terminal: Terminal, model: options.Model = None) -> int:
    """Check the store, the embedder and the model by using each. Downloads what is missing."""
    from planlearn.app.doctor import examine
    from planlearn.config.settings import load_settings

    checks = await examine(load_settings(model=model), terminal.report)
    lines = [
        (plain("✓", "green") if check.ok else plain("✗", "red"))
        + plain(f" {check.name:<9}{check.detail}".replace("\n", "\n" + " " * 11))
        for check in checks
    ]
    terminal.result(checks, lines)
    return int(not all(check.ok for check in checks))
