"""Turns the bytes of a file into documents."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath

from planlearn.formats import (
    code,
    docx,
    eml,
    epub,
    html,
    isolation,
    markup,
    ocr,
    pdf,
    pptx,
    records,
    tabular,
)
from planlearn.formats.package import check_unpacked_size, unlocked
from planlearn.formats.reading import (
    NEEDS_PASSWORD,
    OnPage,
    Reading,
    UnreadableError,
    as_unreadable,
)

VERSION = 2
"""Raise it when a reader changes, so that files are read again."""
MAX_FILE_BYTES = 200 * 10**6
MAX_TEXT_CHARS = 200 * 10**6
"""What an archive unpacks to must fit in the parent too, which has no limit of its own."""
MAX_LOST_PAGES = 3
"""A file is read again without the page that ended its reader, this many times at most."""

_READERS: dict[str, Callable[[bytes, str], Reading]] = {
    **dict.fromkeys((".txt", ".text", ".rst", ".log"), markup.read_text),
    **dict.fromkeys((".md", ".markdown", ".mdx"), markup.read_markdown),
    **dict.fromkeys((".adoc", ".asciidoc"), markup.read_asciidoc),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html.read),
    **dict.fromkeys((".jsonl", ".ndjson"), records.read_lines),
    ".json": records.read_json,
    ".ipynb": records.read_notebook,
    **dict.fromkeys((".docx", ".docm"), docx.read),
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), pptx.read),
    ".epub": epub.read,
    **dict.fromkeys((".csv", ".tsv"), tabular.read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), tabular.read_workbook),
}
SUFFIXES = (".pdf", ".eml", *_READERS, *code.SUFFIXES)
_TEXT_BY_NAME = ("readme", "license", "licence", "changelog", "makefile", "dockerfile")
_SAVE_AS = {".msg": ".eml"} | dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), ".docx")
_SAVE_AS |= dict.fromkeys((".ppt", ".odp"), ".pptx")


def check_readable(name: str, size: int) -> None:
    """Refuse a file before its bytes are read."""
    if (suffix := _suffix(name)) not in SUFFIXES:
        kind = f"{suffix} files" if suffix else "files with no extension"
        instead = f"; save it as {_SAVE_AS[suffix]}" if suffix in _SAVE_AS else ""
        raise UnreadableError(f"{kind} are not supported{instead}")
    if size > MAX_FILE_BYTES:
        raise UnreadableError(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB")


def may_read_more(reason: str, password: str | None) -> bool:
    """Whether what kept a file from being read whole has since been supplied."""
    can_unlock = bool(password) and NEEDS_PASSWORD in reason
    return can_unlock or (ocr.HOW_TO_GET in reason and ocr.is_installed())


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
    suffix, title = _suffix(name), PurePath(name).stem.replace("_", " ")
    if suffix == ".pdf":
        return pdf.read(content, title, password, lost, on_page)
    if suffix == ".eml":
        return eml.read(content, title, partial(_read_attached, password, on_page))
    if suffix in code.SUFFIXES:
        return code.read(content, PurePath(name).name)
    content = unlocked(content, password)
    check_unpacked_size(content)
    reading = _READERS[suffix](content, title)
    if sum(len(document.text) for document in reading.documents) > MAX_TEXT_CHARS:
        raise UnreadableError(f"its text is over the limit of {MAX_TEXT_CHARS:,} characters")
    return reading


def _read_attached(password: str | None, on_page: OnPage, name: str, content: bytes) -> Reading:
    check_readable(name, len(content))
    try:
        return _read(name, content, password, [], lambda _page: on_page(None))
    except Exception as error:
        raise as_unreadable(error) from None


def _suffix(name: str) -> str:
    path = PurePath(name.lower())
    return ".txt" if path.name in _TEXT_BY_NAME else path.suffix
