"""Cuts a page's text layer into runs: the letters and words that plainly follow each other.

Asking PDFium about every letter takes many times as long as asking about the two ends of a word.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

SPACE = 0.05, 0.45
"""The gap that makes two words one run, in heights of their boxes. It is less than a cell's."""
LETTER = 0.15, 0.9
"""How wide a word's letters are on average, if it has no gap and was drawn in one place."""

_TOKEN = re.compile(r"(?P<word>[(“]?[A-Za-z][-A-Za-z’'/]*[,.;:)”]?)|[0-9]+(?:[,.][0-9]+)*|\S")


class Run(NamedTuple):
    """`start` and `stop` count the layer's characters. As in PDFium, `top` is above `bottom`."""

    start: int
    stop: int
    left: float
    top: float
    right: float
    bottom: float


def text_in(layer: Any) -> str:
    """With one character for each of the layer's."""
    from pypdfium2 import raw

    count = raw.FPDFText_CountChars(layer.raw)
    text: str = layer.get_text_range(errors="replace")
    if len(text) == count and "\ufffd" not in text:
        return text
    codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(count))
    return "".join(chr(min(code, 0x10FFFF)) for code in codes)


def runs_of(layer: Any, text: str, strokes: Sequence[float]) -> Iterator[Run]:
    """`strokes` are the heights of level lines, in order. What one crosses comes letter by letter,
    since only some of it may be struck out."""
    from pypdfium2 import raw

    box_of, first, last = raw.FPDFText_GetLooseCharBox, raw.FS_RECTF(), raw.FS_RECTF()
    begun = ended = 0
    held = 0.0, 0.0, 0.0, 0.0
    is_open = False
    for token in _TOKEN.finditer(text):
        start, stop = token.span()
        is_placed = box_of(layer, start, first) and box_of(layer, stop - 1, last)
        left, top, right, bottom = first.left, first.top, last.right, first.bottom
        height = top - bottom
        is_level = is_placed and top == last.top and bottom == last.bottom
        room = (stop - start) * height
        is_whole = is_level and LETTER[0] * room < right - left < LETTER[1] * room
        is_word = is_whole and token.lastgroup is not None
        is_next = is_open and is_word and start == ended + 1 and (top, bottom) == held[1::2]
        if is_next and SPACE[0] * height < left - held[2] < SPACE[1] * height:
            ended, held = stop, (held[0], top, right, bottom)
            continue
        if ended:
            yield Run(begun, ended, *held)
        if is_whole and bisect(strokes, bottom + height / 4) == bisect(strokes, top - height / 4):
            begun, ended, held, is_open = start, stop, (left, top, right, bottom), is_word
            continue
        ended, is_open = 0, False
        for index in range(start, stop):
            if box_of(layer, index, first):
                yield Run(index, index + 1, first.left, first.top, first.right, first.bottom)
    if ended:
        yield Run(begun, ended, *held)
