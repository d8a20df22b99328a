import io
from dataclasses import replace

import openpyxl
import pytest

from planlearn.formats.sheets import grid, text
from planlearn.formats.sheets import load as loading
from tests.support.sheets import xlsx


def said(table):
    warnings = [column.warning for column in table.columns if column.warning]
    return " ".join([*table.notes, *table.warnings, *warnings])


async def test_what_was_guessed_and_set_aside_is_said(load):
    table, rows = await load("Spending\n\nWho;Amount\nAda;1.234,56\nBen;5\nSumme;1.239,56\n")
    assert rows == [["Ada", 1234.56], ["Ben", 5]]
    assert table.notes == [
        "Cells are separated by semicolons.",
        "Set aside above the header: row 1 (“Spending”).",
        "Set aside as a total: row 6 (“Summe;1.239,56”).",
        "amount: the decimal mark is a comma.",
    ]


@pytest.mark.parametrize(
    ("content", "first", "is_doubted"),
    [
        ("due\n03/04/2025\n04/25/2025\n", "2025-03-04", False),
        ("due,paid\n03/04/2025,04/25/2025\n", "2025-03-04", False),
        ("due\n03/04/2025\n05/06/2025\n", "2025-04-03", True),
        ("n,who\n1.234,Ada\n", 1.234, True),
        ('n,m\n1.234,"2,5"\n', 1234, False),
    ],
)
async def test_an_ambiguous_cell_is_settled_by_others_or_reported(load, content, first, is_doubted):
    table, rows = await load(content)
    assert (rows[0][0], "ambiguous" in said(table)) == (first, is_doubted)


async def test_full_width_letters_and_digits_are_the_plain_ones(load):
    _, rows = await load("office,amount\nOslo,1\nＯｓｌｏ,２．５\n")
    assert rows == [["Oslo", 1], ["Oslo", 2.5]]


async def test_the_whole_column_is_checked_and_long_text_is_capped(load, user):
    lines = [f"{n},{n},01/02/2025,{n}" for n in range(1, 2600)] + ["007,2.5,01/31/2025,about 9"]
    table, rows = await load("\n".join(["code,size,day,count", *lines]))
    assert rows[0] == ["1", 1, "2025-01-02", 1, None]
    assert rows[-1] == ["007", 2.5, "2025-01-31", None, "about 9"]
    assert "Search finds only the first 200 rows" in said(table)
    result = (await user.tables.query("SELECT sum(count) FROM t")).result
    assert "“about 9” in row 2601 could not be read" in result.notes[0]


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        (
            "Region,2024,,2025,\n,Units,Value,Units,Value\nNorth,1,2,3,4\nSouth,5,6,7,8\n",
            ["region", "_2024_units", "_2024_value", "_2025_units", "_2025_value"],
            [["North", 1, 2, 3, 4], ["South", 5, 6, 7, 8]],
        ),
        (",2024,2025\nRent,10,12\n", ["column_1", "_2024", "_2025"], [["Rent", 10, 12]]),
        ("Ada,1\nBen,2\n", ["column_1", "column_2"], [["Ada", 1], ["Ben", 2]]),
        ("Group,Group,名前\na,b,c\n", ["group_", "group_2", "名前"], [["a", "b", "c"]]),
        (
            "Who,n\nAda,1\nBen,2\nTotal Oil,9\n",
            ["who", "n"],
            [["Ada", 1], ["Ben", 2], ["Total Oil", 9]],
        ),
        ("Who,n\nAda,1\nBen,2\nAll total,3\n", ["who", "n"], [["Ada", 1], ["Ben", 2]]),
        ("Who,n\nAda,1\nBen,2\n,3\n", ["who", "n"], [["Ada", 1], ["Ben", 2]]),
        (
            "Who,n\nA,33.3\nB,33.3\nC,33.3\nTotal all,100.0\n",
            ["who", "n"],
            [[c, 33.3] for c in "ABC"],
        ),
        ("Who,n\nA,1\nTotal,1\nB,2\nTotal,2\nTotal due,3\n", ["who", "n"], [["A", 1], ["B", 2]]),
        ("a,b,n\nx,y,1\nx,z,2\nx,Total,3\n", ["a", "b", "n"], [["x", "y", 1], ["x", "z", 2]]),
        (
            "Who,n,m\nA,1,7\nB,1,8\nTotal Oil,2,9\n",
            ["who", "n", "m"],
            [["A", 1, 7], ["B", 1, 8], ["Total Oil", 2, 9]],
        ),
        (
            'a\tb\tn\nx\t"rush\t1\ny\tok\t2\nz\t12" pipe\t3\n',
            ["a", "b", "n"],
            [["x", '"rush', 1], ["y", "ok", 2], ["z", '12" pipe', 3]],
        ),
        ("Price\n1,5\n2,25\n", ["price"], [[1.5], [2.25]]),
    ],
)
async def test_headers_and_totals_are_told_from_data(load, content, names, rows):
    table, found = await load(content)
    assert ([column.name for column in table.columns], found) == (names, rows)


async def test_a_row_with_a_stray_separator_is_set_aside_with_a_warning(load):
    table, rows = await load("Who,n\nAda,1\nBolt, Nut,2\nBen,3\n")
    assert rows == [["Ada", 1], ["Ben", 3]]
    assert "row 3 (“Bolt, Nut,2”)" in table.warnings[0]


