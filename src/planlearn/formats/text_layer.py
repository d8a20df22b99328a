"""The text that a PDF page holds as characters."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, pairwise
from typing import Any

from planlearn.formats.layout import arrange
from planlearn.formats.lines import Word, is_level
from planlearn.text.scripts import plain_forms

SOFT_HYPHEN = "\xad"

_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_ILLEGIBLE = re.compile(rf"{_UNMAPPED.pattern}|\.{{5,}}$")
_BULLET = re.compile("[\uf000-\uf0ff]")  # Where the Symbol and Wingdings fonts keep theirs.
_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
_MARK = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]")


def read(page: Any) -> str:
    """Empty when there is none, or when its font does not say which letters it draws."""
    with closing(page.get_textpage()) as layer:
        by_turn = _words(layer.raw)
        words = [word for turn in by_turn.values() for word in turn]
        letters = "".join(word.text for word in words)
        if len(_UNMAPPED.findall(letters)) > len(letters) / 3:
            return ""
        if _is_vertical(words):  # PDFium's own order is right for that.
            return str(layer.get_text_range()).replace("\r\n", "\n")
    turns = sorted(by_turn.values(), key=len, reverse=True)
    return "\n\n".join(arrange(_legible(turn)) for turn in turns).strip("\n")


def _legible(words: list[Word]) -> list[Word]:
    """Without glyphs that are no letter, and the dots that lead the eye to a figure."""
    kept = []
    for is_dots, run in groupby(words, lambda word: not word.text.strip(".…")):
        if len(found := list(run)) < 4 or not is_dots:
            kept += found
    texts = (
        "•" if _BULLET.fullmatch(word.text) else _ILLEGIBLE.sub("", word.text) for word in kept
    )
    return [word._replace(text=text) for word, text in zip(kept, texts, strict=True) if text]


def _is_vertical(words: list[Word]) -> bool:
    stacked = sum(
        len(a.text) == 1 and a.text > "\u3000" and abs(a.left - b.left) < 1 and b.top > a.top
        for a, b in pairwise(words)
    )
    return stacked > len(words) / 2


def _words(layer: Any) -> dict[int, list[Word]]:
    """By the quarter turns that they are set at, each placed as if it were upright."""
    words: dict[int, list[Word]] = defaultdict(list)
    for turn, letter, after_space in _letters(layer):
        last = words[turn][-1] if words[turn] and not after_space else None
        if last and _adjoins(last, letter):
            left, right = min(last.left, letter.left), max(last.right, letter.right)
            words[turn][-1] = Word(_extended(last, letter), left, last.top, right, last.bottom)
        elif not _MARK.match(letter.text):
            words[turn].append(letter)
    return {turn: [_mended(word) for word in found] for turn, found in words.items()}


def _letters(layer: Any) -> Iterator[tuple[int, Word, bool]]:
    """Each with its quarter turns, and whether a space is before it."""
    from pypdfium2 import raw

    box, matrix = raw.FS_RECTF(), raw.FS_MATRIX()
    origin_x, origin_y = ctypes.c_double(), ctypes.c_double()
    turn, size, after_space = 0, 0.0, True
    for index in range(raw.FPDFText_CountChars(layer)):
        code = raw.FPDFText_GetUnicode(layer, index)
        # PDFium marks a hyphen that ends a line with U+0002 or U+FFFE.
        text = SOFT_HYPHEN if code in (2, 0xFFFE) else chr(min(code, 0x10FFFF))
        if text.isspace() or not raw.FPDFText_GetLooseCharBox(layer, index, box):
            after_space = True
            continue
        if after_space:
            raw.FPDFText_GetMatrix(layer, index, matrix)
            turn = round(math.atan2(-matrix.b, matrix.a) / (math.pi / 2)) % 4
            size = abs(raw.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.c, matrix.d)
        raw.FPDFText_GetCharOrigin(layer, index, origin_x, origin_y)
        left, top, right, bottom = box.left, -box.top, box.right, -box.bottom
        x, baseline = origin_x.value, -origin_y.value
        for _ in range(turn):
            left, top, right, bottom, x, baseline = top, -right, bottom, -left, baseline, -x
        # A box is only as tall as its glyph in some fonts, and others do not state their size.
        height = size if (bottom - top) / 2 < size < (bottom - top) * 12 else bottom - top + 1
        yield (
            turn,
            Word(text, left, baseline - 0.8 * height, right, baseline + 0.2 * height),
            after_space,
        )
        after_space = text == SOFT_HYPHEN


def _adjoins(word: Word, letter: Word) -> bool:
    gap = max(letter.left - word.right, word.left - letter.right)
    return is_level(word, letter) and gap < (word.bottom - word.top) / 2


def _extended(word: Word, letter: Word) -> str:
    height, last = word.bottom - word.top, word.text[-1]
    if letter.text.isdigit() and last.isdigit() and word.bottom - letter.bottom > height / 5:
        # A footnote's number, or a power, must not become one more digit of the figure.
        return word.text + "^" * ("^" not in word.text) + letter.text
    if letter.text == _LAM and last in _ALEFS and abs(letter.left - word.left) < height / 100:
        # Lam and alef are one glyph, and PDFium turns its two letters round with the line.
        return word.text[:-1] + _LAM + last
    return word.text + letter.text


def _mended(word: Word) -> Word:
    if word.text.isascii():
        return word
    paired = word.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return word._replace(text=plain_forms(paired))
