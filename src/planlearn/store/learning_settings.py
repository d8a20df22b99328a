"""Each user's say over what is learned and kept."""

import sqlalchemy as sa

from planlearn.domain.memory import LearningSettings
from planlearn.store.dialect import upsert
from planlearn.store.schema import learning_settings


def get(db: sa.Connection, owner: str) -> LearningSettings:
    row = db.execute(sa.select(learning_settings).filter_by(owner=owner)).mappings().first()
    return LearningSettings.model_validate(row or {})


def put(db: sa.Connection, owner: str, settings: LearningSettings) -> None:
    upsert(db, learning_settings, settings.model_dump() | {"owner": owner})


def with_retention(db: sa.Connection) -> list[str]:
    """The users who keep their runs only for a time."""
    limited = learning_settings.c.keep_runs_days.is_not(None)
    return list(db.scalars(sa.select(learning_settings.c.owner).where(limited)))