async def test_a_cell_format_counts_as_if_it_were_typed(load):
    rows = [
        ["Zip", "Rate", "Fee"],
        [(123, "00000"), (0.125, "0.0%"), (1.234, "#,##0.00 [$€-407]")],
        [(45678, "00000"), (0.5, "0%"), (2, '"$"#,##0')],
    ]
    table, found = await load(xlsx(Fees=rows), "t.xlsx")
    assert found == [["00123", 12.5, 1.234, "EUR"], ["45678", 50, 2, "$"]]
    assert (table.columns[1].unit, table.columns[2].unit_column) == ("%", "fee_unit")


async def test_a_passage_has_its_sheet_its_header_and_its_scale(load, user):
    rows = [["Results, in millions of €"], ["Item", 2024, 2025]]
    rows += [[f"Line {n}", n, n] for n in range(90)] + [["Impairment", "(1,577)", 12.5]]
    table, found = await load(xlsx(Notes=[["Nothing"]], Income=rows), "t.xlsx")
    assert (table.name, table.columns[1].unit, found[-1][1]) == ("t", "million EUR", -1577)
    (hit,) = await user.search("Impairment", 1)
    assert "Item | 2024 | 2025" in hit.passage.with_header
    assert "Line 89 | 89 | 89\n" in hit.passage.text
    assert hit.passage.text.endswith("Impairment | (1,577) | 12.5")
    assert "in millions" in hit.passage.caption
    assert hit.passage.place.startswith("sheet Income, rows ")


async def test_a_bad_file_is_skipped_with_its_cause(user, folder):
    files = {"a.csv": 'Who,n\n"Ada,1\nBen,2\n', "b.xlsx": b"not a workbook", "c.csv": ""}
    reasons = [skip.reason for skip in (await user.add([folder(files)])).skipped]
    assert reasons[0].startswith("line 2 opens a quote that is never closed")
    assert reasons[1].startswith("it is damaged, or not a workbook")
    assert reasons[2] == "it has no text"


def test_skimming_a_long_file_gives_what_reading_each_row_gives(monkeypatch):
    odd = [
        "Who;Paid;Note;Code",
        "Total;99;;",
        '"North; total";7;;',
        "Totally Ltd;3;x;1",
        "Page 2;;;",
        "Hal;Total;820,0;1",
        "Ida\u037e;2;x;1",
        ";5;;",
        "Ada;1;x;2;3",
        "Ben;4",
        '" Cy; Dee ";" 1\u00a0234,5 ";"a ""b""";',
        'Eve; "6";"two\r\nlines";8',
        'Fay 5" disk;\t7 ;Zoe\u0308\u3000;\u00a0',
        "Gus;about 9;a\u2028b;1",
        "",
    ]
    plain = [f"Firm {n};{n},5;note;{n}" for n in range(40)]
    lines = [odd[0], *plain, *(line for one in odd for line in (one, *plain)), "Source: us"]
    monkeypatch.setattr(text, "WHOLE_UP_TO_ROWS", 20)
    skimmed, skim = [], grid.Records.skim
    monkeypatch.setattr(grid.Records, "skim", lambda *a: skimmed.append(skim(*a)) or skimmed[-1])

    def tables():
        return grid.delimited("\r\n".join(lines))

    each_row = replace(tables(), rows=list(tables().rows))
    assert loading.load([tables()], "t").tables == loading.load([each_row], "t").tables
    assert sum(len(part.lines) for part in skimmed) > len(lines) / 2


@pytest.mark.parametrize(
    ("last", "total", "is_doubted"),
    [(",,60000", 60000, False), ("Total 2025,,60000", 60000, False), ("Total X,y,5", 60005, True)],
)
async def test_a_total_far_below_its_first_row_is_added_up(load, user, last, total, is_doubted):
    await load("\n".join(["Who,What,Paid", *(f"Firm {n},Nuts,10" for n in range(6000)), last]))
    result = (await user.tables.query("SELECT sum(paid) FROM t")).result
    assert (result.rows, bool(result.notes)) == (((total,),), is_doubted)


async def test_a_label_merged_over_rows_belongs_to_each(load):
    rows = [["Region", "Sales", None], [None, "Units", "Fee"], ["North", 1, 9], [None, 2, None]]
    book, file = openpyxl.load_workbook(io.BytesIO(xlsx(S=[*rows, ["South", 4, 5]]))), io.BytesIO()
    for cells in ("A1:A2", "B1:C1", "A3:A4", "C3:C4"):
        book.active.merge_cells(cells)
    book.save(file)
    table, found = await load(file.getvalue(), "t.xlsx")
    assert [column.name for column in table.columns] == ["region", "sales_units", "sales_fee"]
    assert found == [["North", 1, 9], ["North", 2, None], ["South", 4, 5]]


async def test_a_sheet_that_is_too_wide_costs_only_itself(user, folder):
    book = xlsx(Wide=[[f"c{n}" for n in range(1001)], [1] * 1001], Fees=[["Who", "n"], ["Ada", 1]])
    added = await user.add([folder({"t.xlsx": book})])
    assert added.added == 1
    assert "Wide has more columns than the limit" in added.skipped[0].reason
