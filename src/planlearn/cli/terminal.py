"""Results go to standard output, and progress to standard error."""

import logging
import os
import re
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import to_json
from rich.console import Console, RenderableType
from rich.filesize import decimal
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from planlearn.progress import Notice, Progress

PROGRESS_LINE_SECONDS = 5
_LEVELS = {"red": logging.ERROR, "yellow": logging.WARNING}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str, style: str = "") -> Text:
    """Text that stays text: no Rich markup, and no escape codes from a source."""
    return Text(_CONTROL.sub("", text), style)


class Terminal:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.if_interrupted = ""
        """What to tell someone who presses Ctrl-C now."""
        self.is_logged = False
        """What is said goes to the log in place of standard error."""
        self.out = Console(highlight=False, width=None if sys.stdout.isatty() else 10_000)
        self.err = Console(
            stderr=True, highlight=False, width=None if sys.stderr.isatty() else 10_000
        )
        self._live: Live | None = None
        self._drawing = threading.RLock()
        self._last_progress_line: float | None = None

    @property
    def has_a_keyboard(self) -> bool:
        """Whether someone could see a prompt and type an answer to it."""
        if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
            return False
        with suppress(AttributeError, OSError):  # Reading would stop a job in the background.
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
        return True

    def say(self, *parts: Text | str, style: str = "") -> None:
        if self.is_logged:
            said = "".join(map(str, parts))
            logging.getLogger("planlearn").log(_LEVELS.get(style, logging.INFO), "%s", said)
            return
        self.err.print(
            *(plain(part, style) if isinstance(part, str) else part for part in parts), sep=""
        )

    def show_for_now(self, picture: RenderableType) -> None:
        """Draw something that the next picture replaces. Only a terminal can, so a pipe gets
        none."""
        with self._drawing:
            if self.err.is_terminal and self._live is None:
                self._live = Live(
                    console=self.err, transient=True, redirect_stdout=False, refresh_per_second=12
                )
                self._live.start()
            if self._live:
                self._live.update(picture)

    def settle(self) -> None:
        with self._drawing:
            if self._live:
                self._live.stop()
                self._live = None

    def report(self, update: Progress | Notice) -> None:
        if isinstance(update, Notice):
            self.say(update.text, style="yellow")
            return
        amount = decimal if update.unit == "bytes" else "{:,}".format
        count = f"{amount(update.done)} of {amount(update.total)}"
        if update.done >= update.total:
            self._last_progress_line = None
            self.settle()
        elif self.err.is_terminal:
            bar = Table.grid(padding=(0, 1))
            bar.add_row(
                plain(update.label), ProgressBar(update.total, update.done, width=30), count
            )
            self.show_for_now(bar)
        elif self._last_progress_line is None:
            self._last_progress_line = time.monotonic()
        elif time.monotonic() - self._last_progress_line > PROGRESS_LINE_SECONDS:
            self._last_progress_line = time.monotonic()
            self.say(f"{update.label}: {count}")

    def result(self, value: Any, for_people: Iterable[RenderableType]) -> None:
        self.settle()
        if self.as_json:
            print(to_json(value, indent=2).decode(), flush=True)
        else:
            for block in for_people:
                self.out.print(plain(block) if isinstance(block, str) else block)

    def fail(self, message: str) -> None:
        self.settle()
        self.say(message, style="red")
        if self.as_json:
            print(to_json({"error": message}).decode())


def table(
    headings: Sequence[str], rows: Sequence[Sequence[object]], *, empty: str
) -> list[RenderableType]:
    if not rows:
        return [empty]
    grid = Table(box=None, pad_edge=False, header_style="dim")
    for position, heading in enumerate(headings, start=1):
        grid.add_column(heading, no_wrap=position < len(headings), overflow="fold")
    for row in rows:
        grid.add_row(*(plain(str(cell)) for cell in row))
    return [grid]
