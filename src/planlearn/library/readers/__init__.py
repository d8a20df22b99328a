"""Turns the bytes of a file into documents."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

from planlearn.library.readers import html, isolation, jsonl, markup, pdf
from planlearn.library.readers.package import check_unpacked_size
from planlearn.library.readers.reading import OnPage, Reading, UnreadableError

VERSION = 1
"""Raise it when a reader changes, so that files are read again."""
MAX_FILE_BYTES = 200 * 10**6
MAX_LOST_PAGES = 3
"""A file is read again without the page that ended its reader, this many times at most."""

_READERS: dict[str, Callable[[bytes, str], Reading]] = {
    **dict.fromkeys((".txt", ".text", ".rst"), markup.read_text),
    **dict.fromkeys((".md", ".markdown", ".mdx"), markup.read_markdown),
    **dict.fromkeys((".adoc", ".asciidoc"), markup.read_asciidoc),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html.read),
    **dict.fromkeys((".jsonl", ".ndjson"), jsonl.read),
    ".pdf": pdf.read,
}
SUFFIXES = tuple(_READERS)


def check_readable(name: str, size: int) -> None:
    """Refuse a file before its bytes are read."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in _READERS:
        raise UnreadableError(
            f"{f'{suffix} files' if suffix else 'files with no extension'} are not supported; "
            "text, Markdown, AsciiDoc, HTML, PDF and JSONL are"
        )
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")


def read(
    name: str, content: bytes, password: str | None = None, stop: threading.Event | None = None
) -> Reading:
    """Read a file by its suffix, in the child process. It blocks, and any thread may call it.

    Raises `UnreadableError`, or `StoppedError` once `stop` is set.
    """
    check_readable(name, len(content))
    lost: list[int] = []
    while True:
        try:
            return isolation.run(partial(_read, name, content, password, lost), stop)
        except isolation.OverrunError as error:
            if error.page is None or len(lost) == MAX_LOST_PAGES:
                raise
            lost.append(error.page)


def _read(
    name: str, content: bytes, password: str | None, lost: Sequence[int], on_page: OnPage
) -> Reading:
    path = PurePath(name)
    suffix, title = path.suffix.lower(), path.stem.replace("_", " ")
    check_unpacked_size(content)
    return _READERS[suffix](content, title)
