"""BM25 in a large index on SQLite, where only the passages that have a rare word are scored.

FTS5 scores every passage that has any of a query's words, and a common word may be in half of
them. But it adds little to a score, so the best passages nearly always have a rare word too.
"""

import sqlalchemy as sa

LARGE = 20_000
"""Up to so many passages, all are scored."""
SCORED = 1000
"""Past that, about so many."""

_SIZE = "SELECT (SELECT count(*) FROM passages), (SELECT max(id) FROM passages)"
_FIRST = """SELECT count(*), max(rowid)
    FROM (SELECT rowid FROM passage_index WHERE passage_index MATCH ? LIMIT ?)"""
_BEST = """SELECT rowid, -bm25(passage_index, ?, 1.0) AS score
    FROM passage_index WHERE passage_index MATCH ? ORDER BY score DESC, rowid LIMIT ?"""


def best(
    db: sa.Connection, phrases: list[str], label_weight: float, limit: int
) -> dict[int, float]:
    """The scores of the best, whoever owns them. Empty for an index that is not large."""
    size, last_id = db.exec_driver_sql(_SIZE).one()
    if size <= LARGE:
        return {}
    rare = _rarest({phrase: _spread(db, phrase, last_id) for phrase in phrases}, limit)
    queries = [f"({' OR '.join(rare)})"]
    if common := [phrase for phrase in phrases if phrase not in rare]:
        # FTS5 has no optional words. The first query is for passages that have none of these.
        queries.append(f"{queries[0]} AND ({' OR '.join(common)})")
    scores: dict[int, float] = {}
    for query in queries:
        scores.update(db.exec_driver_sql(_BEST, (label_weight, query, limit)).all())
    return scores


def _spread(db: sa.Connection, phrase: str, last_id: int) -> float:
    """How many passages have it. Of many, that is judged by how soon the first ones come."""
    count, reached = db.exec_driver_sql(_FIRST, (phrase, SCORED)).one()
    return float(count if count < SCORED else count * last_id / reached)


def _rarest(spread: dict[str, float], at_least: int) -> list[str]:
    chosen, having = [], 0.0
    for phrase in sorted(spread, key=spread.__getitem__):
        if having >= at_least and having + spread[phrase] > SCORED:
            break
        chosen.append(phrase)
        having += spread[phrase]
    return chosen
