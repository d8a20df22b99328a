"""A PDF, placed by clause and page: its text layer, or what OCR reads where it has none."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from planlearn.domain.source import Document, Part
from planlearn.formats.pdf import marks, ocr, text_layer
from planlearn.formats.pdf.damage import is_damaged
from planlearn.formats.pdf.flow import flowed
from planlearn.formats.pdf.hyphens import unbroken
from planlearn.formats.pdf.outline import parts_of
from planlearn.formats.pdf.text_layer import Page
from planlearn.formats.reading import (
    MAX_TITLE_CHARS,
    OnPage,
    Reading,
    UnreadableError,
    locked,
    own_title,
    storable,
)
from planlearn.text.sentences import Span
from planlearn.text.words import shorten, words

STAMP_CHARS = 150
"""A picture of a page may have this much real text on it: a number, or the scanner's name."""


def read(
    content: bytes, name: str, password: str | None, lost: Sequence[int], on_page: OnPage
) -> Reading:
    """`lost` are pages to pass over, since they ended an earlier attempt."""
    pages, unread = [], defaultdict(list)
    with closing(opened(content, password)) as pdf:
        title = own_title(pdf.get_metadata_value("Title"))
        for number in range(1, len(pdf) + 1):
            on_page(number)
            page, problem = (Page(), "damaged") if number in lost else _page(pdf, number - 1)
            pages.append(page)
            if problem:
                unread[problem].append(str(number))
        on_page(None)
    left_out = "; ".join(
        f"page {shorten(', '.join(numbers), 80)} is {problem}"
        for problem, numbers in unread.items()
    )
    if not any(page.text or page.asides or page.comments for page in pages):
        raise UnreadableError(
            f"it is {next(iter(unread))}" if len(unread) == 1 else left_out or "it has no text"
        )
    # A first line is as often a stamp or a form's number, and the properties a file's.
    first = next((page.text for page in pages if page.text), "")
    is_shown = title and " ".join(words(title)) in " ".join(words(first))
    title = shorten(title if is_shown else name, MAX_TITLE_CHARS)
    return Reading([_document(title, pages)], left_out or None)


def _document(title: str, pages: list[Page]) -> Document:
    text, spans, comments = "", [], []
    for number, (page, own) in enumerate(zip(pages, unbroken(flowed(pages)), strict=True), start=1):
        start, text = len(text), text + storable(own)
        spans.append(Span(start, len(text)))
        for comment in page.comments:
            start, text = len(text) + 2, f"{text}\n\nComment: {storable(comment)}"
            comments.append(Part(Span(start, len(text)), locator=f"comment, page {number}"))
        text += "\n\n" * (number < len(pages))
    sizes = {line: size for page in pages for line, size in page.sizes.items()}
    parts = [*parts_of(text, spans, sizes), *comments]
    return Document(title, text, sorted(parts, key=lambda part: part.span))


def opened(content: bytes, password: str | None) -> Any:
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


def _page(pdf: Any, index: int) -> tuple[Page, str | None]:
    """And what it is, if not all of it could be read."""
    import pypdfium2

    try:
        with closing(pdf[index]) as page:
            found = marks.take(pdf, page)
            problem = "damaged" if is_damaged(pdf, index, _is_bare(page)) else None
            if not pdf.formenv:
                return _read(page, found, problem)
            # What was filled in is not page text until it is flattened, and opened again.
            pypdfium2.raw.FPDFPage_Flatten(page, pypdfium2.raw.FLAT_NORMALDISPLAY)
        with closing(pdf[index]) as page:
            return _read(page, found, problem)
    except pypdfium2.PdfiumError:
        return Page(), "damaged"


def _read(page: Any, found: marks.Marks, problem: str | None) -> tuple[Page, str | None]:
    layer = text_layer.read(page, found)
    if problem or len(layer.text) > STAMP_CHARS or not _is_a_picture(page, layer):
        return layer, problem
    if not ocr.is_installed():
        return layer, f"a scan, with no text layer ({ocr.HOW_TO_GET})"
    seen, legible = ocr.read(page)
    if len(seen) > len(layer.text):
        problem = None if legible else "a scan of which OCR could read only some"
        return Page(seen, comments=layer.comments), problem
    return layer, None if layer.text else "a picture in which OCR found no text"


def _is_bare(page: Any) -> bool:
    return next(page.get_objects(), None) is None


def _is_a_picture(page: Any, layer: Page) -> bool:
    """Whether it shows more than its text layer says. A blank page does not."""
    from pypdfium2 import raw

    if not (layer.text or layer.asides):
        return not _is_bare(page) and page.render(0.5).to_numpy().min() < 200
    images = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
    return bool(covered > page.get_width() * page.get_height() / 2)
