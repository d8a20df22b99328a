"""How long `search` takes over 100,000 passages, and how close it stays to scoring them all.

There is no time to embed so many. 2Wiki's corpus is really embedded, and each other passage is a
third each of three of its passages, with the mean of their vectors. So words are as frequent as
they are in Wikipedia.
"""

import argparse
import asyncio
import random
import shutil
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from benchmarks import harness, timing
from benchmarks.recall import K, stock
from planlearn.app import App
from planlearn.config.settings import load_settings
from planlearn.store import passages, schema, sources

COUNT, A_DOCUMENT, A_SOURCE, OWNER = 100_000, 10, 1000, "2wiki"
HOME = harness.RESULTS / "many-passages"


class Embedded(NamedTuple):
    label: str
    text: str
    vector: bytes


def with_blends(real: list[Embedded]) -> Iterator[Embedded]:
    yield from real
    chance = random.Random(0)
    while True:
        three, said = chance.sample(real, 3), []
        for place, one in enumerate(three):
            words = one.text.split()
            said += words[place * len(words) // 3 : (place + 1) * len(words) // 3]
        vector = sum(np.frombuffer(one.vector, np.float32) for one in three)
        yield Embedded(three[0].label, " ".join(said), (vector / np.linalg.norm(vector)).tobytes())


def document(made: list[Embedded]) -> sources.NewDocument:
    text, parts = "", []
    for line, one in enumerate(made, 1):
        start, text = len(text), f"{text}{one.text}\n"
        span = (start, start, len(text) - 1)
        parts.append(sources.NewPassage("", "", line, *span, "", one.text, one.label, None))
    return sources.NewDocument(made[0].label, None, text, parts)


def add_source(db: sa.Connection, owner: str, embedder: str, made: list[Embedded]) -> None:
    ids = schema.passages.c.id
    last = db.scalar(sa.select(sa.func.max(ids))) or 0
    documents = [document(made[at : at + A_DOCUMENT]) for at in range(0, len(made), A_DOCUMENT)]
    sources.put(db, owner, sources.SourceFile(f"{last}.txt", None, 0, "", ""), documents)
    new = db.scalars(sa.select(ids).where(ids > last).order_by(ids))
    passages.put_vectors(db, embedder, dict(zip(new, (one.vector for one in made), strict=True)))


async def build(corpus: Path) -> None:
    await stock(small := load_settings(home=harness.RESULTS / "recall-2wiki"), OWNER, corpus)
    columns = (schema.passages.c.label, schema.passages.c.text, schema.vectors.c.vector)
    query = sa.select(*columns).join(schema.vectors).where(schema.passages.c.owner == OWNER)
    async with App(small) as app:
        rows = await app.store.read(lambda db: db.execute(query.order_by("id")).all())
    shutil.rmtree(HOME, ignore_errors=True)
    made = with_blends([Embedded(*row) for row in rows])
    async with App(load_settings(home=HOME)) as app:
        for _ in range(COUNT // A_SOURCE):
            await app.store.write(add_source, OWNER, small.embedder, list(islice(made, A_SOURCE)))
    (HOME / "built").touch()


async def measure(questions: list[str]) -> None:
    async with App(load_settings(home=HOME)) as app:
        user, started, timings = app.user(OWNER), time.perf_counter(), []
        await user.search("warm up", K)
        print(f"A process's first search: {time.perf_counter() - started:.1f} s.")
        for question in questions:
            stop = timing.stopwatch()
            await user.search(question, K)
            timings.append(stop())
    harness.print_table(
        [f"{COUNT:,} passages", *timing.HEADINGS], [["`search`", *timing.figures(timings)]]
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has 2wiki")
    arguments.add_argument("--split", default="test")
    options = arguments.parse_args()
    if not (HOME / "built").exists():
        asyncio.run(build(options.data / "2wiki" / "corpus.jsonl"))
    rows = harness.read_jsonl(options.data / "2wiki" / f"{options.split}.jsonl")
    asyncio.run(measure([row["question"] for row in rows]))


if __name__ == "__main__":
    main()
