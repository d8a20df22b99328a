import asyncio
import io
from pathlib import Path

import docx
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from planlearn import Run
from tests.support.commands import cli_json
from tests.support.files import saved

SCALE = "(in millions of euros)"
ROWS = [
    ["Item", "2024", "2023"],
    *([f"Sundry line {chr(65 + n % 26)}", f"{100 + n}", f"{200 + n}"] for n in range(90)),
    ["Dredging at Corvo", "(1,577)", "1,373"],
]


def as_markdown():
    lines = ["| " + " | ".join(row) + " |" for row in [ROWS[0], ["---"] * 3, *ROWS[1:]]]
    return f"{SCALE}\n\n" + "\n".join(lines)


def as_text():
    lines = [
        "{:<24}{:>10}{:>10}".format(*row) + "\r\n" * (1 + (n % 20 == 0))
        for n, row in enumerate(ROWS)
    ]
    return f"{SCALE}\r\n\r\n" + "".join(lines)


def as_html():
    """As filings have it, with columns of their own for a bracket and for a gap."""
    head = "<tr><td>Item<td colspan=2>2024<td><td>2023"
    body = (
        f"<tr><td>{a}<td>{b.rstrip(')')}<td>{')' * (')' in b)}<td><td>{c}" for a, b, c in ROWS[1:]
    )
    return f"<p>{SCALE}<table>{head}{''.join(body)}</table>"


def as_docx():
    document = docx.Document()
    document.add_paragraph(SCALE)
    cells = document.add_table(len(ROWS), 3)._cells
    for cell, text in zip(cells, (text for row in ROWS for text in row), strict=True):
        cell.text = text
    return saved(document)


def as_pdf(repeat=0):
    def number(canvas, page):
        canvas.drawString(300, 30, f"Page {page.page}")

    buffer = io.BytesIO()
    story = [Paragraph(SCALE, getSampleStyleSheet()["Normal"]), Table(ROWS, repeatRows=repeat)]
    SimpleDocTemplate(buffer).build(story, number, number)
    return buffer.getvalue()


def answer_and_report(task, docs):
    run = Run(**cli_json("ask", task, "--source", docs, "--output", "answer.md"))
    return run, Path("answer.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.md", as_markdown),
        ("a.txt", as_text),
        ("a.html", as_html),
        ("a.docx", as_docx),
        ("a.pdf", as_pdf),
        ("repeated.pdf", lambda: as_pdf(repeat=1)),
    ],
)
async def test_a_row_far_below_its_header_keeps_its_column_sign_and_scale(
    user, folder, model, name, make
):
    model.replies["Reading"] = {"answer": "1,577"}
    task, docs = "What was the dredging in 2024 for Corvo?", folder({name: make()})
    run, report = await asyncio.to_thread(answer_and_report, task, docs)
    (citation,) = run.citations
    assert citation.header == f"{SCALE}\nItem | 2024 | 2023"
    assert f"under “{SCALE}; Item" in report
    (prompt,) = (call.prompt for call in model.calls if call.name == "Reading")
    assert citation.header in prompt
    assert run.short_answer == "-1,577"
    assert citation.quote.replace("|", "").split() == " ".join(ROWS[-1]).split()
    assert (await user.library.text(citation.version))[
        citation.start : citation.end
    ] == citation.quote


async def test_a_header_reaches_no_other_table_and_no_prose(user, folder):
    text = as_markdown() + "\n\nOtters live here.\n\n| Port | Ships |\n|--|--|\n| Leith | 4 |\n"
    await user.add([folder({"a.md": text})])
    headers = [(await user.search(word, 1))[0].passage.header for word in ("otters", "leith")]
    assert headers == ["", "Port | Ships"]
