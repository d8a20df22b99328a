"""The files that planlearn writes for a person: never in place of theirs, and never as evidence.

Most say what they are, in a footer, their keys or their sheets. A CSV has no room for a mark, so
the store keeps a digest of what was handed out, and of its headings, which outlast an edit.
"""

import asyncio
import codecs
import hashlib
import io
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZipFile

from planlearn.domain.stamps import new_id
from planlearn.errors import PlanlearnError, UsageError
from planlearn.store import exports
from planlearn.store.database import Store

_MAX_BYTES = 200 * 10**6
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


@dataclass(frozen=True)
class Outputs:
    store: Store
    owner: str

    async def check(self, path: Path, *suffixes: str) -> None:
        """Refuse now what `write` would refuse, before anything is spent."""
        if suffixes and path.suffix.lower() not in suffixes:
            raise UsageError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
        await asyncio.to_thread(self._check, path)

    async def write(self, path: Path, content: str | bytes) -> None:
        """Whole or not at all, and in place of nothing but an export that nobody has edited."""
        await self.check(path)
        await asyncio.to_thread(self._write, path, _as_bytes(content))

    async def note(self, content: str | bytes) -> None:
        """For an export that someone else saves, as a browser does a download."""
        await self.store.write(exports.add, self.owner, _marks(_as_bytes(content)))

    def is_export(self, content: bytes) -> bool:
        """Edited since, or not. It blocks."""
        return _has_our_form(content) or bool(self._alike(_marks(content)))

    def _check(self, path: Path) -> None:
        check_place(path)
        if path.is_file():
            with path.open("rb") as file:
                self._check_replaceable(path, file.read(_MAX_BYTES))

    def _check_replaceable(self, path: Path, content: bytes) -> None:
        marks = _marks(content, path)
        alike = self._alike(marks)
        if not content or any(one.digest == marks.digest for one in alike):
            return
        if not self.is_export(content):
            problem = "is no earlier export of planlearn"
        elif _is_edited(content, marks, alike):
            problem = "has been changed since planlearn wrote it"
        else:
            return
        raise UsageError(f"{path} {problem}, so it stays. Give another name, or move it away.")

    def _alike(self, marks: exports.Marks) -> list[exports.Marks]:
        with self.store.transaction(write=False) as db:
            return exports.alike(db, self.owner, marks)

    def _write(self, path: Path, content: bytes) -> None:
        with self.store.transaction(write=True, owner=self.owner) as db:
            exports.add(db, self.owner, _marks(content, path))
        with whole(path) as draft:
            draft.write_bytes(content)


def check_place(path: Path) -> None:
    """Whether a file can be written there at all."""
    try:
        if path.is_dir():
            raise UsageError(f"Cannot write {path}: it is a folder.")
        if not _is_a_stream(path):
            TemporaryFile(dir=_behind_links(path).parent).close()
        if path.is_file():
            path.open("r+b").close()  # It may be read-only, or open in Excel.
    except FileNotFoundError:
        raise UsageError(f"Cannot write {path}: its folder does not exist.") from None
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Gives a file to write, which takes the place of `path` once all of it is on the disk."""
    target = _behind_links(path)
    draft = target.with_name(f"planlearn-{new_id()}.unfinished")
    try:
        if _is_a_stream(path):
            yield path
            return
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise PlanlearnError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises no `OSError` for a loop before 3.13.


def _is_a_stream(path: Path) -> bool:
    """As /dev/stdout is."""
    return path.is_char_device() or path.is_fifo()


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _marks(content: bytes, path: Path | None = None) -> exports.Marks:
    """Of our exports only a CSV begins with a byte order mark."""
    headings = content.startswith(codecs.BOM_UTF8) and io.BytesIO(content).readline().rstrip()
    return exports.Marks(
        digest=_digest(content),
        headings=_digest(headings) if headings else None,
        place=_digest(os.fsencode(_behind_links(path))) if path else None,
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _has_our_form(content: bytes) -> bool:
    if content.startswith(b"PK"):
        if not _has_all(_part(content, "workbook"), _SHEETS):
            return False
        strings = _part(content, "sharedStrings") + _part(content, "worksheets/sheet2")
        return _has_all(strings, _EVIDENCE_HEADINGS)
    if content.startswith(b"{"):
        return any(_has_all(content, keys) for keys in _JSON_KEYS)
    return bool(_SKILL.match(content) or _FOOTER.search(content))


def _is_edited(content: bytes, marks: exports.Marks, alike: list[exports.Marks]) -> bool:
    """For an export whose digest is not known: it may be from another home, or an older version."""
    if content.startswith(b"PK"):
        return _AS_WRITTEN not in _part(content, "workbook")
    if any(one.place == marks.place for one in alike):
        return True
    if footer := _FOOTER.search(content):
        return footer.end() < len(content)
    return bool(alike) and all(one.digest for one in alike)


def _has_all(content: bytes, marks: tuple[bytes, ...]) -> bool:
    return all(mark in content for mark in marks)


def _part(workbook: bytes, name: str) -> bytes:
    try:
        with ZipFile(io.BytesIO(workbook)) as package, package.open(f"xl/{name}.xml") as part:
            return part.read(_MAX_BYTES)
    except Exception:  # A damaged archive fails in many ways, and is then none of ours.
        return b""
