"""Copies one store into another, of either kind: all of it as it was at one moment, or nothing."""

from collections.abc import Iterator

import sqlalchemy as sa

from planlearn.domain.run import UNFINISHED
from planlearn.errors import UsageError
from planlearn.progress import Progress, Reporter
from planlearn.store import keywords, runs, schema
from planlearn.store.database import Store
from planlearn.store.dialect import Row, be_patient, bulk_load

ROWS_A_BATCH = 500
BYTES_A_BATCH = 2**24


def copy(
    source: Store, target: Store, report: Reporter, *, as_backup: bool = False
) -> dict[str, int]:
    """Blocks. Gives the number of rows in each table."""
    tables = schema.metadata.sorted_tables
    with source.transaction(write=False) as old:
        be_patient(old)
        resumable = _with_checkpoints(old)
        if resumable:
            from planlearn.store import checkpoints  # LangGraph is slow to import.

            checkpoints.set_up(target)
        with target.transaction(write=True) as new, bulk_load(new, tables):
            if used := [table.name for table in tables if _count(new, table)]:
                raise UsageError(
                    f"{target.name} has data already ({', '.join(used)}), and was left as it is. "
                    "Use an empty database, or another PLANLEARN_HOME."
                )
            counts = {table.name: _count(old, table) for table in tables}
            done = 0
            for table in tables:
                for batch in _batches(old, table):
                    new.execute(table.insert(), batch)
                    report(
                        Progress("Copying rows", done := done + len(batch), sum(counts.values()))
                    )
            for source_id in new.scalars(sa.select(schema.sources.c.id)).all():
                keywords.add(new, source_id)
            if not as_backup:  # It may go back to the machines that it came from.
                _take_over_folders(new, target.machine)
            for run_id in resumable:
                checkpoints.copy(old, new, run_id)
    return counts


def _take_over_folders(db: sa.Connection, machine: str) -> None:
    """A SQLite file has one machine, with no name. So the folders that come out of one are this
    machine's, and so are all that go into one."""
    roots = schema.roots.update().values(machine=machine)
    db.execute(roots.filter_by(machine="") if machine else roots)


def _with_checkpoints(db: sa.Connection) -> list[str]:
    unfinished = sa.select(schema.runs.c.id).where(schema.runs.c.status.in_(UNFINISHED))
    return list(db.scalars(unfinished)) if runs.checkpoint_tables(db) else []


def _count(db: sa.Connection, table: sa.Table) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(table)) or 0


def _batches(db: sa.Connection, table: sa.Table) -> Iterator[list[Row]]:
    holds_files = table in (schema.originals, schema.sheets, schema.texts)
    query = sa.select(table).execution_options(yield_per=4 if holds_files else ROWS_A_BATCH)
    batch: list[Row] = []
    size = 0
    with db.execute(query) as rows:
        for row in rows:
            batch.append(row._asdict())
            size += sum(len(value) for value in row if isinstance(value, str | bytes))
            if len(batch) == ROWS_A_BATCH or size > BYTES_A_BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
