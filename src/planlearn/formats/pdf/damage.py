"""PDFium shows what it can of a page whose instructions are corrupt, and says nothing."""

import base64
import io
import re
import zlib
from contextlib import closing
from typing import Any

MAX_CHECKED_BYTES = 50 * 10**6

_NO_INSTRUCTIONS = re.compile(rb"[\x01-\x08\x80-\xff]|[)>\]]\s*T[jJ]\b")


def is_damaged(pdf: Any, index: int, shows_nothing: bool) -> bool:
    """Looks at a copy of the page, which PDFium writes in one plain way, and unlocked."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument.new()) as single:
        single.import_pages(pdf, [index])
        single.save(file := io.BytesIO())
    saved = file.getvalue()
    contents = re.findall(rb"/Contents\s*(\[[^\]]*\]|\d+ 0 R)", saved)
    for number in re.findall(rb"(\d+) 0 R", b" ".join(contents)):
        if stream := re.search(rb"\n%b 0 obj\s*(<<.*?>>)stream\r\n" % number, saved):
            data = saved[stream.end() : saved.find(b"\r\nendstream", stream.end())]
            try:
                instructions = _unpacked(stream[1], data)
            except (ValueError, zlib.error):
                return True
            if shows_nothing and _NO_INSTRUCTIONS.search(instructions):
                return True
    return False


def _unpacked(about: bytes, data: bytes) -> bytes:
    if b"/ASCII85Decode" in about:
        data = base64.a85decode(data.partition(b"~")[0])
    if b"/FlateDecode" not in about or not data.strip():
        return data * (b"/Filter" not in about)
    inflater = zlib.decompressobj()
    plain = inflater.decompress(data, MAX_CHECKED_BYTES)
    if not (
        inflater.eof or inflater.unconsumed_tail or data.rstrip(b"\r\n").endswith(b"\0\0\xff\xff")
    ):
        raise ValueError("it is cut short")
    return plain
