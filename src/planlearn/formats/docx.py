"""A Word document as it would print with its tracked changes accepted, and nothing struck out."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from planlearn.formats import drawings
from planlearn.formats.bundle import Bundle, ReadFile
from planlearn.formats.docx_runs import text_of
from planlearn.formats.docx_styles import Numbering, Styles, is_on, setting
from planlearn.formats.draft import Cell, Draft
from planlearn.formats.package import Package
from planlearn.formats.reading import Reading, UnreadableError
from planlearn.text.words import one_line

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_INSERTED = {
    ".docx": b"PK",
    ".rtf": rb"\{\\rtf",
    ".mht": rb"(?i)\W*(?:mime-|from:)",
    ".html": rb"\W*<",
}
"""How each kind starts. Programs give them any name."""


def read(content: bytes, name: str, read_file: ReadFile) -> Reading:
    package = Package(content)
    main = package.main_part
    if (body := package.xml(main).find("body")) is None:
        raise UnreadableError("it is not a Word document")
    writer = _Writer(package, main, read_file)
    writer.write(body)
    draft = writer.draft
    # The title in a file's properties is often left over from the one that it was copied from.
    title = writer.title or draft.title() or package.title or name
    for heading, kinds in (("Comments", ["comments"]), ("Page margins", ["header", "footer"])):
        roots = [root for kind in kinds for root in package.linked(main, kind)]
        draft.appendix(heading, (writer.text(block) for root in roots for block in root.iter("p")))
    return Reading([draft.document(title)], writer.inserted.reading().left_out)


class _Writer:
    def __init__(self, package: Package, main: str, read_file: ReadFile) -> None:
        self.draft = Draft()
        self.title = ""
        self.inserted = Bundle()
        self._package, self._links, self._read_file = package, package.links(main), read_file
        self._styles = Styles(package.linked(main, "styles"))
        self._numbering = Numbering(package.linked(main, "numbering"), self._styles)
        self._notes = {
            (f"{kind}Reference", note.get("id")): " ".join(map(self.text, note.iter("p")))
            for kind in ("footnote", "endnote")
            for root in package.linked(main, f"{kind}s")
            for note in root
        }

    def text(self, paragraph: "Element") -> str:
        return text_of(paragraph, self._styles)

    def write(self, parent: "Element") -> None:
        for block in _within(parent, "p", "tbl", "altChunk"):
            if block.tag == "p":
                self._paragraph(block)
            elif block.tag == "tbl":
                self._table(block)
            for link in block.iter("altChunk", "chart", "relIds"):
                self._linked(link)
            for note in block.iter("footnoteReference", "endnoteReference"):
                self.draft.paragraph(self._notes.pop((str(note.tag), note.get("id")), "").strip())

    def _linked(self, link: "Element") -> None:
        """A chart, a diagram, or a file that was inserted whole."""
        if (
            part := self._links.pop(link.get("r-id") or link.get("r-dm", ""), "")
        ) not in self._package:
            return
        if link.tag == "altChunk":
            content = self._package.content(part)
            suffix = next(
                (kind for kind, start in _INSERTED.items() if re.match(start, content)), ".txt"
            )
            read = partial(self._read_file, f"inserted{suffix}", content)
            for document in self.inserted.add(part, read):
                self.draft.paragraph(document.text)
        else:
            write = drawings.write_chart if link.tag == "chart" else drawings.write
            write(self._package.xml(part), self.draft)

    def _paragraph(self, paragraph: "Element") -> None:
        text, style = self._numbered(paragraph), self._styles.name(paragraph)
        if style == "title" and not self.title:
            self.title = one_line(text)
        if not style.startswith("toc "):  # A table of contents matches every query.
            self.draft.paragraph(text, self._styles.heading_level(paragraph))
        for box in _within(paragraph, "txbxContent"):
            self.write(box)

    def _numbered(self, paragraph: "Element") -> str:
        label, text = self._numbering.next(paragraph), self.text(paragraph).strip()
        return f"{label} {text}" if label and text else text

    def _table(self, table: "Element") -> None:
        rows = [row for row in _within(table, "tr") if row.find("trPr/del") is None]
        cells = [cell for row in rows for cell in _within(row, "tc")]
        if len(cells) == len(rows):  # It is only a frame.
            for element in cells:
                self.write(element)
            return
        grid: list[list[Cell]] = []
        for row in rows:
            above = grid[-1] if grid else []
            grid.append([Cell() for _ in range(int(setting(row, "trPr/gridBefore") or 0))])
            for element in _within(row, "tc"):
                column = len(grid[-1])
                merged = setting(element, "tcPr/vMerge") in ("", "continue") and above[column:]
                cell = above[column] if merged else Cell(self._cell_text(element))
                grid[-1] += [cell] * int(setting(element, "tcPr/gridSpan") or 1)
        repeats = (is_on(setting(row, "trPr/tblHeader")) for row in rows)
        self.draft.table(grid, next((at for at, does in enumerate(repeats) if not does), 0))

    def _cell_text(self, cell: "Element") -> str:
        """A table inside a cell is run together, so that the outer row stays one line."""
        texts = []
        for block in _within(cell, "p", "tbl"):
            if block.tag == "p":
                boxes = map(self._cell_text, _within(block, "txbxContent"))
                texts += [self._numbered(block), *boxes]
            else:
                rows = (map(self._cell_text, _within(row, "tc")) for row in _within(block, "tr"))
                texts.append("; ".join(", ".join(row) for row in rows))
        return one_line(" ".join(texts))


def _within(parent: "Element", *tags: str) -> Iterator["Element"]:
    """The outermost elements with these tags, through content controls and other wrappers."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in ("del", "moveFrom"):
            yield from _within(child, *tags)
