"""A table as searchable text, in which every passage begins with the header."""

import re
from collections.abc import Iterator, Sequence

from planlearn.domain.source import Document, Part
from planlearn.formats.reading import MAX_TITLE_CHARS
from planlearn.formats.sheets.grid import Grid, Row
from planlearn.formats.sheets.header import Header
from planlearn.text.sentences import Span
from planlearn.text.words import shorten

WHOLE_UP_TO_ROWS = 2000
ROWS_OF_A_LONG_TABLE = 200
BLOCK_CHARS = 580
"""Just under a passage, so that no row is cut off from the header."""

_GAP = "\n\n"


def as_document(name: str, grid: Grid, title: str, header: Header, rows: Sequence[Row]) -> Document:
    """`rows` are those below the header, totals and notes included."""
    text, parts = "", []
    heading = shorten(", ".join(filter(None, (_sheet(grid), title))), MAX_TITLE_CHARS)
    for block, first, last in _blocks(header, rows):
        place = f"row {first}" if first == last else f"rows {first}-{last}"
        locator = f"sheet {_sheet(grid)}, {place}" if grid.sheet else place
        parts.append(Part(Span(len(text), len(text) + len(block)), heading, locator))
        text += block + _GAP
    return Document(shorten(name, MAX_TITLE_CHARS), text, parts)


def of_comments(name: str, grid: Grid) -> Document:
    text, parts = "", []
    for cell, comment in grid.comments.items():
        said = f"Comment on {cell} {comment}"
        locator = f"sheet {_sheet(grid)}, comment on {cell}"
        parts.append(Part(Span(len(text), len(text) + len(said)), _sheet(grid), locator))
        text += said + _GAP
    return Document(shorten(name, MAX_TITLE_CHARS), text, parts)


def _sheet(grid: Grid) -> str:
    return grid.sheet + " (hidden)" * grid.is_hidden


def _blocks(header: Header, rows: Sequence[Row]) -> Iterator[tuple[str, int, int]]:
    if above := header.above + header.lines * (not rows):
        yield _GAP.join(row.text for row in above), above[0].number, above[-1].number
    top = [row.text for row in header.lines]
    groups: list[list[Row]] = []
    for row in rows:
        if groups and len(_joined(top, [*groups[-1], row])) <= BLOCK_CHARS:
            groups[-1].append(row)
        else:
            groups.append([row])
    for group in groups:
        block = _joined(top, group)
        if len(block) > BLOCK_CHARS and top:  # Too wide for that, so each cell gets its heading.
            cells = group[0].cells
            labels = header.headings + [""] * len(cells)
            pairs = zip(labels, cells, strict=False)
            block = _GAP.join(
                f"{label}: {cell}".removeprefix(": ") for label, cell in pairs if cell
            )
        yield block, group[0].number, group[-1].number


def _joined(top: list[str], rows: Sequence[Row]) -> str:
    """Cells between bars or tabs are seen as rows. Others need a gap to be quoted one by one."""
    lines = [*top, *(row.text for row in rows)]
    return ("\n" if re.search(r"\t| \| ", lines[0]) else _GAP).join(lines)
