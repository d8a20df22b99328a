"""A Word document as it would print with its tracked changes accepted."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from planlearn.formats.docx_styles import Numbering, Styles, setting
from planlearn.formats.draft import Cell, Draft
from planlearn.formats.package import Package
from planlearn.formats.reading import Reading, UnreadableError
from planlearn.text.words import one_line

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAX_HEADING_CHARS = 150
"""Contracts set whole clauses in a heading style, to number them."""

_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = frozenset(("pPr", "del", "moveFrom", "txbxContent", "rt"))


def read(content: bytes, name: str) -> Reading:
    package = Package(content)
    main = package.main_part
    if (body := package.xml(main).find("body")) is None:
        raise UnreadableError("it is not a Word document")
    writer = _Writer(package, main)
    writer.write(body)
    draft = writer.draft
    levels = [heading.level for heading in draft.headings]
    leads = levels and draft.headings[0].span.start == 0 and min(levels[1:], default=9) > levels[0]
    # The title in a file's properties is often left over from the one that it was copied from.
    title = writer.title or (draft.headings[0].text if leads else package.title) or name
    for heading, kinds in (("Comments", ["comments"]), ("Page margins", ["header", "footer"])):
        roots = [root for kind in kinds for root in package.linked(main, kind)]
        texts = [one_line(_text(block)) for root in roots for block in root.iter("p")]
        if texts := [text for text in dict.fromkeys(texts) if any(map(str.isalpha, text))]:
            draft.paragraph(heading, level=1)
            draft.paragraph("\n\n".join(texts))
    return Reading([draft.document(title)])


class _Writer:
    def __init__(self, package: Package, main: str) -> None:
        self.draft = Draft()
        self.title = ""
        self._styles = Styles(package.linked(main, "styles"))
        self._numbering = Numbering(package.linked(main, "numbering"), self._styles)
        self._notes = {
            (f"{kind}Reference", note.get("id")): " ".join(map(_text, note.iter("p")))
            for kind in ("footnote", "endnote")
            for root in package.linked(main, f"{kind}s")
            for note in root
        }

    def write(self, parent: "Element") -> None:
        for block in _within(parent, "p", "tbl"):
            if block.tag == "p":
                self._paragraph(block)
            else:
                self._table(block)
            for note in block.iter("footnoteReference", "endnoteReference"):
                self.draft.paragraph(self._notes.pop((str(note.tag), note.get("id")), "").strip())

    def _paragraph(self, paragraph: "Element") -> None:
        text, style = self._numbered(paragraph), self._styles.name(paragraph)
        if style == "title" and not self.title:
            self.title = one_line(text)
        if not style.startswith("toc "):  # A table of contents matches every query.
            level = self._styles.heading_level(paragraph)
            self.draft.paragraph(text, level if len(text) <= MAX_HEADING_CHARS else 0)
        for box in _within(paragraph, "txbxContent"):
            self.write(box)

    def _numbered(self, paragraph: "Element") -> str:
        label, text = self._numbering.next(paragraph), _text(paragraph).strip()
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
        repeats = (setting(row, "trPr/tblHeader") in ("", "1", "true") for row in rows)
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


def _text(element: "Element") -> str:
    if element.tag == "t":
        return element.text or ""
    if element.tag in _NOT_SHOWN or setting(element, "rPr/vanish") in ("", "1", "true"):
        return ""
    text = _MARKS.get(str(element.tag)) or "".join(map(_text, element))
    return "^" * (text[:1].isdigit() and _is_raised(element)) + text


def _is_raised(run: "Element") -> bool:
    lifted = (setting(run, "rPr/position") or "0")[0] in "123456789"
    return lifted or setting(run, "rPr/vertAlign") == "superscript"
