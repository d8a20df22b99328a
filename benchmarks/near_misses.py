"""Is a pattern replayed for a task in similar words that means something else? And for one that
means the same? The pairs are model-written, and were not used in development."""

import asyncio
import csv
from collections import Counter
from pathlib import Path

from benchmarks import harness
from planlearn.app import Workspace
from planlearn.domain.budget import Budget
from planlearn.domain.memory import Memory, Pattern, PatternStep
from planlearn.steps import TOOL_VERSIONS

PAIRS = Path(__file__).with_name("near_misses.tsv")


def pattern_for(wording: str) -> Memory:
    args = {"about": "{name}", "question": wording}
    pattern = Pattern(
        wordings=[wording],
        steps=[PatternStep(id="s1", tool="lookup", args=args)],
        answer_from=["s1"],
        success_criteria=[],
        tool_versions={"lookup": TOOL_VERSIONS["lookup"]},
    )
    return Memory(kind="pattern", text=wording, pattern=pattern, wins=1, learned_from="run")


async def is_replayed(user: Workspace, learned: str, asked: str) -> bool:
    sandbox = await user.sandbox("pair", fresh=True)
    try:
        memory = pattern_for(learned.format("{name}", "{name2}"))
        await sandbox.memory.import_(memory.model_dump_json().encode())
        # Two calls are enough for recall to decide. What the run does after that is not measured.
        run = await sandbox.ask(asked.format("Kestrel", "Marlow"), budget=Budget(max_calls=2))
        return any(plan.pattern_id for plan in [*run.earlier_plans, run.plan])
    finally:
        await sandbox.discard()


async def main() -> None:
    options = harness.parser(__doc__).parse_args()
    pairs = list(csv.DictReader(PAIRS.read_text(encoding="utf-8").splitlines(), delimiter="\t"))
    replays: Counter[str] = Counter()
    async with harness.open_app(options) as app:
        user = app.user("pairs")
        await user.add_example()
        for pair in pairs:
            replayed = await is_replayed(user, pair["learned"], pair["asked"])
            replays[pair["kind"]] += replayed
            if replayed != (pair["kind"] == "same"):
                print(f"{'Replayed' if replayed else 'Planned'}: {pair['learned']} {pair['asked']}")
    totals = Counter(pair["kind"] for pair in pairs)
    harness.print_table(
        ["Near misses replayed", "Paraphrases replayed"],
        [[f"{replays[kind]} of {totals[kind]}" for kind in ("miss", "same")]],
    )


if __name__ == "__main__":
    asyncio.run(main())
