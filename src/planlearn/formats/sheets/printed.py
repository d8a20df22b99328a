"""A document's table, typed as a sheet with the same cells would be."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import accumulate

from planlearn.domain.document import DocumentTable, TableRow
from planlearn.domain.table import Sheet
from planlearn.formats.captions import SCALE
from planlearn.formats.reading import OnPage
from planlearn.formats.sheets import totals
from planlearn.formats.sheets.grid import SAMPLE_ROWS, Grid, Row, row_of
from planlearn.formats.sheets.header import Header, find_header
from planlearn.formats.sheets.load import load_table
from planlearn.text.figures import is_nil, read_figure
from planlearn.text.words import counted

_OF_A_CURRENCY = re.compile(r"(?i)(?: (?:of(?: [\w.]+)? )?[^\s,;]+?)?[\s).:*]*")
"""What may follow the scale in a note that makes no exception, such as "of US dollars"."""


def sheets_of(tables: Sequence[DocumentTable], _on_page: OnPage) -> list[Sheet]:
    return list(map(_sheet, tables))


def _sheet(table: DocumentTable) -> Sheet:
    kept: list[TableRow] = []
    for row in table.rows:
        kept += [row] * (bool(row.label) or not _adds_up(row, kept))
    rows = [row_of(number, _cells(row)) for number, row in enumerate(kept, start=1)]
    names = [table.corner if table.corner not in ("", table.note) else "label", *table.columns]
    if any(row.section for row in kept):
        names.append("section")
        found = find_header(rows[:SAMPLE_ROWS])
        rows = [_in_section(row, own.section, found) for row, own in zip(rows, kept, strict=True)]
    is_for_all = _has_one_scale(table)
    header = replace(
        find_header(rows[:SAMPLE_ROWS]),
        above=[row_of(0, [table.note])] * is_for_all,
        lines=[row_of(0, names)],
        headings=names,
        units=[],
    )
    _, sheet = load_table(Grid(rows), "", header, rows)
    contents = sheet.contents
    contents.title = table.title
    contents.notes = [note for note in contents.notes if "above the header" not in note]
    if sums := len(table.rows) - len(kept):
        contents.notes.append(f"Set aside as a total: {counted(sums, 'row')} with no label.")
    if table.note and not is_for_all:
        contents.warnings.append(f"The figures are as printed. The table says: {table.note}")
        for column in contents.columns:
            column.unit = column.unit * (column.unit == "%")
    return sheet


def _cells(row: TableRow) -> list[str]:
    return [row.label, *("" if is_nil(cell) else cell for cell in row.cells)]


def _adds_up(row: TableRow, above: Sequence[TableRow]) -> bool:
    """Whether each of its cells is the sum of the same two or more rows straight above it."""
    own = list(map(_amount, row.cells))
    if totals.words_in(row_of(0, _cells(row))) or not any(own):
        return False
    upwards = zip(*(map(_amount, one.cells) for one in reversed(above)), strict=True)
    sums = list(zip(*map(accumulate, upwards), strict=True))
    return tuple(own) in sums[1:]


def _amount(cell: str) -> Decimal:
    return figure.amount(".") if (figure := read_figure(cell)) else Decimal(0)


def _in_section(row: Row, section: str, header: Header) -> Row:
    """A total is in none, since it is known by having no other words."""
    return row._replace(cells=[*row.cells, "" if totals.suspect(row, header) else section])


def _has_one_scale(table: DocumentTable) -> bool:
    """Which rows a note's exception is for is not for code to say."""
    found = SCALE.search(table.note)
    rest = table.note[found.end() :] if found else ""
    return bool(table.scale) and _OF_A_CURRENCY.fullmatch(rest) is not None
