"""Puts the pieces of a table's lines into columns, under their headings and beside their labels."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from planlearn.formats.pdf.lines import SIGNS, Line, Piece, Word
from planlearn.text.figures import is_figure, is_nil

SMALL = 0.8
"""A footnote's mark is in type that is at most this share of its line's."""
TIGHT = 0.87
"""The lines of one label are at most this share as far apart as the rows."""
WIDEST_GROUP = 4

_MARK = re.compile(r"\d\d?(?:,\d\d?)*|(?:\(\w\w?\),?)+")
_CLOSERS = ")", "%", ")%", "%)"

_Column = tuple[float, float]


def table_text(above: list[Line], lines: list[Line], leftwards: bool) -> tuple[int, str]:
    """A line for each row, with a tab between cells. An empty cell keeps its place. With it, how
    many of the lines `above` were taken in, as headings over its columns."""
    if is_of_figures := any(map(_has_figures, lines)) and not leftwards:
        tidied = [list(_signed(_marked(line))) for line in lines]
        lines = tidied if any(line[1:] for line in tidied) else lines
    columns = _columns(lines)
    taken = 0
    while is_of_figures and taken < len(above) and _heads(above[-1 - taken], lines, columns):
        taken += 1
        lines.insert(0, above[-taken])
    cells = [[""] * len(columns) for _ in lines]
    for row, line in zip(cells, lines, strict=True):
        for piece in line:
            at = (
                0 if is_of_figures and _is_a_subheading(line, columns) else _nearest(piece, columns)
            )
            row[at] = f"{row[at]} {piece.text}".lstrip()
    body = next((at for at, line in enumerate(lines) if _has_figures(line)), min(len(lines), 2))
    for at in reversed(range(body - 1)):
        _spread(lines[at], cells[at], cells[at + 1 : body], columns)
    if is_of_figures:
        cells = _with_whole_labels(cells, lines, columns)
    return taken, "\n".join("\t".join(row[::-1] if leftwards else row) for row in cells)


def _has_figures(line: Line) -> bool:
    return any(piece.is_figure for piece in line[1:])


def _marked(line: Line) -> Line:
    """A footnote's mark is no figure, and no more digits of one. Like a closing bracket, it belongs
    to the cell before it, however far off."""
    small = SMALL * max(piece.height for piece in line)
    marked = line[:1]
    for piece in line[1:]:
        words = [
            word._replace(text=f"^{word.text}")
            if word.bottom - word.top < small and _MARK.fullmatch(word.text)
            else word
            for word in piece.words
        ]
        if words[0].text.startswith("^") or (piece.text in _CLOSERS and marked[-1].is_figure):
            moved = words.pop(0)._replace(left=marked[-1].right, right=marked[-1].right)
            marked[-1] = Piece([*marked[-1].words, moved], piece.order)
        if words:
            marked.append(piece if words == piece.words else Piece(words, piece.order))
    return marked


def _signed(line: Line) -> Iterator[Piece]:
    """A currency's sign at the left of its cell is nearer to the cell before than to its figure.
    Where none opens a cell, as in "5 € | 6 €", a sign after a figure is that figure's."""
    signs_open = any(piece.text.startswith(SIGNS) for piece in line)
    sign: list[Word] = []
    for piece, following in zip(line, [*line[1:], None], strict=True):
        words, sign = sign + piece.words, []
        if following and words[-1].text in SIGNS:
            is_a_value = following.is_figure or is_nil(following.text)
            if is_a_value and (signs_open or not piece.is_figure):
                words, sign = words[:-1], words[-1:]
        if words:
            yield piece if words == piece.words else Piece(words, piece.order)


def _columns(lines: list[Line]) -> list[_Column]:
    """The fullest rows set the columns. A piece that spans two of them changes neither."""
    columns: list[_Column] = []
    for line in sorted(lines, key=len, reverse=True):
        for piece in line if len(line) > 1 else []:
            met = [(a, b) for a, b in columns if a < piece.right and piece.left < b]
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


def _nearest(piece: Piece, columns: list[_Column]) -> int:
    overlaps = [min(piece.right, right) - max(piece.left, left) for left, right in columns]
    return overlaps.index(max(overlaps))


