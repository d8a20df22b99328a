"""Charges a grid once for all that its cells' runs spend, however those end."""

import sqlalchemy as sa

from planlearn.domain.budget import Usage
from planlearn.domain.grid import CELL_RUN
from planlearn.domain.run import RESUMABLE, Run
from planlearn.store.schema import open_charges, runs

# Built once, since every cell of a grid needs them.
_RUN = open_charges.c.run_id == sa.bindparam("run")
_CHARGED = sa.select(open_charges.c.charged, runs.c.body).join(runs).where(_RUN)
_OPEN, _CHANGE = open_charges.insert(), open_charges.update().where(_RUN)
_CLOSE = open_charges.delete().where(_RUN)


def open_for(db: sa.Connection, owner: str, run: Run, key: str | None) -> None:
    if run.options.cell and key and key.startswith(CELL_RUN):
        grid_id = key.removeprefix(CELL_RUN).partition("/")[0]
        db.execute(_OPEN, {"run_id": run.id, "owner": owner, "grid_id": grid_id, "charged": {}})


def of_run(db: sa.Connection, run_id: str) -> Usage:
    """What it has spent since it was last asked."""
    if (row := db.execute(_CHARGED, {"run": run_id}).first()) is None:
        return Usage()
    run = Run.model_validate_json(row.body)
    if run.status in RESUMABLE:
        db.execute(_CHANGE, {"run": run_id, "charged": run.usage.model_dump()})
    else:
        db.execute(_CLOSE, {"run": run_id})
    return run.usage - Usage.model_validate(row.charged)


def of_grid(db: sa.Connection, grid_id: str) -> Usage:
    """The same, of all its runs."""
    still_open = db.scalars(sa.select(open_charges.c.run_id).filter_by(grid_id=grid_id)).all()
    return sum((of_run(db, run_id) for run_id in still_open), Usage())
