"""A grid as a file. Text from users, models and sources never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from typing import Literal

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from planlearn.domain.cell import Cell, Quote
from planlearn.domain.grid import GridContents
from planlearn.errors import UsageError
from planlearn.grids.dates import as_calendar

Format = Literal["xlsx", "csv", "json", "ics"]

MEDIA_TYPES: dict[Format, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "ics": "text/calendar; charset=utf-8",
}
EVIDENCE = {
    "Row": 28,
    "Question": 36,
    "Answer": 22,
    "Status": 12,
    "Source": 28,
    "Place": 12,
    "Quote": 70,
    "Note": 40,
    "Run": 18,
    "Reason": 40,
    "Confidence": 13,
    "Pages read": 12,
    "Document": 40,
    "Corrected from": 22,
    "Reviewer's note": 40,
}
"""The second sheet's columns, with their widths."""
HISTORY = {
    "Row": 28,
    "Question": 36,
    "What": 12,
    "Who": 28,
    "Value": 28,
    "Note": 40,
    "When (UTC)": 20,
}

OUT_OF_DATE = " [out of date]"
_REMOVED = "[gone with its source]"
_WIDEST_COLUMN = 45
_CELL_CHARS, _CUT = 32_767, " [cut: Excel holds no more]"
_CHANGED, _DOUBTED = "#FFF2CC", "#FCE4D6"
_FIRST_EXCEL_DAY = date(1900, 3, 1)
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_MOST_LINKS = 65_000
_OWN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,11})(?:\.\d{0,2}[1-9])?")
"""One that a spreadsheet gives back as it was written, which 007 and 1.50 are not."""
_PLAIN_NUMBER = re.compile(r"-?\d[\d.,]*")


def export(grid: GridContents, kind: Format, column: str | None = None) -> bytes:
    if kind == "ics":
        return as_calendar(grid, column)
    if column is not None:
        raise UsageError("Only a calendar, in .ics, is of one column.")
    if kind == "json":
        return grid.model_dump_json(indent=2).encode()
    return _as_xlsx(grid) if kind == "xlsx" else _as_csv(grid)


def _headings(grid: GridContents) -> list[str]:
    return [*grid.columns, *(question.heading for question in grid.questions)]


def _lines(grid: GridContents) -> Iterator[tuple[list[str], list[Cell]]]:
    for row, cells in groupby(grid.cells, lambda cell: cell.row):
        yield (grid.rows or [])[row], list(cells)


def _as_csv(grid: GridContents) -> bytes:
    file = io.StringIO()
    lines = (
        [*values, *(cell.shown + OUT_OF_DATE * cell.outdated for cell in cells)]
        for values, cells in _lines(grid)
    )
    csv.writer(file).writerows(map(_inert, line) for line in [_headings(grid), *lines])
    return file.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses a code page.


def _inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _as_xlsx(grid: GridContents) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        book = _Book(workbook)
        book.add_values(grid)
        book.add_evidence(grid)
        book.add_columns(grid)
        book.add_history(grid)
    return file.getvalue()


