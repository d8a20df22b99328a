"""Rows of cells, all as text, and how a delimited file is cut into them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from planlearn.library.readers.reading import UnreadableError

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
SAMPLE_ROWS = 200
MAX_CELL_CHARS = 1_000_000

_PIECE = re.compile(r"(?s).{1,100000}[^\r\n]*[\r\n]*")
_PLAIN = str.maketrans(
    "\u00a0\u202f\u2009−０１２３４５６７８９．％", "   -0123456789.%", "\u200b\ufeff"
)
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


def delimited(text: str) -> Grid:
    csv.field_size_limit(MAX_CELL_CHARS)
    declared = re.match(r'"?sep=([^\r\n"])"?[\r\n]', text[:10], re.IGNORECASE)
    separator = declared[1] if declared else max(SEPARATORS, key=lambda mark: _fit(text, mark))
    notes = [f"Cells are separated by {SEPARATORS.get(separator, separator)}."]
    rows = islice(_records(text, separator), bool(declared), None)
    return Grid(rows, separator=separator, notes=notes * (separator != ","))


def _fit(text: str, separator: str) -> tuple[float, bool]:
    """How many rows have one width. Commas inside cells can be as regular as the separator, but
    then the header lacks them, so a tie goes to the rarer mark."""
    try:
        rows = [row for row in islice(_records(text, separator), SAMPLE_ROWS) if row.filled]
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


def _records(text: str, separator: str) -> Iterator[Row]:
    read: list[str] = []

    def lines() -> Iterator[str]:
        for piece in _PIECE.finditer(text):  # Splitting it all at once would double its memory.
            for line in io.StringIO(piece[0], newline=""):
                read.append(line)
                yield line

    number = 1
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            raw = "".join(read).rstrip("\r\n")
            if len(read) > 1:
                if raw.count('"') % 2:
                    raise csv.Error
                cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
            yield Row(number, tidy(cells, raw), raw)
            number += len(read)
            read.clear()
    except csv.Error:
        raise UnreadableError(
            f"line {number} opens a quote that is never closed, or has a cell of over "
            f"{MAX_CELL_CHARS:,} characters"
        ) from None


def tidy(cells: list[str], raw: str) -> list[str]:
    if not raw.isascii() and (_UNPLAIN.search(raw) or not unicodedata.is_normalized("NFC", raw)):
        cells = [unicodedata.normalize("NFC", cell).translate(_PLAIN) for cell in cells]
    return list(map(str.strip, cells))
