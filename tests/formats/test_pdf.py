import io
import textwrap

import pypdfium2
import pytest
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from planlearn import formats
from planlearn.formats.pdf.letters import Letter, words_of
from planlearn.formats.pdf.lines import Word
from tests.support.files import pdf
from tests.support.other_versions import upgrade_readers

LEFT = "the heron waits in the shallows until a small fish passes by and then it strikes " * 3
RIGHT = "an otter swims along the muddy bank and dives under the roots to find a crab " * 3


def scan(text, turn=0):
    def write(canvas):
        canvas.setPageSize((260, 200))
        for number, line in enumerate(text.splitlines()):
            canvas.drawString(20, 150 - 30 * number, line)

    image = pypdfium2.PdfDocument(pdf(write))[0].render(2, rotation=turn).to_pil()

    def paste(canvas):
        canvas.setPageSize((image.width / 3, image.height / 3))
        canvas.drawImage(ImageReader(image), 0, 0, image.width / 3, image.height / 3)

    return paste


@pytest.mark.parametrize("a_line_of_each", [False, True])
def test_columns_are_read_one_after_the_other(sections, a_line_of_each):
    lines = [
        (x, 700 - 14 * number, line)
        for x, text in ((60, LEFT), (320, RIGHT))
        for number, line in enumerate(textwrap.wrap(text, 40))
    ]

    def draw(canvas):
        canvas.drawString(
            60, 730, "A title that runs across the whole page, over both of the columns"
        )
        for line in sorted(lines, key=lambda line: -line[1]) if a_line_of_each else lines:
            canvas.drawString(*line)

    assert sections("a.pdf", pdf(draw))["page 1"].split()[13:] == (LEFT + RIGHT).split()


@pytest.mark.parametrize("turn", [0, 90, 270])
def test_a_table_drawn_by_columns_has_its_rows_and_empty_cells(sections, turn):
    rows = [["Port", "Tons", "Ships"], ["Hull", "98 452", "3"], ["Leith", "", "41"]]

    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(turn)
        for column, cells in enumerate(zip(*rows, strict=True)):
            for number, cell in enumerate(cells):
                canvas.drawRightString(80 * column, -14 * number, cell)

    assert sections("a.pdf", pdf(draw))["page 1"] == "\n".join(map("\t".join, rows))


def test_a_wrapped_cell_stays_in_its_row(sections):
    rows = [
        ["Name", "Habit", "Neighbour"],
        ["Heron", LEFT[:80], RIGHT[:76]],
        ["Otter", RIGHT[:76], "None"],
    ]
    style, buffer = getSampleStyleSheet()["Normal"], io.BytesIO()
    cells = [[Paragraph(cell, style) for cell in row] for row in rows]
    SimpleDocTemplate(buffer).build([Table(cells, [70, 170, 170])])
    assert sections("a.pdf", buffer.getvalue())["page 1"] == "\n".join(map("\t".join, rows))


def test_a_footnote_mark_is_not_a_digit_and_broken_words_are_whole(sections):
    def draw(canvas):
        text = canvas.beginText(72, 720)
        text.textLines("A well-known har-\nbour has a well-\nknown fee of")
        text.textOut("(1,577")
        text.setFont("Helvetica", 7)
        text.setRise(4)
        text.textOut("2")
        canvas.drawText(text)

    assert (
        sections("a.pdf", pdf(draw))["page 1"]
        == "A well-known harbour has a well-known fee of\n(1,577^2"
    )


def test_what_is_filled_into_a_form_is_read(sections):
    def draw(canvas):
        canvas.drawString(72, 720, "Applicant:")
        canvas.acroForm.textfield(name="who", value="Ada Voss", x=130, y=714, height=18)

    assert sections("a.pdf", pdf(draw))["page 1"].split() == ["Applicant:", "Ada", "Voss"]


