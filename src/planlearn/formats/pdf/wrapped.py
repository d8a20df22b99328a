"""Cells of several lines. A row is drawn a cell at a time, which shows the lines that are one's."""

from collections.abc import Iterator

from planlearn.formats.pdf.lines import Piece, Wrapped

_Row = list[list[Piece]]


def with_wrapped_cells(pieces: list[Piece]) -> list[Piece]:
    """The pieces, with those of each row that has a wrapped cell made one for each cell."""
    found: list[Piece] = []
    for row in _rows(sorted(pieces, key=lambda piece: piece.order)):
        own = [piece for cell in row for piece in cell]
        if 1 < len(row) < len(own) and not _is_many_rows(row):
            top, bottom = min(piece.top for piece in own), max(piece.bottom for piece in own)
            if sum(top < (piece.top + piece.bottom) / 2 < bottom for piece in pieces) == len(own):
                own = [Wrapped(cell, top, bottom) for cell in row]
        found += own
    return found


def _rows(pieces: list[Piece]) -> Iterator[_Row]:
    row: _Row = []
    for piece in pieces:
        if row and _is_next_line(row, piece):
            row[-1].append(piece)
            continue
        if len(row) == 1 and (start := _cell_start(row[0], piece)):
            yield [row[0][:start]]
            row = [row[0][start:]]
        if row and not _is_beside(row, piece):
            yield row
            row = []
        row.append([piece])
    if row:
        yield row


def _is_next_line(row: _Row, piece: Piece) -> bool:
    last = row[-1][-1]
    return (
        -piece.height / 3 < piece.top - last.bottom < piece.height * 0.55
        and _share_a_column(piece, last)
        and not (last.is_figure or piece.is_figure)
        and not any(_share_a_column(piece, other) for cell in row[:-1] for other in cell)
    )


def _cell_start(lines: list[Piece], beside: Piece) -> int:
    """Where a row's first cell begins, among lines that may start with the text above the row."""
    start = len(lines) - 1
    while start and not _share_a_column(lines[start - 1], beside):
        if lines[start - 1].bottom < beside.top + 1 and not lines[start].text[0].islower():
            break
        start -= 1
    return start


def _is_beside(row: _Row, piece: Piece) -> bool:
    others = [other for cell in row for other in cell]
    top, bottom = min(other.top for other in others), max(other.bottom for other in others)
    # A cell that is centred on a taller one starts below it.
    level = top - 4 * piece.height < piece.top < bottom - piece.height / 3
    return level and not any(_share_a_column(piece, other) for other in others)


def _share_a_column(one: Piece, other: Piece) -> bool:
    return one.left < other.right and other.left < one.right


def _is_many_rows(row: _Row) -> bool:
    """A table that is drawn a column at a time looks like one row of tall cells."""
    runs_on = any(piece.text[0].islower() for cell in row for piece in cell[1:])
    return not runs_on and len(row[0]) > 2 and len(set(map(len, row))) == 1
