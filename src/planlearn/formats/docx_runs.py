"""The characters that Word shows for a paragraph."""

import re
from typing import TYPE_CHECKING

from planlearn.formats.docx_styles import Styles, font_of, is_on, setting
from planlearn.formats.symbols import raised, shown, tick_box

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MARKS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = frozenset(("pPr", "rPr", "sdtPr", "del", "moveFrom", "txbxContent", "rt"))


def text_of(paragraph: "Element", styles: Styles) -> str:
    inherited = styles.lineage(paragraph)[1:]

    def text(element: "Element") -> str:
        if element.tag in _NOT_SHOWN:
            return ""
        own = _own_text(element) or "".join(map(text, element))
        return (
            _as_formatted(own, styles.lineage(element) + inherited) if element.tag == "r" else own
        )

    return re.sub(r"\^[-−–+\d]+(?:\^\d+)+", _one_power, text(paragraph))


def _one_power(found: re.Match[str]) -> str:
    """Word cuts runs anywhere."""
    return "^" + found[0].replace("^", "")


def _own_text(element: "Element") -> str:
    match element.tag:
        case "t":
            return element.text or ""
        case "sym":
            return shown(chr(int(element.get("char", "20"), 16)), element.get("font", ""))
        case "checkBox":
            state = setting(element, "checked")
            return tick_box(is_on(setting(element, "default") if state is None else state))
        case "ddList":
            choices = [entry.get("val", "") for entry in element.iter("listEntry")]
            chosen = int(setting(element, "result") or setting(element, "default") or 0)
            return "".join(choices[chosen : chosen + 1])
    return _MARKS.get(str(element.tag), "")


def _as_formatted(text: str, lineage: list["Element"]) -> str:
    """`lineage` is the run, and then the styles that it takes after."""
    looks = {
        look.tag: look.get("val", "") for one in lineage[::-1] for look in one.iterfind("rPr/*")
    }
    if any(is_on(looks.get(unseen)) for unseen in ("vanish", "strike", "dstrike")):
        return ""
    if lineage[0].find("sym") is None:
        text = shown(text, next(filter(None, map(font_of, lineage)), ""))
    is_lifted = (looks.get("position") or "0")[0] in "123456789"
    if is_lifted or looks.get("vertAlign") == "superscript":
        return "^" + text if text in ("-", "−", "–") else raised(text)
    return text
