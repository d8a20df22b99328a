"""Reads a scanned page with RapidOCR, whose models come in its wheel."""

import math
import os
from functools import cache
from importlib.util import find_spec
from statistics import median
from typing import Any, NamedTuple

from planlearn.formats.pdf.layout import arrange
from planlearn.formats.pdf.lines import Word

HOW_TO_GET = "`pip install '.[ocr]'`, in a clone of planlearn, adds OCR"
LONG_SIDE_PIXELS = 2000
"""RapidOCR shrinks anything larger. For A4 it is 170 dpi."""
MAX_DPI = 300
SURE, LEGIBLE = 0.8, 0.6
"""RapidOCR's scores for a line."""
UPRIGHT = 0.7
"""With this share of its lines sure, a page is the right way up."""


class Line(NamedTuple):
    text: str
    score: float
    box: list[list[float]]
    """Its corners, clockwise from the top left."""

    @property
    def is_tall(self) -> bool:
        return math.dist(self.box[0], self.box[3]) > math.dist(self.box[0], self.box[1])


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def read(page: Any) -> tuple[str, bool]:
    """The text of a PDF page, whichever way up it was scanned, and whether most was legible."""
    scale = min(LONG_SIDE_PIXELS / max(page.get_size()), MAX_DPI / 72)
    best: list[Line] = []
    for rotation in (0, 180, 90, 270):
        lines = lines_in(page.render(scale, rotation=rotation).to_numpy())
        best = max(best, lines, key=_sure_share)
        if not lines or _sure_share(lines) > UPRIGHT:
            break
    if _sure_share(best) < UPRIGHT / 2:
        return "", False
    legible = [line for line in best if line.text and line.score > LEGIBLE]
    return arrange(_straightened(legible)) if legible else "", _sure_share(best) > UPRIGHT


def lines_in(image: Any) -> list[Line]:
    found = _engine()(image, text_score=0)
    if not getattr(found, "txts", None):
        return []
    return list(map(Line, map(str.strip, found.txts), found.scores, found.boxes.tolist()))


def _sure_share(lines: list[Line]) -> float:
    sure = [line for line in lines if line.score > SURE and not (line.is_tall and line.text[2:])]
    return len(sure) / max(len(lines), 1)


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    # Its classifier turns single lines over, which would hide that the page is upside down.
    return RapidOCR(params={"Global.use_cls": False, "Global.log_level": "critical"})


def _straightened(lines: list[Line]) -> list[Word]:
    """A page that was scanned askew would have a row's last cell level with the next row."""
    longest = sorted((line.box for line in lines), key=lambda box: box[0][0] - box[1][0])[:15]
    slope = median((b[1] - a[1]) / max(b[0] - a[0], 1) for a, b, *_ in longest)
    words = []
    for text, _, box in lines:
        xs, ys = [x + slope * y for x, y in box], [y - slope * x for x, y in box]
        margin = (max(ys) - min(ys)) / 8  # A box is drawn loosely around its text.
        words.append(
            Word(text, min(xs) + margin, min(ys) + margin, max(xs) - margin, max(ys) - margin)
        )
    return words
