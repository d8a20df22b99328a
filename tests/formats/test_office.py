import io

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from msoffcrypto.format.ooxml import OOXMLFile
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from planlearn import Agent
from tests.support.commands import cli_json
from tests.support.files import archive, members, saved


def refusal(docs):
    added = Agent().add(docs)
    (skip,) = added.skipped
    assert (added.added, skip.in_part) == (0, False)
    return skip.reason


def test_a_word_document_is_read_as_it_prints(sections):
    document = docx.Document()
    document.add_heading("Corvo", 0)
    document.add_heading("Fees", 1)
    document.add_paragraph("The levy is due.", "List Number")
    changed = document.add_paragraph("It is ", "List Number")
    for change in (
        "<w:del {}><w:r><w:delText>5</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>7</w:t></w:r></w:ins>",
    ):
        changed._p.append(parse_xml(change.format(nsdecls("w"))))
    changed.add_run(" secret").font.hidden = True
    document.add_comment(changed.runs, "Is that net?")
    document.add_heading("Ports", 2)
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Land", "Port", "UK", "Hull", "", "Leith"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.sections[0].footer.paragraphs[0].text = "Ref. ZX-9"
    assert sections("a.docx", saved(document)) == {
        "": "Corvo",
        "Fees": "1. The levy is due.\n\n2. It is 7",
        "Fees > Ports": "Land | Port\nUK | Hull\nUK | Leith",
        "Comments": "Is that net?",
        "Page margins": "Ref. ZX-9",
    }


def test_an_office_file_opens_with_its_password(sections, folder):
    document, locked = docx.Document(), io.BytesIO()
    document.add_paragraph("Otters.")
    OOXMLFile(io.BytesIO(saved(document))).encrypt("s3same", locked)
    assert sections("a.docx", locked.getvalue(), "s3same") == {"": "Otters."}
    assert "needs a password" in refusal(folder({"a.docx": locked.getvalue()}))


def deck():
    slides = pptx.Presentation()
    for title in ("Moved to the end", "Tonnage"):
        slide = slides.slides.add_slide(slides.slide_layouts[5])
        slide.shapes.title.text = title
    data = CategoryChartData()
    data.categories = ["Hull", "Leith"]
    data.add_series("Tons", (1200, 300))
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, data)
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "In a group"
    slide.notes_slide.notes_text_frame.text = "Say it slowly."
    order = slides.slides._sldIdLst
    order.append(order[0])
    return saved(slides)


def test_slides_are_numbered_as_shown_with_their_charts_and_notes(sections):
    chart = " | Tons\n--- | ---\nHull | 1200\nLeith | 300"
    assert sections("a.pptx", deck()) == {
        "slide 1": f"Tonnage\n\nIn a group\n\n{chart}\n\nNotes: Say it slowly.",
        "slide 2": "Moved to the end",
    }


def test_a_damaged_slide_costs_only_itself(folder):
    damaged = archive(members(deck()) | {"ppt/slides/slide2.xml": "<oops"})
    (skip,) = Agent().add(folder({"a.pptx": damaged})).skipped
    assert (skip.reason, skip.in_part) == ("slide 1 is damaged; the rest was read", True)
    assert [hit["text"] for hit in cli_json("search", "moved")] == ["Moved to the end"]


def book(**more):
    return archive(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
            "b/book.opf": """<package><metadata><title>Corvo</title></metadata>
                <item id="2" href="a.xhtml"/><item id="1" href="first%20one.xhtml"/>
                <item id="toc" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
                <itemref idref="1"/><itemref idref="2"/></package>""",
            "b/toc.ncx": """<ncx><navPoint><navLabel><text>Dusk</text></navLabel>
                <content src="a.xhtml#top"/></navPoint></ncx>""",
            "b/first one.xhtml": "<html><head><title/></head><h1>Dawn</h1><p>Otters.</p></html>",
            "b/a.xhtml": "<html><p>Herons.</p></html>",
        }
        | more
    )


def test_a_book_is_read_in_order_and_placed_by_chapter(sections):
    assert list(sections("a.epub", book()).items()) == [("Dawn", "Otters."), ("Dusk", "Herons.")]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.epub", book(**{"META-INF/encryption.xml": '<e><c URI="b/a.xhtml"/></e>'}), "DRM"),
        ("a.epub", book()[:300], "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "before 2007"),
        ("a.docx", book(), "main part is missing"),
        ("a.doc", b"", "save it as .docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(folder, name, content, reason):
    assert reason in refusal(folder({name: content}))
