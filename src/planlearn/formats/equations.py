"""An equation on one line, from Word's markup or from MathML: 1/3, 10^6, √(a+b)."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_LAYOUTS = {
    **dict.fromkeys(("f", "mfrac"), " {}/{}"),  # The space keeps 2 and 1/3 from being 21/3.
    **dict.fromkeys(("sSup", "msup", "mover", "limUpp"), "{}^{}"),
    **dict.fromkeys(("sSub", "msub", "munder", "limLow"), "{}_{}"),
    **dict.fromkeys(("sSubSup", "msubsup", "munderover"), "{}_{}^{}"),
    "sPre": "_{}^{} {}",
    "rad": " {}√{}",
    "mroot": " {1}√{0}",
    "nary": "_{}^{} {}",
    "func": "{} {}",
}
_SEPARATORS = {"m": "; ", "eqArr": "; ", "mtable": "; ", "mr": ", ", "mtr": ", ", "d": ", "}
_UNSEEN = ("del", "annotation", "annotation-xml", "phant", "mphantom")


def linear(element: "Element") -> str:
    tag = str(element.tag).rpartition(":")[2]
    if tag in _UNSEEN or not len(element):
        return "" if tag in _UNSEEN else (element.text or "").strip("\n")
    marks = {str(mark.tag): mark.get("val", "") for mark in element.iterfind(f"{tag}Pr/*")}
    parts = [linear(child) for child in element if not str(child.tag).endswith("Pr")]
    return laid_out(tag, parts, marks)


def laid_out(tag: str, parts: Sequence[str], marks: dict[str, str]) -> str:
    """`marks` are the element's own characters, such as its brackets."""
    text = _SEPARATORS.get(tag, "").join(parts)
    if (layout := _LAYOUTS.get(tag)) and layout.count("{") == len(parts):
        text = layout.format(*map(_bracketed, parts))
    if tag in ("d", "mfenced"):
        return marks.get("begChr", "(") + text + marks.get("endChr", ")")
    if tag == "nary":
        return marks.get("chr", "∫") + text
    return f"√{_bracketed(text)}" if tag == "msqrt" else text


def _bracketed(part: str) -> str:
    part = part.strip()
    return part if re.fullmatch(r"[-−]?[\w.,]*|\([^()]*\)", part) else f"({part})"
