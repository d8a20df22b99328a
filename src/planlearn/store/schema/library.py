"""Sources, all that was read out of them, and the exports that are none."""

import sqlalchemy as sa

from planlearn.store.dialect import Vector
from planlearn.store.schema.columns import UtcDateTime, child_of, metadata, owner

roots = sa.Table(
    "roots",
    metadata,
    owner(primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("machine", sa.Text, nullable=False, server_default=""),
    sa.Column("device", sa.Text, nullable=False),
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    owner(),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("path", sa.Text),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("reason", sa.Text),
    sa.Column("size", sa.BigInteger, nullable=False),
    sa.Column("stamp", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("passages", sa.Integer, nullable=False),
    sa.Column("added_at", UtcDateTime, nullable=False),
    sa.UniqueConstraint("owner", "path", name="uq_sources_path"),
    sa.Index("ix_sources_name", "owner", "name", "path"),
    sa.Index("ix_sources_state", "state", "owner"),
)

originals = sa.Table(
    "originals",
    metadata,
    child_of("source_id", "sources.id", primary_key=True),
    owner(),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

sheets = sa.Table(
    "sheets",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    owner(),
    child_of("source_id", "sources.id"),
    sa.Column("contents", sa.JSON, nullable=False),
    sa.Column("parquet", sa.LargeBinary, nullable=False),
    sa.Index("ix_sheets_owner", "owner"),
    sqlite_autoincrement=True,
)

texts = sa.Table(
    "texts",
    metadata,
    owner(primary_key=True),
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("text", sa.Text, nullable=False),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    owner(),
    child_of("source_id", "sources.id"),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("dated", sa.Date),
    sa.Column("is_named", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("version", sa.Text, nullable=False, index=True),
    sqlite_autoincrement=True,
)

# With no foreign key, since a new version of a source takes the place of its row.
past_versions = sa.Table(
    "past_versions",
    metadata,
    sa.Column("source_id", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, primary_key=True),
    owner(),
)

passages = sa.Table(
    "passages",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    owner(),
    child_of("source_id", "sources.id"),
    child_of("document_id", "documents.id"),
    sa.Column("heading", sa.Text, nullable=False),
    sa.Column("locator", sa.Text, nullable=False),
    sa.Column("line", sa.Integer, nullable=False),
    sa.Column("start", sa.Integer, nullable=False),
    sa.Column("section_start", sa.Integer, nullable=False),
    sa.Column("section_end", sa.Integer, nullable=False),
    sa.Column("header", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("label", sa.Text, nullable=False),
    sa.Column("keywords", sa.Text),
    sa.Index("ix_passages_owner", "owner"),
    sqlite_autoincrement=True,
)

vectors = sa.Table(
    "vectors",
    metadata,
    child_of("passage_id", "passages.id", primary_key=True),
    owner(),
    sa.Column("embedder", sa.Text, nullable=False),
    sa.Column("vector", Vector, nullable=False),
    sa.Index("ix_vectors_owner", "owner", "embedder"),
)

exports = sa.Table(
    "exports",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    owner(),
    sa.Column("digest", sa.Text),
    sa.Column("headings", sa.Text),
    sa.Column("place", sa.Text),
    sa.Index("ix_exports_owner", "owner"),
)
