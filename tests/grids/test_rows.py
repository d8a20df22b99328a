from datetime import date

import pytest

from planlearn.domain.grid import Definition
from planlearn.errors import UsageError
from planlearn.grids.layout import blank_cells
from planlearn.grids.questions import read_questions
from planlearn.grids.rows import read_rows, row_for
from tests.support.sheets import xlsx

TABLE = (["Supplier name", "Code"], [["Åkerø & Co", "007"], ["Bolt, Ltd", "012"]])


@pytest.mark.parametrize(
    "content",
    [
        'Supplier name,Code\nÅkerø & Co,007\n"Bolt, Ltd",012\n'.encode(),
        "Review 2025\n\nSupplier name;Code\r\nÅkerø & Co;007\r\n\r\nBolt, Ltd;012\r\n".encode(
            "cp1252"
        ),
        "Supplier name\tCode\nÅkerø & Co\t007\nBolt, Ltd\t012\n".encode("utf-16"),
    ],
)
def test_rows_are_read_as_they_are_written_however_the_file_was_saved(content):
    table = read_rows(content, "rows.csv")
    assert (table.columns, table.rows) == TABLE


def test_a_total_is_no_row_but_a_firm_with_that_name_is():
    table = read_rows(b"supplier,spend\nBolt,10\nTotal Energies,25\nTotal,35\n", "rows.csv")
    assert table.rows == [["Bolt", "10"], ["Total Energies", "25"]]
    assert "as a total: row 4" in table.notes[0]


def test_a_row_with_only_its_name_is_kept_and_a_footnote_is_not():
    content = b"name,land,spend,\nArko,DE,1,\nBolt,FR,2,\nCorvo,FR,3,\nDunlin,,,\nSource: SAP,,,\n"
    table = read_rows(content, "rows.csv")
    assert (table.columns, table.rows[3:]) == (["name", "land", "spend"], [["Dunlin", "", ""]])


def test_rows_come_from_the_first_sheet_that_has_any():
    content = xlsx(Empty=[], Rows=[["Supplier", "Since", "Id"], ["Bolt", date(2024, 3, 1), 12]])
    assert read_rows(content, "rows.xlsx").rows == [["Bolt", "2024-03-01", "12"]]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"supplier\n", "rows.csv", "no rows below its header"),
        (b"a,b\nx,y\nz,w\nq,r\nBolt, Ltd,1\n", "rows.csv", "row 5 has more cells"),
        (b"%PDF", "rows.pdf", "no CSV"),
        (b"junk", "rows.xlsx", "damaged"),
    ],
)
def test_rows_that_cannot_be_read_are_refused_with_the_cause(content, name, cause):
    with pytest.raises(UsageError, match=cause):
        read_rows(content, name)


def cells_of(*questions, rows=TABLE[1]):
    asked = read_questions(questions)
    return blank_cells(Definition(name="", questions=asked, columns=TABLE[0], rows=rows))


def test_a_question_names_columns_in_any_case_and_a_value_stays_text():
    rows = [["{Code}", "7"], ["", "8"]]
    first, second = cells_of("# A comment", "", "Fee | Is {supplier_NAME} {{x}} {code}?", rows=rows)
    assert (first.task, first.status) == ("Is {Code} {x} 7?", "pending")
    assert (second.status, second.note) == ("unanswered", "This row has no Supplier name.")


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        (["Who runs {suplier name}?"], r"no column. Did you mean \{supplier name\}"),
        (["Who runs it?"], "names no column"),
        (["A | Who is {code}?", "A | Where is {code}?"], "there twice"),
        (["# only a comment"], "no questions"),
    ],
)
def test_wrong_questions_are_refused(questions, cause):
    with pytest.raises(UsageError, match=cause):
        cells_of(*questions)


def test_too_many_cells_are_refused():
    with pytest.raises(UsageError, match="20,002 cells"):
        cells_of("Who is {code}?", "Where is {code}?", rows=[["a", "b"]] * 10_001)


def test_a_file_or_folder_names_its_row():
    entries = ("halden_freight.pdf", "eBay Inc./", "north-wind/")
    assert [row_for(entry)[0] for entry in entries] == ["Halden Freight", "eBay Inc.", "North Wind"]
