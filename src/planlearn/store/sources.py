"""Sources, the folders that they came from, and the text that was read out of them."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import lru_cache

import sqlalchemy as sa

from planlearn.domain.source import SHARED, Scope, Source, SourceState
from planlearn.domain.stamps import new_id, now
from planlearn.domain.table import Sheet
from planlearn.store import cell_erasure, insights, keywords, reviews, sheets
from planlearn.store.dialect import insert_missing, is_among, upsert
from planlearn.store.schema import (
    cited_texts,
    documents,
    originals,
    passages,
    past_versions,
    roots,
    sources,
    texts,
)

PASSAGES_A_WRITE = 1000
_LISTED = ("read", "skipped")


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

    @property
    def version(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:24]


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

    @property
    def hash(self) -> str:
        """Of its bytes alone. The digest has its reader's version, too."""
        return self.digest.partition(":")[2]

    @property
    def is_listed(self) -> bool:
        return self.state in _LISTED


def add_root(db: sa.Connection, owner: str, path: str, machine: str, device: str) -> None:
    upsert(db, roots, {"owner": owner, "path": path, "machine": machine, "device": device})


def remove_root(db: sa.Connection, owner: str, path: str) -> None:
    db.execute(roots.delete().where(roots.c.owner == owner, roots.c.path == path))


def root_paths(db: sa.Connection, owner: str) -> list[str]:
    return list(db.scalars(sa.select(roots.c.path).filter_by(owner=owner).order_by(roots.c.path)))


def root_devices(db: sa.Connection, owner: str, machine: str) -> dict[str, str]:
    """Of the roots that this machine added. On another, the same path is another folder."""
    ours = sa.select(roots.c.path, roots.c.device).filter_by(owner=owner, machine=machine)
    return {row.path: row.device for row in db.execute(ours.order_by(roots.c.path))}


def files(db: sa.Connection, owner: str) -> dict[str, SourceFile]:
    """Every file that was ever looked at, by source id."""
    return _files(db, owner, sources.c.state != "cached")


def mark(db: sa.Connection, owner: str) -> str:
    """It changes when a source that the owner can read comes, changes, is renamed or goes."""
    readable = sources.c.owner.in_(Scope(owner).owners) & sources.c.state.in_(_LISTED)
    listed = sa.select(*sources.c["id", "name", "digest"]).where(readable).order_by(sources.c.id)
    return hashlib.sha256(repr(list(map(tuple, db.execute(listed)))).encode()).hexdigest()


def uploads_like(db: sa.Connection, owner: str, start: str, end: str) -> dict[str, SourceFile]:
    """Those whose names begin and end so, in any folder."""
    name = sources.c.name
    like = name.contains(start, autoescape=True) & name.endswith(end, autoescape=True)
    return _files(db, owner, sources.c.path.is_(None) & like)


def not_stamped(db: sa.Connection, owner: str, start: str) -> dict[str, SourceFile]:
    """Those that were read, can be read again, and have a stamp that does not begin so."""
    is_kept = sa.exists().where(originals.c.source_id == sources.c.id)
    is_old = (sources.c.state == "read") & ~sources.c.stamp.startswith(start)
    return _files(db, owner, is_old & (sources.c.path.is_not(None) | is_kept))


def is_listed(db: sa.Connection, source_id: str) -> bool:
    return db.scalar(sa.select(sources.c.state).filter_by(id=source_id)) in _LISTED


def original(db: sa.Connection, source_id: str) -> bytes | None:
    content: bytes | None = db.scalar(sa.select(originals.c.content).filter_by(source_id=source_id))
    return content


def texts_of(db: sa.Connection, owner: str, source_id: str) -> list[str]:
    """Of each of its documents, in order."""
    query = sa.select(texts.c.text).join(documents, documents.c.version == texts.c.version)
    query = query.where(texts.c.owner == owner, documents.c.source_id == source_id)
    return list(db.scalars(query.order_by(documents.c.id)))


def _files(db: sa.Connection, owner: str, which: sa.ColumnElement[bool]) -> dict[str, SourceFile]:
    query = sa.select(sources.c.id, *sources.c[tuple(SourceFile.__dataclass_fields__)])
    rows = db.execute(query.where(sources.c.owner == owner, which))
    return {source_id: SourceFile(*fields) for source_id, *fields in rows}


def listing(db: sa.Connection, owner: str) -> list[Source]:
    """The owner's, and then those of the team's library that could be read."""
    mine = (sources.c.owner == owner) & sources.c.state.in_(_LISTED)
    shared = (sources.c.owner == SHARED).label("shared")
    rows = db.execute(
        sa.select(sources, sources.c.name.label("source"), shared)
        .where(mine | (shared & (sources.c.state == "read")))
        .order_by(shared, sources.c.name)
    )
    return [Source.model_validate(row) for row in rows.mappings()]


