"""Finds the tables in a document's text, and the header that each one's rows need.

Every reader writes a row as a line, so one finder serves them all, and plain text too.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile, zip_longest
from typing import NamedTuple

from planlearn.formats.captions import SCALE, captions
from planlearn.formats.sheets.grid import SAMPLE_ROWS, Row
from planlearn.formats.sheets.header import MAX_LINES, find_header
from planlearn.text.figures import is_figure, is_nil
from planlearn.text.sentences import Span
from planlearn.text.units import currency_in
from planlearn.text.words import one_line

MAX_HEADER_CHARS = 700
STACKED_LINES = 12
SECTION_CHARS = 60
NEARBY_CHARS = 400
"""How far above a table its caption or its scale may be, and the table that it continues."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)?")
_YEAR = re.compile(r"\**(?:19|20)\d\d\**")
_RULE = re.compile(r"[\s|+:]*[-=][-=\s|+:]*")


class Table(NamedTuple):
    span: Span
    captions: list[str]
    names: str
    """Of its columns, with bars between."""
    width: int

    @property
    def header(self) -> str:
        return "\n".join(filter(None, [*self.captions, self.names]))


class _Row(NamedTuple):
    span: Span
    cells: list[str]
    """Empty for a ruled line."""

    @property
    def has_figures(self) -> bool:
        return any(map(is_figure, self.cells))

    @property
    def values(self) -> list[str]:
        """The cells beside its label that are filled."""
        return list(filter(None, self.cells[1:]))


def find_tables(text: str, page_starts: Sequence[int] = ()) -> list[Table]:
    """Those that have a header. One that a page break or a blank line cut keeps it."""
    tables: list[Table] = []
    for rows in _rejoined(text, _runs(text)):
        span = Span(rows[0].span.start, rows[-1].span.end)
        since = max(span.start - NEARBY_CHARS, tables[-1].span.end if tables else 0)
        names, notes = _column_names(rows)
        top = max((start for start in page_starts if since < start <= span.start), default=since)
        above = captions(text[top : span.start]) or captions(text[since : span.start])
        table = Table(span, [*above, *notes], names, _width(rows))
        is_alone = len(rows) == 1 and text[since : span.start].strip()
        if tables and tables[-1].span.end == since and not is_alone:
            table = _after(tables[-1], table)
        is_the_rest = tables and table.header == tables[-1].header
        if table.names or (table.captions and (is_the_rest or _has_amounts(table, rows))):
            tables.append(table)
    return tables


def _after(last: Table, table: Table) -> Table:
    """The next page may say the title and the names again. The scale is often only on the first."""
    columns = (one.names.partition("|")[2] for one in (last, table))
    if not (len(set(columns)) == 1 if table.names else table.width == last.width):
        return table
    new = [line for line in table.captions if not any(map(line.startswith, last.captions))]
    if table.names:
        is_the_same = not new and (table.names == last.names or SCALE.search(last.names))
    else:
        is_the_same = not any(map(_introduces, new))
    if is_the_same:
        return last._replace(span=table.span)
    if table.names and not SCALE.search(table.header):
        notes = [line for line in last.captions if SCALE.search(line) and not line.endswith(":")]
        return table._replace(captions=[*table.captions, *notes])
    return table


def _introduces(caption: str) -> bool:
    """Unlike the label of a section, which may stand between two parts of one table."""
    return bool(SCALE.search(caption)) or (len(caption) > SECTION_CHARS and caption.endswith(":"))


def _has_amounts(table: Table, rows: list[_Row]) -> bool:
    """Without names, that is what tells it from a list of contents or an address."""
    is_money = any(is_figure(cell) and currency_in(cell) for row in rows for cell in row.values)
    return len(rows) > 2 and bool(is_money or SCALE.search(table.header))


def _runs(text: str) -> Iterator[list[_Row]]:
    """Runs of lines that have cells."""
    rows: list[_Row] = []
    in_code = in_asciidoc = False
    for found in _LINE.finditer(text):
        line = found[0].rstrip("\r\n")
        span = Span(found.start(), found.start() + len(line))
        in_code ^= line.lstrip().startswith("```")
        in_asciidoc ^= line.startswith("|===")
        if _RULE.fullmatch(line):
            rows += [_Row(span, [])] if rows else []
        elif len(cells := cells_of(line)) > 1 and not in_code:
            rows.append(_Row(span, cells))
            if _starts_another(rows):
                yield rows[:-3]
                rows = rows[-2:]
            elif _is_headed_anew(rows):
                yield rows[:-1]
                rows = rows[-1:]
        elif rows and found[0] and (in_asciidoc or line.rstrip().endswith(":")):
            rows += [_Row(span, [line])] if line.strip() else []
        elif rows:
            yield rows
            rows = []


def _rejoined(text: str, runs: Iterator[list[_Row]]) -> Iterator[list[_Row]]:
    """A header that a blank line or the end of a page parts from its rows goes back to them."""
    held: list[_Row] = []
    for rows in runs:
        if held and not text[held[-1].span.end : rows[0].span.start].strip():
            is_a_header = sum(bool(row.cells) for row in held) == 1 and not held[0].has_figures
            if is_a_header and rows[0].has_figures and _width(rows) - _width(held) in (0, 1):
                held, rows = [], held + rows
        if held:
            yield held
        held = rows
    if held:
        yield held


