"""Saved HTML: all the text that a reader would see, without the site's navigation.

A main-text extractor would guess what to drop, and in someone's own file a wrong guess loses facts.
"""

import re
from typing import TYPE_CHECKING

from planlearn.formats.draft import Cell, Draft
from planlearn.formats.html_marks import make_plain
from planlearn.formats.reading import Reading, UnreadableError, decode
from planlearn.text.words import one_line

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_SPAN = 100

_BLOCK = re.compile(
    r"p|div|li|dt|dd|t[rdh]|h[1-6]|pre|blockquote|section|article|main|header|footer|aside|table"
    r"|ul|ol|figcaption|caption|address|hr|details|summary"
)
_CHARSET = re.compile(rb"""(?:charset|encoding)=["']?([\w-]+)""", re.IGNORECASE)
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)


def read(content: bytes, name: str) -> Reading:
    draft = Draft()
    title = write(text_of(content), draft)
    tops = [heading.text for heading in draft.headings if heading.level == 1]
    title = tops[0] if len(tops) == 1 and (not title or tops[0] in title) else title or name
    return Reading([draft.document(title)])


def text_of(content: bytes) -> str:
    charset = _CHARSET.search(content[:2000])
    return decode(content, charset[1].decode() if charset else None)


def write(markup: str, draft: Draft) -> str:
    """Add a page's text to the draft. Returns its title."""
    from lxml import etree, html

    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        # XHTML's <title/> is empty, but to an HTML parser it runs to the end of the page.
        page = html.document_fromstring(_SELF_CLOSED.sub("", markup).encode(), parser)
    except etree.ParserError:
        raise UnreadableError("it is empty") from None
    title = one_line(page.findtext("head/title") or "")
    make_plain(page)
    _write_blocks(page, draft)
    return title


def _write_blocks(page: "HtmlElement", draft: Draft) -> None:
    from lxml import etree

    pending: list[str] = []
    level = 0
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        tag, opens = str(element.tag), event == "start"
        is_heading = re.fullmatch(r"h[1-6]", tag)
        if is_heading or (_BLOCK.fullmatch(tag) and not level):
            draft.paragraph(one_line("".join(pending)), level)
            pending.clear()
            level = int(tag[1]) if is_heading and opens else 0
        elif tag == "br" or _BLOCK.fullmatch(tag):
            pending.append(" ")
        if opens and tag == "table" and _holds_data(element):
            _write_table(element, draft)
            walk.skip_subtree()
        elif opens and tag == "pre":
            draft.paragraph(_text(element))
            walk.skip_subtree()
        else:
            pending.append((element.text if opens else element.tail) or "")
    draft.paragraph(one_line("".join(pending)))


def _holds_data(table: "HtmlElement") -> bool:
    """Mail and older pages are laid out with tables, which hold whole articles."""
    if table.xpath(".//table | .//td//h1 | .//td//h2 | .//td[count(p) > 5]"):
        return False
    return bool(table.xpath(".//tr[count(td | th) > 1]"))


def _write_table(table: "HtmlElement", draft: Draft) -> None:
    for caption in table.iter("caption"):
        draft.paragraph(one_line(_text(caption)))
    rows = list(table.iter("tr"))
    grid: list[dict[int, Cell]] = [{} for _ in rows]
    for index, row in enumerate(rows):
        column = 0
        for element in row.iter("td", "th"):
            while column in grid[index]:
                column += 1
            cell, columns = Cell(_text(element)), range(column, column + _span(element, "colspan"))
            for covered in grid[index : index + _span(element, "rowspan")]:
                covered.update(dict.fromkeys(columns, cell))
    is_data = "td[normalize-space()][not(ancestor::thead)]"
    header_rows = next((index for index, row in enumerate(rows) if row.xpath(is_data)), 0)
    draft.table(
        [[row.get(at) or Cell() for at in range(max(row, default=-1) + 1)] for row in grid],
        sum(bool(_text(row).strip()) for row in rows[:header_rows]),
    )


def _span(cell: "HtmlElement", attribute: str) -> int:
    found = re.match(r"\s*([1-9][0-9]{0,5})", cell.get(attribute) or "")
    return min(int(found[1]), MAX_SPAN) if found else 1


def _text(element: "HtmlElement") -> str:
    from lxml import etree

    pieces = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if event == "start":
            pieces.append(inner.text or "")
        elif inner is not element:
            breaks = inner.tag == "br" or bool(_BLOCK.fullmatch(str(inner.tag)))
            pieces.append("\n" * breaks + (inner.tail or ""))
    return "".join(pieces)
