"""The cells of each sheet of an XLSX, XLS or ODS file."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

import python_calamine as calamine

from planlearn.formats.reading import UnreadableError, storable
from planlearn.formats.sheets.details import UNSAVED, Details, details_in, name_of
from planlearn.formats.sheets.grid import Grid, Row, row_of, unmistakable
from planlearn.text.units import SHARED_SIGNS
from planlearn.text.words import counted, one_line, shorten

FULL_CELL_CHARS = 32_767

_ISO_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")


def sheets(content: bytes) -> Iterator[Grid]:
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        details = details_in(content)
        for about in workbook.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name)
                is_hidden = about.visible != calamine.SheetVisibleEnum.Visible
                yield _grid(sheet, details.get(about.name) or Details(), is_hidden)
    except calamine.PasswordError:
        raise UnreadableError("it has a password; save a copy without one") from None
    except calamine.CalamineError as error:
        raise UnreadableError(f"it is damaged, or not a workbook ({error})") from None


def _grid(sheet: calamine.CalamineSheet, details: Details, is_hidden: bool) -> Grid:
    top, left = sheet.start or (0, 0)
    rows = dict(enumerate(_unmerged(sheet), start=top + 1))
    for (number, column), error in details.errors.items():
        row = rows.setdefault(number, [])
        row += [""] * (column - left + 1 - len(row))
        if column >= left:
            row[column - left] = error

    def row_at(number: int) -> Row:
        values = rows.get(number, [])
        shown = [_shown(v, details.marks.get((number, n), "")) for n, v in enumerate(values, left)]
        return row_of(number, list(map(_as_cell, values, shown)), shown)

    comments = {
        name_of(place): f"({shorten(row_at(place[0]).text, 200)}): {one_line(storable(said))}"
        for place, said in details.comments.items()
    }
    unsaved = [place for place, error in details.errors.items() if error == UNSAVED]
    full = [
        (number, column)
        for number, values in rows.items()
        for column, value in enumerate(values, left)
        if isinstance(value, str) and len(value) == FULL_CELL_CHARS
    ]
    lacks = {
        "a formula with no saved value (open and save it in a spreadsheet program)": unsaved,
        f"text that Excel may have cut at {FULL_CELL_CHARS:,} characters": full,
    }
    problems = [
        f"{counted(len(places), 'cell')} of {sheet.name}, from {name_of(min(places))}, "
        f"{'has' if len(places) == 1 else 'have'} {what}"
        for what, places in lacks.items()
        if places
    ]
    return Grid(
        map(row_at, sorted(rows)),
        storable(sheet.name),
        is_hidden=is_hidden,
        comments=comments,
        problems=problems,
    )


def _unmerged(sheet: calamine.CalamineSheet) -> list[list[Any]]:
    """A label that is merged over several rows belongs to each. An amount would count twice."""
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    merged = sheet.merged_cell_ranges or []
    headers = {first for (first, column), (_, last_column) in merged if column != last_column}
    for (first, column), (last, _) in merged:
        at, spanned = column - left, rows[first - top : last - top + 1]
        if first not in headers and first >= top and spanned and 0 <= at < len(spanned[0]):
            label = spanned[0][at]
            for row in spanned if at == 0 or not isinstance(label, int | float) else []:
                row[at] = label if any(row) else ""
    return rows


def _shown(value: object, mark: str) -> str:
    """A spreadsheet keeps 15 digits. The rest is the noise of binary."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        if mark.isdigit():
            return f"{value:0{len(mark)}.15g}"
        if mark in SHARED_SIGNS:
            return f"{mark}{value:.15g}"
        return f"{value * 100:.15g}%" if mark == "%" else f"{value:.15g} {mark}".rstrip()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if (seconds := _seconds(value)) is not None:
        minutes, rest = divmod(abs(seconds), 60)
        return f"{'-' * (seconds < 0)}{minutes // 60}:{minutes % 60:02}" + f":{rest:02}" * bool(
            rest
        )
    return storable(str(value))


def _as_cell(value: object, shown: str) -> str:
    if (seconds := _seconds(value)) is not None:
        return unmistakable(f"{seconds / 3600:.15g} hours")
    return unmistakable(shown) if isinstance(value, float) else shown


def _seconds(value: object) -> int | None:
    """Of a length of time."""
    if isinstance(value, str) and (found := _ISO_DURATION.fullmatch(value)):
        return round(int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]))
    return round(value.total_seconds()) if isinstance(value, timedelta) else None
