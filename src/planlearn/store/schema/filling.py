"""Grids, their cells, and saved sets of columns."""

import sqlalchemy as sa

from planlearn.store.schema.columns import UtcDateTime, child_of, metadata, owner

grids = sa.Table(
    "grids",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    owner(),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("created_at", UtcDateTime, nullable=False),
    sa.Index("ix_grids_owner", "owner"),
)

grid_definitions = sa.Table(
    "grid_definitions",
    metadata,
    child_of("grid_id", "grids.id", primary_key=True),
    owner(),
    sa.Column("body", sa.Text, nullable=False),
)

cells = sa.Table(
    "cells",
    metadata,
    child_of("grid_id", "grids.id", primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    owner(),
    sa.Column("row_index", sa.Integer),
    sa.Column("column_index", sa.Integer, nullable=False),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("run_id", sa.Text, index=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("to_teach", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Index("ix_cells_to_teach", "owner", "to_teach"),
)

playbooks = sa.Table(
    "playbooks",
    metadata,
    owner(primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)