def _is_a_subheading(line: Line, columns: list[_Column]) -> bool:
    """One that is centred on the page may be nearer to the figures than to their labels."""
    return len(line) == 1 and len(columns) > 1 and line[0].right < columns[1][0]


def _off_centre(piece: Piece, first: _Column, last: _Column) -> float:
    """In heights of its type."""
    return abs(first[0] + last[1] - piece.left - piece.right) / 2 / piece.height


def _heads(line: Line, rows: list[Line], columns: list[_Column]) -> bool:
    """Whether it stands straight above the figures' columns. A title is centred on them all."""
    piece = line[0]
    is_close = rows[0][0].top - piece.bottom < 1.5 * piece.height
    is_over = piece.left > columns[0][1] and not _is_a_subheading(line, columns)
    is_a_title = _off_centre(piece, columns[0], columns[-1]) < 2
    return is_close and is_over and not is_a_title and not any(one.is_figure for one in line)


def _spread(line: Line, row: list[str], below: list[list[str]], columns: list[_Column]) -> None:
    """A heading above the columns' names belongs to each of the group that it is centred over."""
    names = list(zip(*(one for one in below if any(one[1:])), strict=True))[1:]
    headings = [piece for piece in line if _nearest(piece, columns)]
    if not headings or len(headings) > sum(map(any, names)) / 2:
        return
    if groups := _even_groups(headings, names, columns):
        row[1:] = [""] * len(names)
    for piece, group in zip(headings, groups or _centred_groups(headings, columns), strict=True):
        for index in group:
            row[index] = row[index] or piece.text


def _even_groups(
    headings: Line, names: list[tuple[str, ...]], columns: list[_Column]
) -> list[range]:
    """Where the names come round again, or one heading is centred on them all."""
    if not all(map(any, names)):
        return []
    size, rest = divmod(len(names), len(headings))
    groups = [range(start, start + size) for start in range(1, len(names) + 1, size)]
    if rest or not all(
        columns[group[0]][0] < (piece.left + piece.right) / 2 < columns[group[-1]][1]
        for piece, group in zip(headings, groups, strict=True)
    ):
        return []
    is_alone = len(headings) == 1 and _off_centre(headings[0], columns[1], columns[-1]) < 2
    return groups * (is_alone or (len(headings) > 1 and len(set(names)) < len(names)))


def _centred_groups(headings: Line, columns: list[_Column]) -> Iterator[range]:
    """The narrowest, since a column given the wrong heading is worse than one with none."""
    free = 1
    for piece in headings:
        groups = [
            range(first, last + 1)
            for first in range(free, len(columns))
            for last in range(first + 1, min(first + WIDEST_GROUP, len(columns)))
            if _off_centre(piece, columns[first], columns[last]) < 1
        ]
        yield (group := min(groups, key=len, default=range(0)))
        free = group.stop or free


def _with_whole_labels(
    cells: list[list[str]], lines: list[Line], columns: list[_Column]
) -> list[list[str]]:
    """A label of several lines has its figures beside only one of them, or just below."""
    pitches = [b[0].bottom - a[0].bottom for a, b in pairwise(lines)]
    rows = cells[:1]
    for row, above, pitch in zip(cells[1:], lines, pitches, strict=False):
        (label, *values), is_alone = rows[-1], not any(rows[-1][1:])
        runs_on = row[0].partition(" ")[0].islower() and row[0][0].isalpha()
        if is_alone and label and not label.endswith(":"):
            is_full = len(columns) > 1 and columns[1][0] - above[0].right < 6 * above[0].height
            is_tight = pitch < TIGHT * median(pitches)
            is_below = any(is_figure(cell) or is_nil(cell) for cell in row if cell) and (
                is_tight or not row[0]
            )
            runs_on |= is_below or label.endswith(",") or (is_full and above[0].is_prose)
        if runs_on and label and not label.endswith(":") and (is_alone or not any(row[1:])):
            rows[-1] = [f"{label} {row[0]}".rstrip(), *(row[1:] if is_alone else values)]
        else:
            rows.append(row)
    return rows
