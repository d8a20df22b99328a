"""The text, tables and charts that Office draws, on a slide or in a document."""

from typing import TYPE_CHECKING

from planlearn.formats.draft import Cell, Draft
from planlearn.formats.symbols import is_private, raised, shown
from planlearn.text.words import one_line

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


def write(root: "Element", draft: Draft) -> None:
    for block in root.xpath(".//tbl | .//p[not(ancestor::tbl)]"):
        if block.tag == "p":
            draft.paragraph(text_of(block))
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
                    grid[-1].append(Cell(text_of(cell)))
        draft.table(grid, len(block.xpath("tblPr[@firstRow='1']")))


def write_chart(chart: "Element", draft: Draft) -> None:
    """As a table of the values that it plots, a column for each series."""
    for title in chart.iter("title"):
        draft.paragraph(text_of(title))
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


def text_of(element: "Element") -> str:
    paragraphs = ("".join(map(_run, paragraph.iter("t", "br"))) for paragraph in element.iter("p"))
    return "\n\n".join(filter(None, map(one_line, paragraphs)))


def _run(piece: "Element") -> str:
    text, looks = piece.text or " " * (piece.tag == "br"), piece.getprevious()
    if looks is None or looks.tag != "rPr":
        return text
    if looks.get("strike", "noStrike") != "noStrike":
        return ""
    latin, symbol = (str(looks.xpath(f"string({kind}/@typeface)")) for kind in ("latin", "sym"))
    text = "".join(
        shown(letter, symbol or latin if is_private(letter) else latin) for letter in text
    )
    return raised(text) if looks.get("baseline", "0")[0] in "123456789" else text
