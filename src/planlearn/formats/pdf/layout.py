"""Puts the words on a page in reading order: column by column, and a table row by row."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from planlearn.formats.pdf.cells import table_text
from planlearn.formats.pdf.lines import Line, Piece, Word, lines_of, pieces_of, text_of
from planlearn.formats.pdf.rows import find_tables
from planlearn.formats.pdf.wrapped import with_wrapped_cells

COLUMN_LINES = 3
"""The lines of prose that it takes to make a column."""
PARAGRAPH_PITCH = 1.35
"""Lines that are this many times further apart than is usual have a paragraph break between."""


def arrange(words: list[Word]) -> str:
    """`words` are in the order that they were drawn. Cells are set apart by tabs."""
    text = ""
    for column in _columns(pieces_of(words)):
        for number, block in enumerate(_blocks(column)):
            runs_on = number == 0 and block[0].islower() and "\t" not in block
            text += ("\n" if runs_on else "\n\n") + block
    return text.strip("\n")


def _columns(pieces: list[Piece]) -> Iterator[list[Line]]:
    """Cuts at the best gutter into what is above, beside and below it, and each of those again."""
    if not (lines := lines_of(pieces)):
        return
    starts = Counter(round(piece.left) for line in lines for piece in line[1:])
    ends = Counter(round(piece.right) for line in lines for piece in line[:-1])
    edges = Counter(round(piece.left) for piece in pieces if piece.is_prose)
    places = {x - 1 for x, _ in starts.most_common(6) + edges.most_common(6)}
    places |= {x + 1 for x, _ in ends.most_common(2)}
    runs = ((a, b, x) for x in places for a, b in _clear_of(lines, x) if b - a >= COLUMN_LINES)
    cuts = [(_gutter(lines[a:b], x), a, b, x) for a, b, x in runs]
    strength, first, last, x = max(cuts, default=(0, 0, 0, 0))
    if strength < COLUMN_LINES:
        yield lines_of(with_wrapped_cells(pieces))
        return
    sides = _sides(lines[first:last], x)
    if _reads_leftwards(sides[0] + sides[1]):
        sides = sides[::-1]
    above, below = ([p for line in part for p in line] for part in (lines[:first], lines[last:]))
    for region in (above, *sides, below):
        yield from _columns(region)


def _clear_of(lines: list[Line], x: float) -> Iterator[tuple[int, int]]:
    """The runs of lines that nothing crosses `x` in. A wide blank across the page ends one too."""
    start = 0
    for index, line in enumerate(lines):
        if line[0].left < x and any(piece.left < x < piece.right for piece in line):
            yield start, index
            start = index + 1
        elif index and line[0].top - lines[index - 1][0].bottom > 2 * line[0].height:
            yield start, index
            start = index
    yield start, len(lines)


def _sides(lines: list[Line], x: float) -> tuple[list[Piece], list[Piece]]:
    pieces = [piece for line in lines for piece in line]
    return [p for p in pieces if p.right <= x], [p for p in pieces if p.right > x]


def _gutter(lines: list[Line], x: float) -> int:
    """How many lines of prose say that `x` is between columns of text, not of a table."""
    left, right = _sides(lines, x)
    if len(left) < 2 or len(right) < 2 or not _are_abreast(left, right):
        return 0
    beside = (
        [side[-1] for line in lines if (side := [p for p in line if p.right <= x])],
        [side[0] for line in lines if (side := [p for p in line if p.right > x])],
    )
    if max(prose := [_running_lines(side) for side in beside]) < COLUMN_LINES:
        return 0
    if sum(piece.is_figure for piece in right) > len(right) / 2:
        return 0
    # A table is drawn a row at a time. Columns are drawn in turn, or else a line of each.
    by_order = sorted(left + right, key=lambda piece: piece.order)
    crossings = sum((a.right <= x) != (b.right <= x) for a, b in pairwise(by_order))
    if crossings <= max(2, len(lines) // 10):
        return max(prose)
    return min(prose) if crossings > 1.6 * max(map(len, beside)) else 0


def _are_abreast(left: list[Piece], right: list[Piece]) -> bool:
    """Whether a line of prose on one side has the other side beside it, and not only below."""
    return any(
        piece.is_prose and other[0].top < piece.bottom and piece.top < other[-1].bottom
        for own, other in ((left, right), (right, left))
        for piece in own
    )


def _running_lines(pieces: list[Piece]) -> int:
    """How many are lines of prose, if most are. Cells tend to begin with a capital."""
    prose = [piece for piece in pieces if piece.is_prose]
    run_on = sum(not piece.words[0].text[0].isupper() for piece in prose)
    return len(prose) if len(prose) > len(pieces) / 2 and run_on > len(prose) / 4 else 0


def _reads_leftwards(pieces: list[Piece]) -> bool:
    return sum(piece.reads_leftwards for piece in pieces) > len(pieces) / 2


def _blocks(lines: list[Line]) -> Iterator[str]:
    """Paragraphs and tables."""
    pitches = [b[0].bottom - a[0].bottom for a, b in pairwise(lines)]
    usual = min(median(pitches or [0]), 2.2 * median(line[0].height for line in lines))
    start = 0
    for table in find_tables(lines):
        above, rows = lines[start : table.start], lines[table.start : table.stop]
        taken, text = table_text(above, rows, _reads_leftwards([p for row in rows for p in row]))
        yield from _paragraphs(above[: len(above) - taken], usual)
        yield text
        start = table.stop
    yield from _paragraphs(lines[start:], usual)


def _paragraphs(lines: list[Line], usual_pitch: float) -> Iterator[str]:
    paragraph: list[str] = []
    for line, following in pairwise([*lines, []]):
        paragraph.append(text_of([word for piece in line for word in piece.words]))
        if not following or _stand_apart(line[0], following[0], usual_pitch):
            yield "\n".join(paragraph)
            paragraph = []


def _stand_apart(above: Piece, below: Piece, usual_pitch: float) -> bool:
    smaller, larger = sorted((above.height, below.height))
    return below.bottom - above.bottom > PARAGRAPH_PITCH * usual_pitch or larger > 1.3 * smaller
