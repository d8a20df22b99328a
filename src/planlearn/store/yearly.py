"""Documents that have a table with a year in its headings."""

from collections import Counter

import sqlalchemy as sa

from planlearn.domain.source import Scope
from planlearn.store.passages import within
from planlearn.store.schema import passages
from planlearn.text.values import find_years


def documents(db: sa.Connection, scope: Scope) -> Counter[int]:
    """With how many such tables each has."""
    may_have = sa.or_(*(passages.c.header.like(f"%{century}__%") for century in (19, 20)))
    headers = sa.select(*passages.c["document_id", "heading", "header"]).where(
        within(db, scope), may_have
    )
    found = db.execute(headers.distinct())
    return Counter(key for key, _, header in found if find_years(header.rpartition("\n")[2]))
