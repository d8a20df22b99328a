"""Where a grid's rows come from: a table, or what is in a folder."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import chain, islice
from pathlib import PurePath

from planlearn.domain.grid import MAX_CELLS, Definition
from planlearn.domain.record import Record
from planlearn.domain.run import printable
from planlearn.domain.source import Source
from planlearn.errors import UsageError
from planlearn.formats import isolation
from planlearn.formats.package import check_unpacked_size
from planlearn.formats.reading import UnreadableError, decode
from planlearn.formats.sheets import grid as cells
from planlearn.formats.sheets import workbook
from planlearn.formats.sheets.body import RAGGED, Body
from planlearn.formats.sheets.header import find_header
from planlearn.text.words import one_line

MAX_BYTES = 10 * 10**6
QUOTES_A_CELL = 5
FOLDER_COLUMNS = ["name", "path"]

_A_NAME = re.compile(r"\w[^\s:]*(?: [^\s:]+){0,4}")
_SEPARATES = re.compile(r"[\t;|]|,(?! )")
_DELIMITED = (".csv", ".tsv", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class Rows(Record):
    columns: list[str]
    rows: list[list[str]]
    notes: list[str]
    """What was set aside."""


def read_rows(content: bytes, name: str) -> Rows:
    """The first sheet that has any, as it is written. It blocks."""
    try:
        return read_tables(content, name, most=1)[0]
    except UnreadableError as error:
        raise UsageError(f"Cannot read rows from {name}: {error}.") from None


def read_tables(content: bytes, name: str, most: int = 2) -> list[Rows]:
    """Of the first sheets that have rows. There is at least one."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in (*_DELIMITED, *_WORKBOOKS):
        raise UnreadableError("it is no CSV, TSV, XLSX, XLS or ODS file")
    if len(content) > MAX_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
    if suffix in _DELIMITED:
        return _tables([_delimited(decode(content))], most)
    return isolation.run(partial(_read_workbook, content, most), None)


def _delimited(text: str) -> cells.Grid:
    """Below a lone heading, "Acme, Inc." is one name: a separator has no space after it."""
    heading, *lines = text.strip().splitlines() or [""]
    is_alone = not any(mark in heading for mark in cells.SEPARATORS)
    if is_alone and not any(_SEPARATES.search(line) for line in lines):
        return cells.delimited(f"sep=\t\n{text}")
    return cells.delimited(text)


def _read_workbook(content: bytes, most: int, _on_page: object) -> list[Rows]:
    check_unpacked_size(content)
    return _tables(workbook.sheets(content), most)


def _tables(sheets: Iterable[cells.Grid], most: int) -> list[Rows]:
    if not (found := list(islice(filter(None, map(_table, sheets)), most))):
        raise UnreadableError("it has no rows below its header")
    return found


def _table(sheet: cells.Grid) -> Rows | None:
    filled = (row for row in sheet.rows if any(row.cells))
    if not (first := list(islice(filled, cells.SAMPLE_ROWS))):
        return None
    header = find_header(first)
    body, below = Body(header), (row for row in first if row.number > header.last_row)
    most = MAX_CELLS * (QUOTES_A_CELL if sheet.sheet == "Evidence" else 1)
    if len(rows := list(islice(body.rows(chain(below, filled)), most + 1))) > most:
        raise UnreadableError(f"it has more rows than the limit of {most:,}")
    if RAGGED in body.set_aside:  # Dropping one would silently drop a whole row of answers.
        line = body.set_aside[RAGGED][0].number
        raise UnreadableError(f"row {line} has more cells than the header; quote its commas")
    if not (rows := _without_totals(_with_bare_names(rows, body), body)):
        return None
    headings = _padded(header.headings, body.width)
    values = [_padded(row.cells, body.width) for row in rows]
    used = [n for n, name in enumerate(headings) if name or any(row[n] for row in values)]
    return Rows(
        columns=[headings[n] or f"column {n + 1}" for n in used],
        rows=[[row[n] for n in used] for row in values],
        notes=list(body.notes().values()),
    )


def _with_bare_names(rows: list[cells.Row], body: Body) -> list[cells.Row]:
    """In a table of figures a lone word is a footnote. Here it is a supplier with blank fields."""
    notes = body.set_aside.pop("as a note", [])
    named = [row for row in notes if _A_NAME.fullmatch(row.cells[0])]
    if others := [row for row in notes if row not in named]:
        body.set_aside["as a note"] = others
    return sorted(rows + named)


def _without_totals(rows: list[cells.Row], body: Body) -> list[cells.Row]:
    if totals := [one.row for one in body.suspects if not one.least]:
        body.set_aside["as a total"] = totals
    return [row for row in rows if row not in totals]


def _padded(values: list[str], width: int) -> list[str]:
    return list(map(tidied, [*values, *[""] * width][:width]))


def tidied(value: str) -> str:
    return one_line(printable(value.replace("\r", " ")))


def entries_of(definition: Definition, sources: Iterable[Source]) -> dict[str, list[str]]:
    """Each document and subfolder of the grid's folder, with the ids of its sources."""
    folder, entries = PurePath(definition.folder or ""), defaultdict(list)
    for source in sources:
        place = source.path if definition.on_disk else source.source
        if place and PurePath(place).is_relative_to(folder):
            first, *below = PurePath(place).relative_to(folder).parts or [""]
            if first:
                entries[first + "/" * bool(below)].append(source.id)
    return dict(sorted(entries.items(), key=lambda entry: entry[0].casefold()))


def row_for(entry: str) -> list[str]:
    """`north_wind.pdf` is about North Wind."""
    name = entry[:-1] if entry.endswith("/") else PurePath(entry).stem
    if name.islower():
        name = " ".join(word.capitalize() for word in re.split(r"[-_ ]+", name))
    return [tidied(name.replace("_", " ")), entry]
