"""Sheets that are more than one clean table. All of them are fictional."""

import io
from datetime import timedelta

import duckdb
import openpyxl
import pytest
import xlsxwriter
from openpyxl.comments import Comment

from planlearn import formats
from tests.support.files import saved
from tests.support.sheets import ods, xls, xlsx


@pytest.fixture
def tables(tmp_path):
    """The rows of each table in a file."""

    def rows(sheet):
        (path := tmp_path / "t.parquet").write_bytes(sheet.parquet)
        found = duckdb.execute("SELECT COLUMNS(*)::TEXT FROM read_parquet(?)", [str(path)])
        return [" ".join(map(str, row)) for row in found.fetchall()]

    def read(content, name="t.csv"):
        reading = formats.read(name, content.encode() if isinstance(content, str) else content)
        return list(map(rows, reading.tables))

    return read


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("Who,Paid\nAda,1\n\nTeam,Plan\nOps,50\n", [["Ada 1"], ["Ops 50"]]),
        ("Who,Paid\nAda,1\nTotal,1\n,\nPlans,\nFor,2024,2025\nOps,5,6\n", [["Ada 1"], ["Ops 5 6"]]),
        ("Who,Paid\nAda,1\nWho,Plan\nAda,50\n", [["Ada 1"], ["Ada 50"]]),
        ("Who,Paid,,Team,Plan\nAda,1,,Ops,50\nBen,2,,,\n", [["Ada 1", "Ben 2"], ["Ops 50"]]),
        ("Who,Paid,,\nAda,1,,\n\n,,Team,Plan\n,,Ops,50\n", [["Ada 1"], ["Ops 50"]]),
        ("Who,n\nAda,1\n\nAda,Open\nCy,3\n", [["Ada 1", "Ada Open", "Cy 3"]]),
        ("Who,Paid,,Tax,Tip\nAda,1,,2,3\n", [["Ada 1 2 3"]]),
        ("Fees\nWho,Paid\nAda,1\n\nPage 2\nWho,Paid\nBen,2\n", [["Ada 1", "Ben 2"]]),
        ("Account,Main\nAs at,2025-01-31\n\nWho,Paid,Tax\nAda,1,2\n", [["Ada 1 2"]]),
        ("Who,Paid\nAda,1\n\nBen,pending\nCy,3\n", [["Ada 1", "Ben pending", "Cy 3"]]),
    ],
)
def test_tables_on_one_sheet_are_told_apart(tables, content, found):
    assert tables(content) == found


def test_a_table_that_only_a_gap_cuts_off_is_named_with_each_result_of_the_one_above():
    above, _ = formats.read("t.csv", b"Who,Paid\nAda,1\n\nBen,Open\nCy,3\n").tables
    assert above.contents.warnings == [
        "Row 4 (“Ben,Open”) was taken for the header of another table."
    ]


async def test_neither_a_second_table_nor_a_hidden_sheet_joins_a_total(user, folder):
    head = ["Who", "n"]
    rows = [["Billed"], head, ["Ada", 1], [], ["Planned"], head, ["Ada", 50]]
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Now=rows, Old=[head, ["Ben", 700]])))
    book["Old"].sheet_state = "hidden"
    await user.add([folder({"t.xlsx": saved(book)})])
    totals = {
        table.name: (await user.tables.query(f"SELECT sum(n) FROM {table.name}")).result.lines()
        for table in await user.tables.listing()
    }
    assert totals == {"t_now": ["1"], "t_now_planned": ["50"], "t_old_hidden": ["700"]}


@pytest.mark.parametrize(
    "content",
    [
        "<html><table><tr><td>Who<td>n<tr><td>Ada<td>1</table>",
        "Who\tn\nAda\t1\n".encode("utf-16"),
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        "<Worksheet><Row><Cell><Data>Who</Data></Cell><Cell><Data>n</Data></Cell></Row>"
        "<Row><Cell><Data>Ada</Data></Cell><Cell><Data>1</Data></Cell></Row></Worksheet></Workbook>",
    ],
    ids=["html", "text", "xml"],
)
def test_an_export_is_read_as_what_it_is(tables, content):
    assert tables(content, "t.xls") == [["Ada 1"]]


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ('Code;n\n="007";1\n"=""080""";2\n', ["007 1", "080 2"]),
        ("Who,Time\nAda,26:15:00\nBen,0:45:00\n", ["Ada 26.25", "Ben 0.75"]),
        ("Who,Since\nAda,28/02/61\nBen,28/02/26\n", ["Ada 1961-02-28", "Ben 2026-02-28"]),
        ("Who,Born\nAda,28/02/38\n", ["Ada 1938-02-28"]),
        (
            "At\n2025-05-01T09:00:00+05:30\n2025-05-01 01:00 -0700\n",
            [
                "2025-05-01 03:30:00 2025-05-01T09:00:00+05:30",
                "2025-05-01 08:00:00 2025-05-01 01:00 -0700",
            ],
        ),
    ],
)
def test_a_cell_means_what_its_writer_meant(tables, content, found):
    assert tables(content) == [found]


