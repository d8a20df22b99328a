"""Figures, and questions in prose, from a folder of annual reports.

The companies are split by their alphabetical order: the first, third and so on are `tune`, and the
others `held-out`. A figure is asked of all the filings that such questions have, and is right
within 1% or the key's rounding, in the unit that was asked for. A question in prose is asked of its
own filing, and is for a judge: its answers are written to a file, with the key's.
"""

import asyncio
import json
import re
import sys
from decimal import Decimal
from pathlib import Path
from statistics import mean, median
from typing import Any, get_args

from benchmarks import harness
from planlearn.app import Workspace
from planlearn.app.batch import Batch
from planlearn.domain.budget import Budget
from planlearn.domain.run import Feedback, Run, RunOptions, Strategy
from planlearn.progress import silent
from planlearn.text.formula import Amount
from planlearn.text.units import SCALES, scale_in

HALVES = ("tune", "held-out")
NO_HURRY = Budget(max_seconds=7200)
PROSE_A_HALF = 10

Key = dict[str, Any]


def company_of(file: str) -> str:
    return file.partition("_")[0].upper()


def half_of(file: str, data: Path) -> str:
    companies = sorted({company_of(path.name) for path in (data / "docs").iterdir()})
    return HALVES[companies.index(company_of(file)) % 2]


def verdict(answer: str | None, right: str, question: str) -> str:
    """The key has no scale of its own, and a percentage is its hundredths."""
    if not answer:
        return "unanswered"
    given, wanted = Amount.of(answer), Amount.of(right)
    if not (given and wanted) or given.scale != (scale_in(question) or given.scale):
        return "wrong"
    value = given.value / 10 ** SCALES.get(scale_in(question), 0)
    value *= Decimal(100) ** ((wanted.unit == "%") - (given.unit == "%"))
    digits = re.sub(r"[^\d.]", "", right)
    # A key in a scale is padded: $0.40 was rounded to one decimal, and $303.00 to none.
    places = len(digits.partition(".")[2].rstrip("0" * bool(scale_in(question))))
    leeway = max(abs(wanted.value) / 100, Decimal(10) ** -places / 2)
    return "right" if abs(value - wanted.value) <= leeway else "wrong"


def noted(run: Run) -> dict[str, Any]:
    return {
        "id": run.id,
        "short": run.short_answer,
        "answer": run.answer or run.error,
        "tokens": run.usage.tokens,
        "calls": run.usage.model_calls,
        "plans": [[step.label for step in plan.top_steps] for plan in run.branches],
    }


async def asked(user: Workspace, key: Key, options: Any, sources: list[str]) -> Run:
    """As a person asks it, with nothing learned from any other question."""
    how = RunOptions(source_ids=sources, strategy=options.strategy, budget=NO_HURRY, attended=True)
    await user.submit(run := Run(task=key["question"], options=how))
    run = await user.execute(run.id, listener=silent)
    if options.practice and verdict(run.short_answer, key["answer"], key["question"]) != "right":
        await user.feedback(run.id, Feedback(verdict="bad", answer=key["answer"]))
        for exercise in await user.practice.due():
            await user.submit(exercise)
            return await user.execute(exercise.id, listener=silent)
    return run


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has docs/, questions.jsonl")
    arguments.add_argument("--half", choices=HALVES, default="tune")
    arguments.add_argument("--kind", choices=("figure", "prose"), default="figure")
    arguments.add_argument("--strategy", choices=get_args(Strategy), default="auto")
    arguments.add_argument("--practice", action="store_true", help="on what was not right")
    arguments.add_argument("--errors", action="store_true", help="show what was not right")
    options = arguments.parse_args()
    every = [
        one
        for one in harness.read_jsonl(options.data / "questions.jsonl")
        if one["kind"] == options.kind
    ]
    keys = [one for one in every if half_of(one["file"], options.data) == options.half]
    is_prose = options.kind == "prose"
    keys = keys[:PROSE_A_HALF] if is_prose else keys
    arm = [
        options.model,
        options.half,
        options.kind,
        options.strategy,
        "practice" * options.practice,
    ]
    name = re.sub(r"\W+", "-", f"filings {' '.join(arm)}".strip())
    results = harness.Results(name, fresh=options.fresh)
    async with harness.open_app(options, "filings") as app:
        library = app.user("default")
        files = sorted({one["file"] for one in (keys if is_prose else every)})
        await library.add([options.data / "docs" / file for file in files])
        ids = {one.source: one.id for one in await library.library.sources()}

        async def ask(key: Key) -> None:
            sources = [ids[file] for file in ([key["file"]] if is_prose else files)]
            user = await library.sandbox(f"{name}-{key['id']}", fresh=True)
            results.add(key["id"], noted(await asked(user, key, options, sources)))
            print(f"{key['id']}: {results[key['id']]['short']}", file=sys.stderr)

        await Batch(library).each([key for key in keys if key["id"] not in results], ask)
    rows = [results[key["id"]] for key in keys]
    if is_prose:
        path = harness.RESULTS / f"{name}.json"
        pairs = [
            {"question": key["question"], "key": key["answer"], "given": row["answer"]}
            for key, row in zip(keys, rows, strict=True)
        ]
        path.write_text(json.dumps(pairs, indent=1), encoding="utf-8")
        print(f"For a judge: {path}. Median tokens: {median(row['tokens'] for row in rows):,.0f}")
    else:
        report(keys, rows, with_errors=options.errors)


def report(keys: list[Key], rows: list[dict[str, Any]], *, with_errors: bool) -> None:
    verdicts = []
    for key, row in zip(keys, rows, strict=True):
        verdicts.append(verdict(row["short"], key["answer"], key["question"]))
        if with_errors and verdicts[-1] != "right":
            print(f"{key['question']}\nThe key: {key['answer']}\n{row['plans']}\n{row['answer']}\n")
    counts = [verdicts.count(one) for one in ("right", "wrong", "unanswered")]
    tokens, calls = (median(row[spent] for row in rows) for spent in ("tokens", "calls"))
    plans = mean(len(row["plans"]) for row in rows)
    harness.print_table(
        ["Right", "Wrong", "Could not tell", "Median tokens", "Median calls", "Plans"],
        [[*counts, f"{tokens:,.0f}", f"{calls:g}", f"{plans:.1f}"]],
    )


if __name__ == "__main__":
    asyncio.run(main())
