"""Holds a run while it executes, and ends it properly whatever happens."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from importlib import import_module

import sqlalchemy as sa

from planlearn.agent.answer import compose
from planlearn.agent.journal import Journal
from planlearn.agent.pace import Pace, Paused
from planlearn.agent.person.approval import in_doubt
from planlearn.agent.search.search import furthest
from planlearn.agent.session import Kit, Session
from planlearn.agent.straight import run_straight
from planlearn.domain.budget import Budget
from planlearn.domain.events import Event, Listener, StatusChanged
from planlearn.domain.owners import real_owner
from planlearn.domain.plan import Step
from planlearn.domain.requests import Request
from planlearn.domain.run import UNFINISHED, Answer, Run, Status
from planlearn.domain.source import Scope
from planlearn.errors import DatabaseDownError, OutOfBudgetError, PlanlearnError, as_a_bug
from planlearn.library.shelf import Shelf
from planlearn.memory.insights import note_failures
from planlearn.models.metered import Meter
from planlearn.store import locks, memories, runs

CANCEL_POLL_SECONDS = 0.25
CANCEL_POLL_SECONDS_SELDOM = 1.0
"""On PostgreSQL, where each look costs several round trips, and for a cell, whose grid looks."""

_log = logging.getLogger(__name__)


async def execute_run(
    kit: Kit,
    owner: str,
    run_id: str,
    listener: Listener,
    resume_with: Budget | None = None,
    permit: runs.Permit | None = None,
    only: Sequence[Step] | None = None,
) -> Run:
    """Start an unfinished run or go on with it; given a budget, even one that failed or is partial.

    If this is cancelled, the run is left queued, to be resumed. If the database is lost, it is
    left as it was last stored.
    """
    store, models = kit.store, kit.models
    async with locks.executing(store, run_id, shared=permit is not None):
        run, epoch, events = await store.write(
            _begin, owner, run_id, models.reader.name, resume_with, permit
        )
        if run.waiting_for:  # Only a reply moves it on.
            return run
        for event in events:
            listener(event)
        scope = Scope.of(real_owner(owner), run.options.source_ids, with_grids=not run.options.cell)
        kit = replace(kit, toolbox=kit.toolbox.for_run(owner, run))
        with closing(Journal(store, owner, run, epoch, listener)) as journal:
            session = Session(
                **vars(kit),
                owner=owner,
                journal=journal,
                shelf=Shelf(store, kit.index, scope),
                meter=Meter(run),
                pace=Pace(only),
            )
            if run.plan.steps:
                used = await store.read(memories.with_ids, owner, run.memories_used)
                session.recalled.advice = [one for one in used if not one.pattern]
            return await kit.tracer.run(owner, run, _while_owned(session))


def _begin(
    db: sa.Connection,
    owner: str,
    run_id: str,
    model: str,
    resume_with: Budget | None,
    permit: runs.Permit | None,
) -> tuple[Run, int, list[Event]]:
    run, epoch = runs.claim(db, owner, run_id, even_if_ended=bool(resume_with), permit=permit)
    if run.waiting_for:
        return run, epoch, []
    run.error, run.model = None, model
    run.options.budget = resume_with or run.options.budget
    run.withdraw_unfinished()
    run.set_status("running")
    return run, epoch, runs.save(db, owner, run, epoch, [StatusChanged(status="running")])


async def _while_owned(session: Session) -> Run:
    """Work on the run until it ends, or until someone cancels it, even from another process."""

    async def work_unless_fenced_off() -> None:
        with suppress(runs.OwnershipLostError):
            await _to_the_end(session)

    is_seldom = session.store.conninfo or session.run.options.cell
    seconds = CANCEL_POLL_SECONDS_SELDOM if is_seldom else CANCEL_POLL_SECONDS
    work = asyncio.create_task(work_unless_fenced_off())
    try:
        await asyncio.wait([work], timeout=seconds)
        while not work.done() and await session.journal.is_owner():
            await asyncio.wait([work], timeout=seconds)
    finally:
        work.cancel()
        await asyncio.wait([work])
    if not work.cancelled():
        work.result()
    return session.journal.ended or await session.store.read(
        runs.get, session.owner, session.run.id
    )


async def _to_the_end(session: Session) -> None:
    run = session.run
    try:
        await _work(session)
    except (runs.OwnershipLostError, DatabaseDownError):
        raise
    except asyncio.CancelledError:
        await _stop(session, "queued", Answer())
        raise
    except Paused:
        await _stop(session, "queued", Answer())
    except OutOfBudgetError as error:
        stopped = " ".join([str(error), *in_doubt(run), "This is what was found by then."])
        await _stop(session, "partial", compose(furthest(run), stopped))
    except PlanlearnError as error:
        run.error = str(error)
        await _stop(session, "failed", Answer())
    except Exception as error:
        _log.exception("Run %s failed", run.id)
        run.error = as_a_bug(error)
        await _stop(session, "failed", Answer())


async def _stop(session: Session, status: Status, answer: Answer) -> None:
    run = session.run
    stored = await session.store.read(runs.get, session.owner, run.id)
    if run.status in ("queued", "running") or (status == "failed" and stored.status in UNFINISHED):
        run.withdraw_unfinished()
        run.set_answer(answer)
        run.add_notes(run.acknowledged if status == "partial" else [])
        counts = status == "failed" and run.options.memory
        await session.journal.set_status(status, note_failures if counts else None)


async def _work(session: Session) -> None:
    run = session.run
    await session.toolbox.open()
    # Loading is the machine's cost, not the task's, so the run's clock starts after it.
    await session.shelf.index.load(session.report)
    for model in session.models.distinct:
        await model.load(session.report)
    go: Callable[[Session], Awaitable[Request | None]] = run_straight
    if not run.options.plain_cell:
        go = (await asyncio.to_thread(import_module, "planlearn.agent.graph")).run_graph
    session.journal.start_clock()
    limit = run.options.budget.max_seconds
    try:
        async with asyncio.timeout(limit - run.usage.seconds):
            request = await go(session)
    except TimeoutError:
        raise OutOfBudgetError(f"The budget of {limit:g} seconds ran out.") from None
    if request:
        await session.journal.wait_for(request)
