"""Turns the bytes of a file into documents."""

from collections.abc import Callable
from pathlib import PurePath

from planlearn.library.readers import html, jsonl, markup, pdf
from planlearn.library.readers.reading import Reading, UnreadableError

VERSION = 1
"""Raise it when a reader changes, so that files are read again."""
MAX_FILE_BYTES = 200 * 10**6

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


def read(name: str, content: bytes) -> Reading:
    check_readable(name, len(content))
    path = PurePath(name)
    return _READERS[path.suffix.lower()](content, path.stem.replace("_", " "))
