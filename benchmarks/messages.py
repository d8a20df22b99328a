"""Is each message taken for what it is? Nothing is researched, and nothing stored."""

import asyncio
from pathlib import Path
from typing import Any

from benchmarks import harness
from planlearn.agent.understanding import understand
from planlearn.domain.run import Run
from planlearn.memory.edits import stated
from planlearn.memory.replacing import weighed
from planlearn.models.metered import Meter, MeteredModel

KINDS = {
    "task": {"task"},
    "preference": {"preference"},
    "fact": {"fact"},
    "about_answer": {"about_answer"},
    "verdict": {"wrong"},
    "task_and_preference": {"task", "preference"},
}


async def is_right(model: MeteredModel, row: dict[str, Any]) -> bool:
    """`after` is an exchange, or for a message that replaces one, a memory."""
    replaces, after = row["is"] == "replaces", [row["after"]] if row["after"] else []
    earlier = [] if replaces else [turn.replace("->", "→") for turn in after]
    said = await understand(model, row["message"], earlier, after * replaces)
    print(row["message"], [(part.kind, part.text) for part in said.parts], said.language)
    if not replaces:
        return {part.kind.replace("follow_up", "task") for part in said.parts} == KINDS[row["is"]]
    new = said.memories()
    is_all = len(new) == len(said.parts)
    return is_all and bool((await weighed(model, new[0], [stated(after[0], "fact")])).outdates)


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="{message, is, after}s")
    options = arguments.parse_args()
    rows = list(harness.read_jsonl(options.data))
    async with harness.open_app(options) as app:
        planner = (await app.models()).planner
        await planner.load(app.report)
        model = MeteredModel(planner, Meter(Run(task="")))
        wrong = [row["message"] for row in rows if not await is_right(model, row)]
    print(f"{len(rows) - len(wrong)} of {len(rows)} are right. Wrong: {wrong}")


if __name__ == "__main__":
    asyncio.run(main())
