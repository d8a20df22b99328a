"""Recall@5 of search on SQLite and on PostgreSQL: fused, by keyword alone, and by embedding alone.

Each corpus is embedded once, into a SQLite home, which `migrate` then copies to a throwaway server.
"""

import argparse
import asyncio
from contextlib import closing
from pathlib import Path
from statistics import mean

from pydantic import SecretStr

from benchmarks import harness
from planlearn.app import App, moving
from planlearn.config.settings import Settings, load_settings
from planlearn.domain.source import Scope
from planlearn.progress import silent
from planlearn.store import passages
from planlearn.store.nearest import Nearest
from tests.support.postgres import Postgres

K = 5
SETS = ("2wiki", "hotpotqa")


async def measure(settings: Settings, owner: str, questions: list[dict]) -> list[str]:
    """The share of each question's gold documents that are among the first five passages."""
    async with App(settings) as app:
        everything, nearest = Scope(owner), Nearest(settings.embedder, floor=-1)

        async def search(question: str) -> set[str]:
            hits = await app.index.search(everything, question, K)
            return {hit.passage.title for hit in hits}

        async def by_embedding(question: str) -> set[str]:
            (vector,) = await app.index.embed([question])
            ids = await app.store.read(nearest.cosines, everything, vector, K, [])
            return {one.title for one in await app.store.read(passages.with_ids, everything, ids)}

        async def recall(find) -> str:
            shares = []
            for row in questions:
                gold = set(row["gold_titles"])
                shares.append(len(gold & await find(row["question"])) / len(gold))
            return f"{mean(shares):.3f}"

        by_keyword = await recall(search)  # An index whose embedder is not loaded has only that.
        await app.index.load(silent)
        return [await recall(search), by_keyword, await recall(by_embedding)]


async def stock(settings: Settings, owner: str, corpus: Path) -> None:
    async with App(settings) as app:
        await app.user(owner).add([corpus])
        await app.user(owner).embed()


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True, help=f"has {' and '.join(SETS)}")
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--sets", nargs="+", default=SETS)
    options = arguments.parse_args()
    rows = []
    with closing(Postgres()) as server:
        for name in options.sets:
            questions = list(harness.read_jsonl(options.data / name / f"{options.split}.jsonl"))
            laptop = load_settings(home=harness.RESULTS / f"recall-{name}")
            laptop.database_url = None
            asyncio.run(stock(laptop, name, options.data / name / "corpus.jsonl"))
            url = SecretStr(server.empty_database())
            moving.migrate(laptop, url, silent)
            team = laptop.model_copy(update={"database_url": url})
            for database, settings in (("SQLite", laptop), ("PostgreSQL", team)):
                rows.append([name, database, *asyncio.run(measure(settings, name, questions))])
    harness.print_table(["Set", "Database", "Fused", "BM25", "Embeddings"], rows)


if __name__ == "__main__":
    main()
