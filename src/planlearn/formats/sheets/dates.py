"""A column of dates, however they are written."""

import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from planlearn.formats.sheets.names import literal
from planlearn.formats.sheets.shapes import MIN_SHARE, Conversion, Shape, share
from planlearn.text.values import FAR_YEARS, MONTH

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

NEAR_YEARS = 5
"""How far ahead a year of two digits surely is."""

_ISO = "ISO"
_ISO_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*"
_ZONE = r" ?(?:Z|UTC|GMT|(?:UTC|GMT)?([-+])(\d\d?):?(\d\d)?)"
_PAST = re.compile(r"birth|\bborn\b|\bdob\b|geburt|naissance|nacimiento", re.IGNORECASE)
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
    if re.fullmatch(rf"\d{{4}}-\d\d-\d\d|{_ISO_TIME}(?:{_ZONE})?", cell):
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


def as_dates(
    db: "DuckDBPyConnection",
    column: str,
    heading: str,
    shapes: list[Shape],
    order: str,
    of_table: str,
    *,
    as_written: bool,
) -> Conversion:
    """03/04/2025 is settled by its column, then by its table, and else the day comes first."""
    first = of_table if order == "either" else order
    value = _value(column, shapes, first or "day", as_written=as_written)
    notes, doubts = [f"dates have the {first} first"] * bool(first), []
    if order == "either" and not first:
        example = next(s.example for s in shapes if len(date_formats(s.example)) > 1)
        doubts.append(f"dates such as “{example}” are ambiguous, and were read with the day first")
    if short := [s.pattern for s in shapes if any("%y" in way for way in date_formats(s.example))]:
        is_short = f"regexp_full_match({column}, {literal('|'.join(short))})"
        years = db.execute(f"SELECT DISTINCT year({value}) % 100 FROM cells WHERE {is_short}")
        last, is_sure = _last_year({year for (year,) in years.fetchall()} - {None}, heading)
        centuries = f"floor(({last} - year({value})) / 100)::INT * {is_short}::INT"
        value = f"{value} + to_years(100 * {centuries})"
        (notes if is_sure else doubts).append(
            f"years of two digits were read as {last - 99} to {last}"
        )
    if is_zoned := has_zones(shapes):
        ahead = f"SELECT {column} FROM cells WHERE {_zoned(column)[1]} <> 0 LIMIT 1"
        how = "keep the day and the hour of their own zone" if as_written else "were moved to UTC"
        found = db.execute(ahead).fetchall()
        doubts += [f"times such as “{example}” {how}" for (example,) in found]
        notes += ["times with a zone are in UTC"] * (not found)
    return Conversion("timestamp", value, keeps_text=is_zoned, notes=notes, doubt="; ".join(doubts))


def has_zones(shapes: list[Shape]) -> bool:
    return any(re.fullmatch(_ISO_TIME + _ZONE, shape.example) for shape in shapes)


def are_local(db: "DuckDBPyConnection", columns: list[str]) -> bool:
    """Whether these times are best left as written: UTC would move one to another day, and they
    are of one place, in summer or winter, and in the same order either way."""
    times = " UNION ALL ".join(
        "SELECT {} AS clock, {} AS ahead FROM cells".format(*_zoned(column)) for column in columns
    )
    ((are,),) = db.execute(
        "SELECT bool_or(clock::DATE <> utc::DATE) AND max(ahead) - min(ahead) <= 60 "
        "AND count_if(clock < earlier) = 0 FROM (SELECT *, clock - to_minutes(ahead) AS utc, "
        f"lag(clock) OVER (ORDER BY utc, clock) AS earlier FROM ({times}) WHERE clock IS NOT NULL)"
    ).fetchall()
    return bool(are)


def _last_year(years: set[int], heading: str) -> tuple[int, bool]:
    """The latest that two digits stand for in a column with these, and whether that is sure."""
    now = datetime.now(UTC).year
    if _PAST.search(heading.replace("_", " ")):
        return now, True
    ahead = {(year - now) % 100 for year in years}
    reaches_back = any(FAR_YEARS < distance < 100 - now % 100 for distance in ahead)
    is_sure = not any(NEAR_YEARS < distance <= FAR_YEARS for distance in ahead)
    return now + (NEAR_YEARS if reaches_back else FAR_YEARS), is_sure


def as_hours(column: str) -> Conversion:
    hours, minutes, seconds = (
        f"TRY_CAST(split_part({column}, ':', {n}) AS INT)" for n in (1, 2, 3)
    )
    return Conversion(
        "decimal", f"{hours} + {minutes} / 60 + coalesce({seconds}, 0) / 3600", "hours"
    )


def as_serial_dates(column: str) -> Conversion:
    return Conversion(
        "timestamp",
        f"DATE '1899-12-30' + TRY_CAST({column} AS INTEGER)",
        notes=["numbers were read as a spreadsheet's count of days"],
    )


def _value(column: str, shapes: list[Shape], first: str, *, as_written: bool = False) -> str:
    ways = filter(None, (date_formats(shape.example) for shape in shapes))
    formats = {way[-1 if first == "month" else 0] for way in ways}
    tidy = f"lower({column})"
    for pattern, replacement in _TIDYING:
        tidy = f"regexp_replace({tidy}, {literal(pattern)}, {literal(replacement)}, 'g')"
    # DuckDB's %Y takes two digits too, so %y is tried before it, and a leading year last.
    ordered = sorted(formats - {_ISO}, key=lambda way: ("%y" not in way, way[1] == "Y", way))
    tries = [f"try_strptime({tidy}, [{', '.join(map(literal, ordered))}])"] * bool(ordered)
    if _ISO in formats:
        clock, ahead = _zoned(column)
        tries += [clock if as_written else f"{clock} - to_minutes({ahead})"]
        tries += [f"TRY_CAST({column} AS TIMESTAMP)"]
    return f"coalesce({', '.join(tries)})"


def _zoned(column: str) -> tuple[str, str]:
    """The time on the clock, if a zone follows it, and the minutes that that is ahead of UTC."""
    whole = literal(f"^({_ISO_TIME}){_ZONE}$")
    time, sign, hours, minutes = (f"regexp_extract({column}, {whole}, {n})" for n in (1, 2, 3, 4))
    ahead = " + ".join(
        f"coalesce(TRY_CAST({sign} || {part} AS INT), 0) * {size}"
        for part, size in ((hours, 60), (minutes, 1))
    )
    return f"TRY_CAST({time} AS TIMESTAMP)", ahead
