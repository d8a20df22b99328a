"""The files that planlearn writes for a person: never in place of theirs."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from planlearn import own_files
from planlearn.domain.stamps import new_id
from planlearn.errors import PlanlearnError, UsageError
from planlearn.progress import Notice, Reporter, silent
from planlearn.store import exports
from planlearn.store.database import Store


@dataclass(frozen=True)
class Outputs:
    store: Store
    owner: str
    report: Reporter = silent

    async def check(self, path: Path, *suffixes: str) -> None:
        """Refuse now what `write` would refuse, before anything is spent."""
        if suffixes and path.suffix.lower() not in suffixes:
            raise UsageError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
        await asyncio.to_thread(self._check, path)

    async def write(self, path: Path, content: str | bytes) -> None:
        """Whole or not at all. An earlier export that may have been edited is kept beside it."""
        if kept := await asyncio.to_thread(self._write, path, _as_bytes(content)):
            self.report(Notice(f"The earlier {path.name} may have been edited. It is now {kept}."))

    async def note(self, content: str | bytes) -> None:
        """For an export that someone else saves, as a browser does a download."""
        await self.store.write(exports.add, self.owner, _marks(_as_bytes(content)))

    def _check(self, path: Path) -> bool:
        """Whether what is there can go with nothing lost."""
        check_place(path)
        if not path.is_file():
            return True
        with path.open("rb") as file:
            content = file.read(own_files.MAX_BYTES)
        marks = _marks(content, path)
        with self.store.transaction(write=False) as db:
            alike, known = exports.alike(db, self.owner, marks), exports.known(db, self.owner)
        if not content or marks.digest in known:
            return True
        if not own_files.is_export(path.name, content, known):
            problem = "is no earlier export of planlearn"
        elif _is_edited(content, marks, alike):
            problem = "has been changed since planlearn wrote it"
        else:
            return False
        raise UsageError(f"{path} {problem}, so it stays. Give another name, or move it away.")

    def _write(self, path: Path, content: bytes) -> Path | None:
        kept = None
        if not self._check(path):
            with whole(kept := path.with_stem(f"{path.stem}.before-{new_id()[:6]}")) as draft:
                shutil.copy(path, draft)
        with self.store.transaction(write=True, owner=self.owner) as db:
            exports.add(db, self.owner, _marks(content, path))
        with whole(path) as draft:
            draft.write_bytes(content)
        return kept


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
    return exports.Marks(
        digest=own_files.digest(content),
        headings=own_files.digest_of_headings(content),
        place=own_files.digest(os.fsencode(_behind_links(path))) if path else None,
    )


def _is_edited(content: bytes, marks: exports.Marks, alike: list[exports.Marks]) -> bool:
    """For an export whose digest is not known: it may be from another home, or an older version."""
    if any(one.place == marks.place for one in alike) and not content.startswith(b"PK"):
        return True
    if own_files.has_our_form(content):
        return own_files.shows_an_edit(content)
    return all(one.digest for one in alike if one.headings == marks.headings)
