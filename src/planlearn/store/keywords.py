"""The keyword index: FTS5 on SQLite, and text search on PostgreSQL. Both rank by BM25.

Each is a table named `passage_index`, whose `rowid` is a passage's id.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from planlearn.store.dialect import is_postgresql
from planlearn.store.schema import passages
from planlearn.text.words import fold, stem

LABEL_WEIGHT = 3
K1, B = 1.2, 0.75
"""BM25's constants, as FTS5 has them."""
MAX_TERMS, MAX_TERM_CHARS = 200, 100
BATCH = 200

Condition = sa.ColumnElement[bool]

_index = sa.table(
    "passage_index", sa.column("rowid", sa.Integer), sa.column("terms"), sa.column("length")
)
_WORD = re.compile(r"[^\W_]+")


def add(db: sa.Connection, source_id: str) -> None:
    """Index a new source's passages. SQLite's triggers have done so already."""
    if not is_postgresql(db):
        return
    text = sa.func.coalesce(passages.c.keywords, passages.c.text)
    query = sa.select(passages.c.id, passages.c.label, text).filter_by(source_id=source_id)
    for batch in db.execute(query).partitions(BATCH):
        db.execute(_index.insert().values([_entry(*row) for row in batch]))


def compact(db: sa.Connection) -> None:
    """FTS5 only notes a deletion, until its segments are merged."""
    if not is_postgresql(db):
        db.exec_driver_sql("INSERT INTO passage_index (passage_index) VALUES ('optimize')")


def having(db: sa.Connection, words: Sequence[str], *, in_label: bool = False) -> Condition:
    """True of a passage that has all the words."""
    if is_postgresql(db):
        found = _matches(" & ".join(_phrases(words, ":A" * in_label)))
    else:
        found = _fts().match(" AND ".join("label: " * in_label + _quoted(word) for word in words))
    return passages.c.id.in_(sa.select(_index.c.rowid).where(found))


def best(
    db: sa.Connection,
    within: Condition,
    any_of: Sequence[str],
    all_of: Sequence[str],
    limit: int,
    *,
    is_narrow: bool,
) -> dict[int, float]:
    """BM25 scores of the best passages that have one of `any_of` and each of `all_of`."""
    if not (any(map(_terms, any_of)) if is_postgresql(db) else any_of):
        return {}
    scored = (_scored_here if is_postgresql(db) else _scored_by_fts5)(within, any_of, all_of)
    if is_narrow and not is_postgresql(db):  # FTS5 then skips the rest of the library's matches.
        ends = sa.select(sa.func.min(passages.c.id), sa.func.max(passages.c.id)).where(within)
        scored = scored.where(_index.c.rowid.between(*db.execute(ends).one()))
    rows = db.execute(scored.order_by(sa.desc("score"), "id").limit(limit))
    return {passage_id: float(score) for passage_id, score in rows}


def _scored_by_fts5(
    within: Condition, any_of: Sequence[str], all_of: Sequence[str]
) -> sa.Select[Any, Any]:
    words = " AND ".join([f"({' OR '.join(map(_quoted, any_of))})", *map(_quoted, all_of)])
    score = -sa.func.bm25(_fts(), LABEL_WEIGHT, 1.0)
    # Adding zero hides the rowid from the query planner, which would otherwise match once a row.
    return (
        sa.select(passages.c.id, score.label("score"))
        .join_from(_index, passages, passages.c.id == _index.c.rowid + 0)
        .where(_fts().match(words), within)
    )


