"""The tables as they are today. Every change here needs a migration."""

from pathlib import Path

from planlearn.store.schema.access import admissions, quotas, sessions, tokens
from planlearn.store.schema.columns import metadata
from planlearn.store.schema.filling import cells, grid_definitions, grids, playbooks
from planlearn.store.schema.learning import (
    adopted,
    cues,
    insights,
    learning_settings,
    memories,
    outings,
    review_sources,
    reviews,
    revisions,
)
from planlearn.store.schema.library import (
    documents,
    exports,
    originals,
    passages,
    past_versions,
    roots,
    sheets,
    sources,
    texts,
    vectors,
)
from planlearn.store.schema.running import cited_texts, events, open_charges, runs
from planlearn.store.schema.sharing import assignments, pooled_questions, shares
from planlearn.store.schema.watching import deliveries, watches

_MIGRATIONS = Path(__file__).parent.parent / "migrations" / "versions"
REVISION = max(path.name.partition("_")[0] for path in _MIGRATIONS.glob("[0-9]*.py"))
"""That of the newest migration. It is read from the names, since Alembic is slow to import."""

__all__ = [
    "REVISION",
    "admissions",
    "adopted",
    "assignments",
    "cells",
    "cited_texts",
    "cues",
    "deliveries",
    "documents",
    "events",
    "exports",
    "grid_definitions",
    "grids",
    "insights",
    "learning_settings",
    "memories",
    "metadata",
    "open_charges",
    "originals",
    "outings",
    "passages",
    "past_versions",
    "playbooks",
    "pooled_questions",
    "quotas",
    "review_sources",
    "reviews",
    "revisions",
    "roots",
    "runs",
    "sessions",
    "shares",
    "sheets",
    "sources",
    "texts",
    "tokens",
    "vectors",
    "watches",
]
