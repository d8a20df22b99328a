"""Procrastinate's jobs, as our own transactions see and add them. On PostgreSQL only."""

from dataclasses import asdict, dataclass

import sqlalchemy as sa
from procrastinate import SyncPsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from planlearn.errors import ConflictError, DatabaseDownError

TASK = "carry_out"
FIRST = 0
"""The priority of work that had begun. All that has yet to begin is below it."""

_jobs = sa.table(
    "procrastinate_jobs",
    *map(sa.column, ("id", "queue_name", "lock", "queueing_lock", "priority", "status")),
    sa.column("args", sa.JSON),
)
_status = sa.cast(_jobs.c.status, sa.Text)
_manager = JobManager(SyncPsycopgConnector())  # It is lent our connection, and opens none.


@dataclass(frozen=True)
class Ticket:
    """What a job is made from, besides its owner."""

    name: str
    lane: str
    lock: str
    """No two jobs with the same one are under way at once."""
    kind: str
    subject: str
    deaths: int
    """Of the workers that had it before, since it last got any further."""
    left: int | None = None
    """How much there was to do at the last of those, for work that can say."""


def add(db: sa.Connection, owner: str, ticket: Ticket) -> None:
    """Users take turns: a job joins the round after the one that is being served, or after its
    owner's last, and each round has the next lower priority."""
    priority = _jobs.c.priority
    served, owners_last = db.execute(
        sa.select(
            sa.func.max(priority),
            sa.func.min(priority).filter(_jobs.c.args["owner"].as_string() == owner),
        ).where(_status == "todo", _jobs.c.queue_name == ticket.lane, priority < FIRST)
    ).one()
    _defer(db, owner, ticket, (owners_last or served or FIRST) - 1)


def hand_on(db: sa.Connection, owner: str, job_id: int, ticket: Ticket | None) -> bool:
    """Take a job from its worker, and put a new one at the head of the queue. False if it is gone.

    Procrastinate's own retry keeps the id, so a worker that was only paused would wake and
    finish the job that its successor has.
    """
    taken = bool(db.execute(_jobs.delete().where(_jobs.c.id == job_id)).rowcount)
    if taken and ticket:
        _defer(db, owner, ticket, FIRST)
    return taken


def free_lock(db: sa.Connection, _owner: str, job_id: int) -> None:
    """Of a job that is under way, so that those who wait for it can begin."""
    db.execute(_jobs.update().where(_jobs.c.id == job_id).values(lock=None))


def check_still_held(job_id: int, db: sa.Connection) -> None:
    if not db.scalar(sa.select(_jobs.c.id).where(_jobs.c.id == job_id)):
        raise ConflictError("Another worker has taken over.")


def names(db: sa.Connection) -> set[str]:
    """A job is deleted when it ends, so these are waiting or under way."""
    return set(db.scalars(sa.select(_jobs.c.queueing_lock)))


def seconds_up(db: sa.Connection) -> float:
    """Since the database server started."""
    return float(
        db.scalar(sa.text("SELECT extract(epoch FROM now() - pg_postmaster_start_time())"))
    )


def seconds_since_heard(db: sa.Connection, application: str) -> float | None:
    """From any session of that name. None if there is none."""
    query = sa.text(
        "SELECT extract(epoch FROM now() - max(state_change)) FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name = :application"
    )
    seconds = db.scalar(query, {"application": application})
    return None if seconds is None else float(seconds)


def _defer(db: sa.Connection, owner: str, ticket: Ticket, priority: int) -> None:
    twin = sa.select(_jobs.c.id).where(_jobs.c.queueing_lock == ticket.name, _status == "todo")
    if db.scalar(twin):
        return
    job = Job(
        task_name=TASK,
        task_kwargs={"owner": owner, "ticket": asdict(ticket)},
        queue=ticket.lane,
        priority=priority,
        lock=ticket.lock,
        queueing_lock=ticket.name,
    )
    try:
        _manager.defer_job(job, connection=db.connection.driver_connection)
    except ConnectorException as error:
        raise DatabaseDownError(f"The queue cannot be written: {error.__cause__}") from error
