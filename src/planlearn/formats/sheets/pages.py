"""The tables of a web page, or of Excel's XML of 2003, that was saved under a workbook's name."""

import re
from collections.abc import Iterable, Iterator

from lxml import etree

from planlearn.formats import html
from planlearn.formats.draft import Draft
from planlearn.formats.sheets.grid import Grid, Row, row_of, unmistakable

MAX_COLUMN = 16_384

_MARKUP = re.compile(rb"\W*<[!?a-zA-Z]")
_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"


def grids(content: bytes) -> list[Grid]:
    """Empty if it is neither."""
    if not _MARKUP.match(content[:500].replace(b"\0", b"")):
        return []
    markup = html.text_of(content)
    if re.search(r"<(?:ss:)?Workbook\b", markup[:2000]):
        book = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
        return [
            Grid(_rows(map(_cells, sheet.iter(f"{_SS}Row"))), sheet.get(f"{_SS}Name", ""))
            for sheet in book.iter(f"{_SS}Worksheet")
        ]
    html.write(markup, draft := Draft())
    many = len(draft.tables) > 1
    return [Grid(_rows(table), f"table {n}" * many) for n, table in enumerate(draft.tables, 1)]


def _rows(table: Iterable[list[str]]) -> Iterator[Row]:
    return (row_of(number, cells) for number, cells in enumerate(table, start=1))


def _cells(row: etree._Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iter(f"{_SS}Cell"):
        cells += [""] * (min(int(cell.get(f"{_SS}Index", 0)), MAX_COLUMN) - 1 - len(cells))
        text = "".join(text for data in cell.iterfind(f"{_SS}Data") for text in data.itertext())
        if cell.find(f"{_SS}Data[@{_SS}Type='Number']") is not None:
            text = unmistakable(text)
        cells += [text, *[""] * min(int(cell.get(f"{_SS}MergeAcross", 0)), MAX_COLUMN)]
    return cells
