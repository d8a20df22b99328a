"""Real processes, killed, paused and told to stop."""

import asyncio
import signal
import time

import pytest

from tests.support.chaos import Chaos
from tests.support.cluster import Cluster, ended, until
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import OFFICE

TIMEOUT = 1.5
MAX_DEATHS = 5


def second_step(call):
    return "Question: Which office" in call.prompt


@pytest.fixture
async def cluster(tmp_path, postgres_url, model):
    async with Cluster(tmp_path, postgres_url, model, worker_timeout=TIMEOUT) as started:
        yield started


@pytest.fixture
async def user(cluster):
    stocked = cluster.app.user("ann")
    await stocked.add([EXAMPLE_LIBRARY])
    return stocked


@pytest.fixture
def submit(user, enqueue):
    async def submit_(vendor):
        return (await enqueue(user, OFFICE.format(vendor), memory=False)).id

    return submit_


async def test_a_run_moves_on_from_a_stopped_worker_and_a_paused_one_which_writes_no_more(
    cluster, user, submit, model
):
    arrived, release = model.hold(second_step)
    stopped = await cluster.worker()
    run_id = await submit("Northwind")
    assert await asyncio.to_thread(arrived.wait, 60)
    arrived.clear()
    stopped.signal(signal.SIGTERM)
    assert await stopped.exit_status() == 0
    assert (await user.run(run_id)).status == "queued"

    paused = await cluster.worker()
    assert await asyncio.to_thread(arrived.wait, 60)
    paused.signal(signal.SIGSTOP)
    release.set()  # Its reply is there for it when it wakes.
    await cluster.worker()
    run, events = await ended(user, run_id), await user.events(run_id)
    paused.signal(signal.SIGCONT)
    paused.signal(signal.SIGTERM)
    assert await paused.exit_status() == 0

    assert run.short_answer == "Lisbon"
    assert (await user.run(run_id), await user.events(run_id)) == (run, events)
    assert [second_step(call) for call in model.calls] == [False] * 4 + [True] * 3
    logs = "".join(node.log() for node in cluster.nodes)
    assert "Traceback" not in logs


async def test_a_run_that_keeps_killing_workers_is_failed_and_its_neighbour_is_not(
    cluster, user, submit, model
):
    def kill_or_dawdle(call):
        if "Quillon" in call.prompt and call.name == "Outline":
            cluster.nodes[-1].signal(signal.SIGKILL)
        # So that the neighbour is still there whenever the two start together.
        time.sleep(0.3)

    model.intercept = kill_or_dawdle
    neighbour, killer = await submit("Northwind"), await submit("Quillon Print")
    cluster.start("worker")

    async def keep_a_worker_until_it_fails():
        if not cluster.nodes[-1].process.is_alive():
            cluster.start("worker")
        return (await user.run(killer)).error

    assert f"{MAX_DEATHS} workers died" in await until(keep_a_worker_until_it_fails)
    assert 1 < len(cluster.nodes) <= MAX_DEATHS + 1
    assert (await ended(user, neighbour)).short_answer == "Lisbon"


async def test_a_run_on_its_own_key_stays_with_its_server_and_waits_if_that_dies(cluster, model):
    _, dying, other = await asyncio.gather(cluster.worker(), cluster.server(), cluster.server())
    member = await cluster.member("bob", dying)
    arrived, release = model.hold(second_step)
    run_id = await cluster.submit(member, dying, openai_api_key="sk-own")
    assert await asyncio.to_thread(arrived.wait, 60)
    dying.kill()
    release.set()
    assert (await cluster.follow(member, other, run_id))[-1]["status"] == "waiting"
    url, key = f"{other.url}/runs/{run_id}/reply", {"openai_api_key": "sk-own"}
    (await cluster.http.post(url, json=key, headers=member.headers)).raise_for_status()
    assert (await cluster.follow(member, other, run_id))[-1]["status"] == "answered"
    assert [(second_step(call), call.key) for call in model.calls] == [
        (is_second, "sk-own") for is_second in [False] * 4 + [True] * 2
    ]


@pytest.mark.slow
async def test_every_run_ends_once_whatever_breaks(tmp_path, postgres, postgres_url, model):
    chaos = Chaos(postgres, model, runs=16, users=2, seed=1, timeout=TIMEOUT)
    outcome = await chaos.run(tmp_path, postgres_url)
    assert outcome.violations == []
    assert outcome.statuses.total() == 16
    assert outcome.statuses["answered"] > 12
    for fault in ("workers killed", "workers paused", "database restarts", "runs resumed"):
        assert outcome.happened[fault], fault
