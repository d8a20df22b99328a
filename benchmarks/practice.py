"""What practice is worth on other questions.

It learns from DATA/learn.jsonl with the right answers as feedback, and practises the failures.
Then it asks DATA/SPLIT.jsonl with paused copies of the memory from before the practice and after.
"""

import asyncio
from collections import Counter
from pathlib import Path

from benchmarks import harness
from benchmarks.learning import reader_of
from planlearn.app import Workspace
from planlearn.domain.budget import Budget, Usage
from planlearn.domain.practice import Practised
from planlearn.domain.run import RunOptions
from planlearn.evals.comparison import compare
from planlearn.evals.evaluation import answer_all, teach
from planlearn.evals.practice import practise

NO_HURRY = Budget(max_seconds=86_400, max_tokens=5_000_000)


async def as_it_is(user: Workspace, learner: Workspace, name: str) -> Workspace:
    """A paused copy of the learner's memory. One that was made before is kept as it was."""
    copy = await user.sandbox(name)
    if not await copy.runs(1):
        await copy.memory.import_((await learner.memory.export()).encode())
        await copy.memory.change_settings(paused=True)
        await copy.ask("Hello")  # A sandbox with no run counts as unused.
    return copy


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has corpus.jsonl, learn.jsonl")
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--learn", type=int, default=60, help="how many tasks to learn from")
    arguments.add_argument("--limit", type=int, default=50, help="how many other questions to ask")
    arguments.add_argument("--name", default="practice", help="another name starts afresh")
    options = arguments.parse_args()
    to_learn = harness.questions_in(options.data / "learn.jsonl")[: options.learn]
    questions = harness.questions_in(options.data / f"{options.split}.jsonl")[: options.limit]
    async with harness.open_app(options) as app:
        user = await reader_of(app, options.data)
        learner = await user.sandbox(options.name)
        await teach(learner, to_learn, RunOptions(), feedback=True)
        unpractised = await as_it_is(user, learner, f"{options.name} before")
        await practise(learner, NO_HURRY, len(to_learn))
        improved = await as_it_is(user, learner, f"{options.name} after")
        before = await answer_all(unpractised, "Before", questions, RunOptions())
        after = await answer_all(improved, "After", questions, RunOptions())
        runs = await learner.runs(10 * len(to_learn))
    practised = [Practised.of(run) for run in runs if run.options.practice]
    found, cost = compare(after, before), sum((one.usage for one in practised), Usage())
    low, high = found.f1.interval
    harness.print_table(
        ["Questions", "F1 before", "F1 after", "Gain (95%)", "Tokens before", "Tokens after"],
        [
            [
                found.questions,
                f"{found.f1.off:.2f}",
                f"{found.f1.on:.2f}",
                f"{found.f1.difference:+.2f} ({low:+.2f} to {high:+.2f})",
                f"{found.tokens.off:,.0f}",
                f"{found.tokens.on:,.0f}",
            ]
        ],
    )
    outcomes = Counter(one.outcome for one in practised)
    print(f"Practice took {cost.tokens:,} tokens in {cost.model_calls} calls: {dict(outcomes)}.")


if __name__ == "__main__":
    asyncio.run(main())
