"""planlearn, cold and after reviews, beside langextract and plain retrieve-then-answer: one model,
the same contracts, and the scorer of `benchmarks.contracts`.

An arm's seconds run from the files to the last answer. With `--cache-replies` it goes on where it
stopped, and a cached reply counts for as long as it first took.
"""

import argparse
import asyncio
import re
import shutil
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks import contracts, harness
from benchmarks.contracts import Judged
from benchmarks.peers import extracting, retrieving
from benchmarks.peers.job import Job
from planlearn.app import Workspace
from planlearn.domain.grid import GridBudget
from planlearn.grids.grids import Grids

PEER_CONTEXT_TOKENS = 8192

Work = Callable[[], Awaitable[tuple[list[Judged], int]]]
"""Gives the cells, and the tokens that they took."""


async def cold(job: Job) -> Work:
    async def fill() -> tuple[list[Judged], int]:
        grid = await contracts.lay_out(job.user, job.data, job.split, None)
        await Grids(job.user).fill(grid.id, GridBudget())
        filled = await Grids(job.user).contents(grid.id)
        return contracts.judge(filled, job.data / f"{job.split}.jsonl"), filled.spent.tokens

    return fill


async def reviewed(job: Job) -> Work:
    grid = await contracts.lay_out(job.user, job.data, "learn", None)
    as_labelled = argparse.Namespace(data=job.data, values_only=False, flip=0)
    await Grids(job.user).take_reviewed(grid.id, list(contracts.reviews(as_labelled)))
    return await cold(job)


ARMS = {
    "cold": cold,
    "reviewed": reviewed,
    "langextract": extracting.prepare,
    "retrieve": retrieving.prepare,
}


def first_contracts(options: argparse.Namespace, folder: Path) -> Path:
    """A copy of the data that has only those, so that no arm is timed on reading the others."""
    shutil.rmtree(folder, ignore_errors=True)
    for split, count in ((options.split, options.limit), ("learn", options.reviewed)):
        (folder / split).mkdir(parents=True)
        files = sorted((options.data / split).iterdir(), key=lambda path: path.name.casefold())
        files = [file for file in files if split == "learn" or options.named in file.name]
        for file in files[:count]:
            shutil.copy(file, folder / split)
        shutil.copy(options.data / f"{split}.jsonl", folder)
    shutil.copy(options.data / "questions.txt", folder)
    return folder


def clock() -> float:
    return time.monotonic() + harness.Replies.seconds_saved


async def measure(arm: str, user: Workspace, data: Path, options: argparse.Namespace) -> list[Any]:
    await user.erase(library=True)
    model = (await user.app.models()).reader
    if arm in ("langextract", "retrieve"):
        room = max(model.profile.context_tokens, PEER_CONTEXT_TOKENS)
        model.profile = replace(model.profile, context_tokens=room)
    await model.load(user.app.report)
    began = clock()
    work = await ARMS[arm](Job(user, model, data, options.split, options.examples))
    ready = clock()
    judged, tokens = await work()
    _, precision, recall = (f"{share:.2f}" for share in contracts.scores(judged))
    spent = [f"{tokens:,}", round(clock() - ready), round(ready - began)]
    return [len(judged), contracts.interval(judged), precision, recall, *spent]


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has SPLIT/ and SPLIT.jsonl")
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--limit", type=int, default=10, help="the first contracts, by name")
    arguments.add_argument("--named", default="", help="of those with this in their file's name")
    arguments.add_argument("--reviewed", type=int, default=20, help="the first contracts of learn")
    arguments.add_argument("--examples", type=int, default=1, help="a column, for langextract")
    arguments.add_argument("--at-once", type=int, default=1, help="calls, for a model's server")
    arguments.add_argument("--arm", action="append", choices=ARMS, help="default: all")
    options = arguments.parse_args()
    settings = (options.model, options.split, options.limit, options.reviewed, options.examples)
    name = re.sub(r"[^a-zA-Z0-9]+", "-", f"peers {settings} {options.named}").strip("-")
    results = harness.Results(name, fresh=options.fresh)
    data = first_contracts(options, harness.RESULTS / f"{name}-data")
    for arm in [arm for arm in options.arm or ARMS if arm not in results]:
        async with harness.open_app(options, name) as app:
            app.settings.concurrency = options.at_once
            results.add(arm, await measure(arm, app.user("default"), data, options))
    scores = ["Cells", "F1 (95% interval)", "Precision", "Recall"]
    harness.print_table(
        ["Arm", *scores, "Tokens", "Seconds", "Seconds to set up"],
        [[arm, *results[arm]] for arm in ARMS if arm in results],
    )


if __name__ == "__main__":
    asyncio.run(main())
