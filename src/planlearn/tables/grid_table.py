"""A grid as a typed table. It is made from the cells for each query, and is never stored."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from planlearn.domain.cell import Cell as GridCell
from planlearn.domain.grid import Grid, GridContents, GridQuestion
from planlearn.domain.table import Cell, Column, ColumnType, Table
from planlearn.formats.sheets.names import sql_name
from planlearn.tables.limits import MAX_MEMORY
from planlearn.tables.relation import Part, Relation
from planlearn.text.typed import Typed, typed
from planlearn.text.units import distinct_units
from planlearn.text.values import Quantity
from planlearn.text.words import shorten

TEXT, STATUS, UNIT = "_text", "_status", "_unit"
"""The endings of the columns that go with a question's own."""
DAYS = "days"
EXAMPLES, EXAMPLE_CHARS = 3, 40

_TYPES: dict[str | None, ColumnType] = {"yes_no": "boolean", "date": "date"}
_TYPES |= dict.fromkeys(("number", "money", "duration"), "decimal")
_IN_DUCKDB = {"text": "VARCHAR", "decimal": "DOUBLE", "date": "DATE", "boolean": "BOOLEAN"}

Filled = tuple[Column, list[Cell]]


@dataclass(frozen=True)
class GridTable(Relation):
    """With its cells as they were at one moment."""

    grid: GridContents
    values: dict[str, list[Cell]]

    def write(self, folder: Path) -> None:
        from planlearn.formats.sheets.duck import connect

        columns = self.table.columns
        selected = ", ".join(
            f"""unnest(from_json(?, '["{_IN_DUCKDB[one.type]}"]')) AS "{one.name}" """
            for one in columns
        )
        lists = [json.dumps(self.values[one.name]) for one in columns]
        with connect(MAX_MEMORY) as db:
            rows = db.sql(f"SELECT {selected}", params=lists)
            rows.write_parquet(str(self.parts[0].file(folder)))


def outlined(grid: Grid, name: str) -> Relation:
    """Its names and headings, which is enough to tell whether its cells are worth reading."""
    columns, taken = list[Column](), set[str]()
    asked = [(one.heading, one.text) for one in grid.questions]
    for heading, question in [*((given, "") for given in grid.columns), *asked]:
        own = sql_name(heading, "column", taken)
        while taken & {own + ending for ending in (TEXT, STATUS, UNIT)}:
            own += "_"
        taken |= {own + ending for ending in ("", TEXT, STATUS, UNIT)} if question else {own}
        columns.append(Column(name=own, type="text", heading=heading, question=question))
    source = f"the grid “{grid.name}”"
    table = Table(name=name, source=source, rows=0, columns=columns, grid_id=grid.id)
    return Relation(table, [Part(grid.id, grid.name, columns, 0)])


def filled(name: str, grid: GridContents, newer: Sequence[str]) -> GridTable:
    """`newer` names the sources that have come or changed since it was last filled."""
    table, rows, given = outlined(grid, name).table, grid.rows or [], len(grid.columns)
    made = [
        _given(column, [row[place] for row in rows], is_the_name=place == 0)
        for place, column in enumerate(table.columns[:given])
    ]
    for place, asked in enumerate(grid.questions):
        cells = grid.cells[place :: len(grid.questions)]
        made += _answers(table.columns[given + place], asked, cells)
    for column, values in made:
        distinct = dict.fromkeys(str(value) for value in values if value is not None)
        column.examples = [shorten(one, EXAMPLE_CHARS) for one in list(distinct)[:EXAMPLES]]
    table.rows, table.columns = len(rows), [column for column, _ in made]
    if newer or grid.rows_changed:
        changed = shorten(", ".join(newer), 200) or "its folder"
        table.warnings = [f"Changed or added since {table.source} was last filled: {changed}."]
    parts = [Part(grid.id, grid.name, table.columns, table.rows)]
    return GridTable(table, parts, grid, {column.name: values for column, values in made})


def status_of(cell: GridCell) -> str:
    if cell.status not in ("answered", "unanswered"):
        return "not filled"
    return "out of date" if cell.outdated else "confirmed" if cell.confirmed else "unconfirmed"


def _given(column: Column, texts: Sequence[str], *, is_the_name: bool) -> Filled:
    """One that the rows came with is text, unless all of it is dates, or numbers in one unit."""
    read = [typed(text) if text else None for text in texts]
    kinds = {(one.type, one.unit, one.qualifier) for one in read if one}
    kind, unit, _ = kinds.pop() if len(kinds) == 1 else ("text", "", "")
    if is_the_name or kind not in ("number", "date"):
        return column, [text or None for text in texts]
    column.type, column.unit = _TYPES[kind], unit
    return column, list(map(_plain, read))


def _answers(column: Column, asked: GridQuestion, cells: Sequence[GridCell]) -> Iterator[Filled]:
    def beside(ending: str, texts: Sequence[str | None]) -> Filled:
        return Column(name=column.name + ending, type="text", heading=""), list(texts)

    column.type = _TYPES.get(asked.type, "text")
    read = [cell.typed for cell in cells]
    amounts = [one for one in read if one]
    if column.type == "text":
        column.is_worded = asked.type != "choice"
        yield column, [cell.text for cell in cells]
    elif asked.type == "duration" or (amounts and all(map(_is_a_time, amounts))):
        column.unit = DAYS
        yield column, [_quantity(one).in_units_of(DAYS) if one else None for one in read]
    else:
        yield column, list(map(_plain, read))
        units = distinct_units(one.unit for one in amounts)
        if len(units) > 1 or len({one.qualifier for one in amounts}) > 1:
            column.unit_column = column.name + UNIT
            yield beside(UNIT, [f"{x.unit} {x.qualifier}".strip() if x else None for x in read])
        else:
            column.unit = min(units, default="")
    yield beside(TEXT, [cell.shown for cell in cells])
    yield beside(STATUS, list(map(status_of, cells)))


def _plain(read: Typed | None) -> Cell:
    return None if read is None or isinstance(read.value, tuple) else read.value


def _quantity(read: Typed) -> Quantity:
    return Quantity(Decimal(str(read.value)), read.unit)


def _is_a_time(read: Typed) -> bool:
    return read.type == "number" and _quantity(read).is_duration