class _Book:
    """It never calls `write`, which would guess formulas and links from the text."""

    def __init__(self, workbook: xlsxwriter.Workbook) -> None:
        self._workbook = workbook
        self._styles: dict[str, object] = {}

    def add_values(self, grid: GridContents) -> None:
        lines = list(_lines(grid))
        texts = ([*values, *(cell.shown for cell in cells)] for values, cells in lines)
        longest = [max(map(len, column)) for column in zip(_headings(grid), *texts, strict=True)]
        widths = [min(chars + 4, _WIDEST_COLUMN) for chars in longest]
        sheet, at = self._sheet("Values", _headings(grid), widths, len(lines)), 1
        for line, (values, cells) in enumerate(lines, start=1):
            for position, value in enumerate(values):
                if _OWN_NUMBER.fullmatch(value):
                    sheet.write_number(line, position, float(value))
                else:
                    sheet.write_string(line, position, _fitting(value))
            for position, cell in enumerate(cells, start=len(values)):
                if at <= _MOST_LINKS:
                    sheet.write_url(line, position, f"internal:Evidence!A{at + 1}")
                self._write(sheet, line, position, cell)
                if cell.outdated:
                    sheet.write_comment(line, position, _fitting(f"Out of date. {_note(cell)}"))
                at += len(cell.evidence) or 1

    def add_evidence(self, grid: GridContents) -> None:
        lines = [
            _evidence(values[0], cell, quote)
            for values, cells in _lines(grid)
            for cell in cells
            for quote in cell.evidence or [Quote(source="", locator="", quote="")]
        ]
        sheet = self._sheet("Evidence", list(EVIDENCE), list(EVIDENCE.values()), len(lines))
        wrapped = self._style(text_wrap=True, valign="top")
        for line, values in enumerate(lines, start=1):
            for position, value in enumerate(values):
                if isinstance(value, float):
                    sheet.write_number(line, position, value, wrapped)
                else:
                    sheet.write_string(line, position, _fitting(value or ""), wrapped)

    def add_columns(self, grid: GridContents) -> None:
        headings, widths = ("Column", "Question", "Type", "Guideline"), (28, 70, 24, 60)
        sheet = self._sheet("Columns", headings, widths, len(grid.questions))
        wrapped = self._style(text_wrap=True, valign="top")
        for line, one in enumerate(grid.questions, start=1):
            kind = ": ".join(filter(None, (one.type, "; ".join(one.choices))))
            for position, text in enumerate((one.heading, one.text, kind, one.guideline)):
                sheet.write_string(line, position, text, wrapped)

    def add_history(self, grid: GridContents) -> None:
        lines = [
            ((values[0], cell.task, one.did, one.by, one.value or _REMOVED, one.note), one.at)
            for values, cells in _lines(grid)
            for cell in cells
            for one in cell.history
        ]
        sheet = self._sheet("History", list(HISTORY), list(HISTORY.values()), len(lines))
        wrapped = self._style(text_wrap=True, valign="top")
        moment = self._style(num_format="yyyy-mm-dd hh:mm:ss", valign="top")
        for line, (texts, at) in enumerate(lines, start=1):
            for position, text in enumerate(texts):
                sheet.write_string(line, position, _fitting(text), wrapped)
            if at:
                sheet.write_datetime(line, len(texts), at.replace(tzinfo=None), moment)

    def _sheet(
        self, name: str, headings: Sequence[str], widths: Sequence[int], lines: int
    ) -> Worksheet:
        sheet = self._workbook.add_worksheet(name)
        style = self._style(bold=True, text_wrap=True, valign="top", bottom=1)
        for position, (heading, width) in enumerate(zip(headings, widths, strict=True)):
            sheet.write_string(0, position, heading, style)
            sheet.set_column(position, position, width)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, lines, len(headings) - 1)
        return sheet

    def _write(self, sheet: Worksheet, line: int, position: int, cell: Cell) -> None:
        typed = cell.typed
        shade = _DOUBTED if cell.needs_a_look else _CHANGED if cell.has_changed else None
        marks: dict[str, object] = {"bg_color": shade} if shade else {}
        day = date.fromisoformat(str(typed.value)) if typed and typed.type == "date" else date.min
        if cell.text is None:
            style = self._style(italic=True, font_color="#666666", **marks)
            sheet.write_string(line, position, cell.shown, style)
        elif typed and typed.type == "number":
            decimals = len(f"{typed.value:.10f}".rstrip("0").partition(".")[2])
            digits = ("#,##0" if typed.unit else "0") + ("." + "0" * decimals) * bool(decimals)
            plural = "s" * (typed.unit.islower() and typed.value != 1)
            after = f" {typed.unit}{plural} {typed.qualifier}".rstrip().replace(" %", "%")
            style = self._style(num_format=digits + f'"{after}"' * bool(after), **marks)
            sheet.write_number(line, position, typed.value, style)
        elif day >= _FIRST_EXCEL_DAY:
            sheet.write_datetime(line, position, day, self._style(num_format="yyyy-mm-dd", **marks))
        else:
            sheet.write_string(line, position, _fitting(cell.shown), self._style(**marks))

    def _style(self, **properties: object) -> object:
        if (key := repr(properties)) not in self._styles:
            self._styles[key] = self._workbook.add_format(properties)
        return self._styles[key]


def _fitting(text: str) -> str:
    """Excel counts a letter beyond the basic plane as two."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * _CELL_CHARS:
        return text
    return units[: 2 * (_CELL_CHARS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _evidence(row: str, cell: Cell, quote: Quote) -> list[str | float | None]:
    read = f"{cell.read.pages} of {cell.read.of}" if cell.read else ""
    return [
        *(row, cell.task, cell.shown, _status(cell), quote.source, quote.locator, quote.quote),
        *(_note(cell), cell.run_id, cell.reason, cell.confidence, read, quote.title),
        *(cell.corrected_from, cell.review_note),
    ]


def _status(cell: Cell) -> str:
    if cell.outdated:
        return "out of date"
    return "corrected" if cell.corrected_from else "confirmed" if cell.confirmed else cell.status


def _note(cell: Cell) -> str:
    was = f"It was: {cell.previous}." * cell.has_changed
    done = "confirmed" if cell.confirmed else "filled"
    outdated = f"Its sources have changed since it was {done}." * cell.outdated
    since = f"They now say: {cell.since.shown}." if cell.since else ""
    return " ".join(
        filter(None, (cell.note, cell.why_no_value, was, outdated, since, cell.set_aside))
    )