def touch(db: sa.Connection, source_id: str, stamp: str) -> None:
    """For a file whose content has not changed."""
    db.execute(sources.update().filter_by(id=source_id).values(stamp=stamp))


def rename(db: sa.Connection, source_id: str, name: str) -> None:
    db.execute(sources.update().filter_by(id=source_id).values(name=name))


def put(
    db: sa.Connection,
    owner: str,
    file: SourceFile,
    content: Sequence[NewDocument],
    tables: Sequence[Sheet] = (),
    original: bytes | None = None,
) -> None:
    """Store a file's documents in place of those of its last version, under the same id. An upload
    that was skipped stands beside a version that was read, whose bytes are nowhere else."""
    same = sources.c.path == file.path
    if file.path is None:
        same &= sources.c.name == file.name
        is_skipped = sources.c.state == "skipped"
        db.execute(sources.delete().where(sources.c.owner == owner, same, is_skipped))
        same &= sa.literal(file.state != "skipped")
    source_id = db.scalar(sa.select(sources.c.id).where(sources.c.owner == owner, same)) or new_id()
    if file.state != "cached":
        had = set(db.scalars(sa.select(documents.c.version).filter_by(source_id=source_id)))
        replaced = had.difference(document.version for document in content)
        past = [{"source_id": source_id, "owner": owner, "version": one} for one in replaced]
        insert_missing(db, past_versions, past)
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


def take_out(db: sa.Connection, owner: str, source_id: str, file: SourceFile) -> bool:
    """Every source that leaves the library passes through here. Its name and its id stay. Gives
    whether any version of it had been read."""
    if file.path is None and file.state == "skipped":
        delete(db, owner, source_id)
    else:
        put(db, owner, replace(file, state="gone", reason=None), [])
    ending = past_versions.delete().filter_by(source_id=source_id)
    if ever := set(db.scalars(ending.returning(past_versions.c.version))):
        held = sa.select(documents.c.version).filter_by(owner=owner)
        only_its = ever.difference(db.scalars(held.where(is_among(db, documents.c.version, ever))))
        for quoting in (cell_erasure, insights):
            quoting.drop_quotes(db, None if owner == SHARED else owner, file.name, only_its)
    reviews.drop_source(db, owner, source_id, file.hash)
    return bool(ever)


def keep_out(db: sa.Connection, owner: str, path: str) -> None:
    """Mark a file or a folder that has no source now, so that no scan brings it back."""
    put(db, owner, SourceFile("", path, 0, "", "", "removed"), [])


def let_in(db: sa.Connection, owner: str, path: str) -> None:
    marked = sources.update().filter_by(owner=owner, path=path, state="removed")
    db.execute(marked.values(state="gone"))


def move(db: sa.Connection, owner: str, source_id: str, path: str) -> None:
    """With no stamp, since its passages are labelled with its name and must be read again."""
    db.execute(sources.delete().filter_by(owner=owner, path=path, state="gone"))
    db.execute(sources.update().filter_by(id=source_id).values(path=path, stamp=""))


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
    text: str | None = db.scalar(_text_for(owner), {"version": version})
    return text


@lru_cache(maxsize=64)  # Each quote is checked with it, and it costs more to build than to run.
def _text_for(owner: str) -> sa.Select[str]:
    query = sa.select(texts.c.text).where(_is_open_to(owner))
    return query.filter_by(version=sa.bindparam("version")).limit(1)


def has_text(db: sa.Connection, owner: str, version: str) -> bool:
    query = sa.select(texts.c.version).where(_is_open_to(owner))
    return bool(db.scalar(query.filter_by(version=version).limit(1)))


def _is_open_to(owner: str) -> sa.ColumnElement[bool]:
    """What the team's library no longer has is kept only for those whose runs cite it."""
    owners = Scope(owner).owners
    holding = (
        sa.exists().where(table.c.version == texts.c.version, table.c.owner.in_(owners))
        for table in (documents, cited_texts)
    )
    return texts.c.owner.in_(owners) & sa.or_(texts.c.owner != SHARED, *holding)


def _is_cited(owner: str) -> sa.Exists:
    """Anyone's run can cite the team's library."""
    cited = sa.exists().where(cited_texts.c.version == texts.c.version)
    return cited if owner == SHARED else cited.where(cited_texts.c.owner == owner)


def _add_document(db: sa.Connection, owner: str, source_id: str, document: NewDocument) -> None:
    version = document.version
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
