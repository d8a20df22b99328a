"""Whether files as people bring them are read, and a fact in each is stored and can be found.

DIR has a folder `files`, and `files.jsonl` with rows of `{file, kind, contains}`. A `kind` that
ends in "password: P" gives the file's password.
"""

import argparse
import asyncio
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from planlearn.app import App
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


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--data", type=Path, required=True, metavar="DIR")
    with TemporaryDirectory() as scratch:
        asyncio.run(measure(arguments.parse_args().data, Path(scratch)))
