"""The text that a PDF page holds as characters."""

import re
from contextlib import closing
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from statistics import median
from typing import Any

from planlearn.formats.pdf.layout import arrange
from planlearn.formats.pdf.letters import SLANTED, letters_of, words_of
from planlearn.formats.pdf.lines import Word, each
from planlearn.formats.pdf.marks import Marks, struck

MARGIN = 0.14
"""Of a page's height."""

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_ILLEGIBLE = re.compile(rf"{_UNMAPPED.pattern}|\.{{5,}}$")
_BULLET = re.compile("[\uf000-\uf0ff]")  # Where the Symbol and Wingdings fonts keep theirs.


@dataclass
class Page:
    text: str = ""
    asides: list[str] = field(default_factory=list)
    """What is no part of the text's flow, such as a watermark."""
    comments: list[str] = field(default_factory=list)
    sizes: dict[str, float] = field(default_factory=dict)
    """That of the type, for each line."""
    in_margins: set[str] = field(default_factory=set)
    """The words near the top and the bottom."""


def read(page: Any, marks: Marks) -> Page:
    """It has no text if there is none, or if its font does not say which letters it draws."""
    with closing(page.get_textpage()) as layer:
        letters = letters_of(layer, [-stroke.y for stroke in marks.strokes])
        slanted = "".join(" " * gap + one.text for one, gap in letters.pop(SLANTED, []))
        gone = struck([letter.place for letter in letters.get(0, [])], marks.strokes)
        turns = {
            turn: words_of([one for one in found if one.place not in gone] if gone else found)
            for turn, found in letters.items()
        }
        words = [word for turn in turns.values() for word in turn]
        spelled = "".join(word.text for word in words).replace(" ", "")
        if len(_UNMAPPED.findall(spelled)) > len(spelled) / 3:
            return Page(comments=marks.comments)
        if _is_vertical(words):  # PDFium's own order is right for that.
            return Page(str(layer.get_text_range()).replace("\r\n", "\n"), [], marks.comments)
    for box in marks.boxes:
        _insert(box, turns.setdefault(0, []))
    main, *others = sorted(map(_legible, turns.values()), key=_count, reverse=True) or [[]]
    over = _stamped_over(main)
    main = [word for word in main if word not in over]
    asides = [*map(arrange, others), " ".join(word.text for word in over), slanted.strip()]
    lines = (list(line) for _, line in groupby(main, lambda word: round(word.bottom)))
    sizes = {" ".join(w.text for w in line): min(w.bottom - w.top for w in line) for line in lines}
    _, bottom, _, top = page.get_bbox()
    inner = range(round(-top + MARGIN * (top - bottom)), round(-bottom - MARGIN * (top - bottom)))
    in_margins = {*" ".join(w.text for w in main if round(w.bottom) not in inner).split()}
    return Page(arrange(main), list(filter(None, asides)), marks.comments, sizes, in_margins)


def _count(words: list[Word]) -> int:
    return sum(word.words for word in words)


def _insert(box: Word, words: list[Word]) -> None:
    """A tick box goes on the line of the word that is nearest to it."""
    level = [word for word in words if word.top < box.bottom and box.top < word.bottom]
    middle = box.top + box.bottom

    def distance(word: Word) -> float:
        across = max(word.left - box.right, box.left - word.right)
        return across + 2 * abs(word.top + word.bottom - middle)

    if (label := min(level, key=distance, default=None)) is None:
        words.append(box)
        return
    at = words.index(label) + (label.left < box.left)
    words.insert(at, Word(box.text, box.left + 1, label.top, box.right - 1, label.bottom))


def _stamped_over(words: list[Word]) -> list[Word]:
    """Words in huge type that lie over others."""
    usual = median([word.bottom - word.top for word in each(words)] or [0])
    huge = [word for word in words if word.bottom - word.top > 3 * usual and word.text[1:]]
    return [
        big
        for big in huge
        if sum(
            w.words
            for w in words
            if big.left < w.right and w.left < big.right and big.top < w.top < w.bottom < big.bottom
        )
        > 2
    ]


def _legible(words: list[Word]) -> list[Word]:
    """Without glyphs that are no letter, and the dots that lead the eye to a figure."""
    kept = []
    for is_dots, run in groupby(words, lambda word: not word.text.strip(".…")):
        if len(found := list(run)) < 4 or not is_dots:
            kept += found
    texts = (
        "•" if _BULLET.fullmatch(word.text) else _ILLEGIBLE.sub("", word.text) for word in kept
    )
    return [Word(text, *word[1:]) for word, text in zip(kept, texts, strict=True) if text]


def _is_vertical(words: list[Word]) -> bool:
    stacked = sum(
        len(a.text) == 1 and a.text > "\u3000" and abs(a.left - b.left) < 1 and b.top > a.top
        for a, b in pairwise(words)
    )
    return stacked > _count(words) / 2
