"""Passages with the text around them."""

from collections.abc import Sequence
from dataclasses import replace

import sqlalchemy as sa

from planlearn.domain.source import Passage
from planlearn.store import sources
from planlearn.store.schema import passages
from planlearn.text.sentences import Span


def widened(db: sa.Connection, owner: str, hits: Sequence[Passage], chars: int) -> list[Passage]:
    wide: list[Passage] = []
    for passage in hits:
        if not any(_holds(earlier, passage) for earlier in wide):
            wide.append(_in_its_section(db, owner, passage, chars) if chars else passage)
    return wide


def _in_its_section(db: sa.Connection, owner: str, passage: Passage, chars: int) -> Passage:
    section = passage.section
    if section.end - section.start <= len(passage.text):
        return passage
    text = sources.text_of(db, owner, passage.version)
    of_document = sa.select(passages.c.start).filter_by(document_id=passage.document_id)
    starts = db.scalars(of_document.filter_by(section_start=section.start)).all()
    if text is None or passage.start not in starts:  # The file was replaced meanwhile.
        return passage
    earliest = min(passage.start - chars // 2, section.end - chars)
    start = min(start for start in starts if start >= earliest)
    ends = [end for end in [*starts, section.end] if end <= start + chars]
    span = Span(start, max([*ends, passage.start + len(passage.text)]))
    return replace(passage, line=1, start=0, text=text).narrowed(span)


def _holds(outer: Passage, inner: Passage) -> bool:
    inside = outer.start <= inner.start < outer.start + len(outer.text)
    return outer.document_id == inner.document_id and inside
