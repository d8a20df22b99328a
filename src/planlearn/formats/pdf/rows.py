"""Tables on a page, found by the blank channels between their columns. Ruling is not needed."""

from collections.abc import Iterator
from itertools import pairwise

from planlearn.formats.pdf.lines import Line, Piece, Wrapped
from planlearn.text.figures import is_figure

LONE_LINES = 2
"""The lines of one piece, such as subheadings, that may come in a row inside a table."""

_Column = tuple[float, float]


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
    between = lines[rows[-1] + 1 : index]
    steps = pairwise(lines[rows[-1] : index + 1])
    if len(between) > LONE_LINES or any(b[0].top - a[0].bottom > 3 * b[0].height for a, b in steps):
        return False
    return _in_line(lines[rows[-1]], lines[index], between) or _in_line(
        max((lines[row] for row in rows), key=len), lines[index], between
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


def table_text(lines: list[Line], leftwards: bool) -> str:
    """A line for each row, with a tab between cells. An empty cell keeps its place."""
    columns = _columns(lines)
    cells = [[""] * len(columns) for _ in lines]
    for row, line in zip(cells, lines, strict=True):
        for piece in line:
            at = _nearest(piece, columns)
            row[at] = f"{row[at]} {piece.text}".lstrip()
    _spread_headings(cells, lines[0], columns)
    return "\n".join("\t".join(row[::-1] if leftwards else row) for row in cells)


def _columns(lines: list[Line]) -> list[_Column]:
    """The fullest rows set the columns. A piece that spans two of them changes neither."""
    columns: list[_Column] = []
    for line in sorted(lines, key=len, reverse=True):
        for piece in line if len(line) > 1 else []:
            met = [column for column in columns if _overlap(piece, column) > 0]
            if not met:
                columns.append((piece.left, piece.right))
            elif len(met) == 1:
                wider = min(met[0][0], piece.left), max(met[0][1], piece.right)
                columns[columns.index(met[0])] = wider
    return _without_halves(sorted(columns), lines)


def _without_halves(columns: list[_Column], lines: list[Line]) -> list[_Column]:
    """A name set left, over figures set right, looks like two columns that share no row."""
    filled: list[set[int]] = [set() for _ in columns]
    for row, line in enumerate(lines):
        for piece in line:
            filled[_nearest(piece, columns)].add(row)
    while halves := [at for at in range(len(columns) - 1) if not filled[at] & filled[at + 1]]:
        at = min(halves, key=lambda at: columns[at + 1][0] - columns[at][1])
        columns[at : at + 2] = [(columns[at][0], columns[at + 1][1])]
        filled[at : at + 2] = [filled[at] | filled[at + 1]]
    return columns


def _overlap(piece: Piece, column: _Column) -> float:
    return min(piece.right, column[1]) - max(piece.left, column[0])


def _nearest(piece: Piece, columns: list[_Column]) -> int:
    overlaps = [_overlap(piece, column) for column in columns]
    return overlaps.index(max(overlaps))


def _spread_headings(cells: list[list[str]], headings: Line, columns: list[_Column]) -> None:
    """A heading above the column names is centred over its group, and belongs to each of them."""
    below = sum(map(bool, cells[1])) if len(cells) > 1 else 0
    if len(headings) > below / 2 or any(map(is_figure, cells[0] + cells[1])):
        return
    free = 0
    for piece in headings:
        middle = (piece.left + piece.right) / 2
        groups = [
            range(first, last + 1)
            for first in range(free, len(columns))
            for last in range(first, min(first + 4, len(columns)))
            if abs((columns[first][0] + columns[last][1]) / 2 - middle) < piece.height
        ]
        # The narrowest, since a column given the wrong heading is worse than one with none.
        group = min((group for group in groups if len(group) > 1), key=len, default=range(0))
        for index in group:
            cells[0][index] = cells[0][index] or piece.text
        free = group.stop or free
