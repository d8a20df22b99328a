"""Runs and grids on a cluster whose workers are killed and paused, whose database restarts, and
whose model fails. The seed fixes the faults; where they land depends on the machine."""

import asyncio
import random
import signal
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

import httpx2

from planlearn.domain.run import UNFINISHED
from tests.support.cluster import Cluster
from tests.support.grid_chaos import COLUMNS, GridOwner
from tests.support.scripted_model import error
from tests.support.site import Site

SERVERS, WORKERS = 2, 3
FAILING_SHARE = 0.1
MODEL_SECONDS = 0.3
RUNS_A_USER_AT_ONCE = 2
ROWS_A_GRID = 25


@dataclass
class Outcome:
    happened: Counter = field(default_factory=Counter)
    statuses: Counter = field(default_factory=Counter)
    violations: list = field(default_factory=list)


class Chaos:
    def __init__(self, postgres, model, *, runs, users, seed, timeout, cells=0):
        self._postgres, self._model = postgres, model
        self._runs, self._users, self._timeout = runs, users, timeout
        self._faults, self._calls = random.Random(seed), random.Random(seed)
        self._cells, self._streamed = cells, {}
        self._outcome = Outcome()

    async def run(self, folder, database_url):
        with closing(Site()) as site:
            return await self._run(folder, database_url, site)

    async def _run(self, folder, database_url, site):
        settings = {
            "worker_timeout": self._timeout,
            "concurrency": 4,
            "web_allow_private": "127.0.0.1",
        }
        settings["free_runs"] = self._runs + 3 * self._cells
        async with Cluster(folder, database_url, self._model, **settings) as cluster:
            self._cluster = cluster
            self._workers = await asyncio.gather(*(cluster.worker() for _ in range(WORKERS)))
            self._servers = await asyncio.gather(*(cluster.server() for _ in range(SERVERS)))
            names = [f"user-{number}" for number in range(self._users)]
            members = [await cluster.member(name, self._servers[0]) for name in names]
            rows, self._owners = self._cells // len(COLUMNS), []
            for first in range(0, rows, ROWS_A_GRID):
                owner = await cluster.member(f"owner-{first}", self._servers[0])
                own = min(ROWS_A_GRID, rows - first)
                self._owners.append(
                    GridOwner(cluster, self._request, site, self._outcome, owner, own)
                )
            self._model.intercept = self._answer_slowly_or_fail
            numbers = iter(range(self._runs))
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._break_things())
                for member in members * RUNS_A_USER_AT_ONCE:
                    tasks.create_task(self._ask(member, numbers))
                for owner in self._owners:
                    tasks.create_task(owner.work())
            for member in members:
                await self._check_user(member)
            for owner in self._owners:
                await owner.check()
            for node in cluster.nodes:
                self._expect("Traceback" not in node.log(), f"a traceback:\n{node.log()}")
        return self._outcome

    def _answer_slowly_or_fail(self, _call):
        time.sleep(MODEL_SECONDS)
        fails = self._calls.random() < FAILING_SHARE
        self._outcome.happened["model calls that failed" if fails else "model calls answered"] += 1
        return error(500, "Scripted failure") if fails else None

    async def _ask(self, member, numbers):
        """Each run is sent to one replica and followed on the other."""
        for number in numbers:
            here, there = self._servers[number % 2], self._servers[1 - number % 2]
            run_id = await self._when_up(self._cluster.submit, member, here, f"run-{number}")
            self._streamed[run_id] = await self._when_up(
                self._cluster.follow, member, there, run_id
            )

    async def _request(self, member, method, path, tolerated=None, **how):
        async def send():
            url = self._calls.choice(self._servers).url + path
            reply = await self._cluster.http.request(method, url, headers=member.headers, **how)
            return reply.status_code == tolerated or reply.raise_for_status().json()

        return await self._when_up(send)

    def _is_over(self):
        return len(self._streamed) == self._runs and all(one.is_done for one in self._owners)

    def _is_halfway(self):
        """Of the cells, if there are any, so that the restart finds the grids being filled."""
        if self._owners:
            return sum(one.filled for one in self._owners) >= self._cells / 2
        return len(self._streamed) >= self._runs / 2

    async def _when_up(self, request, *arguments):
        while True:
            try:
                return await request(*arguments)
            except httpx2.HTTPStatusError as refusal:
                if refusal.response.status_code != 503:
                    raise
                self._outcome.happened["requests refused with 503, and sent again"] += 1
                await asyncio.sleep(0.5)

    async def _break_things(self):
        """Kills and pauses take turns. The database restarts halfway."""
        happened = self._outcome.happened
        while not (self._is_over() and happened["database restarts"]):
            await asyncio.sleep(self._faults.uniform(0.1, 0.5) * self._timeout)
            victim = self._faults.randrange(WORKERS)
            halfway = self._is_halfway() and happened["workers paused"]
            if halfway and not happened["database restarts"]:
                await asyncio.to_thread(self._postgres.restart)
                happened["database restarts"] += 1
            elif happened["workers killed"] <= happened["workers paused"]:
                self._workers[victim].kill()
                happened["workers killed"] += 1
                self._workers[victim] = await self._cluster.worker()
            else:
                self._workers[victim].signal(signal.SIGSTOP)
                await asyncio.sleep(self._faults.uniform(0.5, 2) * self._timeout)
                self._workers[victim].signal(signal.SIGCONT)
                happened["workers paused"] += 1

    async def _check_user(self, member):
        user = self._cluster.app.user(member.name)
        runs = await user.runs(self._runs * 2)
        learned = Counter()
        for run in runs:
            events = await user.events(run.id)
            self._check_run(run, events)
            learned.update(event.data.memory_id for event in events if event.data.type == "learned")
        self._expect(await user.free_runs_used() == len(runs), f"{member.name}'s quota is off")
        patterns = await user.memory.newest(kind="pattern")
        self._expect(len(patterns) == bool(runs), f"{member.name} has {len(patterns)} patterns")
        answered = [run for run in runs if run.status == "answered"]
        for pattern in patterns:
            uses = sum(pattern.id in run.memories_used for run in answered)
            self._expect(
                (pattern.wins, learned[pattern.id], pattern.uses) == (len(answered),) * 2 + (uses,),
                f"{len(answered)} runs, {uses} of them replays, left {pattern!r}",
            )

    def _check_run(self, run, events):
        def expect(holds, what):
            self._expect(holds, f"run {run.id} {what}: {[event.data for event in events]}")

        numbers = list(range(1, len(events) + 1))
        expect([event.seq for event in events] == numbers, "has a gap or a repeat")
        streamed = [(data["seq"], data["type"]) for data in self._streamed.get(run.id, [])]
        expect(streamed == [(one.seq, one.data.type) for one in events], "was streamed otherwise")
        statuses = [event.data.status for event in events if event.data.type == "status"]
        ends = [status for status in statuses if status not in UNFINISHED]
        expect(ends == [run.status] and events[-1].data.type == "status", "did not end just once")
        if run.status == "answered":
            steps = [one.data.step.id for one in events if one.data.type == "step_finished"]
            expect(steps == [step.id for step in run.plan.steps], "did not finish each step once")
            expect(run.short_answer == "Lisbon", "is wrong")
        self._outcome.statuses[run.status] += 1
        self._outcome.happened["runs resumed"] += statuses.count("running") > 1
        self._outcome.happened["model calls counted"] += run.usage.model_calls

    def _expect(self, holds, violation):
        if not holds:
            self._outcome.violations.append(violation)