async def test_a_password_opens_what_it_fits_and_is_not_kept(user, folder, home, monkeypatch):
    files = {"a.pdf": pdf("Otters.", password="s3same"), "b.pdf": pdf("Herons.", password="other")}
    root = folder(files | {"open.pdf": pdf("Crabs.", password="")})
    assert (await user.add([root])).added == 1
    added = await user.add([root], password="s3same")
    (skip,) = added.skipped
    assert (added.added, skip.source) == (1, "b.pdf")
    assert "the one given is wrong" in skip.reason
    upgrade_readers(monkeypatch)
    assert (await user.search("otters", 1))[0].passage.source == "a.pdf"
    assert not any(b"s3same" in path.read_bytes() for path in home.glob("planlearn.db*"))


async def test_a_scan_says_how_to_get_ocr_and_is_read_once_that_is_there(user, folder, at_start):
    root = folder(
        {"a.pdf": pdf("Cover", scan("The levy is due in March.\nIt is 450 euros.", 180), "")}
    )
    at_start("import sys; sys.modules['rapidocr'] = None")
    (skip,) = (await user.add([root])).skipped
    assert skip.reason.startswith("page 2 is a scan")
    assert ".[ocr]" in skip.reason
    at_start("")
    hit = (await user.search("levy", 1))[0].passage
    assert (hit.locator, hit.text) == (
        "page 2",
        "The levy is due in March.\nIt is 450 euros.",
    )


def test_a_page_that_crashes_the_reader_costs_only_itself(at_start):
    at_start(
        "import os, pypdfium2; page = pypdfium2.PdfDocument.get_page\n"
        "pypdfium2.PdfDocument.get_page = lambda pdf, n: os._exit(9) if n == 1 else page(pdf, n)"
    )
    reading = formats.read("a.pdf", pdf("Otters.", "Crabs.", "Herons."))
    (document,) = reading.documents
    assert reading.left_out == "page 2 is damaged"
    assert [part.span.of(document.text) for part in document.parts] == ["Otters.", "", "Herons."]


def lines(*texts, head="", foot=""):
    def draw(canvas):
        canvas.drawString(72, 800, head)
        for number, text in enumerate(texts):
            canvas.drawString(72, 720 - 14 * number, text)
        canvas.drawString(72, 40, foot)

    return draw


def test_a_citation_names_the_clause_and_the_page(sections):
    first = lines(
        "12. GENERAL",
        "12.1 Notices. They go by post, as set out in Section",
        "4.2 Above all, they are short.",
        "12.2 Herons may sign for otters.",
        "12.3 Assignment. Neither party may assign.",
    )
    found = sections(
        "a.pdf", pdf(first, lines("Nor may it try."), lines("Annex B", "Fees", "Nil."))
    )
    assert {place: text[-7:] for place, text in found.items()} == {
        "§ 12.1 Notices, page 1": " short.",
        "§ 12.2 GENERAL, page 1": "otters.",
        "§ 12.3 Assignment, page 1": "assign.",
        "§ 12.3 Assignment, page 2": "it try.",
        "Annex B Fees, page 3": "es\nNil.",
    }


def test_a_sentence_runs_past_the_margins_which_are_said_once(sections):
    bodies = [
        ["Herons wait.", "Crabs hide.", "They wait long.", "The levy is paid to"],
        ["Corvo Ltd in May.", "Gulls call.", "Terns dive.", "It goes to the har-"],
        ["bour master. Otters swim.", "They dive.", "They play.", "They sleep."],
    ]
    pages = [
        lines(*body, head="Corvo lease", foot=f"Draft, page {number} of 3")
        for number, body in enumerate(bodies, start=1)
    ]
    first, second, third = sections("a.pdf", pdf(*pages)).values()
    assert first.startswith("Corvo lease\n\nHerons")
    assert first.endswith("is paid to\nCorvo Ltd in May.\n\nDraft, page 1 of 3")
    assert second == "Gulls call.\nTerns dive.\nIt goes to the harbour master."
    assert third.startswith("Otters swim.")


def test_what_recurs_in_the_body_or_counts_on_in_a_header_is_on_each_page(sections):
    pages = [
        lines("Dear Ada.", "Hello.", "", "", "Pay 5 euros.", head=f"Invoice {n}") for n in "12"
    ]
    text = sections("a.pdf", pdf(*pages))["page 2"]
    assert text == "Invoice 2\n\nDear Ada.\nHello.\n\nPay 5 euros."


