"""Grids in, and their text and their typed tables out."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from planlearn.domain.source import Document
from planlearn.domain.table import Contents, Sheet
from planlearn.formats.reading import MAX_TITLE_CHARS, Reading, UnreadableError
from planlearn.formats.sheets import text, totals
from planlearn.formats.sheets.body import RAGGED, Body
from planlearn.formats.sheets.borders import Stack, side_by_side
from planlearn.formats.sheets.columns import Columns
from planlearn.formats.sheets.conversions import conversions
from planlearn.formats.sheets.duck import connect
from planlearn.formats.sheets.grid import SAMPLE_ROWS, Grid, Lines, Records, Row
from planlearn.formats.sheets.header import Header, find_header
from planlearn.formats.sheets.names import literal, sql_name
from planlearn.text.words import shorten

MAX_COLUMNS = 1000
MAX_TABLES = 200
"""Of one sheet."""
LOADING_MEMORY = "500MB"
"""Past this, DuckDB works on disk."""


def load(grids: Iterable[Grid], name: str) -> Reading:
    documents, tables, problems = [], list[Sheet](), []
    for grid in grids:
        try:
            above, start_of_sheet = None, len(tables)
            for first, rest in _tables(grid):
                document, table = load_table(
                    grid, name, find_header(first[:SAMPLE_ROWS]), first, rest
                )
                # With nothing but a gap to go by, its header could be one more row of that table.
                if above and not table.contents.title and first[0].filled == len(above.columns):
                    start = f"Row {first[0].number} (“{shorten(first[0].text, 40)}”)"
                    above.warnings.append(f"{start} was taken for the header of another table.")
                above = table.contents
                documents.append(document)
                tables += [table] * bool(table.contents.rows and table.contents.columns)
            _warn_of_sections([table.contents for table in tables[start_of_sheet:]])
        except _TooLargeError as error:
            problems.append(f"{grid.sheet or 'it'} has more {error}")
        except duckdb.Error as error:
            problems.append(f"{grid.sheet or 'it'} cannot be loaded: {shorten(str(error), 200)}")
        documents += [text.of_comments(name, grid)] if grid.comments else []
        problems += grid.problems
    if problems and not documents:
        raise UnreadableError(problems[0])
    return Reading(documents, "; ".join(problems) or None, tables=tables)


def _warn_of_sections(tables: list[Contents]) -> None:
    """They may be the months of one table, or a budget below the invoices."""
    headed = [{column.name for column in one.columns if column.heading} for one in tables]
    titles = [f"“{shorten(one.title, 40) or f'table {n}'}”" for n, one in enumerate(tables, 1)]
    for at, own in enumerate(headed):
        alike = [n for n, other in enumerate(headed) if own & other and own & other in (own, other)]
        if others := ", ".join(titles[n] for n in alike if n != at):
            tables[at].warnings.append(
                f"Only the rows of {titles[at]} count. The same columns are also under "
                f"{shorten(others, 200)} on this sheet, and each section is a table of its own."
            )


class _TooLargeError(Exception):
    pass


def _tables(grid: Grid) -> Iterator[tuple[list[Row], Iterator[Row]]]:
    """The first rows of each, and the rest."""
    rows = iter(grid.rows)
    if not (top := list(islice(rows, text.WHOLE_UP_TO_ROWS + 1))):
        return
    is_whole = len(top) <= text.WHOLE_UP_TO_ROWS
    sides = side_by_side(top) if is_whole else [chain(top, rows)]
    for number, table in enumerate(chain.from_iterable(map(Stack, sides))):
        if number == MAX_TABLES:
            raise _TooLargeError(f"tables than the limit of {MAX_TABLES}")
        if first := list(islice(table, text.WHOLE_UP_TO_ROWS + 1)):
            yield first, table


def load_table(
    grid: Grid, name: str, header: Header, first: list[Row], rest: Iterable[Row] = ()
) -> tuple[Document, Sheet]:
    body = Body(header)
    if body.width > MAX_COLUMNS:
        raise _TooLargeError(f"columns than the limit of {MAX_COLUMNS:,}")
    title = shorten(" ".join(cell for row in header.above for cell in row.cells), MAX_TITLE_CHARS)
    below = [row for row in first if row.number > header.last_row]
    rows = chain(below, rest)
    data = body.skimming(rows, grid.rows) if isinstance(grid.rows, Records) else body.rows(rows)
    with TemporaryDirectory(prefix="planlearn-") as scratch, connect(LOADING_MEMORY, scratch) as db:
        _stage(db, data, body.width, grid.separator or ",", Path(scratch, "cells.csv"))
        if removed := totals.remove_totals(db, body.suspects, body.width):
            body.set_aside["as a total"] = removed
        ((count, last),) = db.execute("SELECT count(*), max(line) FROM cells").fetchall()
        columns = _convert(db, header, body.width, title, grid.separator)
        parquet = Path(scratch, "table.parquet")
        selected = ", ".join(f'{value} AS "{column.name}"' for column, value in columns.selected)
        db.execute(
            f"COPY (SELECT {selected or 'line'} FROM typed) TO {literal(str(parquet))} "
            "(COMPRESSION zstd)"
        )
        content = parquet.read_bytes()
    set_aside = body.notes()
    warnings = [set_aside.pop(RAGGED)] if RAGGED in set_aside else []
    warnings += [f"Sheet {grid.sheet} is hidden."] * grid.is_hidden
    warnings += [
        f"Row {last} (“{shorten(row.text, 40)}”) may be a total. It does not add up, so it counts."
        for row, _ in body.suspects
        if row.number == last and totals.words_in(row)
    ]
    notes = [*grid.notes, *_about(header), *set_aside.values(), *columns.notes]
    if len(first) > text.WHOLE_UP_TO_ROWS:
        below = below[: text.ROWS_OF_A_LONG_TABLE]
        notes.append(f"Search finds only the first {len(below)} rows. Queries see all of them.")
    contents = Contents(
        rows=count,
        columns=[column for column, _ in columns.selected],
        sheet=grid.sheet,
        hidden=grid.is_hidden,
        title=title,
        notes=notes,
        warnings=warnings,
    )
    return text.as_document(name, grid, title, header, below), Sheet(contents, content)


def _stage(
    db: duckdb.DuckDBPyConnection,
    data: Iterable[Row | Lines],
    width: int,
    separator: str,
    path: Path,
) -> None:
    """Hand the rows to DuckDB as the table `cells`, through a file that leaves nothing to guess."""
    padding = [""] * width
    with path.open("w", encoding="utf-8", newline="") as file:
        write = csv.writer(file, delimiter=separator, lineterminator="\n").writerow
        for part in data:
            if isinstance(part, Row):
                write([part.number, *part.cells, *padding][: width + 1])
            else:
                numbered = enumerate(part.lines, part.number)
                file.write("".join([f"{number}{separator}{line}\n" for number, line in numbered]))
    raws = [f"c{position}" for position in range(width)]
    trimmed = ", ".join(f"nullif(trim({raw}), '') AS {raw}" for raw in raws)
    db.execute(
        f"CREATE TABLE cells AS SELECT line, {trimmed} FROM read_csv(?, columns = ?, delim = ?, "
        "auto_detect = false, header = false, quote = '\"', escape = '\"', "
        "max_line_size = 8e6, buffer_size = 16e6)",
        [str(path), {"line": "INTEGER"} | dict.fromkeys(raws, "VARCHAR"), separator],
    )


def _convert(
    db: duckdb.DuckDBPyConnection, header: Header, width: int, title: str, separator: str
) -> Columns:
    raws = [f"c{position}" for position in range(width)]
    headings = dict(zip_longest(raws, header.headings, fillvalue=""))
    units = dict(zip(raws, header.units, strict=False))
    names: list[str] = []
    for position, heading in enumerate(headings.values(), start=1):
        names.append(sql_name(heading, f"column_{position}", names))
    how = conversions(db, headings, separator)
    values = "".join(f", {how[raw].value} AS v{raw[1:]}" for raw in raws if how[raw].type != "text")
    db.execute(f"CREATE TABLE typed AS SELECT *{values} FROM cells; DROP TABLE cells")
    columns = Columns(db, title, set(names))
    for raw, name in zip(raws, names, strict=True):
        columns.add(raw, name, headings[raw], units.get(raw, ""), how[raw])
    columns.link_currencies()
    return columns


def _about(header: Header) -> list[str]:
    if not header.lines:
        return ["No header was found, so the columns are numbered."]
    numbers = " and ".join(str(row.number) for row in header.lines)
    return [f"The header is rows {numbers}."] * (len(header.lines) > 1)
