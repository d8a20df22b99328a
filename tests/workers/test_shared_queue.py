"""Servers and workers on one PostgreSQL database, all in this process."""

import asyncio
import secrets
from contextlib import AsyncExitStack
from dataclasses import replace

import psycopg
import pytest
from procrastinate.exceptions import ConnectorException
from procrastinate.manager import JobManager

from planlearn import Run
from planlearn.domain.grid import GridBudget
from planlearn.errors import ConflictError, DatabaseDownError
from planlearn.grids.grids import Grids
from planlearn.grids.requests import NewGrid
from planlearn.store import jobs, news, runs
from planlearn.workers import shared_queue
from planlearn.workers.jobs import Job
from planlearn.workers.scheduler import Scheduler
from planlearn.workers.shared_feed import SharedFeed
from tests.support.cluster import ended, until
from tests.support.commands import cli
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.hosting import hosting
from tests.support.http import Client, frames
from tests.support.plans import OFFICE, REST

pytestmark = [pytest.mark.usefixtures("on_postgres"), pytest.mark.slow]  # They wait for polls.

JOBS = "SELECT id, args FROM planlearn.procrastinate_jobs WHERE queue_name != 'watching'"
TASK = OFFICE.format("Northwind")


@pytest.fixture
async def stack(open_user, monkeypatch):
    monkeypatch.setattr(SharedFeed, "poll_seconds", 3600)  # Only NOTIFY can move a stream on.
    async with AsyncExitStack() as opened:
        yield opened


@pytest.fixture
def start_worker(stack, open_user):
    async def start(**settings):
        worker = Scheduler(open_user(openai_api_key="sk-worker", **settings).app, as_worker=True)
        stack.push_async_callback(worker.close)
        await worker.open()
        return worker

    return start


@pytest.fixture
def start_server(stack, open_user):
    async def start():
        url = await stack.enter_async_context(hosting(open_user(openai_api_key="sk-server").app))
        return await stack.enter_async_context(Client(url))

    return start


async def test_a_server_with_no_worker_says_so_and_does_the_work(start_server, notices):
    client = await start_server()
    await client.post("/api/v1/sources/example")
    async with client.stream("GET", "/api/v1/insights/events") as insights:
        assert (await client.ask(TASK))["short_answer"] == "Lisbon"
        assert (await anext(frames(insights)))["data"]["kind"] == "pattern_learned"
    assert notices == ["No worker is running, so this server does the work until one is."]


async def test_any_server_streams_a_workers_run_and_cancelling_reaches_it(
    start_worker, start_server, user, model
):
    await user.add([EXAMPLE_LIBRARY])
    await start_worker(concurrency=1)
    one, other = await start_server(), await start_server()
    arrived, release = model.hold(lambda call: True)
    stuck = (await one.submit(TASK)).json()["id"]
    assert await asyncio.to_thread(arrived.wait, 60)
    report = (await one.submit(REST)).json()["id"]
    model.intercept, model.seconds_a_chunk = lambda call: None, 0.02
    async with other.stream("GET", f"/api/v1/runs/{report}/events?drafts=true") as response:
        events = frames(response)
        assert (await anext(events))["data"]["status"] == "queued"
        # The worker's one place is only free if it lets go of the call that never returns.
        await other.post(f"/api/v1/runs/{stuck}/cancel")
        rest = [frame async for frame in events]
    release.set()
    assert rest[-1]["data"]["status"] == "answered"
    assert "draft" in [frame["event"] for frame in rest]
    assert (await user.run(stuck)).status == "cancelled"
    assert {call.key for call in model.calls} == {"sk-worker"}


async def test_a_worker_that_is_stopped_finishes_its_run_and_takes_no_other(
    start_worker, user, enqueue, model
):
    await user.add([EXAMPLE_LIBRARY])
    arrived, release = model.hold(lambda call: True)
    worker = await start_worker(worker_timeout=300)
    begun = await enqueue(user, TASK)
    assert await asyncio.to_thread(arrived.wait, 60)
    stopping = asyncio.create_task(worker.close())
    later = await enqueue(user, TASK)
    release.set()
    await stopping
    assert [(await user.run(run.id)).status for run in (begun, later)] == ["answered", "queued"]


