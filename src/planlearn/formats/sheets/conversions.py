"""Decides the type of each column. A sample rules out plain text, and then every cell counts."""

import re
from typing import TYPE_CHECKING

from planlearn.formats.sheets import dates, numbers
from planlearn.formats.sheets.shapes import MAX_SHAPES, Conversion, Shape, shapes, share
from planlearn.text.figures import read_figure
from planlearn.text.words import shorten

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SAMPLE_CELLS = 2000

_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?")


def conversions(
    db: "DuckDBPyConnection", headings: dict[str, str], separator: str
) -> dict[str, Conversion]:
    """For each column of the table `cells`, given with its heading."""
    found = {column: _shapes_unless_text(db, column) for column in headings}
    figures = {column: numbers.figures(found[column]) for column in headings}
    mark = numbers.decimal_mark(figure for read in figures.values() for figure in read.values())
    dated = [column for column in headings if dates.is_dates(found[column])]
    orders = {column: dates.order_of(db, column, found[column]) for column in dated}
    proven = set(orders.values()) & {"day", "month"}
    order = proven.pop() if len(proven) == 1 else ""
    zoned = [column for column in dated if dates.has_zones(found[column])]
    are_local = bool(zoned) and dates.are_local(db, zoned)

    def convert(column: str) -> Conversion:
        examples = {shape.example.lower() for shape in found[column]}
        if column in dated:
            return dates.as_dates(
                db,
                column,
                headings[column],
                found[column],
                orders[column],
                order,
                as_written=are_local,
            )
        if _is_serial_dates(headings[column], found[column]):
            return dates.as_serial_dates(column)
        if _is_hours(db, column, headings[column], found[column]):
            return dates.as_hours(column)
        if figures[column]:
            usual = "," if separator == ";" else "."
            return numbers.as_numbers(column, figures[column], mark, usual)
        if examples and examples <= {"true", "false"}:
            return Conversion("boolean", f"TRY_CAST({column} AS BOOLEAN)")
        return Conversion("text", column, notes=_why_text(found[column]))

    return {column: convert(column) for column in headings}


def _is_typed(cell: str) -> bool:
    is_a_value = read_figure(cell) or dates.date_formats(cell) or _CLOCK.fullmatch(cell)
    return bool(is_a_value) or cell.lower() in ("true", "false")


def _shapes_unless_text(db: "DuckDBPyConnection", column: str) -> list[Shape]:
    sample = shapes(db, column, SAMPLE_CELLS)
    if sample and share([shape for shape in sample if _is_typed(shape.example)], sample) < 0.5:
        return []
    whole = shapes(db, column)
    return whole if len(whole) < MAX_SHAPES / 2 else []


def _is_serial_dates(heading: str, found: list[Shape]) -> bool:
    is_dated = re.search(r"\b(?:date|datum)\b", heading.replace("_", " "), re.IGNORECASE)
    return bool(is_dated and found) and all(re.fullmatch(r"[2-5]\d{4}", s.example) for s in found)


def _is_hours(db: "DuckDBPyConnection", column: str, heading: str, found: list[Shape]) -> bool:
    """8:00 may be a time of day, and 37:30 minutes. 37:30:00 is neither."""
    if not found or not all(_CLOCK.fullmatch(shape.example) for shape in found):
        return False
    past_a_day = rf"FROM cells WHERE regexp_full_match({column}, '(2[4-9]|[3-9]\d|\d{{3,}}):..:..')"
    is_named = re.search(r"\b(?:hours|hrs)\b", heading.replace("_", " "), re.IGNORECASE)
    return bool(is_named or db.execute(f"{past_a_day} LIMIT 1").fetchall())


def _why_text(found: list[Shape]) -> list[str]:
    """For a column that is mostly typed."""
    for shape in found:
        if (figure := read_figure(shape.example)) and figure.is_code:
            return [f"kept as text, since “{shape.example}” is a code"]
    odd = [shape for shape in found if not _is_typed(shape.example)] or found
    return [
        f"kept as text, since it has cells such as “{shorten(shape.example, 40)}”"
        for shape in odd[:1]
    ]
