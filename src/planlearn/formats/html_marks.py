"""Rewrites a page so that its text alone says what a browser shows: no more, and no less."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from planlearn.formats.equations import linear
from planlearn.formats.labels import spelled
from planlearn.formats.symbols import raised, shown, tick_box

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_UNSEEN = (
    "//script | //style | //noscript | //template | //svg | //nav | //head | //button | //rt"
    " | //option[not(@selected)] | //s | //strike | //del | //*[@hidden or @role='navigation'"
    " or contains(translate(@style, ' ', ''), 'display:none') or contains(@style, 'line-through')]"
)
_FIRSTS = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_FIRSTS |= {"lower-roman": "i", "upper-roman": "I", "decimal-leading-zero": "01", "decimal": "1"}
_FIRSTS |= dict.fromkeys(("none", "disc", "circle", "square"), "")
_LIST_STYLE = re.compile(rf"list-style(?:-type)?\s*:[^;]*?\b({'|'.join(_FIRSTS)})\b")
_STRUCK = re.compile(r"text-decoration[^;]*line-through")
_FONT = re.compile(r"font-family:\s*['\"]?([^;,'\"]+)")


def make_plain(page: "HtmlElement") -> None:
    _apply_style_sheets(page)
    for element in page.iter("ol"):
        _number(element)
    for element in page.xpath(_UNSEEN):
        if element.tag not in ("html", "body"):
            element.drop_tree()
    for element in list(page.iter("math")):
        text = linear(element)
        element.clear(keep_tail=True)
        element.text = text
    for element in page.xpath("//*[@face or contains(@style, 'font-family')][text()]"):
        styled = _FONT.search(element.get("style", ""))
        element.text = shown(element.text or "", styled[1] if styled else element.get("face", ""))
    for element in page.iter("sup"):
        if (text := element.text_content()) != raised(text):
            element.text = f"^{element.text or ''}"
    for element in page.iter("input"):
        if (kind := element.get("type", "text").lower()) in ("checkbox", "radio"):
            element.text = f" {tick_box('checked' in element.attrib)} "
        elif kind in ("text", "number", "date", "email", "tel"):
            element.text = f" {element.get('value', '')} "


def _apply_style_sheets(page: "HtmlElement") -> None:
    """Only what changes the text. A later rule goes before an earlier one."""
    from cssselect import SelectorError

    sheets = re.sub(r"(?s)/\*.*?\*/|<!--|-->", "", " ".join(page.xpath("//style/text()")))
    for rule in reversed(sheets.split("}")):
        before, _, declared = rule.rpartition("{")
        if found := _LIST_STYLE.search(declared) or _STRUCK.search(declared):
            with suppress(SelectorError):
                for element in page.cssselect(before.rpartition("{")[2]):
                    element.set("style", f"{element.get('style', '')};{found[0]}")


def _number(items: "HtmlElement") -> None:
    own = items.findall("li")
    step = -1 if "reversed" in items.attrib else 1
    number = _whole(items.get("start"), len(own) if step < 0 else 1)
    for item in own:
        number = _whole(item.get("value"), number)
        styled = _LIST_STYLE.search(f"{item.get('style')};{items.get('style')}")
        if first := _FIRSTS[styled[1]] if styled else item.get("type") or items.get("type") or "1":
            start = item
            while not (start.text or "").strip() and len(start) and start[0].tag in ("p", "div"):
                start = start[0]
            start.text = f"{spelled(number, first)}. {start.text or ''}"
        number += step


def _whole(written: str | None, otherwise: int) -> int:
    found = re.match(r"\s*(-?[0-9]{1,9})", written or "")
    return int(found[1]) if found else otherwise
