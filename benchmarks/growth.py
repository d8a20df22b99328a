"""Three things that could grow with what is stored, at one size and at ten times it, on both
databases. PostgreSQL's programs, with pgvector, must be on PATH, and its CPU time is counted.

The passages are of made-up words, as frequent as a language's are.
"""

import argparse
import asyncio
import random
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
import sqlalchemy as sa

from benchmarks import many_memories
from benchmarks.grid_scale import letters
from benchmarks.harness import print_table
from benchmarks.many_passages import Embedded, document
from planlearn.app import App, Workspace
from planlearn.config.settings import load_settings
from planlearn.domain.memory import Outing
from planlearn.domain.source import Scope
from planlearn.store import passages, schema, sources
from tests.support.postgres import Postgres
from tests.support.scripted_model import ScriptedModel

WORDS = list(map(letters, range(10_000)))
FREQUENCY = list(accumulate(1 / rank for rank in range(30, 30 + len(WORDS))))
"""Zipf's law, without the stop words."""
TRIES = 15

Try = Callable[[int], Awaitable[object]]


def words(seed: int, count: int) -> list[str]:
    return random.Random(seed).choices(WORDS, cum_weights=FREQUENCY, k=count)


async def keyword_search(user: Workspace, size: int) -> Try:
    store = user.app.store
    for first in range(0, size, 100):
        made = [Embedded("", " ".join(words(n, 60)), b"") for n in range(first, first + 100)]
        file = sources.SourceFile(f"{first}.txt", None, 0, "", "")
        await store.write(sources.put, user.owner, file, [document(made)])
    return lambda n: store.read(passages.matching, Scope(user.owner), words(size + n, 6), [], 50)


async def memory_search(user: Workspace, size: int) -> Try:
    await many_memories.fill(user, size, embedded=100)
    return lambda n: user.memory.search(many_memories.question(n), 5)


async def replay(user: Workspace, size: int) -> Try:
    def add_uses(db: sa.Connection, owner: str, memory_id: str) -> None:
        won = {"recalled": True, "answered": True, "passed": True}
        uses = (Outing(run_id=f"{n}", task=f"{n}", **won).model_dump() for n in range(size))
        db.execute(schema.outings.insert().values(owner=owner, memory_id=memory_id), list(uses))

    async def ask(_number: int) -> None:
        if (await user.ask("What is the annual fee for Halden Freight?")).plan.origin != "replayed":
            raise SystemExit("It was not replayed.")

    await user.add_example()
    first = await user.ask("What is the annual fee for Northwind?")
    await user.app.store.write(add_uses, user.owner, first.memories_learned[0])
    return ask


def cpu_seconds(postgres: Postgres) -> float:
    """Linux counts a process's time in nanoseconds only in its scheduler's statistics."""
    sessions = (one.pid for one in psutil.Process(postgres.process.pid).children())
    stats = (Path(f"/proc/{pid}/schedstat").read_text() for pid in sessions)
    return sum(int(one.split()[0]) for one in stats) / 10**9


async def cpu_ms(action: Try, server_clock: Callable[[], float]) -> float:
    taken = []
    for number in range(TRIES + 1):
        theirs, ours = server_clock(), time.process_time()
        await action(number)
        taken.append(time.process_time() - ours + server_clock() - theirs)
    return 1000 * median(taken[1:])  # The first loads what a process keeps.


async def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--size", type=int, default=1000, help="passages, memories or uses")
    trials = {one.__name__: one for one in (keyword_search, memory_search, replay)}
    arguments.add_argument("--trial", action="append", choices=trials, help="default: all")
    options = arguments.parse_args()
    size, table = options.size, []
    with closing(Postgres()) as postgres, closing(ScriptedModel()) as model:
        for trial in map(trials.get, options.trial or trials):
            for name in ("SQLite", "PostgreSQL"):
                figures = []
                for count in (size, 10 * size):
                    url = postgres.database() if name == "PostgreSQL" else None
                    with TemporaryDirectory() as home:
                        where = {"home": home, "database_url": url, "openai_base_url": model.url}
                        async with App(load_settings(model="scripted", **where)) as app:
                            action = await trial(app.user("default"), count)
                            if url:
                                postgres.sql("VACUUM ANALYZE", url)  # As it soon would by itself.
                            figures.append(await cpu_ms(action, partial(cpu_seconds, postgres)))
                shown = (f"{one:.1f}" for one in (*figures, figures[1] / figures[0]))
                table.append([trial.__name__.replace("_", " "), name, *shown])
    print_table(["CPU ms", "", f"{size:,}", f"{10 * size:,}", "Ratio"], table)


if __name__ == "__main__":
    asyncio.run(main())