async def test_users_take_turns(start_worker, user, enqueue):
    submitted = []
    for name in ["ann"] * 5 + ["bob"] * 2 + ["cy"]:
        asker = user.app.user(name)
        submitted.append((asker, await enqueue(asker, "hi")))
    await start_worker(concurrency=1)
    ends = [((await ended(asker, run.id)).finished_at, asker.owner) for asker, run in submitted]
    assert " ".join(name for _, name in sorted(ends)) == "ann ann bob cy ann bob ann ann"


async def test_a_busy_worker_leaves_a_grid_to_an_idle_one(start_worker, user, monkeypatch):
    begun, scheduler, may_end = asyncio.Queue(), Scheduler(user.app), asyncio.Event()

    async def fill(executor, _filler, _grid_id):
        begun.put_nowait(executor.places)
        await may_end.wait()

    monkeypatch.setitem(shared_queue.JOBS, "grid", Job(fill))
    monkeypatch.setattr(shared_queue, "HANG_BACK_SECONDS", 3600)
    for name in ("ann", "bob"):
        await scheduler.start("grid", user.app.user(name), name)
    await start_worker()
    first = await begun.get()
    await start_worker()
    assert await begun.get() is not first
    may_end.set()


async def test_one_users_grids_leave_a_place_for_anothers(start_worker, user, monkeypatch):
    begun, scheduler = asyncio.Queue(), Scheduler(user.app)
    may_end = {name: asyncio.Event() for name in ("ann", "bob")}

    async def fill(_executor, filler, grid_id):
        begun.put_nowait(grid_id)
        await may_end[filler.owner].wait()

    monkeypatch.setitem(shared_queue.JOBS, "grid", Job(fill))
    for grid_id in ("ann-1", "ann-2", "ann-3", "bob-1"):
        await scheduler.start("grid", user.app.user(grid_id[:3]), grid_id)
    await start_worker(worker_timeout=3)
    assert {await begun.get(), await begun.get()} == {"ann-1", "bob-1"}
    for event in may_end.values():
        event.set()
    assert [await begun.get(), await begun.get()] == ["ann-2", "ann-3"]


async def test_a_commit_that_is_lost_with_the_database_is_made_again_and_nothing_else(
    start_worker, user, monkeypatch
):
    save, lost = runs.save, []

    def lose_the_first_step(db, owner, run, epoch, payloads):
        if not lost and payloads[0].type == "step_finished":
            lost.append(payloads[0].step.id)
            raise DatabaseDownError("gone")
        return save(db, owner, run, epoch, payloads)

    monkeypatch.setattr(runs, "save", lose_the_first_step)
    await user.add([EXAMPLE_LIBRARY])
    # Its lookups run side by side, so the other would commit the lost one's result unannounced.
    run = Run(task="Which has the higher annual fee, Northwind or Halden Freight?")
    run.options.served = True
    await user.submit(run)  # With no job, as after a crash between the two.
    await start_worker()
    run = await ended(user, run.id)
    happened = [event.data for event in await user.events(run.id)]
    finished = sorted(one.step.id for one in happened if one.type == "step_finished")
    assert (run.short_answer, len(lost)) == ("Halden Freight", 1)
    assert finished == [step.id for step in run.plan.steps]


async def test_a_worker_whose_job_was_handed_on_cannot_claim_the_run(
    user, enqueue, postgres, on_postgres
):
    run = await enqueue(user, "hi")
    [(job_id, _)] = postgres.sql(JOBS, on_postgres)
    await user.app.store.write(jobs.hand_on, user.owner, job_id, None)
    with pytest.raises(ConflictError, match="taken over"):
        await user.execute(run.id, permit=lambda db: jobs.check_still_held(job_id, db))
    assert len(await user.events(run.id)) == 1


@pytest.mark.slow
async def test_a_fetch_whose_reply_is_lost_does_not_strand_the_job(
    start_worker, user, enqueue, monkeypatch
):
    fetch, lost = JobManager.fetch_job, []

    async def lose_the_first(manager, queues, worker_id):
        if (job := await fetch(manager, queues, worker_id)) and job.queue == "runs" and not lost:
            lost.append(job)
            raise ConnectorException from psycopg.OperationalError()
        return job

    monkeypatch.setattr(JobManager, "fetch_job", lose_the_first)
    run = await enqueue(user, "hi")
    await start_worker(worker_timeout=3600)
    assert ((await ended(user, run.id)).status, len(lost)) == ("unanswered", 1)


