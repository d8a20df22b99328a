"""Which source an uploaded file is: a new one, or a new version of one. All of it blocks."""

import itertools
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Literal

from pydantic import Field

from planlearn.domain.record import Record
from planlearn.domain.source import Added, Skipped
from planlearn.formats.reading import NEEDS_PASSWORD
from planlearn.library.intake import Intake, Stored, as_uploaded, skipped
from planlearn.store import sources

SameName = Literal["replace", "keep", "ask"]

UNDECIDED = (
    "it has the name of {}, and other contents; send it with same_name=keep, or under that "
    "source's name with same_name=replace"
)
TOO_LARGE = "it is larger than an upload may be"


class Held(Record):
    """A file that is to be sent again, with a password or with a decision."""

    position: int = Field(description="Among the files of the request, from 0.")
    source: str
    namesakes: list[str] = Field(default=[], description="The sources that it could replace.")


class Uploaded(Added):
    replaced: list[str] = Field(default=[], description="Sources that a new version replaced.")
    renamed: list[str] = Field(default=[], description="The names of files kept beside another.")
    undecided: list[Held] = Field(default=[], description="With `ask`. They were not stored.")
    locked: list[Held] = []


@dataclass
class Upload:
    intake: Intake
    same_name: SameName | None
    """None is "ask", for a caller who may only look at what was skipped."""
    _outcome: Uploaded = field(default_factory=Uploaded)
    _sent: set[str] = field(default_factory=set)
    """The names in this upload. Its files are no versions of one another."""

    def of(self, files: Sequence[tuple[str, bytes]], too_large: Sequence[str]) -> Uploaded:
        self.intake.result = self._outcome
        self._sent, seen = {name for name, _ in files}, set()
        for position, (name, content) in enumerate(files):
            earlier = self._like(name)
            way = "keep" if name in seen else self.same_name or "ask"
            if stored_as := self._name_for(name, content, earlier, way):
                self._take(position, name, stored_as, content, earlier.get(stored_as))
            else:
                namesakes = [at for at, one in earlier.items() if one.file.is_listed]
                held = Held(position=position, source=name, namesakes=namesakes)
                self._outcome.undecided.append(held)
                if self.same_name is None:
                    reason = UNDECIDED.format(", ".join(namesakes))
                    self._outcome.skipped.append(Skipped(source=name, reason=reason))
            seen.add(name)
        for name in too_large:
            self.intake.put(None, skipped(as_uploaded(name, b""), TOO_LARGE))
        return self._outcome

    def _name_for(
        self, name: str, content: bytes, earlier: dict[str, Stored], way: SameName
    ) -> str | None:
        """None if that is for the person to say."""
        file = as_uploaded(name, content)
        listed = [at for at, one in earlier.items() if one.file.is_listed]
        if name in listed and way == "replace":
            return name
        if same := [at for at, one in earlier.items() if one.file.hash == file.hash]:
            return name if name in same else same[0]
        if way == "ask":
            return None if listed else name
        return _numbered(name, {*earlier, *self._sent}) if name in listed else name

    def _take(
        self, position: int, sent_as: str, name: str, content: bytes, before: Stored | None
    ) -> None:
        old = before if before and before.file.is_listed else None
        file = self.intake.take(old, as_uploaded(name, content), content, in_folder="/" in sent_as)
        if NEEDS_PASSWORD in (file.reason or ""):
            self._outcome.locked.append(Held(position=position, source=name))
        if file.state != "read":
            return
        if old and old.file.hash != file.hash:
            self._outcome.replaced.append(name)
        elif not old and _is_numbered(name, sent_as):
            self._outcome.renamed.append(name)

    def _like(self, name: str) -> dict[str, Stored]:
        """Earlier uploads of that name, also with a number or in a folder, and also if removed."""
        suffix = PurePosixPath(name).suffix
        with self.intake.store.transaction(write=False) as db:
            found = sources.uploads_like(db, self.intake.owner, name.removesuffix(suffix), suffix)
        read = {one.name: Stored(key, one) for key, one in found.items() if one.state != "skipped"}
        alike = {at for at in read if at.endswith(f"/{name}") or _is_numbered(at, name)}
        return {at: read[at] for at in sorted(read) if at == name or at in alike - self._sent}


def _numbered(name: str, taken: Container[str]) -> str:
    suffix = PurePosixPath(name).suffix
    names = (f"{name.removesuffix(suffix)} ({number}){suffix}" for number in itertools.count(2))
    return next(one for one in names if one not in taken)


def _is_numbered(other: str, name: str) -> bool:
    return other != name and re.sub(r" \(\d+\)(?=(?:\.[^./]*)?$)", "", other) == name
