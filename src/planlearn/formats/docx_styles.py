"""What Word works out from styles: which paragraphs are headings, and the numbers of clauses."""

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from planlearn.formats.labels import spelled
from planlearn.formats.symbols import TICKED, UNTICKED, shown

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_FIRSTS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_FIRSTS |= {"decimalZero": "01"}


def setting(element: "Element | None", path: str) -> str | None:
    """None when it is not set, and empty when it is set with no value."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "")


def is_on(value: str | None) -> bool:
    return value in ("", "1", "true", "on")


def font_of(run: "Element") -> str:
    fonts = run.find("rPr/rFonts")
    return "" if fonts is None else fonts.get("ascii") or fonts.get("hAnsi") or ""


class Styles:
    def __init__(self, roots: list["Element"]) -> None:
        self._by_id = {
            style.get("styleId"): style for root in roots for style in root.iter("style")
        }

    def lineage(self, element: "Element") -> list["Element"]:
        """A paragraph or a run, its style, and the styles that one is based on."""
        lineage = [element]
        style_id = setting(element, "rPr/rStyle" if element.tag == "r" else "pPr/pStyle")
        while style_id and (style := self._by_id.get(style_id)) not in (None, *lineage):
            assert style is not None
            lineage.append(style)
            style_id = setting(style, "basedOn")
        return lineage

    def inherited(self, paragraph: "Element", path: str) -> str | None:
        return next(filter(None, (setting(one, path) for one in self.lineage(paragraph))), None)

    def name(self, paragraph: "Element") -> str:
        """Built-in styles have English names in the file, whatever language Word shows."""
        return (self.inherited(paragraph, "name") or "").lower()

    def heading_level(self, paragraph: "Element") -> int:
        if named := re.fullmatch(r"heading (\d)", self.name(paragraph)):
            return int(named[1])
        return (int(self.inherited(paragraph, "pPr/outlineLvl") or 9) + 1) % 10  # 9 is body text.


class Numbering:
    """A clause's number is not in its text, yet other clauses and people refer to it by that."""

    def __init__(self, roots: list["Element"], styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get("numId"): one for root in roots for one in root.iter("num")}
        self._kinds = {
            one.get("abstractNumId"): one for root in roots for one in root.iter("abstractNum")
        }
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def next(self, paragraph: "Element") -> str:
        """The label of this paragraph. Ask for each in turn."""
        list_id = self._styles.inherited(paragraph, "pPr/numPr/numId")
        depth = int(self._styles.inherited(paragraph, "pPr/numPr/ilvl") or 0)
        if (level := self._level(list_id, depth)) is None:
            return ""
        if setting(level, "numFmt") == "bullet":
            bullet = shown(setting(level, "lvlText") or "", font_of(level))
            return bullet if bullet in (TICKED, UNTICKED) else "•"
        # Lists of one kind count on from each other, unless one says where it starts.
        counts = self._counts[setting(self._lists[list_id], "abstractNumId")]
        restart = setting(self._lists[list_id], f"lvlOverride[@ilvl='{depth}']/startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart) - 1
        self._begun.add((list_id, depth))
        for above in range(depth + 1):
            start = int(setting(self._level(list_id, above), "start") or 0)
            counts[above] = counts[above] + (above == depth) if above in counts else start
        for deeper in range(depth + 1, 9):
            counts.pop(deeper, None)

        def spell(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            form = setting(self._level(list_id, at), "numFmt") or ""
            first = _FIRSTS.get(form, "1") if setting(level, "isLgl") is None else "1"
            return "" if form == "none" else spelled(counts.get(at, 1), first)

        return re.sub(r"%(\d)", spell, setting(level, "lvlText") or "")

    def _level(self, list_id: str | None, depth: int) -> "Element | None":
        if list_id is None or (own := self._lists.get(list_id)) is None:
            return None
        kind = self._kinds.get(setting(own, "abstractNumId"))
        places = [own] if kind is None else [own, kind]
        found = (level for place in places for level in place.iterfind(f".//lvl[@ilvl='{depth}']"))
        return next(found, None)
