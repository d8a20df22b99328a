from datetime import date
from pathlib import Path

import pytest

from planlearn import Agent, Budget
from planlearn.errors import UsageError
from tests.support.sheets import xlsx

NOTHING = Budget(max_tokens=1)
TABLE = (["Supplier name", "Code"], [["Åkerø & Co", "007"], ["Bolt, Ltd", "012"]])


@pytest.fixture
def lay_out(folder):
    """A grid on this file of rows, with no budget to fill it."""

    def lay_out_(content, *questions, name="rows.csv"):
        Path(name).write_bytes(content)
        return Agent().grid(name, questions, sources=folder({"a.md": "Hello."}), budget=NOTHING)

    return lay_out_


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
def test_rows_are_read_as_they_are_written_however_the_file_was_saved(lay_out, content):
    table = lay_out(content, "Who is {code}?")
    assert (table.columns, table.rows) == TABLE


def test_a_total_is_no_row_but_a_firm_with_that_name_is(lay_out):
    table = lay_out(b"supplier,spend\nBolt,10\nTotal Energies,25\nTotal,35\n", "Who is {supplier}?")
    assert table.rows == [["Bolt", "10"], ["Total Energies", "25"]]
    assert "as a total: row 4" in table.notes[0]


def test_a_row_with_only_its_name_is_kept_and_a_footnote_is_not(lay_out):
    content = b"name,land,spend,\nArko,DE,1,\nBolt,FR,2,\nCorvo,FR,3,\nDunlin,,,\nSource: SAP,,,\n"
    table = lay_out(content, "Who is {name}?")
    assert (table.columns, table.rows[3:]) == (["name", "land", "spend"], [["Dunlin", "", ""]])


def test_rows_come_from_the_first_sheet_that_has_any(lay_out):
    content = xlsx(Empty=[], Rows=[["Supplier", "Since", "Id"], ["Bolt", date(2024, 3, 1), 12]])
    table = lay_out(content, "Who is {supplier}?", name="rows.xlsx")
    assert table.rows == [["Bolt", "2024-03-01", "12"]]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"supplier\n", "rows.csv", "no rows below its header"),
        (b"a,b\nx,y\nz,w\nq,r\nBolt, Ltd,1\n", "rows.csv", "row 5 has more cells"),
        (b"%PDF", "rows.pdf", "no CSV"),
        (b"junk", "rows.xlsx", "damaged"),
    ],
)
def test_rows_that_cannot_be_read_are_refused_with_the_cause(lay_out, content, name, cause):
    with pytest.raises(UsageError, match=cause):
        lay_out(content, "Who is {supplier}?", name=name)


def table_of(*rows):
    return "\n".join(["Supplier name,Code", *rows]).encode()


def test_a_question_names_columns_in_any_case_and_a_value_stays_text(lay_out):
    questions = ["# A comment", "", "Fee | Is {supplier_NAME} {{x}} {code}?"]
    first, second = lay_out(table_of("{Code},7", ",8"), *questions).cells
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
def test_wrong_questions_are_refused(lay_out, questions, cause):
    with pytest.raises(UsageError, match=cause):
        lay_out(table_of("Bolt,012"), *questions)


def test_too_many_cells_are_refused(lay_out):
    with pytest.raises(UsageError, match="20,002 cells"):
        lay_out(table_of(*["a,b"] * 10_001), "Who is {code}?", "Where is {code}?")


def test_a_file_or_folder_names_its_row(folder):
    docs = folder(dict.fromkeys(["halden_freight.md", "eBay Inc./a.md", "north-wind/b.md"], "Hi."))
    grid = Agent().grid(docs, ["Who is it?"], budget=NOTHING)
    assert [row[0] for row in grid.rows] == ["eBay Inc.", "Halden Freight", "North Wind"]
