"""The characters of a page's text layer, with their places, joined into words."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from planlearn.formats.pdf.lines import LEFTWARDS, Word, is_level
from planlearn.formats.pdf.runs import runs_of, text_in
from planlearn.formats.symbols import is_private, shown
from planlearn.text.scripts import plain_forms
from planlearn.text.words import one_line

SOFT_HYPHEN = "\xad"
SLANTED = -1
"""In place of the quarter turns of text that is set at another angle."""

_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
_MARK = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670]")


class Letter(NamedTuple):
    """Or a run of them, which may be several words."""

    place: Word
    """As if it were upright."""
    after_space: bool


def letters_of(text_page: Any, strokes: Sequence[float]) -> dict[int, list[Letter]]:
    """By the quarter turns that they are set at. `strokes` are the heights of level lines."""
    from pypdfium2 import raw

    letters: dict[int, list[Letter]] = defaultdict(list)
    layer, matrix = text_page.raw, raw.FS_MATRIX()
    origin_x, origin_y = ctypes.c_double(), ctypes.c_double()
    # PDFium marks a hyphen that ends a line with U+0002 or U+FFFE.
    whole = re.sub("[\x02\ufffe]", SOFT_HYPHEN, text_in(text_page))
    turn, size, ended = 0, 0.0, -1
    for box in runs_of(layer, whole, sorted(strokes)):
        index, text = box.start, one_line(whole[box.start : box.stop])
        if is_private(text) or text in "¨ýþ":
            font = ctypes.create_string_buffer(200)
            raw.FPDFText_GetFontInfo(layer, index, font, len(font), None)
            text = shown(text, font.value.decode("latin-1"))
        if text.isspace():
            continue
        after_space, ended = index != ended or whole[index - 1] == SOFT_HYPHEN, box.stop
        if after_space:
            raw.FPDFText_GetMatrix(layer, index, matrix)
            turns = math.atan2(-matrix.b, matrix.a) / (math.pi / 2)
            turn = round(turns) % 4 if abs(turns - round(turns)) < 0.1 else SLANTED
            size = abs(raw.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.c, matrix.d)
        raw.FPDFText_GetCharOrigin(layer, index, origin_x, origin_y)
        left, top, right, bottom = box.left, -box.top, box.right, -box.bottom
        x, baseline = origin_x.value, -origin_y.value
        for _ in range(turn):
            left, top, right, bottom, x, baseline = top, -right, bottom, -left, baseline, -x
        # A box is only as tall as its glyph in some fonts, and others do not state their size.
        height = size if (bottom - top) / 2 < size < (bottom - top) * 12 else bottom - top + 1
        place = Word(text, left, baseline - 0.8 * height, right, baseline + 0.2 * height)
        letters[turn].append(Letter(place, after_space))
    return letters


def words_of(letters: list[Letter]) -> list[Word]:
    words: list[Word] = []
    spellings: list[list[Word]] = []
    for letter, after_space in letters:
        if words and not after_space and _adjoins(last := words[-1], letter):
            left, right = min(last.left, letter.left), max(last.right, letter.right)
            words[-1] = Word(_extended(last, letter), left, last.top, right, last.bottom)
            spellings[-1].append(letter)
        elif not _MARK.match(letter.text):
            words.append(letter)
            spellings.append([letter])
    return list(map(_mended, words, spellings))


def _adjoins(word: Word, letter: Word) -> bool:
    gap = max(letter.left - word.right, word.left - letter.right)
    return is_level(word, letter) and gap < (word.bottom - word.top) / 2


def _extended(word: Word, letter: Word) -> str:
    is_raised = word.bottom - letter.bottom > (word.bottom - word.top) / 5
    if is_raised and word.text[-1].isdigit() and (letter.text[0].isdigit() or letter.text in "-−"):
        # A footnote's number, or a power, must not become one more digit of the figure.
        return word.text + "^" * ("^" not in word.text) + letter.text
    return word.text + letter.text


def _mended(word: Word, letters: list[Word]) -> Word:
    if word.text.isascii():
        return word
    text = _from_the_right(letters) if LEFTWARDS.search(word.text) else word.text
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return word._replace(text=plain_forms(paired))


def _from_the_right(letters: list[Word]) -> str:
    """By where each glyph is, since PDFium turns some words round and not others."""
    glyphs: list[Word] = []
    for letter in letters:
        if glyphs and (_MARK.match(letter.text) or _is_one_glyph(glyphs[-1], letter)):
            text = glyphs[-1].text + letter.text
            is_turned = len(text) == 2 and text[0] in _ALEFS and text[1] == _LAM
            glyphs[-1] = glyphs[-1]._replace(text=text[::-1] if is_turned else text)
        else:
            glyphs.append(letter)
    texts = [glyph.text for glyph in sorted(glyphs, key=lambda one: -one.left - one.right)]
    drawn = "".join(
        "a" if LEFTWARDS.search(text) else "1" if text[0].isalnum() else "." for text in texts
    )
    for run in re.finditer(r"1[1.]*1", drawn):  # Digits and Latin letters run the other way.
        texts[run.start() : run.end()] = texts[run.start() : run.end()][::-1]
    return "".join(texts)


def _is_one_glyph(one: Word, other: Word) -> bool:
    return abs(one.left - other.left) < (one.bottom - one.top) / 100
