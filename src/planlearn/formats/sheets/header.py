"""Finds the header among the first rows: below any title, and on one line or several."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_high
from typing import Literal

from planlearn.formats.sheets.dates import date_formats
from planlearn.formats.sheets.grid import Row
from planlearn.text.figures import is_missing, read_figure
from planlearn.text.units import scale_in, unit_named
from planlearn.text.words import one_line

MAX_ROWS_ABOVE = 30
MAX_LINES = 4

Kind = Literal["blank", "text", "year", "number", "date"]


@dataclass(frozen=True)
class Header:
    above: list[Row]
    lines: list[Row]
    """Empty for a table that starts with its data."""
    headings: list[str]
    units: list[str]
    """From a row of units, by column."""
    kinds: list[Kind]
    usual: int
    """How many cells a row of data has filled."""

    @property
    def last_row(self) -> int:
        return max((row.number for row in self.above + self.lines), default=0)


def kind_of(cell: str) -> Kind:
    if is_missing(cell):
        return "blank"
    if re.fullmatch(r"(?:19|20)\d\d", cell):
        return "year"
    return "number" if read_figure(cell) else "date" if date_formats(cell) else "text"


def find_header(sample: Sequence[Row]) -> Header:
    """`sample` has no blank rows, and at least one other."""
    usual = median_high([row.filled for row in sample if row.filled > 1] or [1])
    if sum(row.filled > 1 for row in sample) < len(sample) / 4:
        usual = 1
    body = [row.cells for row in sample if row.filled >= usual][-40:]
    kinds = list(map(_usual_kind, zip_longest(*body[len(body) > 1 :], fillvalue="")))
    del kinds[median_high(map(len, body or [[]])) :]  # A stray separator makes no column.
    top = sample[:MAX_ROWS_ABOVE]
    start = _after_preamble(top, kinds)
    data = (n for n, row in enumerate(top) if row.filled >= 0.75 * usual and _is_data(row, kinds))
    end = next((n for n in data if n >= start), len(top))
    at = max(range(start, end), key=lambda n: min(_labels(top[n]), len(kinds)), default=None)
    if at is None or top[at].filled < usual / 2:
        return Header(list(top[:end]), [], [""] * len(kinds), [], kinds, usual)
    if end == len(top):  # All text: nothing tells a header from data but its place.
        at = next(
            n for n in range(start, at + 1) if _labels(top[n]) >= min(usual, _labels(top[at]))
        )
    first, last = at, at + 1
    while (
        first and at - first < MAX_LINES - 1 and _is_upper_line(top[first - 1], top[first : at + 1])
    ):
        first -= 1
    if not _is_whole(top[at]) and last < end < len(top) and _is_lower_line(top[last], kinds):
        last += 1
    headings = _joined(top[first:last])
    has_units = last < len(top) and _is_row_of_units(top[last])
    units = top[last].cells if has_units else []
    return Header(
        list(top[:first]), list(top[first : last + has_units]), headings, units, kinds, usual
    )


def looks_like_data(row: Row, above: Sequence[Row]) -> bool:
    """A row of words, as wide as the header, is data if a row of figures has one of them in the
    same column. So is one with a word such as "pending", in lower case where no heading is."""
    own, theirs = (any(cell[:1].islower() for cell in one.cells) for one in (row, above[0]))
    data = (one.cells for one in above[1:] if "number" in map(kind_of, one.cells))
    words = {(at, cell) for at, cell in enumerate(row.cells) if kind_of(cell) == "text"}
    is_known = any(words.intersection(enumerate(cells)) for cells in data)
    return row.filled == above[0].filled and (is_known or (own and not theirs))


def _usual_kind(cells: Sequence[str]) -> Kind:
    kinds = Counter(kind for kind in map(kind_of, cells) if kind != "blank")
    if kinds["number"]:
        kinds["number"] += kinds.pop("year", 0)
    return kinds.most_common(1)[0][0] if kinds else "blank"


def _typed(row: Row, kinds: Sequence[Kind]) -> list[tuple[Kind, Kind]]:
    """What the row has, and what is usual, in the columns of numbers and dates."""
    pairs = zip(map(kind_of, row.cells), kinds, strict=False)
    return [pair for pair in pairs if pair[0] != "blank" and pair[1] not in ("blank", "text")]


def _is_data(row: Row, kinds: Sequence[Kind]) -> bool:
    typed = _typed(row, kinds)
    return bool(typed) and all(kind == usual for kind, usual in typed)


def _after_preamble(top: Sequence[Row], kinds: Sequence[Kind]) -> int:
    """Details of an export can look like data, but a gap and a full row of labels follow them."""
    for n, row in enumerate(top[1:10], start=1):
        typed = _typed(row, kinds)
        is_labels = typed and all(kind == "text" for kind, _ in typed) and _is_whole(row)
        repeats = any(row.cells == earlier.cells for earlier in top[:n])
        is_data = looks_like_data(row, top[:n])
        if row.number > top[n - 1].number + 1 and is_labels and not (repeats or is_data):
            return n if row.filled >= max(earlier.filled for earlier in top[:n]) else 0
    return 0


def _labels(row: Row) -> int:
    """The corner above the names of the rows is often empty, and counts."""
    return row.filled + (row.filled > 1 and not row.cells[0] and bool(row.cells[1]))


def _is_whole(row: Row) -> bool:
    cells = row.cells[: max(n for n, cell in enumerate(row.cells) if cell) + 1]
    return all(cells) and len(set(cells)) == len(cells)


def _is_upper_line(row: Row, below: Sequence[Row]) -> bool:
    """It is wanted while the lines below it leave a column with no name of its own."""
    is_wanted = not _is_whole(Row(0, _joined(below), ""))
    is_next = row.number == below[0].number - 1
    return is_wanted and is_next and any(row.cells[1:]) and not row.cells[0].endswith(":")


def _is_lower_line(row: Row, kinds: Sequence[Kind]) -> bool:
    typed = _typed(row, kinds)
    return len(typed) > 1 and all(kind not in ("number", usual) for kind, usual in typed)


def _is_row_of_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if not is_missing(cell)]
    return bool(cells) and all(
        unit_named(cell.strip("()[]")) or (scale_in(cell) and kind_of(cell) == "text")
        for cell in cells
    )


def _joined(lines: Sequence[Row]) -> list[str]:
    """A name in the upper line stands for the columns to its right too, as a merged cell does."""
    headings = lines[-1].cells
    for line in lines[-2::-1]:
        group, pairs, headings = "", zip_longest(line.cells, headings, fillvalue=""), []
        for upper, lower in pairs:
            group = upper or group
            headings.append(f"{group} {lower}" if lower and lower != group else upper)
    return list(map(one_line, headings))
