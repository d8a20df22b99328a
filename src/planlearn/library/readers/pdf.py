"""The text layer of a PDF, a part for each page."""

import re
import threading
from contextlib import closing

from planlearn.core.sentences import Span
from planlearn.core.source import Document, Part
from planlearn.core.text import shorten
from planlearn.library.readers.reading import MAX_TITLE_CHARS, Reading, UnreadableError, storable

_pdfium = threading.Lock()
"""PDFium is not thread-safe, even across documents."""


def read(content: bytes, name: str) -> Reading:
    with _pdfium:
        title, pages = _extract(content)
    if not any(pages):
        raise UnreadableError("it has no text layer (a scan?); run it through OCR first")
    parts, start = [], 0
    for number, page in enumerate(pages, start=1):
        parts.append(Part(Span(start, start + len(page)), locator=f"page {number}"))
        start += len(page) + 2
    blank = ", ".join(str(number) for number, page in enumerate(pages, start=1) if not page)
    first_line = next(filter(None, pages)).partition("\n")[0]
    title = title or (first_line if 3 < len(first_line) < 90 and first_line[0].isalpha() else name)
    document = Document(shorten(title, MAX_TITLE_CHARS), "\n\n".join(pages), parts)
    return Reading(
        [document], f"no text could be read on page {shorten(blank, 80)}" if blank else None
    )


def _extract(content: bytes) -> tuple[str, list[str]]:
    import pypdfium2

    try:
        pdf = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        raise UnreadableError(
            "it needs a password" if locked else "it is damaged, or not a PDF"
        ) from None
    pages = []
    with closing(pdf):
        for index in range(len(pdf)):
            try:
                with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
                    text = layer.get_text_range()
            except pypdfium2.PdfiumError:
                text = ""
            # PDFium marks a hyphen that only ends a line with U+FFFE or U+0002.
            pages.append(re.sub("[\ufffe\x02]", "", storable(text)).replace("\r\n", "\n").strip())
        title = storable(pdf.get_metadata_value("Title")).strip()
    placeholder = re.match(r"untitled|microsoft \w+ - |\(anonymous\)", title, re.IGNORECASE)
    return "" if placeholder else title, pages
