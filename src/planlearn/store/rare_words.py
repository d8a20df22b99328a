"""BM25 in a large index on SQLite, where only the passages that have a rare word are scored.

FTS5 scores every passage that has any of a query's words, and a common word may be in half of
them. But it adds little to a score, so the best passages nearly always have a rare word too.
"""

import sqlalchemy as sa

LARGE = 20_000
"""Up to so many passages, all are scored."""
SCORED = 1000
"""Past that, about so many."""
COUNTED = 30_000
"""To weigh a word, FTS5 counts the passages that have it. The commonest words are left out, so
that it counts about so many in all."""
ALWAYS_COUNTED = 3
"""Words. In a short query each one matters, however common."""
SAMPLE = 250

_LAST_ID_IF_LARGE = "SELECT (SELECT max(id) FROM passages) FROM passages LIMIT 1 OFFSET ?"
_FIRST = """SELECT count(*), max(rowid)
    FROM (SELECT rowid FROM passage_index WHERE passage_index MATCH ? AND rowid > ? LIMIT ?)"""
_BEST = """SELECT rowid, -bm25(passage_index, ?, 1.0) AS score
    FROM passage_index WHERE passage_index MATCH ? ORDER BY score DESC, rowid LIMIT ?"""


def best(
    db: sa.Connection, phrases: list[str], label_weight: float, limit: int
) -> dict[int, float]:
    """The scores of the best, whoever owns them. Empty for an index that is not large."""
    if (last_id := db.exec_driver_sql(_LAST_ID_IF_LARGE, (LARGE,)).scalar()) is None:
        return {}
    spread = {phrase: _spread(db, phrase, last_id) for phrase in phrases}
    rare = _rarest(spread, limit, SCORED)
    queries = [f"({' OR '.join(rare)})"]
    counted = max(len(_rarest(spread, limit, COUNTED)), ALWAYS_COUNTED)
    if common := sorted(spread, key=spread.__getitem__)[len(rare) : counted]:
        # FTS5 has no optional words. The first query is for passages that have none of these.
        queries.append(f"{queries[0]} AND ({' OR '.join(common)})")
    scores: dict[int, float] = {}
    for query in queries:
        scores.update(db.exec_driver_sql(_BEST, (label_weight, query, limit)).all())
    return scores


def _spread(db: sa.Connection, phrase: str, last_id: int) -> float:
    """How many passages have it. Of many, that is judged by how close together they come, in two
    places, since a word may fill one folder and be in no other."""
    count, reached = db.exec_driver_sql(_FIRST, (phrase, 0, SAMPLE)).one()
    if count < SAMPLE or reached == last_id:
        return float(count)
    middle = (reached + last_id) // 2
    more, further = db.exec_driver_sql(_FIRST, (phrase, middle, SAMPLE)).one()
    density = min(count / reached, more / ((last_id if more < SAMPLE else further) - middle))
    return float(count + density * (last_id - reached))


def _rarest(spread: dict[str, float], at_least: int, at_most: int) -> list[str]:
    """The rarest first, until together they are in so many passages."""
    chosen, having = [], 0.0
    for phrase in sorted(spread, key=spread.__getitem__):
        if having >= at_least and having + spread[phrase] > at_most:
            break
        chosen.append(phrase)
        having += spread[phrase]
    return chosen
