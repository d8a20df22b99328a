"""PostgreSQL's keyword index and vectors, and the machine that each added folder is on."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("roots", sa.Column("machine", sa.Text(), nullable=False, server_default=""))
    if op.get_bind().dialect.name == "sqlite":
        return
    from planlearn.store.dialect import vector_schema

    op.execute(
        """CREATE TABLE passage_index (
            rowid bigint PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
            terms tsvector NOT NULL,
            length integer NOT NULL)"""
    )
    op.execute("CREATE INDEX ix_passage_index_terms ON passage_index USING gin (terms)")
    # Of no fixed length, since the embedder can be changed.
    vector = f"{vector_schema(op.get_bind())}.vector"
    for table in ("cues", "vectors"):
        op.execute(f"ALTER TABLE {table} ALTER vector TYPE {vector} USING NULL")
