"""Puts a document's tables together again from its passages, each of which has its header."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from planlearn.domain.document import DocumentTable, TableRow
from planlearn.domain.source import Passage
from planlearn.formats.captions import SCALE
from planlearn.formats.headers import NEARBY_CHARS, cells_of
from planlearn.text.figures import is_figure, unmarked
from planlearn.text.sentences import Span
from planlearn.text.units import currency_in, distinct_units, scale_in
from planlearn.text.values import find_years

_LINE = re.compile(r"[^\r\n]*[^\W_][^\r\n]*")
_BAR = re.compile(r"(?<!\\)\|")
_ALIGNED = re.compile(r"\S+(?: {1,2}\S+)*")


def tables_in(passages: Sequence[Passage]) -> list[DocumentTable]:
    """`passages` are in order. Those of no table may be left out."""
    return [table for own in by_table(passages) if (table := table_of(own)).rows]


def by_table(passages: Sequence[Passage]) -> list[list[Passage]]:
    groups: list[list[Passage]] = []
    for passage in (one for one in passages if one.header):
        if groups and _goes_on(groups[-1][-1], passage):
            groups[-1].append(passage)
        else:
            groups.append([passage])
    return groups


def _goes_on(last: Passage, passage: Passage) -> bool:
    """Headings that are said again begin another table, unless they are on the next page."""
    if (last.document_id, last.header) != (passage.document_id, passage.header):
        return False
    if last.section == passage.section:
        return True
    is_headed = _is_in(passage.header, cells_of(passage.text.partition("\n")[0]) or [""])
    is_turned = "page " in passage.locator and passage.page > last.page
    return passage.section.start - last.section.end <= NEARBY_CHARS and (is_turned or not is_headed)


def title_of(passage: Passage) -> str:
    """Of the table that it is part of, without the note on its scale."""
    lines = []
    for line in _captions(passage):
        bare = re.sub(r" ?\([^()]*\)", lambda note: note[0] * (not SCALE.search(note[0])), line)
        lines += [bare.strip("*_: ")] * (line.endswith(":") or not SCALE.search(bare))
    return " · ".join(filter(None, lines)) or passage.heading.rpartition(" > ")[2]


def table_of(passages: Sequence[Passage]) -> DocumentTable:
    first = passages[0]
    names = [name.strip() for name in _BAR.split(_names(first))] if _names(first) else []
    lines = [one.narrowed(Span(*at.span())) for one in passages for at in _LINE.finditer(one.text)]
    grid = _grid([line.text for line in lines])
    width = max(map(len, [names, *grid]))
    if lines and "|" not in lines[0].text and "\t" not in lines[0].text:
        names = [""] * (width - len(names)) + names  # Spaces do not show an empty corner.
    body = [
        (line, cells + [""] * (width - len(cells)))
        for line, cells in zip(lines, grid, strict=True)
        if not _is_in(first.header, cells)
    ]
    kept = [at for at in range(1, width) if any(cells[at] for _, cells in body)]
    corner, *_ = names = [name for name, _ in zip_longest(names, range(width or 1), fillvalue="")]
    columns = [names[at] for at in kept]
    rows = list(_rows([(line, [cells[0], *(cells[at] for at in kept)]) for line, cells in body]))
    note = next(filter(SCALE.search, [corner, *_captions(first)[::-1]]), "")
    signs = {currency_in(cell) for row in rows for cell in row.cells if is_figure(cell)}
    currencies = distinct_units([*signs, currency_in(note)])
    return DocumentTable(
        title=title_of(first),
        note=note,
        corner=corner,
        columns=columns,
        periods=[min(years) if len(years := find_years(name)) == 1 else "" for name in columns],
        currency=currencies.pop() if len(currencies) == 1 else "",
        scale=scale_in(note[found.start() :]) if (found := SCALE.search(note)) else "",
        rows=rows,
        passages=passages,
    )


def _names(passage: Passage) -> str:
    last = passage.header.rpartition("\n")[2]
    return last if _BAR.search(last) else ""


def _captions(passage: Passage) -> list[str]:
    return passage.header.removesuffix(_names(passage)).splitlines()


def _grid(lines: list[str]) -> list[list[str]]:
    """Where only spaces part the cells, each goes under the nearest of the fullest row's."""
    if any("\t" in line or "|" in line for line in lines):
        return [cells_of(line) or [line.strip()] for line in lines]
    found = [list(_ALIGNED.finditer(line)) for line in lines]
    fullest = max(found, key=len, default=[])
    grid = [[""] * len(fullest) for _ in lines]
    for row, cells in zip(grid, found, strict=True):
        for place, cell in enumerate(cells):
            apart = [max(cell.start() - one.end(), one.start() - cell.end()) for one in fullest]
            at = place if len(cells) == len(fullest) else apart.index(min(apart))
            row[at] = f"{row[at]} {cell[0]}".lstrip()
    return grid


def _is_in(header: str, cells: list[str]) -> bool:
    """Whether it is a row of headings, which a new page may say again."""
    is_said = all(cell in header for cell in cells) and not any(map(is_figure, cells))
    return is_said and (any(cells[1:]) or cells[0] in header.splitlines())


def _rows(body: list[tuple[Passage, list[str]]]) -> Iterator[TableRow]:
    """A label with nothing beside it stands over those below, down to the next such."""
    section = ""
    for line, (label, *cells) in body:
        if any(cells):
            yield TableRow(line, section, label, [_bare(cell) for cell in cells])
        else:
            section = label


def _bare(cell: str) -> str:
    return unmarked(cell) if is_figure(cell) else cell