def _starts_another(rows: list[_Row]) -> bool:
    """Whether the last three rows are a title, names of columns, and a first row of data."""
    if len(rows) < 5 or any(rows[-3].cells[1:]):
        return False
    names, data = ([cell for cell in row.values if not is_nil(cell)] for row in rows[-2:])
    return len(names) > 1 and not any(map(_is_data, names)) and any(map(_is_data, data))


def _is_headed_anew(rows: list[_Row]) -> bool:
    """Whether the last row has years or dates for headings, straight below another's figures."""
    label, names = rows[-1].cells[0], rows[-1].values
    is_a_corner = not label or SCALE.search(label) or [label] == rows[0].cells[:1]
    if len(rows) < 3 or not names or not is_a_corner or not rows[-2].has_figures:
        return False
    return not rows[-1].has_figures and all(map(_YEAR.search, names))


def _is_data(cell: str) -> bool:
    return is_figure(cell) or (cell[:1].isdigit() and not _YEAR.search(cell))


def cells_of(line: str) -> list[str]:
    if "\t" in line:
        cells = line.split("\t")
        is_indented = sum(map(bool, cells)) == 1 and bool(cells[-1]) and len(line) > 60
        return [] if is_indented else [cell.strip() for cell in cells]
    if "|" in line:
        line = line.rstrip()[1:].removesuffix("|") if line.startswith("|") else line
        return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)]
    return re.split(" {3,}", line.strip()) if "   " in line else []


def _width(rows: list[_Row]) -> int:
    return max(len(row.cells) for row in rows)


def _column_names(rows: list[_Row]) -> tuple[str, list[str]]:
    """From the rows above a rule, those above its figures, or those that would be the header in a
    sheet. With them, a note on the scale that stands on a row of its own there."""
    ruled = next((at for at, row in enumerate(rows[: MAX_LINES + 1][:-1]) if not row.cells), 0)
    is_ruled = ruled == 1 or (ruled and not any(row.has_figures for row in rows[:ruled]))
    top = list(takewhile(lambda row: not row.has_figures, rows[:STACKED_LINES]))
    notes = [row for row in top if len({*row.cells} - {""}) == 1 and SCALE.search(max(row.cells))]
    rest = [row for row in rows[ruled * bool(is_ruled) : SAMPLE_ROWS] if row not in notes]
    heads = rows[:ruled] if is_ruled else _above_figures(rest) or _unmarked_header(rest)
    columns = zip_longest(*(row.cells for row in heads), fillvalue="")
    names = [one_line(" ".join(name for name, _ in groupby(column))) for column in columns]
    given = [name for name in names if name]
    plausible = sum(len(name) < 80 and any(map(str.isalnum, name)) for name in given)
    if not given or (not is_ruled and plausible <= len(given) / 2):
        names = []
    scales = [max(row.cells) for row in notes if row not in heads]
    return " | ".join(names).strip()[:MAX_HEADER_CHARS], scales[:1]


def _above_figures(rows: list[_Row]) -> list[_Row]:
    """The headings of a table that has labels, and figures beside them. They go on for as long as
    a column has no name of its own, or a line has no label."""
    rows = [row for row in rows if row.values]
    count = next((at for at, row in enumerate(rows) if any(map(is_figure, row.values))), 0)
    values = [cell for row in rows[count : count + STACKED_LINES] for cell in row.values]
    figures = sum(is_figure(cell) or is_nil(cell) for cell in values)
    if not 0 < count <= STACKED_LINES or figures < 0.7 * len(values):
        return []
    heads = rows[:1]
    for row in rows[1:count]:
        names = list(zip_longest(*(head.cells[1:] for head in heads), fillvalue=""))
        is_whole = all(map(any, names)) and len(set(names)) >= len(row.cells) - 1
        is_a_corner = not row.cells[0] or SCALE.search(row.cells[0])
        if all(map(is_nil, row.values)) or (
            is_whole and not is_a_corner and not all(map(_YEAR.search, row.values))
        ):
            break
        heads.append(row)
    is_a_form = heads[0].cells[0].endswith(":") and len(heads[0].values) == 1
    return [] if is_a_form or all(map(is_nil, heads[0].values)) else heads


def _unmarked_header(rows: list[_Row]) -> list[_Row]:
    """Words that line up are as often an address, a form or a list as a table."""
    filled = [Row(number, row.cells, "") for number, row in enumerate(rows) if any(row.cells)]
    if not filled or not (header := find_header(filled)).lines:
        return []
    heads = [row for row in rows[: header.last_row + 1] if any(row.cells[1:])][-MAX_LINES - 1 :]
    names = [cell for row in heads for cell in row.cells if cell]
    is_a_table = any(row.has_figures for row in rows) or (len(rows) > 2 and len(names) > 2)
    is_a_form = any(name.endswith(":") for name in names)
    return heads if is_a_table and not is_a_form and not any(map(is_figure, names)) else []
