"""Whether a server takes a run. The checks and the counts are in one write transaction, in the
owner's turn, so they hold under racing requests; a request that is refused counts for nothing."""

import math
from collections.abc import Collection

import sqlalchemy as sa

from planlearn.config.limits import QUEUED_IN_ALL, QUEUED_PER_USER, Limits, Rate
from planlearn.domain.run import UNFINISHED, Run
from planlearn.domain.stamps import now
from planlearn.errors import ConflictError, QuotaError, RateLimitError
from planlearn.store import runs, schema
from planlearn.store.dialect import json_is_true, json_text, upsert
from planlearn.store.schema import admissions, quotas
from planlearn.store.turns import take_turn

QUEUE_RETRY_SECONDS = 10


def admit(
    db: sa.Connection, owner: str, run: Run, limits: Limits, idempotency_key: str | None
) -> Run:
    if idempotency_key and (first := runs.with_key(db, owner, idempotency_key)):
        if (first.task, first.options.source_ids, first.options.memory) != (
            run.task,
            run.options.source_ids,
            run.options.memory,
        ):
            raise ConflictError("That Idempotency-Key was already used for another task.")
        return first
    if run.options.practice and (begun := _practising(db, owner, run)):
        return begun
    count_against_rates(db, owner, limits.rates)
    _check_queue(db, owner)
    create_run(db, owner, run, limits, idempotency_key or None)
    return run


def admit_call(db: sa.Connection, owner: str, limits: Limits) -> None:
    """A call to the server's model that is no run. It counts as one, but spends no free run."""
    if limits.free_runs is not None and free_runs_used(db, owner) >= limits.free_runs:
        raise QuotaError("Your free runs are spent, so the server's model cannot read it.")
    count_against_rates(db, owner, limits.rates)


def create_run(db: sa.Connection, owner: str, run: Run, limits: Limits, key: str | None) -> None:
    """As one of the free runs, if they are limited."""
    allowed = None if run.options.own_key else limits.free_runs
    if allowed is not None and free_runs_used(db, owner) >= allowed:
        raise QuotaError(
            f"Free usage limit reached ({allowed} runs). Add your own OpenAI API key to go on."
        )
    runs.create(db, owner, run, key)
    if allowed is not None:
        db.execute(schema.runs.update().filter_by(id=run.id).values(is_free=True))


def free_runs_used(db: sa.Connection, owner: str) -> int:
    """`quotas` counts those that have been deleted."""
    deleted = db.scalar(sa.select(quotas.c.used).filter_by(owner=owner)) or 0
    return deleted + len(_spent(db, owner))


def settle(db: sa.Connection, owner: str, run_ids: Collection[str]) -> None:
    """For runs that are about to be deleted, which must not give them back."""
    if count := len(_spent(db, owner).intersection(run_ids)):
        upsert(db, quotas, {"owner": owner, "used": count}, {"used": quotas.c.used + count})


def count_against_rates(db: sa.Connection, owner: str, rates: list[Rate]) -> None:
    if not rates:
        return
    moment, mine = now(), admissions.c.owner == owner
    newest = sa.select(admissions.c.at).where(mine).order_by(admissions.c.at.desc())
    # The window has room again when the oldest of the last `runs` admissions has left it.
    waits = [
        ((oldest + rate.window - moment).total_seconds(), str(rate))
        for rate in rates
        if (oldest := db.scalar(newest.offset(rate.runs - 1).limit(1)))
    ]
    wait, rate_passed = max(waits, default=(0, ""))
    if wait > 0:
        raise RateLimitError(rate_passed, math.ceil(wait))
    db.execute(
        admissions.delete().where(
            mine, admissions.c.at < moment - max(rate.window for rate in rates)
        )
    )
    db.execute(admissions.insert().values(owner=owner, at=moment))


def _spent(db: sa.Connection, owner: str) -> set[str]:
    """A free run is not spent if it ends with no research, as a "Thanks!" does, or by a fault that
    is not the user's."""
    table = schema.runs
    steps, outages = (json_text(db, table.c.body, path) for path in ("plan.steps", "outages"))
    was_served = (table.c.status == "answered") | ((table.c.status != "failed") & (outages == "[]"))
    counts = table.c.status.in_(UNFINISHED) | ((steps != "[]") & was_served)
    return set(db.scalars(sa.select(table.c.id).filter_by(owner=owner, is_free=True).where(counts)))


def _practising(db: sa.Connection, owner: str, run: Run) -> Run | None:
    """Two requests at once both find the same task due."""
    table = schema.runs
    same = sa.select(table.c.body).filter_by(owner=owner, task=run.task)
    others = map(Run.model_validate_json, db.scalars(same.where(table.c.status.in_(UNFINISHED))))
    return next((one for one in others if one.options.practice == run.options.practice), None)


def _check_queue(db: sa.Connection, owner: str) -> None:
    table, count = schema.runs, sa.func.count()
    served = table.c.status.in_(("queued", "running")) & json_is_true(
        db, table.c.body, "options.served"
    )
    take_turn(db, "admissions")  # This limit is on all owners together.
    mine, everyone = db.execute(
        sa.select(count.filter(table.c.owner == owner), count).where(served)
    ).one()
    if mine >= QUEUED_PER_USER:
        raise RateLimitError(f"{QUEUED_PER_USER} unfinished runs for one user", QUEUE_RETRY_SECONDS)
    if everyone >= QUEUED_IN_ALL:
        raise RateLimitError(f"{QUEUED_IN_ALL} unfinished runs on the server", QUEUE_RETRY_SECONDS)
