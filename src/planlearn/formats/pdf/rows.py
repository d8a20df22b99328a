"""Tables on a page, found by the blank channels between their columns. Ruling is not needed."""

from collections.abc import Iterator
from itertools import pairwise

from planlearn.formats.pdf.lines import Line, Wrapped
from planlearn.text.figures import is_nil

LONE_LINES, LONE_LINES_AMONG_FIGURES = 2, 6
"""The lines of one piece, such as subheadings, that may come in a row inside a table."""


def find_tables(lines: list[Line]) -> Iterator[range]:
    """Runs of lines whose gaps are in line with each other, unlike those of justified text."""
    rows: list[int] = []
    for index, line in enumerate(lines):
        if len(line) == 1 or _is_stretched(line):
            continue
        if rows and not _continues(lines, rows, index):
            yield from _table(lines, rows)
            rows = []
        rows.append(index)
    yield from _table(lines, rows)


def _is_stretched(line: Line) -> bool:
    """Justified text, on a line that had few words to fill it."""
    gaps = [b.left - a.right for a, b in pairwise(line)]
    return sum(piece.text[0].islower() for piece in line) > 4 and max(gaps) < 2 * min(gaps)


def _table(lines: list[Line], rows: list[int]) -> Iterator[range]:
    """Narrow gaps can line up by chance, so they take figures or many rows to make a table."""
    full = [lines[row] for row in rows]
    wide = any(b.left - a.right > 2 * a.height for line in full for a, b in pairwise(line))
    wrapped = any(isinstance(line[0], Wrapped) for line in full)
    figures = sum(any(piece.is_figure for piece in line) for line in full)
    if wide or wrapped or figures > 1 or len(rows) > 4:
        yield range(rows[0], rows[-1] + 1)


def _continues(lines: list[Line], rows: list[int], index: int) -> bool:
    """Whether a line is the next row of the table that has these rows."""
    between = [line for line in lines[rows[-1] + 1 : index] if not _is_a_note(line)]
    steps = pairwise(lines[rows[-1] : index + 1])
    most = LONE_LINES_AMONG_FIGURES if _are_all_labels(between, lines[index]) else LONE_LINES
    if len(between) > most or any(b[0].top - a[0].bottom > 3 * b[0].height for a, b in steps):
        return False
    return _in_line(lines[rows[-1]], lines[index], between) or _in_line(
        max((lines[row] for row in rows), key=len), lines[index], between
    )


def _is_a_note(line: Line) -> bool:
    """Such as "(in thousands)", which is centred under the headings."""
    return line[0].text.startswith("(") and line[0].text.endswith(")") and len(line) == 1


def _are_all_labels(between: list[Line], row: Line) -> bool:
    """Whether they keep to the left of the row's figures, and end no sentence."""
    values = all(piece.is_figure or is_nil(piece.text) for piece in row[1:])
    return values and all(
        line[-1].right < row[1].left and not line[-1].text.endswith(".") for line in between
    )


def _in_line(above: Line, below: Line, between: list[Line]) -> bool:
    channels = [
        (max(a.right, c.right), min(b.left, d.left))
        for a, b in pairwise(above)
        for c, d in pairwise(below)
        if a.right < d.left and c.right < b.left
    ]
    channels = [(left, right) for left, right in channels if left < right]
    blocked = sum(
        any(line[0].left < left and right < line[0].right for line in between)
        for left, right in channels
    )
    return len(channels) - blocked >= max(1, (min(len(above), len(below)) - 1) / 2, blocked)
