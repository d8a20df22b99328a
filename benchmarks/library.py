"""How adding documents scales, and what it costs to add an unchanged folder again."""

import argparse
import asyncio
import random
import time
from collections.abc import Awaitable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import harness
from planlearn.app import App
from planlearn.config.settings import load_settings

REPEATS = 3


def write_folder(folder: Path, count: int) -> Path:
    """Notes of about 2 KB in made-up words, of which a few are common and most are rare."""
    chance = random.Random(count)
    words = ["".join(chance.choices("aeioubdklmnprst", k=3 + n % 6)) for n in range(20_000)]

    def paragraph() -> str:
        picks = (words[int(len(words) ** chance.random()) - 1] for _ in range(72))
        return " ".join(f"{' '.join(run).capitalize()}." for run in zip(*[picks] * 12, strict=True))

    for number in range(count):
        sections = (f"## Part {part}\n\n{paragraph()}" for part in range(4))
        path = folder / str(number // 100) / f"{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join([f"# Note {number}", *sections]), encoding="utf-8")
    return folder


async def timed(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return time.perf_counter() - start


async def measure(scratch: Path, count: int, embed: bool) -> list[float]:
    """Seconds to read, to embed, and to add again. Start-up is paid before the clock starts."""
    folder = write_folder(scratch / "notes", count)
    async with App(load_settings(home=scratch / "home")) as app:
        warm, user = app.user("warm"), app.user("default")
        await warm.add([write_folder(scratch / "warm", 1)])
        await warm.embed()

        async def add_again() -> None:
            assert (await user.add([folder])).unchanged == count
            await user.embed(seconds=0)

        reading = await timed(user.add([folder]))
        embedding = await timed(user.embed()) if embed else 0.0
        return [reading, embedding, median([await timed(add_again()) for _ in range(REPEATS)])]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--files", type=int, default=1000, help="and then ten times as many")
    arguments.add_argument("--embed", action="store_true", help="time embedding too, which is slow")
    options = arguments.parse_args()
    seconds = {}
    for count in (options.files, 10 * options.files):
        with TemporaryDirectory() as scratch:
            seconds[count] = asyncio.run(measure(Path(scratch), count, options.embed))
    rows = [
        [f"{count:,}", *(f"{s:.2f}" if s else "" for s in row)] for count, row in seconds.items()
    ]
    ratios = [
        f"{many / few:.1f}" if few else "" for few, many in zip(*seconds.values(), strict=True)
    ]
    headings = ["Files", "Reading, s", "Embedding, s", "Adding again, s"]
    harness.print_table(headings, [*rows, ["Ratio", *ratios]])


if __name__ == "__main__":
    main()
