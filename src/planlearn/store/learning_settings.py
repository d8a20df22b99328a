"""Each user's say over what is learned and kept."""

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from planlearn.core.memory import LearningSettings
from planlearn.store.schema import learning_settings


def get(db: sa.Connection, owner: str) -> LearningSettings:
    row = db.execute(sa.select(learning_settings).filter_by(owner=owner)).mappings().first()
    return LearningSettings.model_validate(row or {})


def put(db: sa.Connection, owner: str, settings: LearningSettings) -> None:
    values = settings.model_dump()
    row = insert(learning_settings).values(owner=owner, **values)
    db.execute(row.on_conflict_do_update(index_elements=["owner"], set_=values))


def with_retention(db: sa.Connection) -> list[str]:
    """The users who keep their runs only for a time."""
    limited = learning_settings.c.keep_runs_days.is_not(None)
    return list(db.scalars(sa.select(learning_settings.c.owner).where(limited)))