@pytest.mark.parametrize(
    ("save", "cells"),
    [
        (xlsx, [(0.125, "0.0%"), (3, "0 [$€-407]"), timedelta(hours=26, minutes=15)]),
        (xls, [(0.125, "0.0%"), (3, "0 [$€-407]"), (26.25 / 24, "[h]:mm")]),
        (
            ods,
            [
                {"valuetype": "percentage", "value": 0.125},
                {"valuetype": "currency", "currency": "EUR", "value": 3},
                {"valuetype": "time", "timevalue": "PT26H15M00S"},
            ],
        ),
    ],
)
def test_each_kind_of_workbook_gives_its_formats(tables, save, cells):
    name, content = f"t.{save.__name__}", save(S=[["Rate", "Fee", "Time"], cells])
    assert tables(content, name) == [["12.5 3 26.25"]]
    (sheet,) = formats.read(name, content).tables
    assert [column.unit for column in sheet.contents.columns] == ["%", "EUR", "hours"]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
async def test_a_total_says_which_errors_it_lacks(load, user, name):
    rows = [["Who", "n"], ["Ada", 1], ["Ben", "#N/A"], ["Cy", 2]]
    await load(xlsx(S=rows) if name == "t.xlsx" else "\n".join(f"{a},{b}" for a, b in rows), name)
    result = (await user.tables.query("SELECT sum(n) FROM t")).result
    assert result.rows == ((3,),)
    assert "“#N/A” in row 3" in result.notes[0]


def test_formulas_that_were_never_worked_out_are_not_zeros(tables):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("S")
        sheet.write_row(0, 0, ["n", "Twice"])
        sheet.write_row(1, 0, [4, "=A2*2"])
    for content in (file.getvalue(), xlsx(S=[["n", "Twice"], [4, "=A2*2"]])):
        assert tables(content, "t.xlsx") == [["4 #UNSAVED!"]]
        assert "from B2, has a formula with no saved" in formats.read("t.xlsx", content).left_out


def test_a_comment_is_found_with_its_row_and_a_full_cell_is_named():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(S=[["Who", "n"], ["Ada", 1], ["x " * 20_000]])))
    book["S"]["B2"].comment = Comment("Is that net?", "Ben")
    reading = formats.read("t.xlsx", saved(book))
    comments = reading.documents[-1]
    assert comments.text.strip() == "Comment on B2 (Ada | 1): Is that net?"
    assert comments.parts[0].locator == "sheet S, comment on B2"
    assert "from A3, has text that Excel may have cut" in reading.left_out


@pytest.mark.parametrize(
    ("files", "total", "said"),
    [
        ({"t.csv": "January\nWho,n\nAda,1\n\nFebruary\nWho,n\nAda,2\n"}, 1, "under “February”"),
        (dict.fromkeys(("t_20250301.csv", "t_20250302.csv"), "For,n\nNuts,5\n"), 10, "in common"),
        ({"t.csv": "Who,n\nAda,1.250\n"}, 1.25, "“1.250” is ambiguous"),
    ],
)
async def test_a_total_names_the_doubt_that_it_rests_on(user, folder, files, total, said):
    await user.add([folder(files)])
    result = (await user.tables.query("SELECT sum(n) FROM t")).result
    assert result.rows == ((total,),) and said in " ".join(result.notes)


@pytest.mark.parametrize(
    ("days", "in_february", "said"),
    [
        (["2025-02-01T00:30+01:00", "2025-07-01T00:30+02:00"], 1, "their own zone"),
        (["2025-02-01T00:30+01:00", "2025-02-09T09:00-05:00"], 1, "moved to UTC"),
        (["03/02/2025", "04/05/2025"], 1, "are ambiguous"),
    ],
)
async def test_a_month_says_how_its_days_were_read(load, user, days, in_february, said):
    await load("\n".join(["Paid,n", *(f"{day},1" for day in days)]))
    result = (await user.tables.query("SELECT sum(n) FROM t WHERE in_period(paid, 'Feb')")).result
    assert result.rows == ((in_february,),) and said in " ".join(result.notes)
