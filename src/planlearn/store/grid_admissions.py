"""Whether a server fills a grid. As with a run, a request that is refused counts for nothing."""

import sqlalchemy as sa

from planlearn.config.limits import Limits
from planlearn.domain.grid import FIRST_ROWS, GridBudget
from planlearn.domain.run import Run
from planlearn.errors import QuotaError, RateLimitError, UsageError
from planlearn.store import admissions, cell_queries, grids
from planlearn.text.words import counted

GRIDS_PER_USER = 3
RETRY_SECONDS = 60


def admit(
    db: sa.Connection,
    owner: str,
    grid_id: str,
    limits: Limits,
    budget: GridBudget,
    preview: bool,
    redo_column: int | None,
    *,
    own_key: bool,
) -> None:
    """A filling is one run to the rate limit. It does not begin unless the quota covers it."""
    if redo_column is not None:
        grids.redo_column(db, owner, grid_id, redo_column)
    grid = grids.get(db, owner, grid_id)
    left = (
        grid.left if redo_column is None else len(cell_queries.due_cells(db, grid_id, redo_column))
    )
    if not left:
        return
    most = GridBudget().max_cost
    if not own_key and (limits.rates or limits.free_runs is not None) and budget.max_cost > most:
        raise UsageError(f"Without your own key, a filling may cost ${most:g} at most.")
    others = [one for one in grids.listing(db, owner) if one.status == "filling" and one.is_resumed]
    if len(others) >= GRIDS_PER_USER:
        raise RateLimitError(f"{GRIDS_PER_USER} grids at once for one user", RETRY_SECONDS)
    admissions.count_against_rates(db, owner, limits.rates)
    if limits.free_runs is not None and not own_key:
        needed = min(left, FIRST_ROWS * len(grid.questions)) if preview else left
        if (free := max(limits.free_runs - admissions.free_runs_used(db, owner), 0)) < needed:
            raise QuotaError(
                f"Free usage limit: this takes {counted(needed, 'run')}, and you have {free} left. "
                "Add your own OpenAI API key to go on."
            )
    grids.begin(
        db,
        owner,
        grid_id,
        budget,
        preview=preview,
        served=True,
        own_key=own_key,
        only_column=redo_column,
    )


def admit_cell(db: sa.Connection, owner: str, run: Run, limits: Limits, key: str) -> None:
    admissions.create_run(db, owner, run, limits, key)
