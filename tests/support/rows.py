"""All that a store holds, for tests that compare it or look through it."""

import sqlalchemy as sa

from planlearn.store import runs
from planlearn.store.schema import metadata


def all_rows(store):
    with store.transaction(write=False) as db:
        return {
            table.name: [
                row._asdict() for row in db.execute(sa.select(table).order_by(*table.primary_key))
            ]
            for table in metadata.sorted_tables
        }


def checkpointed(store):
    """The ids of the runs that have a checkpoint, or any part of one."""
    with store.transaction(write=False) as db:
        queries = [f"SELECT thread_id FROM {name}" for name in runs.checkpoint_tables(db)]
        return {run_id for query in queries for run_id in db.exec_driver_sql(query).scalars()}
