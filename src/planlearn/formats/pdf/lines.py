"""Words with their place on a page, joined into pieces of text and lines of those."""

import re
from functools import cached_property
from itertools import chain, groupby, pairwise
from statistics import median
from typing import NamedTuple

from planlearn.text.figures import is_figure

CELL_GAP = 0.7
"""In heights of the type. A wider gap than this may be between cells or columns."""
FIGURE_GAP = 0.45
"""Between two figures it takes less: only more than the space in 12 500."""
PROSE_CHARS = 22
SIGNS = "$", "€", "£", "¥"

LEFTWARDS = re.compile("[\u05d0-\u05ff\u0620-\u064a\u066e-\u06d3\ufb1d-\ufdff\ufe70-\ufefc]")
_RIGHTWARDS = re.compile("[A-Za-z]")
_WIDE = re.compile("[\u3000-\u9fff\uac00-\ud7af]")
_MARKER = re.compile(r"[•◦▪■●·*☐☑☒]|\(?(?:[a-z]|[ivx]+)\)|\d{1,2}(?:\.\d{1,2})*[.)]")
_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+|[-–]")


class Word(NamedTuple):
    """Or several, with spaces between. `top` is less than `bottom`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def words(self) -> int:
        return self.text.count(" ") + 1


def each(words: list[Word]) -> list[Word]:
    """Each as many times as it has words, for a median."""
    return list(chain.from_iterable([word] * word.words for word in words))


class Piece:
    """Words that follow each other with no wide gap: a cell, or a line of one column."""

    def __init__(self, words: list[Word], order: int) -> None:
        self.words = words
        self.order = order
        """When it was drawn."""
        _, self.left, self.top, self.right, self.bottom = words[0]
        if len(words) > 1:
            _, lefts, tops, rights, bottoms = zip(*each(words), strict=True)
            self.left, self.right = min(lefts), max(rights)
            self.top, self.bottom = median(tops), median(bottoms)
        self.height = self.bottom - self.top

    @cached_property
    def text(self) -> str:
        return text_of(self.words)

    @cached_property
    def is_figure(self) -> bool:
        return is_figure(self.text)

    @cached_property
    def is_prose(self) -> bool:
        text = " ".join(word.text for word in self.words)
        is_long = len(text) + len(_WIDE.findall(text)) >= PROSE_CHARS
        return is_long and sum(map(str.isalpha, text)) > (len(text) - text.count(" ")) / 2

    @property
    def reads_leftwards(self) -> bool:
        return any(LEFTWARDS.search(word.text) for word in self.words)


class Wrapped(Piece):
    """The lines of one cell, as tall as its row."""

    def __init__(self, lines: list[Piece], top: float, bottom: float) -> None:
        super().__init__([word for line in lines for word in line.words], lines[0].order)
        self.top, self.bottom, self.height = top, bottom, lines[0].height
        self.text = " ".join(line.text for line in lines)


Line = list[Piece]
"""From left to right."""


def is_level(one: Word | Piece, other: Word | Piece) -> bool:
    apart = abs(one.top + one.bottom - other.top - other.bottom) / 2
    return apart < 0.6 * min(one.bottom - one.top, other.bottom - other.top)


def _is_near(one: Word | Piece, other: Word | Piece) -> bool:
    gap = max(other.left - one.right, one.left - other.right)
    height = max(one.bottom - one.top, other.bottom - other.top)
    if not FIGURE_GAP * height <= gap < CELL_GAP * height:
        return gap < CELL_GAP * height
    return not (one.text[-1] in "0123456789)" and is_figure(other.text))


def pieces_of(words: list[Word]) -> list[Piece]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and is_level(runs[-1][-1], word) and _is_near(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    pieces: list[Piece] = []
    for piece in (Piece(run, order) for order, run in enumerate(runs)):
        if pieces and is_level(pieces[-1], piece) and _belongs_before(pieces[-1], piece):
            piece = Piece(pieces.pop().words + piece.words, piece.order)
        pieces.append(piece)
    return pieces


def lines_of(pieces: list[Piece]) -> list[Line]:
    levels: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if levels and is_level(levels[-1][0], piece):
            levels[-1].append(piece)
        else:
            levels.append([piece])
    return [_joined(sorted(level, key=lambda piece: piece.left)) for level in levels]


def _joined(level: list[Piece]) -> Line:
    line = level[:1]
    for piece in level[1:]:
        one = _is_near(line[-1], piece) or _belongs_before(line[-1], piece)
        if one and not isinstance(piece, Wrapped):
            line[-1] = Piece(line[-1].words + piece.words, piece.order)
        else:
            line.append(piece)
    return line


def _belongs_before(mark: Piece, piece: Piece) -> bool:
    """A bullet, a clause number or a currency sign stands apart, but is no cell."""
    if len(mark.words) > 1 or piece.left < mark.left:
        return False
    text, close = mark.words[0].text, piece.left - mark.right < 4 * piece.height
    if text in SIGNS:
        return True
    return close and bool(
        _MARKER.fullmatch(text) or (_CLAUSE.fullmatch(text) and each(piece.words)[3:])
    )


def text_of(words: list[Word]) -> str:
    """One line's words in the order that they are read, whichever way their script runs."""
    if len(words) == 1 and words[0].text.isascii():
        return words[0].text
    words = sorted(words, key=lambda word: word.left)
    letters = "".join(word.text for word in words)
    if leftwards := len(LEFTWARDS.findall(letters)):
        mostly = leftwards >= len(_RIGHTWARDS.findall(letters))
        against = _RIGHTWARDS if mostly else LEFTWARDS
        runs = groupby(words[:: -1 if mostly else 1], lambda word: bool(against.search(word.text)))
        words = [word for turned, run in runs for word in list(run)[:: -1 if turned else 1]]
    text = words[0].text
    for before, word in pairwise(words):
        gap = max(word.left - before.right, before.left - word.right)
        touching = abs(gap) < 0.05 * (word.bottom - word.top)
        text += ("" if touching else " ") + word.text
    # A bracket in text that runs leftwards is drawn as its mirror image, and may be stored so.
    return re.sub(r"^([^()]*)\)([^()]*)\(", r"\1(\2)", text) if leftwards else text
