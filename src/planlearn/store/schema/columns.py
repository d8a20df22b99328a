"""What all the tables are made with."""

from datetime import UTC, datetime

import sqlalchemy as sa


class UtcDateTime(sa.TypeDecorator[datetime]):
    """SQLite drops the time zone; this puts it back."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value and value.tzinfo is None else value


metadata = sa.MetaData()


def owner(*, primary_key: bool = False) -> sa.Column[str]:
    return sa.Column("owner", sa.Text, nullable=False, primary_key=primary_key)


def child_of(name: str, parent: str, *, primary_key: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey(parent, ondelete="CASCADE")
    return sa.Column(name, key, nullable=False, primary_key=primary_key, index=not primary_key)