def _scored_here(
    within: Condition, any_of: Sequence[str], all_of: Sequence[str]
) -> sa.Select[Any, Any]:
    """PostgreSQL's own ranking takes no account of how rare a word is. Rarity is counted among
    the passages that are searched, so one owner's words have no bearing on another's results.
    A length is compared with those of the others that were found."""
    words = [*any_of, *all_of]
    terms = list(dict.fromkeys(term for word in words for term in _terms(word)))[:MAX_TERMS]
    times = [_times(term).label(f"times_{n}") for n, term in enumerate(terms)]
    fits = _matches(" | ".join(_phrases(any_of))) & _matches(" & ".join(_phrases(all_of)))
    found = (
        sa.select(
            passages.c.id, _index.c.length, (fits if all_of else sa.true()).label("fits"), *times
        )
        .join_from(_index, passages, passages.c.id == _index.c.rowid)
        .where(within, _matches(" | ".join(_phrases(words))))
        .cte()
        .prefix_with("MATERIALIZED")
    )
    searched = sa.select(sa.cast(sa.func.count(), sa.Double)).where(within).scalar_subquery()
    counts = found.c[tuple(one.name for one in times)]
    spreads = [sa.func.count().filter(count > 0).label(count.name) for count in counts]
    mean = sa.cast(sa.func.avg(found.c.length), sa.Double).label("length")
    each = sa.select(searched.label("searched"), mean, *spreads).subquery()
    rarities = [
        sa.func.ln((each.c.searched + 1) / (each.c[one.name] + 0.5)).label(one.name)
        for one in times
    ]
    rarity = sa.select(each.c.length, *rarities).cte().prefix_with("MATERIALIZED")
    damping = K1 * (1 - B + B * found.c.length / rarity.c.length)
    parts = (rarity.c[count.name] * count / (count + damping) for count in counts)
    score = (K1 + 1) * sum(parts, sa.literal(0.0))
    return (
        sa.select(found.c.id, score.label("score"))
        .join_from(found, rarity, sa.true())
        .where(found.c.fits)
    )


def _times(term: str) -> sa.ColumnElement[float]:
    """How often a passage has it. Unpacking a tsvector is slow, but its rank for one term is the
    sum of 1/n² over that term's places, as a share of π²/6, from which their number follows."""
    alike = sa.literal_column("'{1,1,1,1}'", sa.Text)
    rank = sa.func.ts_rank(alike, _index.c.terms, _untyped(f"'{term}'"), type_=sa.Double)
    return sa.func.round(6 / math.pi**2 / (1 - rank) - 0.5, type_=sa.Double)


def _entry(passage_id: int, label: str, text: str) -> dict[str, object]:
    """A tsvector, written out. The label is in it several times over, which is its weight."""
    named, said = _terms(label), _terms(text)
    places = defaultdict(list)
    for place, term in enumerate([*named * LABEL_WEIGHT, *said], start=1):
        places[term].append(f"{place}{'A' * (place <= len(named))}")
    terms = " ".join(f"'{term}':{','.join(at)}" for term, at in places.items())
    return {"rowid": passage_id, "terms": _untyped(terms), "length": len(named) + len(said)}


def _terms(text: str) -> list[str]:
    """PostgreSQL's parser depends on the locale, keeps accents, and takes "a/b" for one word."""
    return [stem(word[:MAX_TERM_CHARS]) for word in _WORD.findall(fold(text))]


def _phrases(words: Sequence[str], weight: str = "") -> Iterator[str]:
    for terms in filter(None, map(_terms, words)):
        yield "(" + " <-> ".join(f"'{term}'{weight}" for term in terms) + ")"


def _matches(tsquery: str) -> Condition:
    return _index.c.terms.bool_op("@@")(_untyped(tsquery)) if tsquery else sa.false()


def _untyped(value: str) -> sa.ColumnElement[Any]:
    """PostgreSQL reads it as a tsvector or a tsquery. Given text, it would parse it for words."""
    return sa.type_coerce(value, sa.types.NullType())


def _fts() -> sa.ColumnElement[str]:
    return sa.literal_column("passage_index", sa.Text)


def _quoted(word: str) -> str:
    """So that FTS5 never reads a user's word as an operator."""
    return '"' + word.replace('"', '""').replace("\0", " ") + '"'
