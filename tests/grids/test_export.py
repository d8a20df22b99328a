import csv
import json
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from planlearn import Agent
from tests.support.files import pdf

FORMULA = '=HYPERLINK("http://127.0.0.1/","x")'
TEXTS = ["€48,600.50 a year", "31 March 2027", "three months", "-12", FORMULA, "@home", None]


@pytest.fixture
def settled(folder):
    """A grid of one row, whose cells a person has answered with these texts."""

    def settle(texts, note=""):
        docs = folder({"a.pdf": pdf("Cover", FORMULA)})
        Path("rows.csv").write_text(f"+supplier,note\n=1+1,{note}\n", "utf-8")
        questions = [f"Q{n} | Task {n} of {{+supplier}}" for n in range(len(texts))]
        answers = [
            {"row": "=1+1", "column": f"Q{n}", "text": text, "quotes": [text] * (text == FORMULA)}
            for n, text in enumerate(texts)
        ]
        Path("settled.jsonl").write_text("\n".join(map(json.dumps, answers)))
        return Agent().grid("rows.csv", questions, sources=docs, reviewed="settled.jsonl")

    return settle


def exported(grid, kind):
    Agent().export_grid(grid, path := Path(f"review.{kind}"))
    return path


def test_a_workbook_has_typed_values_then_evidence_and_no_formula(settled):
    book = openpyxl.load_workbook(exported(settled(TEXTS), "xlsx"))
    name, _, fee, ends, notice, *others = book["Values"][2]
    assert (fee.value, fee.number_format) == (48600.5, '#,##0.0" EUR a year"')
    assert (ends.value.date(), notice.value) == (date(2027, 3, 31), 3)
    assert [one.value for one in (name, *others)] == ["=1+1", -12, FORMULA, "@home", "Not stated"]
    assert [one.value for one in book["Evidence"][6]][1:7] == [
        *("Task 4 of =1+1", FORMULA, "confirmed"),
        *("a.pdf", "page 2", FORMULA),
    ]
    everything = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" for cell in everything)
    links = [(one.target, one.location) for cell in everything if (one := cell.hyperlink)]
    assert links == [(None, f"Evidence!A{line}") for line in range(2, 9)]


def test_a_text_that_excel_cannot_hold_says_that_it_is_cut(settled):
    long = settled(["Yes"], note="é" * 40_000)
    name = openpyxl.load_workbook(exported(long, "xlsx"))["Values"]["B2"].value
    assert len(name) == 32_767 and name.endswith("é [cut: Excel holds no more]")


def test_text_that_begins_like_a_formula_stays_text_in_a_csv(settled):
    header, row = csv.reader(exported(settled(TEXTS), "csv").read_text("utf-8-sig").splitlines())
    assert header[0] == "'+supplier"
    assert row == ["'=1+1", "", *TEXTS[:4], f"'{FORMULA}", "'@home", "Not stated"]


def test_json_has_each_value_with_its_type(settled):
    cells = json.loads(exported(settled(TEXTS), "json").read_bytes())["cells"]
    assert [(cell["value"], cell["type"], cell["unit"]) for cell in cells[:3]] == [
        (48600.5, "number", "EUR"),
        ("2027-03-31", "date", ""),
        (3, "number", "month"),
    ]


def test_what_a_number_or_a_date_would_misstate_stays_text(settled):
    texts = ["03/04/2025", "May 2025", "007", "3 Mill Lane", "30 or 60 days", "1234567890123456"]
    cells = settled(texts).cells
    assert [(cell.type, cell.value) for cell in cells] == [("text", text) for text in texts]
