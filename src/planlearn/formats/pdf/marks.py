"""What is put on a page besides its text: comments, tick boxes, and lines that strike it out."""

import ctypes
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from planlearn.formats.pdf.lines import Word
from planlearn.formats.symbols import tick_box
from planlearn.text.words import one_line

THICKEST_STROKE = 2.5


class Stroke(NamedTuple):
    """A level line. As for a word, `y` grows downwards."""

    left: float
    right: float
    y: float


@dataclass
class Marks:
    comments: list[str] = field(default_factory=list)
    boxes: list[Word] = field(default_factory=list)
    strokes: list[Stroke] = field(default_factory=list)


def take(pdf: Any, page: Any) -> Marks:
    """It hides the tick boxes, whose ticks would else become stray letters of the page."""
    from pypdfium2 import raw

    marks, box, quad = Marks(strokes=_drawn(page)), raw.FS_RECTF(), raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if not (annotation := raw.FPDFPage_GetAnnot(page, index)):
            continue
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            pass
        elif kind == raw.FPDF_ANNOT_WIDGET and _is_a_tick_box(pdf, annotation):
            raw.FPDFAnnot_GetRect(annotation, box)
            is_ticked = (_value(annotation, b"AS") or _value(annotation, b"V")) not in ("", "Off")
            marks.boxes.append(
                Word(tick_box(is_ticked), box.left, -box.top, box.right, -box.bottom)
            )
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif kind not in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            marks.comments += filter(None, [one_line(_value(annotation, b"Contents"))])
            strikes = kind == raw.FPDF_ANNOT_STRIKEOUT
            for number in range(raw.FPDFAnnot_CountAttachmentPoints(annotation) if strikes else 0):
                raw.FPDFAnnot_GetAttachmentPoints(annotation, number, quad)
                xs, ys = (quad.x1, quad.x2, quad.x3), (quad.y1, quad.y2, quad.y3)
                marks.strokes.append(Stroke(min(xs), max(xs), -(min(ys) + max(ys)) / 2))
        raw.FPDFPage_CloseAnnot(annotation)
    return marks


def _is_a_tick_box(pdf: Any, widget: Any) -> bool:
    from pypdfium2 import raw

    kinds = raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON
    return bool(pdf.formenv) and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, widget) in kinds


def _value(annotation: Any, key: bytes) -> str:
    from pypdfium2 import raw

    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _drawn(page: Any) -> list[Stroke]:
    from pypdfium2 import raw

    strokes, edges = [], [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        is_a_path = raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH
        if is_a_path and raw.FPDFPageObj_GetBounds(drawn, *edges):
            left, bottom, right, top = (edge.value for edge in edges)
            if top - bottom < THICKEST_STROKE < right - left:
                strokes.append(Stroke(left, right, -(top + bottom) / 2))
    return strokes


def struck(letters: list[Word], strokes: list[Stroke]) -> set[Word]:
    """The letters that a line runs through. A rule that only crosses some runs on past them."""
    by_middle: dict[int, list[Word]] = {}
    for letter in letters if strokes else []:
        by_middle.setdefault(round((letter.top + letter.bottom) / 2), []).append(letter)
    found = set()
    for left, right, y in strokes:
        through = [
            letter
            for middle in range(round(y) - 4, round(y) + 5)
            for letter in by_middle.get(middle, ())
            if left < (letter.left + letter.right) / 2 < right
            and abs(middle - y) < (letter.bottom - letter.top) / 5
        ]
        if sum(letter.right - letter.left for letter in through) > 0.55 * (right - left):
            starts, ends = [one.left for one in through], [one.right for one in through]
            if max(min(starts) - left, right - max(ends)) < through[0].bottom - through[0].top:
                found.update(through)
    return found