def test_a_sentence_runs_past_a_footnote(sections):
    start = "The heron that waits in the shallows all day will never"
    first = lines("Gulls call.", "Terns dive.", start, foot="1 See the annex.")
    found = sections("a.pdf", pdf(first, lines("catch an otter. It is too large.")))
    assert found["page 1"].endswith("never\ncatch an otter.\n\n1 See the annex.")


def test_a_hyphen_stays_where_it_joins_two_words(sections):
    page = lines("It is a long-", "term lease of a ware-", "house with no indem-", "nity.")
    assert sections("a.pdf", pdf(page)) == {
        "page 1": "It is a long-term lease of a warehouse with no indemnity."
    }


@pytest.mark.parametrize("angle", [0, 35])
def test_a_watermark_leaves_the_lines_under_it_whole(sections, angle):
    texts = [f"The heron numbered {number} waits in the shallows all day." for number in range(20)]

    def draw(canvas):
        lines(*texts)(canvas)
        canvas.translate(100, 500)
        canvas.rotate(angle)
        canvas.setFontSize(70)
        canvas.drawString(0, 0, "VOID")

    assert sections("a.pdf", pdf(draw)) == {"page 1": "\n".join(texts) + "\n\nVOID"}


def test_comments_tick_boxes_and_struck_words_are_what_they_look_like(sections):
    def draw(canvas):
        lines("Due in 79 weeks.", "Underlined.", "      Post", "      Fax")(canvas)
        start = 72 + canvas.stringWidth("Due in ")
        canvas.line(start, 723.5, start + canvas.stringWidth("7"), 723.5)
        canvas.line(72, 704.5, 132, 704.5)
        canvas.acroForm.checkbox(name="a", checked=True, x=72, y=690, size=12)
        canvas.acroForm.checkbox(name="b", x=72, y=676, size=12)
        canvas.textAnnotation("Is that net?", Rect=(72, 720, 90, 730))

    assert sections("a.pdf", pdf(draw)) == {
        "page 1": "Due in 9 weeks.\nUnderlined.\n☒ Post\n☐ Fax",
        "comment, page 1": "Comment: Is that net?",
    }


def test_a_corrupt_page_is_named_and_a_blank_one_is_not():
    content = pdf("Otters.", "", "Crabs.")
    at = content.rindex(b"endstream") - 30
    reading = formats.read("a.pdf", content[:at] + b"!" * 20 + content[at + 20 :])
    assert reading.left_out == "page 3 is damaged"


@pytest.mark.parametrize("order", [1, -1])
def test_a_word_that_runs_leftwards_is_read_from_the_right_however_it_was_drawn(order):
    drawn = list(enumerate("12םולש"))[::order]
    letters = [Letter(Word(text, 6 * at, 0, 6 * at + 6, 10), False) for at, text in drawn]
    assert [word.text for word in words_of(letters)] == ["שלום12"]


@pytest.mark.parametrize(
    ("draw", "figures"),
    [
        (lambda n: lines("Terms.", "Annual fee:", n), ["500", "500"]),
        (lambda n: lines("Terms.", "Seats:", n), ["1", "2", "3"]),
        (lambda n: lines("Terms.", foot=n), ["5", "5", "5"]),
        (lambda n: lines("Terms.", head=n), ["2023", "2024", "2025"]),
        (lambda n: lines("Terms.", head=n), ["01/2025", "02/2025", "03/2025"]),
        (lambda n: lines("Terms.", head=f"Invoice no.{' ' * 30}{n}"), ["1001", "1002", "1003"]),
        (lambda n: lines("Terms.", head=f"Invoice {n}, page 1 of 1"), ["7", "8", "9"]),
    ],
)
def test_a_figure_at_the_edge_of_a_page_is_no_page_number(sections, draw, figures):
    texts = sections("a.pdf", pdf(*map(draw, figures))).values()
    assert all(figure in text for figure, text in zip(figures, texts, strict=True))


@pytest.mark.parametrize(
    "draw", [lambda n: lines("Terms.", foot=n), lambda n: lines("Terms.", "Ends.", "", "", n)]
)
def test_page_numbers_go_from_the_margin_and_from_below_a_short_text(sections, draw):
    assert not any(map(str.isdigit, "".join(sections("a.pdf", pdf(*map(draw, "123"))).values())))
