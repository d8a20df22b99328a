"""Takes one file into a library: screens it, reads it, stores it and counts it. It all blocks."""

import hashlib
import stat
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from planlearn import formats
from planlearn.credentials import holds_a_key, is_secret
from planlearn.domain.source import A_SECRET, AN_EXPORT, Added, Skipped
from planlearn.domain.table import Sheet
from planlearn.formats.reading import UnreadableError
from planlearn.formats.split import split
from planlearn.own_files import is_export
from planlearn.progress import Progress, Reporter
from planlearn.store import exports, sources
from planlearn.store.database import Store
from planlearn.store.sources import NewDocument, SourceFile


class Stored(NamedTuple):
    id: str
    file: SourceFile


class Read(NamedTuple):
    file: SourceFile
    documents: Sequence[NewDocument] = ()
    tables: Sequence[Sheet] = ()

    @property
    def texts(self) -> list[str]:
        return [document.text for document in self.documents]


@dataclass
class Intake:
    """A file's stamp begins with the version of the reader that last tried it, and its digest with
    that of the one that gave its text."""

    store: Store
    owner: str
    report: Reporter
    password: str | None = field(default=None, repr=False)
    result: Added = field(default_factory=Added)
    has_erased: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it to end the work at once, with a `StoppedError` if a file is being read."""

    def writing(self) -> AbstractContextManager[sa.Connection]:
        return self.store.transaction(write=True, owner=self.owner)

    def take_from_disk(
        self, old: Stored | None, file: SourceFile, *, in_folder: bool
    ) -> SourceFile:
        try:
            formats.check_readable(file.name, file.size)
            content = Path(file.path or "").read_bytes()
        except UnreadableError as error:
            return self.put(old, skipped(file, str(error)))
        except OSError as error:  # With no stamp, it is tried again.
            reason = f"it cannot be opened: {error.strerror}"
            return self.put(old, skipped(replace(file, stamp=""), reason))
        return self.take(old, replace(file, digest=_digest(content)), content, in_folder=in_folder)

    def take(
        self, old: Stored | None, file: SourceFile, content: bytes, *, in_folder: bool
    ) -> SourceFile:
        """`in_folder`: nobody chose it by itself, so it is left out if it is no document."""
        if not (old and old.file.state == "read" and old.file.hash == file.hash):
            return self.put(old, self.read(file, content, in_folder=in_folder), content)
        if old.file.stamp.startswith(_reader()) and not self.may_read_more(old.file):
            return self._keep(old, file)
        read = self.read(file, content, in_folder=in_folder)
        if read.file.reason in (A_SECRET, AN_EXPORT):
            return self._withhold(old, read.file, content)
        if not read.documents:  # It is locked again, or the new reader fails where the old did not.
            return self._keep(old, file)
        if not read.tables and read.texts == self.texts_of(old):  # No cell of a grid falls due.
            read = read._replace(file=replace(read.file, digest=old.file.digest))
        return self.put(old, read, content)

    def read(self, file: SourceFile, content: bytes, *, in_folder: bool) -> Read:
        if in_folder and is_export(file.name, content, self._exports):
            return skipped(file, AN_EXPORT)
        if in_folder and is_secret(file.name, content):
            return skipped(file, A_SECRET)
        try:
            reading = formats.read(file.name, content, self.password, self.stop, self._exports)
        except UnreadableError as error:
            return skipped(file, str(error))
        if in_folder and any(holds_a_key(one.text.encode()) for one in reading.documents):
            return skipped(file, A_SECRET)
        documents = [split(document, file.name) for document in reading.documents]
        if not (documents := [document for document in documents if document.passages]):
            return skipped(file, "it has no text")
        reason = reading.left_out and f"{reading.left_out}; the rest was read"
        return Read(replace(file, reason=reason), documents, reading.tables)

    def put(self, old: Stored | None, read: Read, content: bytes | None = None) -> SourceFile:
        original = content if read.file.path is None and read.documents else None
        with self.writing() as db:
            if not old or sources.is_listed(db, old.id):  # Or it was removed as it was being read.
                sources.put(db, self.owner, read.file, read.documents, read.tables, original)
        return self.count(read.file, changed=True)

    def catch_up(self) -> None:
        """Read again, as they were, the uploads and the files that an older reader has read."""
        with self.store.transaction(write=False) as db:
            stale = [Stored(*one) for one in sources.not_stamped(db, self.owner, _reader()).items()]
            named = set(sources.root_paths(db, self.owner))
        for done, old in enumerate(stale, start=1):
            if self.stop.is_set():
                return
            if old.file.path is None:
                with self.store.transaction(write=False) as db:
                    content = sources.original(db, old.id)
                if content is not None:
                    name = old.file.name
                    self.take(old, as_uploaded(name, content), content, in_folder="/" in name)
            elif (file := look_at(Path(old.file.path))) and _is_untouched(file, old.file):
                file = replace(file, name=old.file.name)
                self.take_from_disk(old, file, in_folder=file.path not in named)
            else:
                continue
            self.report(Progress("Reading files again", done, len(stale)))

    def may_read_more(self, file: SourceFile) -> bool:
        if self.password and file.state == "read" and not file.digest.startswith(_reader()):
            return True  # The newer reader may have lacked the password.
        return bool(file.reason and formats.may_read_more(file.reason, self.password))

    def texts_of(self, stored: Stored) -> list[str]:
        with self.store.transaction(write=False) as db:
            return sources.texts_of(db, self.owner, stored.id)

    def count(self, file: SourceFile, *, changed: bool) -> SourceFile:
        is_read = file.state == "read"
        if file.reason:
            skip = Skipped(source=file.name, reason=file.reason, in_part=is_read)
            self.result.skipped.append(skip)
        self.result.added += is_read and changed
        self.result.unchanged += is_read and not changed
        return file

    @cached_property
    def _exports(self) -> frozenset[str]:
        with self.store.transaction(write=False) as db:
            return exports.known(db, self.owner)

    def _withhold(self, old: Stored, file: SourceFile, content: bytes) -> SourceFile:
        """Only its text goes. Added on its own, it is the same source, with its reviews."""
        with self.writing() as db:
            if sources.is_listed(db, old.id):
                if file.path is None:
                    sources.put(db, self.owner, replace(file, state="gone", reason=None), [])
                sources.put(db, self.owner, file, [], original=None if file.path else content)
        self.has_erased = True
        return self.count(file, changed=True)

    def _keep(self, old: Stored, file: SourceFile) -> SourceFile:
        if old.file.stamp != file.stamp:
            with self.writing() as db:
                sources.touch(db, old.id, file.stamp)
        return self.count(replace(old.file, name=file.name), changed=False)


def look_at(path: Path) -> SourceFile | None:
    """None for a file that has gone, and for a pipe or a device, which could block for ever."""
    try:
        info = path.stat()
    except OSError:
        return None
    if not stat.S_ISREG(info.st_mode):
        return None
    # The change time catches an edit that kept the size and put the modification time back.
    stamp = f"{_reader()}{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
    return SourceFile(path.name, str(path), info.st_size, stamp, digest="")


def as_uploaded(name: str, content: bytes) -> SourceFile:
    return SourceFile(name, None, len(content), _reader(), _digest(content))


def hash_on_disk(path: str) -> str | None:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return None


def skipped(file: SourceFile, reason: str) -> Read:
    return Read(replace(file, state="skipped", reason=reason))


def _reader() -> str:
    return f"{formats.VERSION}:"


def _digest(content: bytes) -> str:
    return _reader() + hashlib.sha256(content).hexdigest()


def _is_untouched(file: SourceFile, old: SourceFile) -> bool:
    return file.stamp.partition(":")[2] == old.stamp.partition(":")[2]
