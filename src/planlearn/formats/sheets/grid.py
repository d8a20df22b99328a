"""Rows of cells, all as text, and how a delimited file is cut into them."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from string import ascii_letters, digits
from typing import NamedTuple

from planlearn.formats.reading import UnreadableError

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
SAMPLE_ROWS = 200
MAX_CELL_CHARS = 1_000_000

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_WRAPPED = re.compile(r'(?<![^,;|\t\r\n])(?:"=""([^"\r\n]*)"""|="([^"\r\n]*)")(?![^,;|\t\r\n])')
"""A code is written ="00123", so that a spreadsheet keeps its zeros."""
_FULL_WIDTH = {ord(sign) + 0xFEE0: ord(sign) for sign in ascii_letters + digits + ".%"}
_PLAIN = str.maketrans("\u00a0\u202f\u2009−", "   -", "\u200b\ufeff") | _FULL_WIDTH
_UNPLAIN = re.compile(f"[{''.join(map(chr, _PLAIN))}]")


class Row(NamedTuple):
    number: int
    cells: list[str]
    text: str
    """For a delimited file, the raw span."""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Grid:
    rows: Iterable[Row]
    sheet: str = ""
    separator: str = ""
    notes: list[str] = field(default_factory=list)
    is_hidden: bool = False
    comments: dict[str, str] = field(default_factory=dict)
    """By the name of the cell, as B2."""
    problems: list[str] = field(default_factory=list)
    """What the file lacks."""


class Lines(NamedTuple):
    """Rows of a delimited file as they were written, one to a line, with their cells untrimmed."""

    number: int
    """That of the first."""
    lines: list[str]


class Records(Iterator[Row]):
    """The rows of a delimited file. Parsing each one is slow, so plain ones can be skimmed."""

    def __init__(self, text: str, separator: str) -> None:
        self.separator = separator
        self.number = 1
        """That of the next line."""
        self._text, self._at, self._width = text, 0, 0
        self._reader = csv.reader(
            iter(self._next_line, ""), delimiter=separator, skipinitialspace=True
        )

    def __next__(self) -> Row:
        start, number = self._at, self.number
        try:
            cells = next(self._reader)
            raw = self._text[start : self._at].rstrip("\r\n")
            if self.number > number + 1 and self._are_rows(raw):
                self._at, self.number = start, number
                raw = self._next_line().rstrip("\r\n")
                cells = raw.split(self.separator)
            elif self.number > number + 1:
                if raw.count('"') % 2:
                    raise csv.Error
                cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
        except csv.Error:
            raise UnreadableError(
                f"line {number} opens a quote that is never closed, or has a cell of over "
                f"{MAX_CELL_CHARS:,} characters"
            ) from None
        self._width = len(cells) or self._width
        return Row(number, tidy(cells, raw), raw)

    def skim(self, plain: re.Pattern[str]) -> Lines:
        """Pass over the whole lines from here that `plain` matches, and give them."""
        found = plain.match(self._text, self._at, self._at + MAX_CELL_CHARS)
        text = found[0] if found else ""
        skimmed = Lines(self.number, (_plain(text) if _is_unplain(text) else text).splitlines())
        self._at += len(text)
        self.number += len(skimmed.lines)
        return skimmed

    def _are_rows(self, raw: str) -> bool:
        """Whether lines that a quote has joined are each a full row, so that it was a stray."""
        widths = {line.count(self.separator) + 1 for line in raw.splitlines() if line}
        return self._width > 2 and widths == {self._width}

    def _next_line(self) -> str:
        line = next(_LINE.finditer(self._text, self._at))[0]
        self._at += len(line)
        self.number += bool(line)
        return line


def delimited(text: str) -> Grid:
    csv.field_size_limit(MAX_CELL_CHARS)
    if '="' in text:
        text = _WRAPPED.sub(r'"\1\2"', text)
    declared = re.match(r'"?sep=([^\r\n"])"?[\r\n]', text[:10], re.IGNORECASE)
    separator = declared[1] if declared else max(SEPARATORS, key=lambda mark: _fit(text, mark))
    notes = [f"Cells are separated by {SEPARATORS.get(separator, separator)}."]
    rows = Records(text, separator)
    if declared:
        next(rows)
    return Grid(rows, separator=separator, notes=notes * (separator != ","))


def _fit(text: str, separator: str) -> tuple[float, bool]:
    """How many rows have one width. Commas inside cells can be as regular as the separator, but
    then the header lacks them, so a tie goes to the rarer mark."""
    try:
        rows = [row for row in islice(Records(text, separator), SAMPLE_ROWS) if row.filled]
    except UnreadableError:
        return 0, False
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    regular = max(widths.values(), default=0)
    # A lone column of "1,5" has one on every row but the header.
    is_one_column = separator == "," and all(
        re.fullmatch(r"-?[\d.]+(?:,\d+)?", row.text) for row in rows[1:]
    )
    if is_one_column and rows and len(rows[0].cells) == 1:
        return -1, False
    return regular if regular > len(rows) / 4 else 0, not regular and separator == ","


def row_of(number: int, cells: list[str], shown: list[str] | None = None) -> Row:
    """A sheet's row, with the cells as they are `shown` for its text."""
    text = " | ".join(shown or cells).rstrip("| ")
    return Row(number, tidy(cells, text), text)


def unmistakable(number: str) -> str:
    """A fourth decimal keeps a stored 1.234 from being taken for a written thousand."""
    return re.sub(r"\.\d{3}(?!\d)", r"\g<0>0", number)


def tidy(cells: list[str], raw: str) -> list[str]:
    return list(map(str.strip, map(_plain, cells) if _is_unplain(raw) else cells))


def _is_unplain(text: str) -> bool:
    if text.isascii():
        return False
    return bool(_UNPLAIN.search(text)) or not unicodedata.is_normalized("NFC", text)


def _plain(text: str) -> str:
    return _UNPLAIN.sub(lambda odd: odd[0].translate(_PLAIN), unicodedata.normalize("NFC", text))
