"""Offers the web when the library had no answer. Only a person at a terminal is ever asked."""

import asyncio
import os
import sys
from pathlib import Path

from planlearn.cli.terminal import Terminal
from planlearn.concurrency import abandonable

ANSWER_SECONDS = 30
HINT = "To look on the web, ask again with --web. Search queries then leave this machine."
QUESTION = "Look on the web? Search queries will leave this machine. [y/N] "


async def offer_web(terminal: Terminal, home: Path) -> bool:
    """Whoever says no once gets only the hint from then on."""
    declined = home / "web-declined"
    is_watched = terminal.has_a_keyboard and sys.stdout.isatty() and not terminal.as_json
    if not is_watched or declined.exists():
        terminal.say(HINT)
        return False
    terminal.err.print(QUESTION, end="", markup=False, style="bold")
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            # Not input(): a thread that is left holding its lock aborts Python's exit.
            answer = await abandonable(lambda: os.read(sys.stdin.fileno(), 1024))
    except TimeoutError:
        terminal.say(f"\n{HINT}")
        return False
    if answer.strip().lower() in (b"y", b"yes"):
        terminal.say(f"To keep it on, put `web = true` in {home / 'config.toml'}.", style="dim")
        return True
    declined.touch()
    terminal.say(HINT)
    return False
