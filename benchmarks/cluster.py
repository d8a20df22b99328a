"""Servers and workers on one PostgreSQL, with a scripted model on loopback.

`chaos` breaks things, `streams` keeps many streams open, and `scaling` and `grids` add workers.
PostgreSQL's programs, with pgvector, must be on PATH.
"""

import argparse
import asyncio
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

from benchmarks.harness import print_table
from planlearn.domain.grid import FIRST_ROWS
from planlearn.grids.grids import Grids
from tests.support.chaos import Chaos
from tests.support.cluster import Cluster, Member, Node, until
from tests.support.postgres import Postgres
from tests.support.scripted_model import ScriptedModel

MODEL_SECONDS = 0.5
STREAMS_A_USER = 4
MEMORY_SAMPLES = 5
GRID_ROWS = 1000


async def chaos(
    postgres: Postgres, model: ScriptedModel, folder: Path, options: argparse.Namespace
) -> None:
    started = time.monotonic()
    users = max(options.runs // 50, 2)
    trial = Chaos(
        postgres,
        model,
        runs=options.runs,
        users=users,
        seed=options.seed,
        timeout=5,
        cells=options.cells,
    )
    outcome = await trial.run(folder, postgres.database())
    rows = [[f"runs {status}", count] for status, count in outcome.statuses.items()]
    rows += [*map(list, sorted(outcome.happened.items())), ["violations", len(outcome.violations)]]
    print_table(["", "Count"], [*rows, ["seconds", round(time.monotonic() - started)]])
    if outcome.violations:
        raise SystemExit("\n".join(outcome.violations))


async def streams(
    postgres: Postgres, model: ScriptedModel, folder: Path, options: argparse.Namespace
) -> None:
    """Each user keeps four runs going and follows each, so nearly all streams are always open."""
    async with Cluster(folder, postgres.database(), model) as cluster:
        workers = [await cluster.worker() for _ in range(3)]
        servers = [await cluster.server() for _ in range(2)]
        members = await _members(cluster, servers[0], options.users)
        model.intercept = lambda _call: time.sleep(MODEL_SECONDS)
        numbers, memory, seen = iter(range(options.runs)), [], {}
        live = most_live = 0

        async def keep_following(member: Member, stranger: Member) -> None:
            nonlocal live, most_live
            for number in numbers:
                here, there = servers[number % 2], servers[1 - number % 2]
                run_id = await cluster.submit(member, here, memory=False)
                async with cluster.stream(member, there, run_id) as events:
                    live += 1
                    most_live = max(most_live, live)
                    url = f"{here.url}/runs/{run_id}/events"
                    if (await cluster.http.get(url, headers=stranger.headers)).status_code != 404:
                        raise SystemExit(f"{stranger.name} may follow a run of {member.name}'s.")
                    seen[member.name, run_id] = [frame["data"] async for frame in events]
                    live -= 1
                if len(seen) % (options.runs // MEMORY_SAMPLES) == 0:
                    memory.append([len(seen), live + 1, *map(_megabytes, servers + workers)])

        pairs = list(zip(members, members[1:] + members[:1], strict=True))
        await asyncio.gather(*(keep_following(*pair) for pair in pairs * STREAMS_A_USER))
        wrong = 0
        for (name, run_id), streamed in seen.items():
            stored = await cluster.app.user(name).events(run_id)
            told = [{"seq": one.seq, **one.data.model_dump(mode="json")} for one in stored]
            vendors = {member.name for member in members if member.vendor in str(streamed)}
            as_stored = told == [{k: v for k, v in one.items() if k != "at"} for one in streamed]
            wrong += not (as_stored and vendors == {name} and told[-1]["status"] == "answered")
        tracebacks = sum(node.log().count("Traceback") for node in cluster.nodes)
    nodes = ["Server 1 MB", "Server 2 MB", "Worker 1 MB", "Worker 2 MB", "Worker 3 MB"]
    print_table(["Runs ended", "Streams open", *nodes], memory)
    print(
        f"{len(seen)} streams, at most {most_live} at once, {sum(map(len, seen.values()))} events."
    )
    print(f"Streams that were not just their own run's events, to an answer: {wrong}.")
    print(f"Tracebacks in the logs: {tracebacks}.")


async def scaling(
    postgres: Postgres, model: ScriptedModel, folder: Path, options: argparse.Namespace
) -> None:
    """Memory is off, so that every run makes the same model calls."""
    rows = []
    model.intercept = lambda _call: time.sleep(MODEL_SECONDS)
    url = postgres.database()
    async with Cluster(folder, url, model, concurrency=options.concurrency) as cluster:
        workers = [await cluster.worker()]
        server = await cluster.server()
        members = await _members(cluster, server, 6 * options.concurrency)
        for count in (1, 3):
            workers += [await cluster.worker() for _ in range(count - len(workers))]
            asking = members[: 2 * count * options.concurrency]
            await _keep_asking(cluster, server, asking, 0)  # Each worker loads its embedder.
            clocks = [_cpu(workers), _cpu([server]), _cpu([postgres]), _bytes(postgres, url)]
            before, started = [clock() for clock in clocks], time.monotonic()
            ended, accepted_in = await _keep_asking(cluster, server, asking, options.seconds)
            *cpu, size = [
                (clock() - at) / len(ended) for clock, at in zip(clocks, before, strict=True)
            ]
            in_time = sum(at - started <= options.seconds for at in ended)
            milliseconds = [*cpu, median(accepted_in), quantiles(accepted_in, n=20)[-1]]
            rows.append(
                [count, in_time, *(round(1000 * s) for s in milliseconds), round(size / 1000)]
            )
        (connections,) = postgres.sql("SELECT sum(numbackends) FROM pg_stat_database")[0]
    cpu_ms = [f"{part} CPU ms a run" for part in ("Worker", "Server", "PostgreSQL")]
    runs = f"Runs in {options.seconds} s"
    print_table(["Workers", runs, *cpu_ms, "POST p50 ms", "POST p95 ms", "kB a run"], rows)
    print(f"Three workers finish {rows[1][1] / rows[0][1]:.2f} times the runs of one.")
    print(f"Connections at the end: {connections}.")


async def grids(
    postgres: Postgres, model: ScriptedModel, folder: Path, options: argparse.Namespace
) -> None:
    """One worker fills a whole grid, so there is always a grid for each. A cell takes one call."""
    rows, filling = [], []
    model.intercept = lambda _call: time.sleep(MODEL_SECONDS)
    async with Cluster(folder, postgres.database(), model, concurrency=1) as cluster:
        workers = [await cluster.worker()]
        server = await cluster.server()
        members = await _members(cluster, server, 3)

        async def answered() -> list[int]:
            states = [await Grids(cluster.app.user(name)).get(key) for name, key in filling]
            return [grid.counts.get("answered", 0) for grid in states]

        async def are_under_way() -> bool:
            return min(await answered()) > FIRST_ROWS

        for count in (1, 3):
            workers += [await cluster.worker() for _ in range(count - len(workers))]
            for member in members[len(filling) : count]:
                filling.append((member.name, await _begin_grid(cluster, server, member)))
            await until(are_under_way)
            clocks = [_cpu(workers), _cpu([postgres])]
            before, done = [clock() for clock in clocks], sum(await answered())
            await asyncio.sleep(options.seconds)
            done = sum(await answered()) - done
            spent = (clock() - at for clock, at in zip(clocks, before, strict=True))
            rows.append([count, done, *(round(1000 * seconds / done) for seconds in spent)])
    cpu_ms = [f"{part} CPU ms a cell" for part in ("Worker", "PostgreSQL")]
    print_table(["Workers", f"Cells in {options.seconds} s", *cpu_ms], rows)
    print(f"Three workers fill {rows[1][1] / rows[0][1]:.2f} times the cells of one.")


async def _begin_grid(cluster: Cluster, server: Node, member: Member) -> str:
    async def post(path: str, **body: object) -> str:
        reply = await cluster.http.post(server.url + path, json=body, headers=member.headers)
        return reply.raise_for_status().json()["id"]

    orders = [[member.vendor, str(number)] for number in range(GRID_ROWS)]
    asked = ["Owner | Who is the account owner for {vendor}, for order {order}?"]
    grid_id = await post("/grids", columns=["vendor", "order"], rows=orders, questions=asked)
    return await post(f"/grids/{grid_id}/fill")


async def _members(cluster: Cluster, server: Node, count: int) -> list[Member]:
    return await asyncio.gather(*(cluster.member(f"user-{n}", server) for n in range(count)))


async def _keep_asking(
    cluster: Cluster, server: Node, members: list[Member], seconds: float
) -> tuple[list[float], list[float]]:
    """Each asks once, and again until the time is up. Gives when each run ended, and how long
    each took to be accepted."""
    deadline, ended, accepted_in = time.monotonic() + seconds, [], []

    async def ask(member: Member) -> None:
        while True:
            started = time.monotonic()
            run_id = await cluster.submit(member, server, memory=False)
            accepted_in.append(time.monotonic() - started)
            if (last := (await cluster.follow(member, server, run_id))[-1])["status"] != "answered":
                raise SystemExit(f"A run ended as {last}.")
            ended.append(time.monotonic())
            if ended[-1] > deadline:
                return

    await asyncio.gather(*map(ask, members))
    return ended, accepted_in


def _cpu(owners: list[Node] | list[Postgres]) -> Callable[[], float]:
    """Reads the CPU seconds of their processes, with all the children that they have had."""

    def read() -> float:
        roots = [psutil.Process(owner.process.pid) for owner in owners]
        return sum(sum(one.cpu_times()[:4]) for root in roots for one in [root, *root.children()])

    return read


def _bytes(postgres: Postgres, url: str) -> Callable[[], float]:
    sizes = (f"pg_total_relation_size('planlearn.{table}')" for table in ("runs", "events"))
    size = f"SELECT {' + '.join(sizes)}"
    return lambda: postgres.sql(size, url)[0][0]


def _megabytes(node: Node) -> int:
    return psutil.Process(node.process.pid).memory_info().rss // 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    trials = parser.add_subparsers(required=True)
    for trial, defaults in (
        (chaos, {"runs": 500, "cells": 500, "seed": 1}),
        (streams, {"runs": 1000, "users": 50}),
        (scaling, {"seconds": 60, "concurrency": 1}),
        (grids, {"seconds": 60}),
    ):
        command = trials.add_parser(trial.__name__)
        command.set_defaults(trial=trial)
        for name, default in defaults.items():
            command.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with (
        closing(Postgres()) as postgres,
        closing(ScriptedModel()) as model,
        TemporaryDirectory() as folder,
    ):
        asyncio.run(options.trial(postgres, model, Path(folder), options))


if __name__ == "__main__":
    main()
