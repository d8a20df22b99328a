"""5,000 cells with a scripted model: memory, `kill -9`, and scrolling in a browser."""

import argparse
import asyncio
import json
import os
import re
import subprocess
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil
from playwright.async_api import async_playwright, expect

from benchmarks import harness
from tests.browser.actions import sign_in
from tests.browser.chromium import launch
from tests.support.processes import COMMAND, Server
from tests.support.scripted_model import Call, ScriptedModel

TRAITS = ("colour", "flavour", "texture", "shape", "finish")
KILLED_AT = (0.05, 0.1, 0.15)
"""Shares of the cells. They come early, so that one process then does nearly all of the rest."""
SCROLL = """async (region) => {
    const frame = () => new Promise(requestAnimationFrame), times = [];
    let last = await frame();
    while (region.scrollTop + region.clientHeight < region.scrollHeight - 1) {
        region.scrollTop += 60;
        const now = await frame();
        times.push(now - last);
        last = now;
    }
    return times;
}"""


def letters(number: int) -> str:
    return "".join("bcdfghjkmn"[int(digit)] + "o" for digit in f"{number:04}")


def name_of(row: int) -> str:
    return f"Z{letters(row)}x"


def value_of(row: int, column: int) -> str:
    return f"{letters(row)}{'aeiuy'[column]}t"


def write_files(folder: Path, rows: int) -> None:
    (folder / "docs").mkdir()
    for row in range(rows):
        facts = [f"The {trait} is {value_of(row, n)}." for n, trait in enumerate(TRAITS)]
        text = f"# {name_of(row)} order\n\n{' '.join(facts)}\n"
        (folder / "docs" / f"{row}.md").write_text(text)
    (folder / "rows.csv").write_text("\n".join(["supplier", *map(name_of, range(rows))]))
    asked = (f"{trait} | What is the {trait} for {{supplier}}?" for trait in TRAITS)
    (folder / "questions.txt").write_text("\n".join(asked))


def reading(call: Call) -> dict[str, str]:
    trait = re.search(r"Question: What is the (\w+)", call.prompt)[1]
    return {"answer": re.search(rf"The {trait} is (\w+)", call.prompt)[1]}


def fill(model: ScriptedModel, folder: Path, kill_at: float) -> list[tuple[int, float, float]]:
    """Runs the command until so many calls were made. Gives calls, seconds and MB on the way."""
    arguments = ["grid", "rows.csv", "--questions", "questions.txt", "--output", "out.json"]
    command = [*COMMAND, *arguments, "--source", "docs"]
    samples, began = [], len(model.calls)
    with psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            if len(model.calls) >= kill_at:
                process.kill()
            elif len(model.calls) > began:
                samples.append(
                    (len(model.calls), time.monotonic(), process.memory_info().rss / 1e6)
                )
            time.sleep(0.25)
    return samples


def report_filling(model: ScriptedModel, folder: Path, cells: int) -> str:
    for share in KILLED_AT:
        fill(model, folder, share * cells)
    samples = fill(model, folder, float("inf"))
    grid = json.loads((folder / "out.json").read_text())
    right = sum(cell["text"] == value_of(cell["row"], cell["column"]) for cell in grid["cells"])
    asked = Counter(call.prompt.rpartition("Question: ")[2] for call in model.called("Reading"))
    harness.print_table(
        ["Cells", "Right", "Kills", "Readings paid for twice", "Planner calls"],
        [[cells, right, len(KILLED_AT), asked.total() - len(asked), len(model.called("Outline"))]],
    )
    fifths = [[one for one in samples if one[0] * 5 // cells == n] for n in range(5)]
    table = [
        [part[-1][0], round(max(mb for *_, mb in part)), _rate(part)] for part in fifths if part[1:]
    ]
    harness.print_table(["Up to call", "Most MB resident", "Cells a second"], table)
    return grid["id"]


def _rate(samples: list[tuple[int, float, float]]) -> str:
    return f"{(samples[-1][0] - samples[0][0]) / (samples[-1][1] - samples[0][1]):.1f}"


async def report_scrolling(url: str, grid_id: str, last_name: str) -> None:
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        page = await browser.new_page(viewport={"width": 1440, "height": 900})
        await sign_in(page, url, "default")
        started = time.monotonic()
        await page.goto(f"{url}/grids/?g={grid_id}")
        region = page.get_by_role("region", name="Cells")
        await region.wait_for()
        shown = time.monotonic() - started
        frames = await region.evaluate(SCROLL)
        await expect(region.get_by_role("rowheader").last).to_have_text(last_name)
        drawn = await region.locator("tr").count()
        await browser.close()
    times = [median(frames), quantiles(frames, n=20, method="inclusive")[-1], max(frames)]
    harness.print_table(
        ["Seconds to show", "Rows in the page", "Frames", "p50 ms", "p95 ms", "Slowest ms"],
        [[f"{shown:.1f}", drawn, len(frames), *(f"{ms:.0f}" for ms in times)]],
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--rows", type=int, default=1000)
    rows = arguments.parse_args().rows
    with TemporaryDirectory() as scratch, closing(ScriptedModel()) as model:
        model.replies["Reading"] = reading
        home = str(Path(scratch, "home"))
        os.environ.update(
            PLANLEARN_HOME=home, PLANLEARN_MODEL="scripted", OPENAI_BASE_URL=model.url
        )
        write_files(Path(scratch), rows)
        grid_id = report_filling(model, Path(scratch), rows * len(TRAITS))
        server = Server()
        try:
            asyncio.run(report_scrolling(server.url, grid_id, name_of(rows - 1)))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
