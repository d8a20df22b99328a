"""Tells planlearn's own exports from a person's files.

Most say what they are, in a footer, their keys or their sheets. A CSV has no room for a mark, so
the store keeps a digest of what was handed out, and of its headings, which outlast an edit.
"""

import codecs
import csv
import hashlib
import io
import re
from collections.abc import Iterator, Set
from contextlib import suppress
from zipfile import ZipFile

MAX_BYTES = 200 * 10**6
_FOOTER = re.compile(
    rb"planlearn (?:run [0-9a-f]{16} \(\w+\)|eval), \d{4}-\d\d-\d\d[^\n]*(?:\s*</body></html>)?\s*"
)
_SKILL = re.compile(rb"---\r?\nname: .*\ndescription: .*\nmetadata:\r?\n  planlearn-memory: ")
_JSON_KEYS = (
    (b'"questions":', b'"laid_out":', b'"cells":'),  # A grid.
    (b'"short_answer":', b'"sections":', b'"citations":'),  # An answer.
    (b'"memory_on":', b'"memory_off":', b'"finished_at":'),  # An evaluation.
    (b'"applies_when":', b'"history":', b'"outings":'),  # Memories.
)
_SHEETS = (b'name="Values"', b'name="Evidence"')
_EVIDENCE_HEADINGS = (b">Row<", b">Question<", b">Answer<", b">Place<", b">Quote<")
_AS_WRITTEN = b'lastEdited="4"'
"""XlsxWriter signs a workbook as Excel 2007, and whatever saves it next signs it anew."""

_MAIL = (".eml", ".mbox")
_MAX_HEADINGS_BYTES = 10**5


def is_export(name: str, content: bytes, known: Set[str]) -> bool:
    """Edited since, or not. `known` are the stored digests."""
    if name.lower().endswith(_MAIL):  # An attachment shows in its bytes, and is judged by itself.
        return False
    return has_our_form(content) or not known.isdisjoint([digest(content), *_headings(content)])


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digest_of_headings(content: bytes) -> str | None:
    """Of our exports only a CSV begins with a byte order mark."""
    is_csv = content.startswith(codecs.BOM_UTF8)
    return digest(io.BytesIO(content).readline().rstrip()) if is_csv else None


def _headings(content: bytes) -> Iterator[str]:
    """Those of a CSV as we would have written it, whatever has saved it since."""
    is_wide = content.startswith(codecs.BOM_UTF16_LE)
    for encoding in ("utf-16",) if is_wide else ("utf-8-sig", "cp1252"):
        text = content[:_MAX_HEADINGS_BYTES].decode(encoding, "replace")
        for separator in ",;\t":
            with suppress(csv.Error):
                cells = next(csv.reader(io.StringIO(text, newline=""), delimiter=separator), [])
                csv.writer(line := io.StringIO()).writerow(cells)
                yield digest_of_headings(line.getvalue().encode("utf-8-sig")) or ""


def has_our_form(content: bytes) -> bool:
    if content.startswith(b"PK"):
        if not _has_all(_part(content, "workbook"), _SHEETS):
            return False
        strings = _part(content, "sharedStrings") + _part(content, "worksheets/sheet2")
        return _has_all(strings, _EVIDENCE_HEADINGS)
    if content.startswith(b"{"):
        return any(_has_all(content, keys) for keys in _JSON_KEYS)
    return bool(_SKILL.match(content) or _FOOTER.search(content))


def shows_an_edit(content: bytes) -> bool:
    """For one that has our form. Most edits do not show."""
    if content.startswith(b"PK"):
        return _AS_WRITTEN not in _part(content, "workbook")
    return bool((footer := _FOOTER.search(content)) and footer.end() < len(content))


def _has_all(content: bytes, marks: tuple[bytes, ...]) -> bool:
    return all(mark in content for mark in marks)


def _part(workbook: bytes, name: str) -> bytes:
    try:
        with ZipFile(io.BytesIO(workbook)) as package, package.open(f"xl/{name}.xml") as part:
            return part.read(MAX_BYTES)
    except Exception:  # A damaged archive fails in many ways, and is then none of ours.
        return b""
