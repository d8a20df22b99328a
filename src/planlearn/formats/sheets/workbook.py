"""The cells of each sheet of an XLSX, XLS or ODS file."""

import io
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time

import python_calamine as calamine

from planlearn.formats.reading import UnreadableError, storable
from planlearn.formats.sheets.formats import Marks, marked, marks_in
from planlearn.formats.sheets.grid import Grid, Row, tidy


def sheets(content: bytes) -> Iterator[Grid]:
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                rows = _rows(workbook.get_sheet_by_name(about.name), marks_in(content, about.name))
                is_hidden = about.visible != calamine.SheetVisibleEnum.Visible
                yield Grid(rows, storable(about.name), notes=["The sheet is hidden."] * is_hidden)
    except calamine.PasswordError:
        raise UnreadableError("it has a password; save a copy without one") from None
    except calamine.CalamineError as error:
        raise UnreadableError(f"it is damaged, or not a workbook ({error})") from None


def _rows(sheet: calamine.CalamineSheet, marks: Marks) -> Iterator[Row]:
    top, left = sheet.start or (0, 0)
    for number, values in enumerate(_unmerged(sheet), start=top + 1):
        cells = [
            _as_text(value, marks.get((number, n), "")) for n, value in enumerate(values, left)
        ]
        text = " | ".join(cells).rstrip("| ")
        yield Row(number, tidy(_unambiguous(cells, values), text), text)


def _unmerged(sheet: calamine.CalamineSheet) -> Sequence[Sequence[object]]:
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


def _as_text(value: object, mark: str) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return marked(value, mark)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return storable(str(value))


def _unambiguous(cells: list[str], values: Sequence[object]) -> list[str]:
    """A fourth decimal keeps a stored 1.234 from being taken for a written thousand."""
    return [
        re.sub(r"\.\d{3}(?!\d)", r"\g<0>0", cell) if isinstance(value, float) else cell
        for cell, value in zip(cells, values, strict=True)
    ]
