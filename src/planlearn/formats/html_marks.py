"""Rewrites a page so that its text alone says what a browser shows: no more, and no less."""

import re
from collections.abc import Iterator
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
    " or contains(@style, 'line-through')]"
)
_FIRSTS = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_FIRSTS |= {"lower-roman": "i", "upper-roman": "I", "decimal-leading-zero": "01", "decimal": "1"}
_FIRSTS |= dict.fromkeys(("none", "disc", "circle", "square"), "")
_LIST_STYLE = re.compile(rf"list-style(?:-type)?\s*:[^;]*?\b({'|'.join(_FIRSTS)})\b")
_STRUCK = re.compile(r"text-decoration[^;]*line-through")
_SHOWING = re.compile(r"(?i)(?<![\w-])(display|visibility)\s*:\s*([\w-]+)\s*(!\s*important)?")
_HIDDEN = ("none", "hidden", "collapse")
_ELSEWHERE = re.compile(r"(?i)^(?!.*(?:screen|\ball\b)).*print|max-(?:device-)?width|keyframes|mso")
"""The conditions that do not hold on a wide screen."""
_ALWAYS = re.compile(r"(?i)\s*(?:@layer.*|(?:@media\b|only|screen|all|print|[\s,])*)")
_FONT = re.compile(r"font-family:\s*['\"]?([^;,'\"]+)")


def make_plain(page: "HtmlElement") -> None:
    _hide(_apply_style_sheets(page))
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


def _apply_style_sheets(page: "HtmlElement") -> dict[tuple["HtmlElement", str], str]:
    """Only what changes the text. Gives the `display` and `visibility` that win the cascade."""
    from cssselect import HTMLTranslator, SelectorError, parse

    set_to: list[tuple[tuple[object, ...], HtmlElement, str, str]] = []

    def declare(element: "HtmlElement", declared: str, *rank: object, is_sure: bool = True) -> None:
        for name, value, important in _SHOWING.findall(declared.lower()):
            if is_sure or value not in _HIDDEN:
                set_to.append(((bool(important), *rank), element, name, value))

    for order, (selectors, declared, is_sure) in reversed(list(enumerate(_rules(page)))):
        found = _LIST_STYLE.search(declared) or _STRUCK.search(declared)
        with suppress(SelectorError):
            for selector in parse(selectors) if found or _SHOWING.search(declared) else ():
                if selector.pseudo_element:
                    continue
                for element in page.xpath(HTMLTranslator().selector_to_xpath(selector)):
                    declare(element, declared, 0, selector.specificity(), order, is_sure=is_sure)
                    if found:  # A later rule goes before an earlier one.
                        element.set("style", f"{element.get('style', '')};{found[0]}")
    for element in page.xpath("//*[@style]"):
        declare(element, element.get("style"), 1)
    set_to.sort(key=lambda one: one[0])
    return {(element, name): value for _, element, name, value in set_to}


def _rules(page: "HtmlElement") -> Iterator[tuple[str, str, bool]]:
    """Selectors and declarations, and whether they surely hold on a wide screen."""
    for sheet in page.iter("style"):
        opened = [sheet.get("media", "")]
        text = re.sub(r"(?s)/\*.*?\*/|<!--|-->", "", sheet.text or "")
        for before, brace in re.findall(r"([^{}]*)([{}]|$)", text):
            if brace == "{":
                opened.append(before.rpartition(";")[2])
            elif brace and len(opened) > 1:
                selectors = opened.pop()
                if not any(map(_ELSEWHERE.search, opened)):
                    yield selectors, before, all(map(_ALWAYS.fullmatch, opened))


def _hide(styles: dict[tuple["HtmlElement", str], str]) -> None:
    for (element, name), value in styles.items():
        if value not in _HIDDEN or element.tag in ("html", "body"):
            continue
        if name == "display":
            if element.getparent() is not None:
                element.drop_tree()
        elif all(styles.get((inner, name)) != "visible" for inner in element.iterdescendants()):
            element.text, element[:] = None, []  # It keeps its place, as a cell must.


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
