"""F1, tokens and time for each strategy on the same questions, with memory off."""

import asyncio
import sys
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import harness
from benchmarks.learning import reader_of
from planlearn.app import Workspace
from planlearn.domain.budget import Budget
from planlearn.domain.run import Strategy
from planlearn.evals.comparison import paired
from planlearn.text.scoring import f1

STRATEGIES: tuple[Strategy, ...] = ("single", "auto", "graph", "tree", "mcts", "candidates")
NO_HURRY = Budget(max_seconds=7200)
"""So that a busy machine cannot cut a search short."""


async def asked(user: Workspace, question: str, strategy: Strategy) -> dict[str, Any]:
    before = harness.Replies.seconds_saved
    run = await user.ask(question, memory=False, strategy=strategy, budget=NO_HURRY)
    return {
        "answer": run.short_answer or "",
        "tokens": run.usage.tokens,
        "seconds": run.usage.seconds + harness.Replies.seconds_saved - before,
        "branches": [
            {
                **plan.branch.model_dump(include={"change", "score", "chosen", "dropped"}),
                "steps": [
                    f"{step.label} → {step.result or step.problem} ({step.confidence})"
                    for step in plan.steps
                ],
            }
            for plan in run.branches
        ],
        "error": run.error,
    }


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has corpus.jsonl, SPLIT.jsonl")
    arguments.add_argument("--split", default="tune")
    arguments.add_argument("--limit", type=int, default=30)
    arguments.add_argument("--strategy", action="append", choices=STRATEGIES, help="default: all")
    options = arguments.parse_args()
    questions = harness.questions_in(options.data / f"{options.split}.jsonl")[: options.limit]
    table, baseline = [], None
    async with harness.open_app(options) as app:
        user = await reader_of(app, options.data)
        for strategy in dict.fromkeys(["single", *(options.strategy or STRATEGIES)]):
            name = f"{options.data.name}-{options.split}-{strategy}"
            results = harness.Results(name, fresh=options.fresh)
            for number, question in enumerate(questions, start=1):
                if question.task not in results:
                    results.add(question.task, await asked(user, question.task, strategy))
                    print(f"{strategy}: {number} of {len(questions)}", file=sys.stderr)
            rows = [results[question.task] for question in questions]
            scores = [f1(results[one.task]["answer"], one.answers) for one in questions]
            baseline = baseline or scores
            table.append(summary(strategy, rows, scores, baseline))
    headings = ["Strategy", "F1", "Over `single` (95%)", "Unanswered", "Plans", "Tokens", "Seconds"]
    harness.print_table(headings, table)


def summary(
    strategy: str, rows: list[dict[str, Any]], scores: list[float], baseline: list[float]
) -> list[object]:
    gain = paired(scores, baseline)
    return [
        f"`{strategy}`",
        f"{gain.on:.2f}",
        f"{gain.difference:+.2f} ({gain.interval[0]:+.2f} to {gain.interval[1]:+.2f})",
        sum(not row["answer"] for row in rows),
        f"{mean(len(row['branches']) for row in rows):.1f}",
        f"{mean(row['tokens'] for row in rows):,.0f}",
        f"{mean(row['seconds'] for row in rows):.0f}",
    ]


if __name__ == "__main__":
    asyncio.run(main())
