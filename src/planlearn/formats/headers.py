"""Finds the tables in a document's text, and the header that each one's rows need.

Every reader writes a row as a line, so one finder serves them all, and plain text too.
"""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

from planlearn.formats.sheets.grid import SAMPLE_ROWS, Row
from planlearn.formats.sheets.header import MAX_LINES, find_header
from planlearn.text.figures import is_figure
from planlearn.text.sentences import Span
from planlearn.text.words import one_line, shorten

MAX_HEADER_CHARS = 700
NEARBY_CHARS = 400
"""How far above a table its caption or its scale may be, and the table that it continues."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)?")
_YEAR = re.compile(r"\**(?:19|20)\d\d\**")
_RULE = re.compile(r"[\s|+:]*[-=][-=\s|+:]*")
_NO_CAPTION = re.compile(r"^[#=\[]|[.。]$|^[^\d:]+: ")
SCALE = re.compile(
    r"\b(?:thousands|millions|billions|lakhs|crores?|[MT]EUR|Mio|Mrd|Tsd|Millionen|Tausend|milliers"
    r"|millones|miles de|(?:amounts|figures|values) in)\b|(?:[$€£¥]|\b(?:in|EUR|USD|GBP|CHF) )"
    r" ?(?:['’]?000s?|[mk]|bn|[mb]illion|thousand)\b"
    r"|[单單単]位|단위|بال(?:آلاف|ملايين)|بآلاف|بملايين",
    re.IGNORECASE,
)


class Table(NamedTuple):
    span: Span
    header: str
    """Its caption and scale, if it has them, and then a line with the names of its columns."""


class _Row(NamedTuple):
    span: Span
    cells: list[str]
    """Empty for a ruled line."""

    @property
    def has_figures(self) -> bool:
        return any(map(is_figure, self.cells))


def find_tables(text: str) -> list[Table]:
    """Those that have a header. One that a page break or a blank line cut keeps it."""
    tables: list[Table] = []
    width = 0
    for rows in _rejoined(text, _runs(text)):
        span = Span(rows[0].span.start, rows[-1].span.end)
        since = max(span.start - NEARBY_CHARS, tables[-1].span.end if tables else 0)
        follows = tables and tables[-1].span.end == since
        if names := _column_names(rows):
            header = "\n".join([*_captions(text, Span(since, span.start)), names])
            if follows and tables[-1].header.endswith(names) and not SCALE.search(header):
                header = tables[-1].header  # The names are on each page, the scale on the first.
            tables.append(Table(span, header))
            width = _width(rows)
        elif follows and _width(rows) == width:
            tables.append(Table(span, tables[-1].header))
        elif len(rows) > 2 and SCALE.search(above := text[since : span.start]):
            tables.append(Table(span, "\n".join(_captions(above, Span(0, len(above))))))
            width = _width(rows)
    return [table for table in tables if table.header]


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
        elif len(cells := _cells(line)) > 1 and not in_code:
            rows.append(_Row(span, cells))
            if _starts_another(rows):
                yield rows[:-3]
                rows = rows[-2:]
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
    names, data = ([cell for cell in row.cells[1:] if cell] for row in rows[-2:])
    return len(names) > 1 and not any(map(_is_data, names)) and any(map(_is_data, data))


def _is_data(cell: str) -> bool:
    return is_figure(cell) or (cell[:1].isdigit() and not _YEAR.search(cell))


def _cells(line: str) -> list[str]:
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


def _column_names(rows: list[_Row]) -> str:
    """From the rows above a rule, and else from those that would be the header in a sheet."""
    ruled = next((at for at, row in enumerate(rows[: MAX_LINES + 1][:-1]) if not row.cells), 0)
    is_ruled = ruled == 1 or (ruled and not any(row.has_figures for row in rows[:ruled]))
    heads = rows[:ruled] if is_ruled else _unmarked_header(rows[:SAMPLE_ROWS])
    columns = zip_longest(*(row.cells for row in heads), fillvalue="")
    names = [one_line(" ".join(name for name, _ in groupby(column))) for column in columns]
    given = [name for name in names if name]
    plausible = sum(len(name) < 80 and any(map(str.isalnum, name)) for name in given)
    if not given or (not is_ruled and plausible <= len(given) / 2):
        return ""
    return " | ".join(names).strip()[:MAX_HEADER_CHARS]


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


def _captions(text: str, above: Span) -> list[str]:
    """The line that gives the scale, and a short line straight above the table."""
    lines = [line.strip() for line in above.of(text).splitlines()]
    lines = [line for line in lines if any(map(str.isalnum, line))][-6:]
    scales = [line for line in lines if SCALE.search(line) and len(_cells(line)) < 3][-1:]
    titles = [
        line
        for line in lines[-1:]
        if len(line) < 100 and not _cells(line) and not _NO_CAPTION.search(line)
    ]
    return [shorten(line, 200) for line in dict.fromkeys(scales + titles)]
