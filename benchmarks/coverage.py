"""How many key points reports cover, with memory off, and after notes on three other reports."""

import asyncio
import re
import tomllib
from pathlib import Path

from benchmarks import harness
from planlearn.app.batch import Batch
from planlearn.domain.run import Feedback, Run, RunOptions

KEY_POINTS = Path(__file__).with_name("key_points.toml")
NOTES = {
    "Research best practices for filtering in APIs": "Always cover backward compatibility.",
    "Research best practices for deprecating APIs": "You missed documentation.",
    "Research best practices for securing APIs": "Please also cover status codes.",
}


def covered(run: Run, points: dict[str, list[str]]) -> list[str]:
    said = [statement.text for section in run.sections for statement in section.statements]
    return [
        point
        for point, expressions in points.items()
        if any(all(re.search(one, text, re.IGNORECASE) for one in expressions) for text in said)
    ]


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="a folder of API guidelines")
    arguments.add_argument("--name", default="coverage", help="another name starts afresh")
    options = arguments.parse_args()
    topics, table = tomllib.loads(KEY_POINTS.read_text(encoding="utf-8")), []
    async with harness.open_app(options) as app:
        user = app.user("report")
        await user.add([options.data])
        await user.embed()
        batch = Batch(await user.sandbox(options.name))
        off = [await batch.run(f"off {task}", task, RunOptions(memory=False)) for task in topics]
        for task, note in NOTES.items():
            run = await batch.run(task, task, RunOptions())
            if run.feedback is None:
                await batch.user.feedback(run.id, Feedback(verdict="good", note=note))
        await batch.user.memory.change_settings(paused=True)
        on = [await batch.run(f"on {task}", task, RunOptions()) for task in topics]
    for (task, points), *runs in zip(topics.items(), off, on, strict=True):
        print(f"# {task}\n\n{runs[1].answer}\n\nCovered: {'; '.join(covered(runs[1], points))}\n")
        counts = [len(covered(run, points)) for run in runs]
        statements = [sum(len(section.statements) for section in run.sections) for run in runs]
        wrong = sum(harness.misquotes(run, options.data) for run in runs)
        table.append([task, len(points), *counts, *statements, wrong])
    table.append(["All", *map(sum, list(zip(*table, strict=True))[1:])])
    headings = [
        "Topic",
        "Points",
        "Covered, off",
        "Covered, on",
        "Statements, off",
        "Statements, on",
    ]
    harness.print_table([*headings, "Misquotes"], table)


if __name__ == "__main__":
    asyncio.run(main())
