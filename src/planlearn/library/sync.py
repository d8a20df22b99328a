"""Keeps the stored sources in step with the files that they came from. All of it blocks."""

import hashlib
import stat
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from planlearn import formats
from planlearn.domain.source import Added, Skipped
from planlearn.domain.table import Sheet
from planlearn.errors import UsageError
from planlearn.formats.reading import UnreadableError, storable
from planlearn.formats.split import split
from planlearn.library.scan import scan
from planlearn.progress import Notice, Progress, Reporter
from planlearn.store import sources
from planlearn.store.database import Store
from planlearn.store.sources import NewDocument, SourceFile

OF_ANOTHER_MACHINE = "another machine added this path; add it here by name to take it over"

_Known = dict[str, tuple[str, SourceFile]]
"""The source id and last seen state of each stored file, by path."""


def existing_paths(paths: Sequence[Path]) -> list[Path]:
    """The paths made absolute, or an error before anything is stored."""
    found = []
    for path in paths:
        if str(path).startswith(("http:", "https:")):
            raise UsageError("A web page is no path. Add it with `planlearn add URL`.")
        if storable(str(path)) != str(path):
            raise UsageError(f"The name {storable(str(path))} is not valid UTF-8. Rename it.")
        try:
            found.append(path.expanduser().resolve(strict=True))
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(f"The file or folder {path} does not exist.") from None
        except (OSError, RuntimeError) as error:
            raise UsageError(f"Cannot open {path}: {error}.") from None
    return list(dict.fromkeys(found))


