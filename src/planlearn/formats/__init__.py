"""Turns the bytes of a file into documents."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from planlearn.credentials import holds_a_key, is_secret
from planlearn.domain.source import A_SECRET, AN_EXPORT
from planlearn.formats import (
    archive,
    code,
    docx,
    eml,
    epub,
    html,
    isolation,
    markup,
    odt,
    pdf,
    pptx,
    records,
    rtf,
    tabular,
)
from planlearn.formats.bundle import ReadFile
from planlearn.formats.package import MAX_UNPACKED_BYTES, check_unpacked_size, unlocked
from planlearn.formats.pdf import ocr
from planlearn.formats.reading import (
    NEEDS_PASSWORD,
    OnPage,
    Reading,
    UnreadableError,
    check_size,
)
from planlearn.own_files import is_export

VERSION = 5
"""Raise it when a reader changes, so that files are read again."""
MAX_TEXT_CHARS = 200 * 10**6
"""What an archive unpacks to must fit in the parent too, which has no limit of its own."""
MAX_LOST_PAGES = 3
"""A file is read again without the page that ended its reader, this many times at most."""
MAX_DEPTH = 6
"""Of files inside files."""
MAX_INNER_FILES = 100_000

_READERS: dict[str, Callable[[bytes, str], Reading]] = {
    **dict.fromkeys((".txt", ".text", ".rst", ".log"), markup.read_text),
    **dict.fromkeys((".md", ".markdown", ".mdx"), markup.read_markdown),
    **dict.fromkeys((".adoc", ".asciidoc"), markup.read_asciidoc),
    **dict.fromkeys((".html", ".htm", ".xhtml"), html.read),
    **dict.fromkeys((".jsonl", ".ndjson"), records.read_lines),
    ".json": records.read_json,
    ".ipynb": records.read_notebook,
    ".odt": odt.read,
    ".rtf": rtf.read,
    **dict.fromkeys((".pptx", ".pptm", ".ppsx"), pptx.read),
    ".epub": epub.read,
    **dict.fromkeys((".csv", ".tsv"), tabular.read),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), tabular.read_workbook),
}
_HOLDERS: dict[str, Callable[[bytes, str, ReadFile], Reading]] = {
    **dict.fromkeys((".docx", ".docm"), docx.read),
    **dict.fromkeys((".eml", ".mht", ".mhtml"), eml.read),
    ".mbox": eml.read_mailbox,
}
"""Readers of files that may have others inside."""
SUFFIXES = (".pdf", ".zip", *_READERS, *_HOLDERS, *code.SUFFIXES)
_TEXT_BY_NAME = ("readme", "license", "licence", "changelog", "makefile", "dockerfile")
_SAVE_AS = {".msg": ".eml"} | dict.fromkeys((".doc", ".pages"), ".docx")
_SAVE_AS |= dict.fromkeys((".ppt", ".odp"), ".pptx")


def check_readable(name: str, size: int) -> None:
    """Refuse a file before its bytes are read."""
    if (suffix := _suffix(name)) not in SUFFIXES:
        kind = f"{suffix} files" if suffix else "files with no extension"
        instead = f"; save it as {_SAVE_AS[suffix]}" if suffix in _SAVE_AS else ""
        raise UnreadableError(f"{kind} are not supported{instead}")
    check_size(size)


def may_read_more(reason: str, password: str | None) -> bool:
    """Whether what kept a file from being read whole has since been supplied."""
    can_unlock = bool(password) and NEEDS_PASSWORD in reason
    return can_unlock or (ocr.HOW_TO_GET in reason and ocr.is_installed())


def read(
    name: str,
    content: bytes,
    password: str | None = None,
    stop: threading.Event | None = None,
    exports: frozenset[str] = frozenset(),
) -> Reading:
    """Read a file by its suffix, in the child process. It blocks, and any thread may call it.

    `exports` are the digests by which our own files are known, to leave out those inside it.
    Raises `UnreadableError`, or `StoppedError` once `stop` is set.
    """
    check_readable(name, len(content))
    exports = exports if _suffix(name) in (".zip", *_HOLDERS) else frozenset()
    lost: list[int] = []
    while True:
        try:
            return isolation.run(partial(_read, name, content, password, exports, lost), stop)
        except isolation.OverrunError as error:
            if error.page is None or len(lost) == MAX_LOST_PAGES:
                raise
            lost.append(error.page)


def _read(
    name: str,
    content: bytes,
    password: str | None,
    exports: frozenset[str],
    lost: Sequence[int],
    on_page: OnPage,
) -> Reading:
    reading = _File(password, exports, on_page).read(name, content, lost)
    if sum(len(document.text) for document in reading.documents) > MAX_TEXT_CHARS:
        raise UnreadableError(f"its text is over the limit of {MAX_TEXT_CHARS:,} characters")
    return reading


@dataclass
class _File:
    """One that is being read. All the files inside it share its limits, but for that of time."""

    password: str | None
    exports: frozenset[str]
    on_page: OnPage
    depth: int = 0
    inner_files: int = 0
    inner_bytes: int = 0

    def read(self, name: str, content: bytes, lost: Sequence[int] = ()) -> Reading:
        suffix, title = _suffix(name), PurePath(name).stem.replace("_", " ")
        if suffix == ".pdf":
            return pdf.read(content, title, self.password, lost, self._turn_to)
        if suffix in code.SUFFIXES:
            return code.read(content, PurePath(name).name)
        content = unlocked(content, self.password)
        check_unpacked_size(content)
        if suffix == ".zip":
            return archive.read(content, self.password, self._read_inner)
        if suffix in _HOLDERS:
            return _HOLDERS[suffix](content, title, self._read_inner)
        return _READERS[suffix](content, title)

    def _turn_to(self, page: int | None) -> None:
        self.on_page(None if self.depth else page)

    def _read_inner(self, name: str, content: bytes) -> Reading:
        if is_secret(name, content):
            raise UnreadableError(A_SECRET)
        if is_export(name, content, self.exports):
            raise UnreadableError(AN_EXPORT)
        check_readable(name, len(content))
        self.inner_files += 1
        self.inner_bytes += len(content)
        is_too_much = self.inner_files > MAX_INNER_FILES or self.inner_bytes > MAX_UNPACKED_BYTES
        if is_too_much or self.depth == MAX_DEPTH:
            raise UnreadableError("it is past the limits for files inside a file")
        self.on_page(None)
        self.depth += 1
        try:
            reading = self.read(name, content)
        finally:
            self.depth -= 1
        if any(holds_a_key(document.text.encode()) for document in reading.documents):
            raise UnreadableError(A_SECRET)
        return reading


def _suffix(name: str) -> str:
    path = PurePath(name.lower())
    return ".txt" if path.name in _TEXT_BY_NAME else path.suffix