async def test_a_grid_is_taken_over_from_a_worker_that_still_holds_its_cell(
    start_worker, start_server, user, model, postgres, on_postgres, monkeypatch
):
    monkeypatch.setitem(shared_queue.PLACES, "batches", 1)  # So that it cannot succeed itself.
    await user.add([EXAMPLE_LIBRARY])
    await start_worker()
    client = await start_server()
    arrived, release = model.hold(lambda call: True)
    grid = {
        "columns": ["supplier"],
        "rows": [["Northwind"]],
        "questions": [OFFICE.format("{supplier}")],
    }
    path = f"/api/v1/grids/{(await client.post('/api/v1/grids', json=grid)).json()['id']}"
    await client.post(f"{path}/fill", json={})
    assert await asyncio.to_thread(arrived.wait, 60)
    model.intercept = lambda call: None
    [(job_id, given)] = postgres.sql(JOBS, on_postgres)
    await user.app.store.write(jobs.hand_on, user.owner, job_id, jobs.Ticket(**given["ticket"]))
    await start_worker()

    async def if_filled():
        filled = await client.json(path)
        return filled["status"] != "filling" and filled

    assert [cell["text"] for cell in (await until(if_filled))["cells"]] == ["Lisbon"]
    release.set()


@pytest.mark.slow
async def test_a_grid_is_given_up_only_if_it_gets_no_further_between_deaths(
    start_worker, user, postgres, on_postgres, monkeypatch
):
    grids, takers, most = Grids(user), [], shared_queue.MAX_DEATHS
    asked = NewGrid(columns=["x"], rows=[[f"V{n}"] for n in range(9)], questions=["Who is {x}?"])
    grid = await grids.define(await asked.definition(user))
    await grids.admit(grid.id, GridBudget(), False, None, own_key=False)

    async def die(*_):
        if len(takers) <= most:
            await grids.confirm(grid.id, len(takers), 0, None)
        takers.append(None)
        lost = (
            "UPDATE planlearn.procrastinate_jobs SET worker_id = NULL WHERE queue_name = 'batches'"
        )
        postgres.sql(f"{lost} RETURNING id", on_postgres)
        await asyncio.Event().wait()

    async def why_it_stopped():
        return (await grids.get(grid.id)).message

    monkeypatch.setitem(shared_queue.JOBS, "grid", replace(shared_queue.JOBS["grid"], work=die))
    monkeypatch.setitem(shared_queue.PLACES, "batches", 3 * most)
    monkeypatch.setattr(shared_queue, "POLL_SECONDS", 0.05)
    await start_worker(worker_timeout=1.5)
    assert f"{most} workers died" in await until(why_it_stopped)
    assert (await grids.get(grid.id)).left == 9 - most - 1


async def test_a_suspect_that_gets_further_lets_the_next_begin(start_worker, user, monkeypatch):
    begun, left = asyncio.Queue(), {"ann": 9, "bob": 9}

    async def fill(_executor, filler, _grid_id):
        begun.put_nowait(filler.owner)
        await asyncio.Event().wait()

    async def remaining(filler, _grid_id):
        return left[filler.owner]

    monkeypatch.setitem(shared_queue.JOBS, "grid", Job(fill, remaining=remaining))
    for name in left:
        suspect = jobs.Ticket(name, "batches", "suspects/batches", "grid", name, deaths=2, left=9)
        await user.app.store.write(jobs.add, name, suspect)
    await start_worker(worker_timeout=3)
    left[await begun.get()] -= 1
    assert left[await asyncio.wait_for(begun.get(), 60)] == 9


def test_a_worker_says_that_it_needs_postgresql(monkeypatch):
    monkeypatch.delenv("PLANLEARN_DATABASE_URL")
    refused = cli("worker")
    assert (refused.exit_code, "set PLANLEARN_DATABASE_URL" in refused.stderr) == (2, True)


async def test_another_role_of_the_database_overhears_nothing(user, on_postgres):
    store, role = user.app.store, f"guest_{secrets.token_hex(6)}"
    with psycopg.connect(on_postgres, autocommit=True) as guest:
        guest.execute(f"CREATE ROLE {role}; SET ROLE {role}; LISTEN planlearn")
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            guest.execute("SELECT last_value FROM planlearn.news_channel")
        async with news.listening(store.conninfo) as heard:
            await store.write_unlocked(news.send_drafts, {"run/ann": "A draft"})
            assert await anext(heard) == ("run/ann", "A draft")
        assert list(guest.notifies(timeout=0)) == []