@dataclass
class Sync:
    """One pass over some of an owner's files."""

    store: Store
    owner: str
    report: Reporter
    password: str | None = field(default=None, repr=False)
    result: Added = field(default_factory=Added)
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it to end the pass at once, with a `StoppedError` if a file is being read."""

    def add(self, roots: Sequence[Path]) -> None:
        """Read these, and keep them fresh from now on. Files removed by hand come back."""
        with self.store.transaction(write=False) as db:
            devices = sources.root_devices(db, self.owner, self.store.machine)
        known = {Path(path): device for path, device in devices.items()}
        roots = [root for root in roots if not (root in known and self._is_away(root, known[root]))]
        with self.store.transaction(write=True, owner=self.owner) as db:
            for root in roots:
                device = str(root.stat().st_dev)
                sources.add_root(db, self.owner, str(root), self.store.machine, device)
        for root in roots:
            self._sync(root, asked=True)

    def refresh(self) -> None:
        """Read again what has changed in everything that was added on this machine."""
        with self.store.transaction(write=False) as db:
            devices = sources.root_devices(db, self.owner, self.store.machine)
        for path, device in devices.items():
            if not self._is_away(Path(path), device):
                self._sync(Path(path), asked=False)

    def upload(self, name: str, content: bytes) -> None:
        file = SourceFile(name, None, len(content), "", _digest(content))
        with self.store.transaction(write=False) as db:
            old = sources.upload_named(db, self.owner, name)
        if old and old.digest == file.digest and not self._may_read_more(old):
            self._count(old, changed=False)
            return
        file, documents, tables = _read(file, content, self.password, self.stop)
        if documents:
            with self.store.transaction(write=True, owner=self.owner) as db:
                sources.put(db, self.owner, file, documents, tables, original=content)
        self._count(file, changed=True)

    def _may_read_more(self, file: SourceFile) -> bool:
        return bool(file.reason and formats.may_read_more(file.reason, self.password))

    def _is_away(self, root: Path, device: str) -> bool:
        if away := not self._is_reachable(root, device):
            problem = f"{root} cannot be reached (is its drive mounted?)"
            self.report(Notice(f"{problem}. Its documents stay in the library."))
        return away

    def _is_reachable(self, root: Path, device: str) -> bool:
        """A mount point whose drive is gone is an empty folder on another device."""
        try:
            if root.is_dir():
                return any(root.iterdir()) or str(root.stat().st_dev) == device
            if root.exists():
                return True
            was_a_file = str(root) in self._known(root)
            return was_a_file and str(root.parent.stat().st_dev) == device
        except OSError:
            return False

    def _known(self, root: Path) -> _Known:
        with self.store.transaction(write=False) as db:
            files = sources.files_below(db, self.owner, str(root))
        return {file.path: (source_id, file) for source_id, file in files.items() if file.path}

    def _foreign(self, root: Path) -> list[Path]:
        """What other machines added below `root`. It is theirs to refresh."""
        if not self.store.machine:
            return []
        with self.store.transaction(write=False) as db:
            ours = sources.root_devices(db, self.owner, self.store.machine)
            theirs = [Path(path) for path in sources.root_paths(db, self.owner) if path not in ours]
        return [path for path in theirs if path.is_relative_to(root)]

    def _sync(self, root: Path, *, asked: bool) -> None:
        found, known, foreign = scan(root), self._known(root), self._foreign(root)
        found.passed_over |= {path: OF_ANOTHER_MACHINE for path in foreign if path.exists()}
        self.result.hidden += found.hidden
        self.result.ignored += found.ignored
        for path, reason in found.passed_over.items():
            self.result.skipped.append(Skipped(source=storable(_name(path, root)), reason=reason))
        due = []
        for path in found.files:
            if any(map(path.is_relative_to, foreign)) or (file := _look_at(path, root)) is None:
                continue
            source_id, old = known.pop(str(path), ("", None))
            # A file that was skipped gets another try when it is named, as faults pass.
            named = asked and path == root
            again = old and (self._may_read_more(old) or (named and old.state == "skipped"))
            if old is None or old.stamp != file.stamp or old.state == "removed" or again:
                if asked or old is None or old.state != "removed":
                    due.append((source_id, old, file))
                continue
            if asked and old.name != file.name:
                with self.store.transaction(write=True, owner=self.owner) as db:
                    sources.touch(db, source_id, old := replace(old, name=file.name))
            self._count(old, changed=False)
        for done, (source_id, old, file) in enumerate(due, start=1):
            if self.stop.is_set():
                return
            self._read_again(
                source_id, old, file if asked or not old else replace(file, name=old.name)
            )
            self.report(Progress("Reading files", done, len(due)))
        self._forget(root, known, [*found.passed_over, *foreign])

    def _read_again(self, source_id: str, old: SourceFile | None, file: SourceFile) -> None:
        documents: list[NewDocument] = []
        tables: Sequence[Sheet] = []
        try:
            formats.check_readable(file.name, file.size)
            content = Path(file.path or "").read_bytes()
        except UnreadableError as error:
            file = replace(file, state="skipped", reason=str(error))
        except OSError as error:
            file = replace(
                file, stamp="", state="skipped", reason=f"it cannot be opened: {error.strerror}"
            )
        else:
            file = replace(file, digest=_digest(content))
            same = old and old.state == "read" and _hash(old.digest) == _hash(file.digest)
            if not (old and same) or old.digest != file.digest or self._may_read_more(old):
                file, documents, tables = _read(file, content, self.password, self.stop)
            if old and same and not documents:  # What was read stays, though it is locked again.
                file = replace(file, state="read", reason=old.reason)
                with self.store.transaction(write=True, owner=self.owner) as db:
                    sources.touch(db, source_id, file)
                self._count(file, changed=False)
                return
        with self.store.transaction(write=True, owner=self.owner) as db:
            sources.put(db, self.owner, file, documents, tables)
        self._count(file, changed=True)

    def _forget(self, root: Path, unseen: _Known, passed_over: list[Path]) -> None:
        """Delete the sources below `root` that the scan no longer finds."""
        below = {path: unseen[str(path)] for path in map(Path, unseen) if path.is_relative_to(root)}
        if not below:
            return
        with self.store.transaction(write=True, owner=self.owner) as db:
            roots = map(Path, sources.root_paths(db, self.owner))
            inner = [path for path in roots if path != root and path.is_relative_to(root)]
            for path, (source_id, file) in below.items():
                added_apart = any(map(path.is_relative_to, inner)) and path.exists()
                if not added_apart and not any(map(path.is_relative_to, passed_over)):
                    sources.delete(db, self.owner, source_id)
                    sources.remove_root(db, self.owner, str(path))
                    self.result.removed += file.state == "read"

    def _count(self, file: SourceFile, *, changed: bool) -> None:
        if file.reason:
            self.result.skipped.append(Skipped(source=file.name, reason=file.reason))
        if file.state == "read":
            self.result.added += changed
            self.result.unchanged += not changed


def _name(path: Path, root: Path) -> str:
    """Each run looks at every file, and `relative_to` would be most of that."""
    return "/".join(path.parts[len(root.parts) :]) or path.name


def _look_at(path: Path, root: Path) -> SourceFile | None:
    """None for a file that has gone, and for a pipe or a device, which could block for ever."""
    try:
        info = path.stat()
    except OSError:
        return None
    if not stat.S_ISREG(info.st_mode):
        return None
    # The change time catches an edit that kept the size and put the modification time back.
    stamp = f"{formats.VERSION}:{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
    return SourceFile(_name(path, root), str(path), info.st_size, stamp, digest="")


def _digest(content: bytes) -> str:
    return f"{formats.VERSION}:{hashlib.sha256(content).hexdigest()}"


def _hash(digest: str) -> str:
    return digest.partition(":")[2]


def _read(
    file: SourceFile, content: bytes, password: str | None, stop: threading.Event
) -> tuple[SourceFile, list[NewDocument], Sequence[Sheet]]:
    try:
        reading = formats.read(file.name, content, password, stop)
    except UnreadableError as error:
        return replace(file, state="skipped", reason=str(error)), [], []
    documents = [split(document, file.name) for document in reading.documents]
    documents = [document for document in documents if document.passages]
    if not documents:
        return replace(file, state="skipped", reason="it has no text"), [], []
    reason = reading.left_out and f"{reading.left_out}; the rest was read"
    return replace(file, reason=reason), documents, reading.tables
