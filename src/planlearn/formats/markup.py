"""Plain text, Markdown and AsciiDoc. The document's text is the file's, untouched."""

import re
from collections.abc import Iterator
from itertools import pairwise

from planlearn.formats.reading import Heading, Reading, decode, sectioned
from planlearn.text.sentences import Span, readable

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(\w[\w-]*:.*?)\r?\n---[ \t]*\r?\n", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title:(.*)", re.MULTILINE)
_TITLE_LINE = re.compile(
    r"\s*(\w[^\r\n]{1,90}?)(?<![.!?:,;\s])[ \t]*(?:(?:\r\n|\r(?!\n)|\n)[ \t]*){2}"
)
_ASCIIDOC_HEADING = re.compile(r"(={1,6})[ \t]+(\S.*)")
_ASCIIDOC_FENCE = re.compile(r"(-{4,}|\.{4,}|/{4,}|```)")


def read_text(content: bytes, name: str) -> Reading:
    """A short first line that stands alone is taken as the title."""
    text = decode(content)
    title = _TITLE_LINE.match(text)
    return Reading([sectioned(text, title[1] if title else name, [])])


def read_markdown(content: bytes, name: str) -> Reading:
    text = decode(content)
    front = _FRONT_MATTER.match(text)
    headings = list(_markdown_headings(text, front.end() if front else 0))
    titled = _TITLE_FIELD.search(front[1]) if front else None
    title = (titled and titled[1].strip().strip("'\"")) or _title(headings, name)
    return Reading([sectioned(text, title, headings)])


def read_asciidoc(content: bytes, name: str) -> Reading:
    text = decode(content)
    headings = list(_asciidoc_headings(text))
    return Reading([sectioned(text, _title(headings, name), headings)])


def _title(headings: list[Heading], name: str) -> str:
    """The first heading, if it stands above all the others. Else each is only a section."""
    levels = [heading.level for heading in headings]
    above_all = levels and all(level > levels[0] for level in levels[1:])
    return headings[0].text or name if above_all and levels[0] <= 2 else name


def _markdown_headings(text: str, start: int) -> Iterator[Heading]:
    from markdown_it import MarkdownIt

    offsets = [line.start() for line in _LINE.finditer(text, start)] + [len(text)]
    tokens = MarkdownIt("commonmark").disable("inline").parse(text[start:])
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.map:
            span = Span(offsets[token.map[0]], offsets[token.map[1]])
            yield Heading(int(token.tag[1]), readable(inline.content), span)


def _asciidoc_headings(text: str) -> Iterator[Heading]:
    fence = None
    for line in _LINE.finditer(text):
        if found := _ASCIIDOC_FENCE.match(line[0]):
            fence = None if fence == found[1] else fence or found[1]
        elif fence is None and (found := _ASCIIDOC_HEADING.match(line[0])):
            yield Heading(len(found[1]), readable(found[2]), Span(*line.span()))
