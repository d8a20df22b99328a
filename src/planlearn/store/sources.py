"""Sources, the folders that they came from, and the text that was read out of them."""

import hashlib
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

import sqlalchemy as sa

from planlearn.domain.source import SHARED, Scope, Source, SourceState
from planlearn.domain.stamps import new_id, now
from planlearn.domain.table import Sheet
from planlearn.store import keywords, sheets
from planlearn.store.dialect import insert_missing, upsert
from planlearn.store.schema import (
    cited_texts,
    documents,
    originals,
    passages,
    roots,
    sources,
    texts,
)

PASSAGES_A_WRITE = 1000


@dataclass(frozen=True)
class NewPassage:
    heading: str
    locator: str
    line: int
    start: int
    section_start: int
    section_end: int
    header: str
    text: str
    label: str
    keywords: str | None
    """What the keyword index is given in place of the text, where that differs."""


@dataclass(frozen=True)
class NewDocument:
    title: str
    dated: date | None
    text: str
    passages: list[NewPassage]


@dataclass(frozen=True)
class SourceFile:
    """One version of a file, and how reading it went."""

    name: str
    path: str | None
    size: int
    stamp: str
    """Changes whenever the file may have, and costs no reading."""
    digest: str
    state: SourceState = "read"
    reason: str | None = None


# Built once, since every run needs them, and building one takes longer than running it.
_FILES = sa.select(sources.c.id, *sources.c[tuple(SourceFile.__dataclass_fields__)]).where(
    sources.c.owner == sa.bindparam("owner"), sources.c.state != "cached"
)
_FILES_BETWEEN = _FILES.where(sources.c.path.between(sa.bindparam("low"), sa.bindparam("high")))
_ROOTS = (
    sa.select(roots.c.path, roots.c.device)
    .filter_by(owner=sa.bindparam("owner"), machine=sa.bindparam("machine"))
    .order_by(roots.c.path)
)
_TEXT = (
    sa.select(texts.c.text)
    .where(texts.c.owner.in_(sa.bindparam("owners")), texts.c.version == sa.bindparam("version"))
    .limit(1)
)


def add_root(db: sa.Connection, owner: str, path: str, machine: str, device: str) -> None:
    upsert(db, roots, {"owner": owner, "path": path, "machine": machine, "device": device})


def remove_root(db: sa.Connection, owner: str, path: str) -> None:
    db.execute(roots.delete().where(roots.c.owner == owner, roots.c.path == path))


def root_paths(db: sa.Connection, owner: str) -> list[str]:
    return list(db.scalars(sa.select(roots.c.path).filter_by(owner=owner).order_by(roots.c.path)))


def root_devices(db: sa.Connection, owner: str, machine: str) -> dict[str, str]:
    """Of the roots that this machine added. On another, the same path is another folder."""
    rows = db.execute(_ROOTS, {"owner": owner, "machine": machine})
    return {row.path: row.device for row in rows}


def files(db: sa.Connection, owner: str) -> dict[str, SourceFile]:
    """Every file that was ever looked at and is still there, by source id."""
    return _files(db, _FILES, owner=owner)


def files_below(db: sa.Connection, owner: str, root: str) -> dict[str, SourceFile]:
    """Those that are this file or are in this folder."""
    folder = root.rstrip(os.sep) + os.sep
    inside = _files(db, _FILES_BETWEEN, owner=owner, low=folder, high=folder + chr(sys.maxunicode))
    return _files(db, _FILES_BETWEEN, owner=owner, low=root, high=root) | inside


def upload_named(db: sa.Connection, owner: str, name: str) -> SourceFile | None:
    named = _FILES.where(sources.c.name == name, sources.c.path.is_(None))
    return next(iter(_files(db, named, owner=owner).values()), None)


def _files(db: sa.Connection, query: sa.Select[Any], **values: str) -> dict[str, SourceFile]:
    rows: Sequence[Sequence[Any]] = db.execute(query, values).all()
    return {row[0]: SourceFile(*row[1:]) for row in rows}


