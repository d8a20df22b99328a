"""Saved HTML: all the text that a reader would see, without the site's navigation.

A main-text extractor would guess what to drop, and in someone's own file a wrong guess loses facts.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from planlearn.core.sentences import Span
from planlearn.core.text import one_line
from planlearn.library.readers.reading import Heading, Reading, UnreadableError, decode, sectioned

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_UNSEEN = (
    "//script | //style | //noscript | //template | //svg | //nav | //head | //button | //select"
    " | //*[@hidden or @role='navigation' or contains(translate(@style, ' ', ''), 'display:none')]"
)
_BLOCK = re.compile(
    r"p|div|li|dt|dd|tr|h[1-6]|pre|blockquote|section|article|main|header|footer|aside|table|ul|ol"
    r"|figcaption|caption|address|hr"
)
_CHARSET = re.compile(rb"""(?:charset|encoding)=["']?([\w-]+)""", re.IGNORECASE)


def read(content: bytes, name: str) -> Reading:
    from lxml import etree, html

    charset = _CHARSET.search(content[:2000])
    declared = charset[1].decode().lower().replace("iso-8859-1", "cp1252") if charset else None
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        page = html.document_fromstring(decode(content, declared).encode(), parser)
    except etree.ParserError:
        raise UnreadableError("it is empty") from None
    title = one_line(page.findtext("head/title") or "")
    for element in page.xpath(_UNSEEN):
        if element.tag not in ("html", "body"):
            element.drop_tree()
    pieces, headings, end = [], [], 0
    for level, block in _blocks(page):
        if level:
            headings.append(Heading(level, block, Span(end, end + len(block))))
        pieces.append(block)
        end += len(block) + 2
    tops = [heading.text for heading in headings if heading.level == 1]
    title = tops[0] if len(tops) == 1 and (not title or tops[0] in title) else title or name
    return Reading([sectioned("\n\n".join(pieces), title, headings)])


def _blocks(page: "HtmlElement") -> Iterator[tuple[int, str]]:
    """Each run of text between block tags, with its heading level or zero. A row is one run."""
    from lxml import etree

    pending: list[str] = []
    rows_open = 0
    for event, element in etree.iterwalk(page, events=("start", "end")):
        tag = str(element.tag)
        simple_row = tag == "tr" and element.find(".//table") is None
        if _BLOCK.fullmatch(tag) and (simple_row or not rows_open):
            heading = event == "end" and re.fullmatch(r"h[1-6]", tag)
            if text := one_line("".join(pending).replace("\u200b", "")).strip("| "):
                yield int(tag[1]) if heading else 0, text
            pending.clear()
        elif tag in ("td", "th") and event == "end":
            pending.append(" | ")
        elif tag == "br" or _BLOCK.fullmatch(tag):
            pending.append(" ")
        if simple_row:
            rows_open += 1 if event == "start" else -1
        pending.append((element.text if event == "start" else element.tail) or "")
    if text := one_line("".join(pending)):
        yield 0, text
