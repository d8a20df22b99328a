"""A presentation, a part for each slide: its text, tables, charts, diagrams and notes."""

import zipfile
import zlib
from typing import TYPE_CHECKING

from planlearn.domain.source import Document, Part
from planlearn.formats.draft import Cell, Draft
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
    heading = one_line(" ".join(map(_text, _take(slide, _TITLES))))
    draft.paragraph(heading)
    _write(slide, draft)
    for diagram in package.linked(part, "diagramData"):
        _write(diagram, draft)
    for chart in package.linked(part, "chart"):
        _write_chart(chart, draft)
    for notes in package.linked(part, "notesSlide"):
        _take(notes, _FURNITURE)
        if said := _text(notes):
            draft.paragraph(f"Notes: {said}")
    return shorten(heading, MAX_TITLE_CHARS), draft.text


def _take(root: "Element", shapes: str) -> list["Element"]:
    taken: list[Element] = root.xpath(f".//{shapes}")
    for shape in taken:
        if (parent := shape.getparent()) is not None:
            parent.remove(shape)
    return taken


def _write(root: "Element", draft: Draft) -> None:
    _take(root, _FURNITURE)
    for block in root.xpath(".//tbl | .//p[not(ancestor::tbl)]"):
        if block.tag == "p":
            draft.paragraph(_text(block))
            continue
        grid: list[list[Cell]] = []
        for row in block.iter("tr"):
            grid.append([])
            for column, cell in enumerate(row.iter("tc")):
                if cell.get("hMerge") in ("1", "true") and column:
                    grid[-1].append(grid[-1][-1])
                elif cell.get("vMerge") in ("1", "true") and len(grid) > 1 and grid[-2][column:]:
                    grid[-1].append(grid[-2][column])
                else:
                    grid[-1].append(Cell(_text(cell)))
        draft.table(grid, len(block.xpath("tblPr[@firstRow='1']")))


def _write_chart(chart: "Element", draft: Draft) -> None:
    """As a table of the values that it plots, a column for each series."""
    for title in chart.iter("title"):
        draft.paragraph(_text(title))
    if not (series := list(chart.iter("ser"))):
        return
    labels = _points(series[0], "cat | xVal")
    columns = [_points(one, "val | yVal") for one in series]
    names = [" ".join(one.xpath("tx//v/text()")) for one in series]
    rows = [
        [labels.get(index, ""), *(column.get(index, "") for column in columns)]
        for index in sorted(set().union(*columns))
    ]
    draft.table([list(map(Cell, row)) for row in [["", *names], *rows]], header_rows=1)


def _points(series: "Element", axis: str) -> dict[int, str]:
    points = series.xpath(f"({axis})//pt")[::-1]  # Of nested categories, the innermost is first.
    return {int(point.get("idx", 0)): point.findtext("v", "") for point in points}


def _text(element: "Element") -> str:
    paragraphs = (
        "".join(run.text or " " * (run.tag == "br") for run in paragraph.iter("t", "br"))
        for paragraph in element.iter("p")
    )
    return "\n\n".join(filter(None, map(one_line, paragraphs)))
