"""Whether files as people bring them are read, and a fact in each is stored and can be found.

DIR has a folder `files`, and `files.jsonl` with rows of `{file, kind, contains}`. A `kind` that
ends in "password: P" gives the file's password. A folder `awkward` in it has `cases.jsonl`, whose
rows give a `file`, and either a `query` with patterns that its hits `has` and `lacks`, or the
`sums` and `never_sums` of its tables' columns, for which a reason
that `or_says` something may stand.
"""

import argparse
import asyncio
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from planlearn.app import App, Workspace
from planlearn.config.settings import load_settings
from planlearn.domain.source import Scope
from planlearn.store import passages

HITS = 5


def bare(text: str) -> str:
    """Without what only sets cells apart or quotes them, since that depends on the format."""
    return " ".join(re.sub(r'(?<!\d),|,(?!\d{3}\b)|[|"]', " ", text).split())


async def measure(data: Path, home: Path) -> None:
    files = list(harness.read_jsonl(data / "files.jsonl"))
    async with App(load_settings(home=home)) as app:
        user = app.user("default")
        reading = {}
        for row in files:
            password = row["kind"].partition("password: ")[2] or None
            start = time.perf_counter()
            added = await user.add([data / "files" / row["file"]], password)
            reading[row["file"]] = time.perf_counter() - start, added.skipped
        await user.embed()
        scope = Scope(user.owner)
        everything = await app.store.read(
            lambda db: passages.with_ids(db, scope, passages.ids_within(db, scope))
        )
        results = []
        for row in files:
            name, fact = row["file"], bare(row["contains"])
            versions = {passage.version for passage in everything if passage.source == name}
            stored = any([fact in bare(await user.library.text(version)) for version in versions])
            hits = [hit.passage for hit in await user.search(row["contains"], HITS)]
            places = (hit.place for hit in hits if hit.source == name and fact in bare(hit.text))
            seconds, skipped = reading[name]
            reasons = "; ".join(skip.reason for skip in skipped)
            results.append([name, stored, next(places, ""), f"{seconds:.2f}", reasons])
    harness.print_table(["File", "Stored", "Found at", "Seconds", "Left out"], results)
    stored, found = (sum(bool(result[column]) for result in results) for column in (1, 2))
    print(
        f"\nOf {len(files)}: {stored} stored, and {found} in the first {HITS} hits over them all."
    )


async def is_right(user: Workspace, folder: Path, case: dict) -> bool:
    added = await user.add([folder / case["file"]])
    if "query" in case:
        hits = await user.search(case["query"], case.get("k", HITS))
        texts = [" ".join(hit.passage.text.split()) for hit in hits]
        found = {
            one
            for one in case["has"] + case.get("lacks", [])
            if any(re.search(one, text) for text in texts)
        }
        return found == set(case["has"])
    sums = {
        (await user.tables.query(f"SELECT sum({column.name}) FROM {table.name}")).result.rows[0][0]
        for table in await user.tables.listing()
        for column in table.columns
        if column.is_number
    }
    says = "or_says" in case and any(case["or_says"] in skip.reason for skip in added.skipped)
    return (says or sums >= set(case["sums"])) and sums.isdisjoint(case.get("never_sums", []))


async def measure_awkward(folder: Path, home: Path) -> None:
    cases = list(harness.read_jsonl(folder / "cases.jsonl"))
    async with App(load_settings(home=home)) as app:
        results = [
            [case["file"], case["kind"], await is_right(app.user(f"case{number}"), folder, case)]
            for number, case in enumerate(cases)
        ]
    harness.print_table(["File", "Kind", "Right"], results)
    print(f"\nOf {len(cases)} awkward files, {sum(result[2] for result in results)} are right.")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True, metavar="DIR")
    data = arguments.parse_args().data
    with TemporaryDirectory() as scratch:
        asyncio.run(measure(data, Path(scratch)))
        asyncio.run(measure_awkward(data / "awkward", Path(scratch)))
