"""How many false claims pass the check, and how many faithful ones do. Each has one quote."""

import asyncio
from collections import Counter
from pathlib import Path

from benchmarks import harness
from planlearn.domain.run import Run
from planlearn.models.metered import Meter, MeteredModel
from planlearn.reading.claims import Case, Ground, judge


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="{quote, claim, supported}s")
    options = arguments.parse_args()
    rows = list(harness.read_jsonl(options.data))
    async with harness.open_app(options) as app:
        reader = (await app.models()).reader
        await reader.load(app.report)
        cases = [Case(row["claim"], [Ground(row["quote"], ())]) for row in rows]
        judged = await judge(MeteredModel(reader, Meter(Run(task=""))), cases)
    counts: Counter[tuple[bool, str | None]] = Counter()
    for row, judgement in zip(rows, judged, strict=True):
        counts[row["supported"], judgement.verdict] += 1
        if row["supported"] != (judgement.verdict == "supported"):
            print(f"{judgement.verdict}: {row['claim']}")
    verdicts = ["supported", "contradicted", "not_found"]
    harness.print_table(
        ["Claims", *verdicts],
        [
            [name, *(counts[is_true, verdict] for verdict in verdicts)]
            for name, is_true in (("Faithful", True), ("False", False))
        ],
    )


if __name__ == "__main__":
    asyncio.run(main())
