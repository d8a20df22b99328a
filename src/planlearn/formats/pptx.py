"""A presentation, a part for each slide: its text, tables, charts, diagrams and notes."""

import zipfile
import zlib
from typing import TYPE_CHECKING

from planlearn.domain.source import Document, Part
from planlearn.formats import drawings
from planlearn.formats.draft import Draft
from planlearn.formats.package import Package
from planlearn.formats.reading import MAX_TITLE_CHARS, Reading, UnreadableError
from planlearn.text.sentences import Span
from planlearn.text.words import one_line, shorten

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_TITLES = "sp[nvSpPr/nvPr/ph[@type='title' or @type='ctrTitle']]"
_FURNITURE = "sp[nvSpPr/nvPr/ph[@type='sldNum' or @type='dt' or @type='hdr' or @type='ftr']]"


def read(content: bytes, name: str) -> Reading:
    package = Package(content)
    main = package.main_part
    slides = package.links(main, "slide")
    text, parts, damaged = "", [], []
    for number, entry in enumerate(package.xml(main).iterfind("sldIdLst/sldId"), start=1):
        try:
            heading, slide = _slide(package, slides[entry.get("r-id", "")])
        except (UnreadableError, KeyError, SyntaxError, zipfile.BadZipFile, zlib.error):
            damaged.append(str(number))
            continue
        parts.append(Part(Span(len(text), len(text) + len(slide)), heading, f"slide {number}"))
        text += f"{slide}\n\n"
    title = (parts and parts[0].heading) or package.title or name
    left_out = f"slide {shorten(', '.join(damaged), 80)} is damaged" if damaged else None
    return Reading([Document(shorten(title, MAX_TITLE_CHARS), text.rstrip(), parts)], left_out)


def _slide(package: Package, part: str) -> tuple[str, str]:
    """Its title, and all its text."""
    draft, slide = Draft(), package.xml(part)
    heading = one_line(" ".join(map(drawings.text_of, _take(slide, _TITLES))))
    draft.paragraph(heading)
    _take(slide, _FURNITURE)
    drawings.write(slide, draft)
    for diagram in package.linked(part, "diagramData"):
        drawings.write(diagram, draft)
    for chart in package.linked(part, "chart"):
        drawings.write_chart(chart, draft)
    for notes in package.linked(part, "notesSlide"):
        _take(notes, _FURNITURE)
        if said := drawings.text_of(notes):
            draft.paragraph(f"Notes: {said}")
    for comments in package.linked(part, "comments"):
        for comment in comments.iter("cm"):
            draft.paragraph(f"Comment: {comment.findtext('text') or drawings.text_of(comment)}")
    return shorten(heading, MAX_TITLE_CHARS), draft.text


def _take(root: "Element", shapes: str) -> list["Element"]:
    taken: list[Element] = root.xpath(f".//{shapes}")
    for shape in taken:
        if (parent := shape.getparent()) is not None:
            parent.remove(shape)
    return taken
