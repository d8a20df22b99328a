"""An OpenDocument text as it would print, with nothing deleted or struck out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from planlearn.formats.draft import Cell, Draft
from planlearn.formats.equations import linear
from planlearn.formats.labels import spelled
from planlearn.formats.package import Package, beside
from planlearn.formats.reading import Reading, UnreadableError
from planlearn.formats.symbols import raised, shown, tick_box

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

MAX_REPEATS = 100

_MARKS = {"tab": " ", "s": " ", "line-break": "\n"}
_APART = ("annotation", "note", "text-box")
_UNSEEN = ("tracked-changes", "table-of-content", "forms", "title", "desc", "number", "binary-data")


def read(content: bytes, name: str) -> Reading:
    package, manifest = Package(content), "META-INF/manifest.xml"
    if manifest in package and b"encryption-data" in package.content(manifest):
        raise UnreadableError("it has a password; save a copy without one")
    roots = [
        package.xml("content.xml"),
        *map(package.xml, ["styles.xml"] * ("styles.xml" in package)),
    ]
    writer = _Writer(package, roots)
    for body in roots[0].iterfind("body/*"):
        writer.write(body)
    draft = writer.draft
    title = draft.title() or name
    for heading, path in (("Comments", "//annotation//p"), ("Page margins", "//master-page//p")):
        draft.appendix(heading, (writer.text(one) for root in roots for one in root.xpath(path)))
    return Reading([draft.document(title)])


class _Writer:
    def __init__(self, package: Package, roots: list["Element"]) -> None:
        self.draft = Draft()
        self._package = package
        styles = (one for root in roots for one in root.iter("style", "list-style"))
        self._styles = {style.get("name"): style for style in styles}
        self._outline = next((one for root in roots for one in root.iter("outline-style")), None)
        self._boxes = {box.get("id"): box for box in roots[0].iter("checkbox", "radio")}
        self._counts: dict[object, dict[int, int]] = defaultdict(dict)

    def write(self, parent: "Element") -> None:
        for block in parent:
            if block.tag in ("p", "h"):
                level = int(block.get("outline-level", 1)) * (block.tag == "h")
                self.draft.paragraph(self._numbered(block), level)
            elif block.tag == "table":
                rows = block.xpath("table-row | */table-row")
                header_rows = len(block.findall("table-header-rows/table-row"))
                self.draft.table([list(self._cells(row)) for row in rows], header_rows)
            elif block.tag not in _UNSEEN:
                self.write(block)
                continue
            for aside in block.xpath(".//note-body | .//text-box[not(ancestor::table)]"):
                self.write(aside)
            for link in block.iter("object"):
                for chart in self._embedded(link).iterfind("body/chart/chart"):
                    self.write(chart)

    def _embedded(self, link: "Element") -> "Element":
        part = beside("", f"{link.get('href')}/content.xml")
        return self._package.xml(part) if part in self._package else link

    def text(self, element: "Element") -> str:
        looks = self._looks(element)
        is_struck = looks.get("text-line-through-style", "none") != "none"
        if element.tag in _APART + _UNSEEN or is_struck or looks.get("display") == "none":
            return ""
        font = looks.get("font-name", "")
        text = self._own_text(element) or shown(element.text or "", font) + "".join(
            self.text(child) + shown(child.tail or "", font) for child in element
        )
        return raised(text) if re.match("super|[1-9]", looks.get("text-position", "")) else text

    def _own_text(self, element: "Element") -> str:
        if (box := self._boxes.get(element.get("control", ""))) is not None:
            is_ticked = (
                box.get("current-state") == "checked" or box.get("current-selected") == "true"
            )
            return f"{tick_box(is_ticked)} {box.get('label', '')}"
        if element.tag == "fieldmark" and element.get("type", "").endswith("FORMCHECKBOX"):
            return tick_box(bool(element.xpath("param[@name='Checkbox_Checked'][@value='true']")))
        if element.tag == "object":
            element = self._embedded(element)
        return linear(element) if element.tag == "math" else _MARKS.get(str(element.tag), "")

    def _looks(self, element: "Element") -> dict[str, str]:
        lineage: list[Element] = []
        name = element.get("style-name")
        while name and (style := self._styles.get(name)) is not None and style not in lineage:
            lineage.append(style)
            name = style.get("parent-style-name")
        looks = (one for style in lineage[::-1] for one in style.iterfind("text-properties"))
        return {key: value for one in looks for key, value in one.items()}

    def _cells(self, row: "Element") -> Iterator[Cell]:
        cell = Cell()
        spanned = 0
        for element in row:
            for _ in range(min(int(element.get("number-columns-repeated", 1)), MAX_REPEATS)):
                if (spanned := spanned - 1) <= 0:
                    blocks = element.xpath(
                        ".//*[self::p or self::h][not(ancestor::note | ancestor::annotation)]"
                    )
                    cell = Cell(" ".join(map(self._numbered, blocks)))
                    spanned = int(element.get("number-columns-spanned", 1))
                yield cell

    def _numbered(self, block: "Element") -> str:
        """Ask for each in turn."""
        item, lists = block.getparent(), list(block.iterancestors("list"))
        label = ""
        if item is not None and item.tag == "list-item" and item[0] is block:
            top = lists[-1]
            style = self._styles.get(top.get("style-name"))
            goes_on = top.get("continue-list") or top.get("continue-numbering") == "true"
            if not goes_on and next(top.iter("p", "h")) is block:
                self._counts.pop(style, None)
            label = self._label(style, len(lists), item.get("start-value"))
        elif block.tag == "h" and not lists and block.get("is-list-header") != "true":
            depth = int(block.get("outline-level", 1))
            label = self._label(self._outline, depth, block.get("start-value"))
        text = self.text(block).strip()
        return f"{label} {text}".lstrip() if text else ""

    def _label(self, style: "Element | None", depth: int, restart: str | None) -> str:
        levels = {} if style is None else {int(one.get("level", 0)): one for one in style}
        if (level := levels.get(depth)) is None or not level.get("num-format"):
            return "•" * (level is not None and "bullet" in str(level.tag))
        old = self._counts[style]
        starts = {at: int(one.get("start-value", 1)) for at, one in levels.items()}
        counts = self._counts[style] = {
            at: old.get(at, starts.get(at, 1)) for at in range(1, depth + 1)
        }
        counts[depth] = int(restart or counts[depth] + (depth in old))
        shown_levels = list(counts)[-int(level.get("display-levels", 1)) :]
        numbers = (
            spelled(counts[at], levels.get(at, level).get("num-format", "")) for at in shown_levels
        )
        return level.get("num-prefix", "") + ".".join(numbers) + level.get("num-suffix", "")
