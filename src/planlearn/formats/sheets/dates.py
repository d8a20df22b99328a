"""A column of dates, however they are written."""

import re
from typing import TYPE_CHECKING

from planlearn.formats.sheets.names import literal
from planlearn.formats.sheets.shapes import MIN_SHARE, Conversion, Shape, share
from planlearn.text.values import MONTH

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ISO = "ISO"
_CLOCK = r"(?: (?P<clock>\d\d?:\d\d(?P<seconds>:\d\d)?(?P<half> ?[ap]m)?))?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAME = rf"(?P<name>{MONTH})"
_FORMS = [
    (re.compile(form + _CLOCK), formats)
    for form, formats in (
        (r"(?P<year>\d{4})(?P<by>[-/.])\d\d?(?P=by)\d\d?", ["%Y_%m_%d"]),
        (rf"\d\d?(?P<by>[-/])\d\d?(?P=by){_YEAR}", ["%d_%m_%Y", "%m_%d_%Y"]),
        (r"\d\d?(?P<by>\.)\d\d?\.(?P<year>\d{4}|(?<=\d\d\.\d\d\.)\d\d)", ["%d_%m_%Y"]),
        (rf"\d\d?(?P<by>[- /]){_NAME}(?P=by){_YEAR}", ["%d_%B_%Y"]),
        (rf"{_NAME}(?P<by> )\d\d? (?P<year>\d{{4}})", ["%B_%d_%Y"]),
    )
]
_TIDYING = ((r"(\d)(?:st|nd|rd|th)\b", r"\1"), (r"[.,]? +|,", " "), (r"\bsept\b", "sep"))


def date_formats(cell: str) -> list[str]:
    """The ways to read it as a date: two for 03/04/2025, with the day first in the first."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[-+][\d:]+)?)?", cell):
        return [_ISO]
    if len(cell) > 40:
        return []
    cell = cell.lower()
    for pattern, replacement in _TIDYING:
        cell = re.sub(pattern, replacement, cell)
    for form, formats in _FORMS:
        if found := form.fullmatch(cell):
            return [_spelled(layout, found.groupdict()) for layout in formats]
    return []


def _spelled(layout: str, parts: dict[str, str]) -> str:
    layout = layout.replace("_", parts["by"])
    if len(parts["year"]) == 2:
        layout = layout.replace("%Y", "%y")
    if len(parts.get("name", "")) == 3:
        layout = layout.replace("%B", "%b")
    if parts["clock"]:
        half = re.sub("[ap]m", "%p", parts["half"] or "")
        layout += f" {'%I' if half else '%H'}:%M{':%S' * bool(parts['seconds'])}{half}"
    return layout


def is_dates(shapes: list[Shape]) -> bool:
    return share([shape for shape in shapes if date_formats(shape.example)], shapes) >= MIN_SHARE


def order_of(db: "DuckDBPyConnection", column: str, shapes: list[Shape]) -> str:
    """ "day" or "month", if the column proves which comes first; "either" if it matters and the
    column does not; and else nothing."""
    day, month = (_value(column, shapes, first) for first in ("day", "month"))
    if day == month:
        return ""
    ((by_day, by_month, differing),) = db.execute(
        "SELECT count(by_day), count(by_month), count_if(by_day <> by_month) FROM (SELECT "
        f"{day} AS by_day, {month} AS by_month FROM (SELECT DISTINCT {column} FROM cells))"
    ).fetchall()
    if by_day == by_month:
        return "either" if differing else ""
    return "day" if by_day > by_month else "month"


def as_dates(column: str, shapes: list[Shape], order: str, of_table: str) -> Conversion:
    """03/04/2025 is settled by its column, then by its table, and else the day comes first."""
    first = of_table if order == "either" else order
    example = next((s.example for s in shapes if len(date_formats(s.example)) > 1), "")
    has_short_years = any("%y" in way for shape in shapes for way in date_formats(shape.example))
    return Conversion(
        "timestamp",
        _value(column, shapes, first or "day"),
        notes=[f"dates have the {first} first"] * bool(first)
        + ["years of two digits were read as 1969 to 2068"] * has_short_years,
        doubt=f"dates such as “{example}” are ambiguous, and were read with the day first"
        * (order == "either" and not first),
    )


def as_serial_dates(column: str) -> Conversion:
    return Conversion(
        "timestamp",
        f"DATE '1899-12-30' + TRY_CAST({column} AS INTEGER)",
        notes=["numbers were read as a spreadsheet's count of days"],
    )


def _value(column: str, shapes: list[Shape], first: str) -> str:
    ways = filter(None, (date_formats(shape.example) for shape in shapes))
    formats = {way[-1 if first == "month" else 0] for way in ways}
    tidy = f"lower({column})"
    for pattern, replacement in _TIDYING:
        tidy = f"regexp_replace({tidy}, {literal(pattern)}, {literal(replacement)}, 'g')"
    # DuckDB's %Y takes two digits too, so %y is tried before it, and a leading year last.
    ordered = sorted(formats - {_ISO}, key=lambda way: ("%y" not in way, way[1] == "Y", way))
    tries = [f"try_strptime({tidy}, [{', '.join(map(literal, ordered))}])"] * bool(ordered)
    tries += [f"TRY_CAST({column} AS TIMESTAMP)"] * (_ISO in formats)
    return f"coalesce({', '.join(tries)})"
