"""A cited text as a person views it: with its structure, and the file that it was read from."""

import asyncio
import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import sqlalchemy as sa
from pydantic import Field

from planlearn.domain.record import Record
from planlearn.domain.source import Passage, Scope
from planlearn.errors import NotFoundError, UsageError
from planlearn.formats import isolation
from planlearn.formats.pdf.positions import PlacedLine, lines_on
from planlearn.formats.reading import UnreadableError
from planlearn.store import passages, schema, sources
from planlearn.store.database import Store


class TextPart(Record):
    start: int = Field(description="In the text, in characters.")
    heading: str
    page: int


class Viewed(Record):
    text: str
    parts: list[TextPart] = Field(description="Empty if its source has changed or gone since.")
    is_pdf: bool


@dataclass(frozen=True)
class Originals:
    store: Store
    owner: str
    with_files: Collection[int] | None = None
    """The documents whose files may be opened. None: all."""

    async def view(self, version: str) -> Viewed:
        if (text := await self.store.read(sources.text_of, self.owner, version)) is None:
            raise NotFoundError("That text is no longer in the library.")
        every = await self.store.read(_passages, self.owner, version)
        firsts = (next(some) for _, some in groupby(every, lambda one: (one.heading, one.page)))
        parts = [TextPart(start=one.start, heading=one.heading, page=one.page) for one in firsts]
        is_pdf = bool(every) and every[0].source.lower().endswith(".pdf")
        return Viewed(text=text, parts=parts, is_pdf=is_pdf)

    async def content(self, version: str) -> bytes:
        """Only the very file that was read."""
        file, content = await self.store.read(_file, self.owner, version, self.with_files)
        if file and file.path:
            content = await asyncio.to_thread(_if_unchanged, Path(file.path), file)
        if content is None:
            raise NotFoundError("The file that was read has changed, or is gone.")
        return content

    async def scanned_lines(self, version: str, page: int) -> list[PlacedLine]:
        work = partial(lines_on, await self.content(version), page)
        try:
            return await asyncio.to_thread(isolation.run, work, None)
        except UnreadableError as error:
            raise UsageError(f"Its pages cannot be shown: {error}.") from None


def _document(
    db: sa.Connection, owner: str, version: str, among: Collection[int] | None = None
) -> sa.Row[int, str, str] | None:
    documents = schema.documents.c
    found = sa.select(documents.id, documents.source_id, documents.owner)
    readable = documents.owner.in_(Scope(owner).owners) & (documents.version == version)
    return next(
        (
            one
            for one in db.execute(found.where(readable)).all()
            if among is None or one.id in among
        ),
        None,
    )


def _passages(db: sa.Connection, owner: str, version: str) -> list[Passage]:
    document = _document(db, owner, version)
    return passages.of_document(db, owner, document.id) if document else []


def _file(
    db: sa.Connection, owner: str, version: str, among: Collection[int] | None
) -> tuple[sources.SourceFile | None, bytes | None]:
    if (document := _document(db, owner, version, among)) is None:
        return None, None
    file = sources.files(db, document.owner).get(document.source_id)
    return file, sources.original(db, document.source_id)


def _if_unchanged(path: Path, file: sources.SourceFile) -> bytes | None:
    try:
        content = path.read_bytes() if path.stat().st_size == file.size else b""
    except OSError:
        return None
    return content if hashlib.sha256(content).hexdigest() == file.hash else None
