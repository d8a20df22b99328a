"""A PDF, a part for each page: its text layer, or what OCR reads where it has none."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from planlearn.domain.source import Document, Part
from planlearn.formats import ocr, text_layer
from planlearn.formats.reading import (
    MAX_TITLE_CHARS,
    OnPage,
    Reading,
    UnreadableError,
    locked,
    own_title,
    storable,
)
from planlearn.formats.text_layer import SOFT_HYPHEN
from planlearn.text.sentences import Span
from planlearn.text.words import shorten, words

STAMP_CHARS = 150
"""A picture of a page may have this much real text on it: a number, or the scanner's name."""

_BROKEN_WORD = re.compile(rf"(?<!\w)(\w*){SOFT_HYPHEN}[\n ]?(\w*)")
_BROKEN_WIDE = re.compile("(?<=[\u3001\u3041-\u9fff\uff0c])\n(?=[\u3041-\u9fff][^\t\n]*$)", re.M)


def read(
    content: bytes, name: str, password: str | None, lost: Sequence[int], on_page: OnPage
) -> Reading:
    """`lost` are pages to pass over, since they ended an earlier attempt."""
    pages, unread = [], defaultdict(list)
    with closing(_open(content, password)) as pdf:
        title = own_title(pdf.get_metadata_value("Title"))
        for number in range(1, len(pdf) + 1):
            on_page(number)
            text, problem = ("", "damaged") if number in lost else _page(pdf, number - 1)
            pages.append(storable(text))
            if problem:
                unread[problem].append(str(number))
        on_page(None)
    left_out = "; ".join(
        f"page {shorten(', '.join(numbers), 80)} is {problem}"
        for problem, numbers in unread.items()
    )
    if not any(pages):
        raise UnreadableError(
            f"it is {next(iter(unread))}" if len(unread) == 1 else left_out or "it has no text"
        )
    pages = _unbroken(pages)
    parts, start = [], 0
    for number, page in enumerate(pages, start=1):
        parts.append(Part(Span(start, start + len(page)), locator=f"page {number}"))
        start += len(page) + 2
    # A first line is as often a stamp or a form's number, and the properties a file's.
    is_shown = title and " ".join(words(title)) in " ".join(words(next(filter(None, pages))))
    title = shorten(title if is_shown else name, MAX_TITLE_CHARS)
    return Reading([Document(title, "\n\n".join(pages), parts)], left_out or None)


def _open(content: bytes, password: str | None) -> Any:
    import pypdfium2

    # One password is given for a whole folder, and a file that only restricts printing takes none.
    for attempt in dict.fromkeys((None, password)):
        try:
            pdf = pypdfium2.PdfDocument(content, attempt)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_SECURITY:
                raise UnreadableError("it is locked by a certificate or by DRM") from None
            if error.err_code != pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise UnreadableError("it is damaged, or not a PDF") from None
        else:
            pdf.init_forms()
            return pdf
    raise locked(password)


def _page(pdf: Any, index: int) -> tuple[str, str | None]:
    """Its text, and what it is if not all of that could be read."""
    import pypdfium2

    try:
        if pdf.formenv:  # What was filled in is not page text until it is flattened.
            with closing(pdf[index]) as page:
                pypdfium2.raw.FPDFPage_Flatten(page, pypdfium2.raw.FLAT_NORMALDISPLAY)
        with closing(pdf[index]) as page:
            text = text_layer.read(page)
            if len(text) > STAMP_CHARS or not _is_a_picture(page, text):
                return text, None
            if not ocr.is_installed():
                return text, f"a scan, with no text layer ({ocr.HOW_TO_GET})"
            seen, legible = ocr.read(page)
            if len(seen) > len(text):
                return seen, None if legible else "a scan of which OCR could read only some"
            return text, None if text else "a picture in which OCR found no text"
    except pypdfium2.PdfiumError:
        return "", "damaged"


def _is_a_picture(page: Any, text: str) -> bool:
    """Whether it shows more than its text layer says. A blank page does not."""
    from pypdfium2 import raw

    if not text:
        return any(True for _ in page.get_objects()) and page.render(0.5).to_numpy().min() < 200
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _unbroken(pages: list[str]) -> list[str]:
    """Joins the words that line ends broke. A hyphen stays if the document has it elsewhere."""
    compounds = set(re.findall(r"\b\w+-\w+", " ".join(pages).lower()))

    def join(found: re.Match[str]) -> str:
        hyphenated = f"{found[1]}-{found[2]}"
        is_a_code = not (found[1][-1:].isalpha() and found[2][:1].islower())
        return hyphenated if is_a_code or hyphenated.lower() in compounds else found[1] + found[2]

    return [_BROKEN_WIDE.sub("", _BROKEN_WORD.sub(join, page)) for page in pages]