def listing(db: sa.Connection, owner: str) -> list[Source]:
    """The owner's, and then those of the team's library that could be read."""
    mine = (sources.c.owner == owner) & sources.c.state.not_in(("removed", "cached"))
    shared = (sources.c.owner == SHARED).label("shared")
    rows = db.execute(
        sa.select(sources, sources.c.name.label("source"), shared)
        .where(mine | (shared & (sources.c.state == "read")))
        .order_by(shared, sources.c.name)
    )
    return [Source.model_validate(row) for row in rows.mappings()]


def touch(db: sa.Connection, source_id: str, file: SourceFile) -> None:
    """Record a new name or stamp for content that has not changed."""
    db.execute(sources.update().where(sources.c.id == source_id).values(**asdict(file)))


def put(
    db: sa.Connection,
    owner: str,
    file: SourceFile,
    content: Sequence[NewDocument],
    tables: Sequence[Sheet] = (),
    original: bytes | None = None,
) -> None:
    """Store a file's documents in place of those of its last version."""
    same_upload = sources.c.path.is_(None) & (sources.c.name == file.name)
    same = same_upload if file.path is None else sources.c.path == file.path
    source_id = db.scalar(sa.select(sources.c.id).where(sources.c.owner == owner, same)) or new_id()
    delete(db, owner, source_id)
    db.execute(
        sources.insert().values(
            id=source_id,
            owner=owner,
            title=content[0].title if len(content) == 1 else file.name,
            passages=sum(len(document.passages) for document in content),
            added_at=now(),
            **asdict(file),
        )
    )
    if original is not None:
        db.execute(originals.insert().values(source_id=source_id, owner=owner, content=original))
    for document in content:
        _add_document(db, owner, source_id, document)
    keywords.add(db, source_id)
    sheets.add(db, owner, source_id, tables)


def delete(db: sa.Connection, owner: str, source_id: str) -> None:
    """Delete a source, and those of its texts that no other source has and no run cites."""
    of_source = documents.c.source_id == source_id
    db.execute(
        texts.delete().where(
            texts.c.owner == owner,
            texts.c.version.in_(sa.select(documents.c.version).where(of_source)),
            ~sa.exists().where(
                documents.c.version == texts.c.version, documents.c.owner == owner, ~of_source
            ),
            ~_is_cited(owner),
        )
    )
    db.execute(sources.delete().where(sources.c.owner == owner, sources.c.id == source_id))


def drop_unheld_texts(db: sa.Connection, owner: str) -> None:
    """The old versions of sources that no run cites any more."""
    current = sa.exists().where(documents.c.owner == owner, documents.c.version == texts.c.version)
    db.execute(texts.delete().where(texts.c.owner == owner, ~current, ~_is_cited(owner)))


def text_of(db: sa.Connection, owner: str, version: str) -> str | None:
    text: str | None = db.scalar(_TEXT, {"owners": Scope(owner).owners, "version": version})
    return text


def _is_cited(owner: str) -> sa.Exists:
    """Anyone's run can cite the team's library."""
    cited = sa.exists().where(cited_texts.c.version == texts.c.version)
    return cited if owner == SHARED else cited.where(cited_texts.c.owner == owner)


def _add_document(db: sa.Connection, owner: str, source_id: str, document: NewDocument) -> None:
    version = hashlib.sha256(document.text.encode()).hexdigest()[:24]
    text = {"owner": owner, "version": version, "text": document.text}
    insert_missing(db, texts, [text])
    parents = {"owner": owner, "source_id": source_id}
    row = parents | {"title": document.title, "dated": document.dated, "version": version}
    document_id = db.scalar(documents.insert().returning(documents.c.id), row)
    of_document = parents | {"document_id": document_id}
    # In parts, since a writer that is silent for long is taken to be frozen.
    for start in range(0, len(document.passages), PASSAGES_A_WRITE):
        some = document.passages[start : start + PASSAGES_A_WRITE]
        db.execute(passages.insert(), [of_document | vars(passage) for passage in some])
