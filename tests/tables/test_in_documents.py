"""Tables of PDF, Word and HTML files. The shipyard and its figures are fictional."""

import io

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from planlearn.domain.source import Scope
from planlearn.errors import UsageError
from planlearn.library.shelf import Shelf
from planlearn.tables.tables import Tables
from tests.support.commands import cli, cli_json
from tests.support.files import pdf, saved
from tests.support.plans import written

TITLE, NOTE = "Schedule of yard charges", "(in thousands of euros)"
ROWS = [
    ["Work", "2024", "2023"],
    ["Hull:", "", ""],
    *([f"Plating, frame {chr(65 + n % 26)}{n}", "10", "1,000"] for n in range(60)),
    ["Rigging:", "", ""],
    ["Shrouds", "(25)", "—"],
    ["Total", "575", "60,000"],
]


def as_pdf():
    style, buffer = getSampleStyleSheet()["Normal"], io.BytesIO()
    story = [Paragraph(TITLE, style), Paragraph(NOTE, style), Table(ROWS, repeatRows=1)]
    SimpleDocTemplate(buffer).build(story)
    return buffer.getvalue()


def as_docx():
    document = docx.Document()
    document.add_paragraph(TITLE)
    document.add_paragraph(NOTE)
    cells = document.add_table(len(ROWS), 3)._cells
    for cell, text in zip(cells, (text for row in ROWS for text in row), strict=True):
        cell.text = text
    return saved(document)


def as_html(note=NOTE):
    rows = "".join("<tr><td>" + "<td>".join(row) for row in ROWS)
    return f"<meta charset=utf-8><p>{TITLE}<p>{note}<table>{rows}</table>"


async def tables_of(user):
    shelf = Shelf(user.app.store, user.app.index, Scope(user.owner))
    return await shelf.tables(*await shelf.document_ids(1))


@pytest.mark.parametrize(("kind", "make"), [("pdf", as_pdf), ("docx", as_docx), ("html", as_html)])
async def test_a_table_is_whole_and_can_be_queried(user, folder, kind, make):
    await user.add([folder({f"yard.{kind}": make()})])
    (table,) = await tables_of(user)
    assert (table.title, table.note, table.scale) == (TITLE, NOTE, "thousand")
    assert table.columns == table.periods == ["2024", "2023"]
    assert len(table.rows) == 62
    row = table.rows[-2]
    assert (row.section, row.label, row.cells) == ("Rigging:", "Shrouds", ["(25)", "—"])
    assert row.passage.with_header.startswith(f"{TITLE}\n{NOTE}\nWork | 2024 | 2023\nShrouds")
    quote = row.evidence
    assert (await user.library.text(quote.version))[quote.start : quote.end] == quote.quote
    query = f"SELECT sum(_2024), sum(_2023) FROM yard_{kind}_table_1"
    result = (await user.tables.query(query)).result
    assert result.rows == ((575, 60_000),)
    assert result.units == ("thousand", "thousand")
    assert await user.tables.listing() == []
    assert await user.tables.documents_with_tables() == [f"yard.{kind}"]


async def test_a_scale_with_an_exception_is_given_to_no_row(user, folder):
    note = "(in thousands, except day rates)"
    await user.add([folder({"yard.html": as_html(note)})])
    result = (await user.tables.query("SELECT max(_2023) FROM yard_html_table_1")).result
    assert (result.rows, result.units) == (((1000,),), ("",))
    assert any(note in said for said in result.notes)


async def test_a_row_with_no_label_is_a_total_only_if_it_adds_up(user, folder):
    rows = ["Berth | Fee", "North | $ 10", " | $ 4", "South | $ 7", " | $ 21"]
    await user.add([folder({"fees.txt": "\n".join(rows)})])
    assert (await user.tables.query("SELECT sum(fee) FROM fees_txt_table_1")).result.rows == (
        (21,),
    )


async def test_nobody_else_reads_it_and_it_goes_with_its_source(database, user, folder):
    await user.add([folder({"yard.html": as_html()})])
    query = "SELECT count(*) FROM yard_html_table_1"
    assert (await user.tables.query(query)).result.rows == ((61,),)
    for scope in (Scope("another"), Scope.of(user.owner, [])):
        with pytest.raises(UsageError, match="does not exist"):
            await Tables(user.app.store, scope).query(query)
    await user.library.remove("yard.html")
    with pytest.raises(UsageError, match="does not exist"):
        await user.tables.query(query)


def statement(canvas):
    canvas.setFont("Helvetica", 9)
    canvas.drawCentredString(300, 770, "STATEMENT OF BERTH INCOME")
    canvas.drawCentredString(300, 758, "(In millions)")
    canvas.drawCentredString(400, 734, "Year to 30 June")
    rows = [
        ("", "2024", "2023"),
        ("Moorings:",),
        ("Visitors:",),
        ("Summer season:",),
        ("Pontoon fees, less the rebates that were",),
        ("granted to members", "1,204", "987"),
        ("Slipway hire",),
        ("", "(61)", "45"),
    ]
    for number, (label, *cells) in enumerate(rows):
        y = 722 - 12 * number
        canvas.drawString(60, y, label)
        for right, cell in zip((385, 445), cells, strict=False):
            if cell in ("1,204", "987"):
                canvas.drawString(right - 56, y, "$")
            canvas.drawRightString(right, y, cell)
    canvas.setFont("Helvetica", 5)
    canvas.drawString(392, y + 3, "1")


async def test_a_printed_statement_has_its_headings_labels_and_signs_in_place(user, folder):
    await user.add([folder({"berths.pdf": pdf(statement)})])
    (table,) = await tables_of(user)
    assert (table.title, table.currency, table.scale) == (
        "STATEMENT OF BERTH INCOME",
        "$",
        "million",
    )
    assert table.columns == ["Year to 30 June 2024", "Year to 30 June 2023"]
    assert [(row.section, row.label, *row.cells) for row in table.rows] == [
        (
            "Summer season:",
            "Pontoon fees, less the rebates that were granted to members",
            "$ 1,204",
            "$ 987",
        ),
        ("Summer season:", "Slipway hire", "(61)", "45"),
    ]


async def test_a_planner_queries_it_and_the_answer_cites_the_page(strong, folder, model):
    query = "SELECT _2024 FROM yard_pdf_table_1 WHERE work = $1"
    step = {"sql": {"finds": "The charge", "sql": query, "parameters": ["Shrouds"]}}
    model.replies["WrittenPlan"] = written(step)
    run = await strong.ask(
        "What was the charge for Shrouds?", sources=[folder({"yard.pdf": as_pdf()})]
    )
    assert "-25 thousand" in run.answer
    (row,) = (one for one in run.citations if not one.table)
    assert (row.locator, row.quote) == ("page 2", "Shrouds\t(25)\t—")


def test_the_command_names_such_documents_and_lists_the_tables_of_one(folder):
    cli("add", str(folder({"yard.html": as_html()})))
    assert "There are tables in 1 document: yard.html." in cli("tables").stdout
    (table,) = cli_json("tables", "yard.html")
    assert (table["name"], table["title"]) == ("yard_html_table_1", TITLE)
    assert [column["name"] for column in table["columns"]] == ["work", "_2024", "_2023", "section"]
