"""Offers the web when the library had no answer. Only a person at a terminal is ever asked."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

from planlearn.cli.terminal import Terminal
from planlearn.core.concurrency import abandonable

ANSWER_SECONDS = 30
HINT = "To look on the web, ask again with --web. Search queries then leave this machine."
QUESTION = "Look on the web? Search queries will leave this machine. [y/N] "


async def offer_web(terminal: Terminal, home: Path) -> bool:
    """Whoever says no once gets only the hint from then on."""
    declined = home / "web-declined"
    if terminal.as_json or not _has_a_person() or declined.exists():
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


def _has_a_person() -> bool:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return False
    with suppress(AttributeError, OSError):  # A job in the background would be stopped by reading.
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True
