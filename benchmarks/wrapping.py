"""What wrapping a client adds to a call, and how recall grows from 10,000 memories to 100,000."""

import argparse
import asyncio
import shutil
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from openai import OpenAI

from benchmarks import harness
from benchmarks.many_memories import ASKS_FOR_OLDEST, OLDEST, fill, question, statement
from benchmarks.timing import HEADINGS, Timing, embed_afresh, figures, timed
from planlearn import Memory
from planlearn.api.engine import close_apps, engine
from planlearn.app import App, Workspace
from planlearn.config.settings import load_settings
from planlearn.memory.matrix import Matrix
from planlearn.store import cues
from tests.support.chat import briefing_in, replying
from tests.support.scripted_model import ScriptedModel

FEW, MANY = 10_000, 100_000
ROUNDS, CALLS_A_ROUND, LEARNS_EVERY = 5, 40, 4
COMPARED, NEAREST = 50, 5
BUILT = harness.RESULTS / "many-memories"


def in_turns(arms: dict[str, Callable[[int], object]], settle: Callable[[], None]) -> dict:
    """By arm. What one arm left to do in the background is over before the next."""
    samples: dict[str, list[Timing]] = {name: [] for name in arms}
    for first in range(0, ROUNDS * CALLS_A_ROUND, CALLS_A_ROUND):
        for name, action in arms.items():
            for number in range(first, first + CALLS_A_ROUND):
                samples[name].append(timed(partial(action, number))[0])
            settle()
    return samples


def wrapping(home: Path, model_ms: int) -> dict[str, list[Timing]]:
    model, memory = ScriptedModel(), Memory(str(FEW), home=home)
    model.replies[""], before = replying(), len(memory.all())
    model.intercept = lambda _call: time.sleep(model_ms / 1000)
    plain = OpenAI(base_url=model.url, api_key="none")
    wrapped = memory.register(plain.copy())

    def call(client: OpenAI, number: int) -> None:
        learns = number % LEARNS_EVERY == 0
        text = (
            f"Remember that {statement(3 * (MANY + before * CALLS_A_ROUND + number))}"
            if learns
            else question(number)
        )
        client.chat.completions.create(model="any", messages=[{"role": "user", "content": text}])

    clients = {"Plain": plain, "Wrapped": wrapped}
    arms = {f"{name}, {model_ms} ms model": partial(call, one) for name, one in clients.items()}
    samples = in_turns(arms, memory.flush)
    briefed = sum("\\n- " in briefing_in(call) for call in model.calls)
    print(f"Calls that were briefed: {briefed}. Memories learned: {len(memory.all()) - before}.")
    model.close()
    return samples


def recalling(home: Path) -> dict[str, list[Timing]]:
    settings, fresh = load_settings(home=home), count(int(time.time()))

    def on_engine(size: int, work: Callable, number: int) -> object:
        asked = engine().call(settings, str(size), lambda user: work(user, question(number)))
        return engine().wait(asked)

    def learn() -> None:
        for size in (FEW, MANY):
            Memory(str(size), home=home).add(statement(next(fresh)))

    arms = {
        "Embedding the query": partial(
            on_engine, FEW, lambda user, text: user.app.index.embed([text])
        )
    }
    for size in (FEW, MANY):
        memory, started = Memory(str(size), home=home), time.perf_counter()
        found = [one.text for one in memory.recall(ASKS_FOR_OLDEST)]
        print(f"First recall: {time.perf_counter() - started:.2f} s. Oldest: {OLDEST in found}.")
        arms[f"Memory.recall, {size:,}"] = lambda n, memory=memory: memory.recall(question(n))
        arms[f"recall_patterns, {size:,}"] = partial(
            on_engine, size, lambda user, text: user.memory.bearing_on(text)
        )
    return in_turns(arms, learn)


async def agreement(user: Workspace) -> float:
    """The share of the nearest by a full scan that the shortlist finds too."""
    embedder, queries = user.app.settings.embedder, list(map(question, range(COMPARED)))
    parts = await user.app.store.read(
        lambda db: list(cues.embedded_after(db, user.owner, embedder, 0))
    )
    rows, vectors = [row for part in parts for row in part], await user.app.index.embed(queries)
    matrix = Matrix(vectors.shape[1])
    matrix.add(rows)
    every = np.frombuffer(b"".join(row.vector for row in rows), np.float32).reshape(len(rows), -1)
    found = 0
    for query in vectors:
        exact = {rows[row].id for row in np.argsort(-(every @ query))[:NEAREST]}
        found += len(exact & matrix.nearest(query, {"fact": 0, "preference": 0}, NEAREST).keys())
    return found / (COMPARED * NEAREST)


async def prepare(home: Path) -> None:
    shutil.rmtree(home, ignore_errors=True)
    async with App(load_settings(home=home)) as app:
        for size in (FEW, MANY):
            await fill(app.user(str(size)), size)
    (home / "built").touch()


async def compare_with_a_scan(home: Path) -> None:
    async with App(load_settings(home=home)) as app:
        await app.index.load(app.report)
        print(f"Nearest {NEAREST} as by a full scan: {await agreement(app.user(str(MANY))):.1%}.")


def main() -> None:
    embed_afresh()
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not (BUILT / "built").exists():
        asyncio.run(prepare(BUILT))
    with TemporaryDirectory() as folder:
        home = shutil.copytree(BUILT, Path(folder) / "home")  # The calls add to it.
        asyncio.run(compare_with_a_scan(home))
        samples = wrapping(home, 0) | wrapping(home, 100) | recalling(home)
        close_apps()
    harness.print_table(["", *HEADINGS], [[name, *figures(ms)] for name, ms in samples.items()])


if __name__ == "__main__":
    main()
