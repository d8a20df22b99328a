import csv
import io
import json
from datetime import date

import openpyxl
import pytest

from planlearn.domain.cell import Cell, Quote
from planlearn.domain.grid import GridContents, GridQuestion
from planlearn.grids.export import export
from planlearn.text.typed import typed

FORMULA = '=HYPERLINK("http://127.0.0.1/","x")'
TEXTS = ["€48,600.50 a year", "31 March 2027", "three months", "-12", FORMULA, "@home", None]
GRID = GridContents(
    id="1",
    name="review",
    columns=["+supplier"],
    questions=[GridQuestion(heading=f"Q{n}", text="?") for n in range(len(TEXTS))],
    rows=[["=1+1"]],
    cells=[
        Cell(
            row=0,
            column=column,
            task=f"Task {column}",
            status="answered" if text else "unanswered",
            text=text,
            evidence=[Quote(source="a.pdf", locator="page 2", quote=text)] if text else [],
        )
        for column, text in enumerate(TEXTS)
    ],
)


def test_a_workbook_has_typed_values_then_evidence_and_no_formula():
    book = openpyxl.load_workbook(io.BytesIO(export(GRID, "xlsx")))
    name, fee, ends, notice, *others = book["Values"][2]
    assert (fee.value, fee.number_format) == (48600.5, '#,##0.0" EUR a year"')
    assert (ends.value.date(), notice.value) == (date(2027, 3, 31), 3)
    assert [one.value for one in (name, *others)] == ["=1+1", -12, FORMULA, "@home", "Not stated"]
    assert [one.value for one in book["Evidence"][6]][1:7] == [
        *("Task 4", FORMULA, "answered"),
        *("a.pdf", "page 2", FORMULA),
    ]
    everything = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" for cell in everything)
    links = [(one.target, one.location) for cell in everything if (one := cell.hyperlink)]
    assert links == [(None, f"Evidence!A{line}") for line in range(2, 9)]


def test_a_text_that_excel_cannot_hold_says_that_it_is_cut():
    long = GRID.model_copy(update={"rows": [["é" * 40_000]]})
    name = openpyxl.load_workbook(io.BytesIO(export(long, "xlsx")))["Values"]["A2"].value
    assert len(name) == 32_767 and name.endswith("é [cut: Excel holds no more]")


def test_text_that_begins_like_a_formula_stays_text_in_a_csv():
    header, row = csv.reader(io.StringIO(export(GRID, "csv").decode("utf-8-sig")))
    assert header[0] == "'+supplier"
    assert row == ["'=1+1", *TEXTS[:4], f"'{FORMULA}", "'@home", "Not stated"]


def test_json_has_each_value_with_its_type():
    cells = json.loads(export(GRID, "json"))["cells"]
    assert [(cell["value"], cell["type"], cell["unit"]) for cell in cells[:3]] == [
        (48600.5, "number", "EUR"),
        ("2027-03-31", "date", ""),
        (3, "number", "month"),
    ]


@pytest.mark.parametrize(
    "text", ["03/04/2025", "May 2025", "007", "3 Mill Lane", "30 or 60 days", "1234567890123456"]
)
def test_what_a_number_or_a_date_would_misstate_stays_text(text):
    assert (typed(text).type, typed(text).value) == ("text", text)
