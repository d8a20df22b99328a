"""What memory is worth on recurring questions, and that it does no harm on others.

It learns from DATA/learn.jsonl, with and without the right answers as feedback, pauses learning,
and asks DATA/SPLIT.jsonl with memory on and off.
"""

import argparse
import asyncio
from collections.abc import Sequence
from pathlib import Path

from benchmarks import harness
from planlearn.app import App, Workspace
from planlearn.domain.run import RunOptions
from planlearn.evals.chart import curve_svg
from planlearn.evals.comparison import Result, compare
from planlearn.evals.evaluation import Evaluation, Learning, answer_all, teach
from planlearn.evals.questions import Question

STAGES = ("feedback", "no-feedback", "control")
FEWER_QUESTIONS = 50


async def reader_of(app: App, data: Path) -> Workspace:
    user = app.user(data.name)
    await user.add([data / "corpus.jsonl"])
    await user.embed()
    return user


async def taught(
    user: Workspace, options: argparse.Namespace, *, feedback: bool
) -> tuple[Workspace, Learning]:
    learner = await user.sandbox(f"{options.name} feedback={feedback}")
    questions = harness.questions_in(options.data / "learn.jsonl")[: options.learn]
    learning = await teach(learner, questions, RunOptions(), feedback=feedback)
    await learner.memory.change_settings(paused=True)
    return learner, learning


async def both_arms(
    user: Workspace, learner: Workspace, questions: Sequence[Question], options: argparse.Namespace
) -> tuple[list[Result], list[Result]]:
    blank = await user.sandbox(f"{options.name} off")
    off = await answer_all(blank, options.split, questions, RunOptions(memory=False))
    return await answer_all(learner, options.split, questions, RunOptions()), off


def row(name: str, on: Sequence[Result], off: Sequence[Result]) -> list[object]:
    found = compare(on, off)
    low, high = found.f1.interval
    return [
        f"{name} ({found.questions})",
        f"{found.f1.off:.2f}",
        f"{found.f1.on:.2f}",
        f"{found.f1.difference:+.2f} ({low:+.2f} to {high:+.2f})",
        f"{found.tokens.off:,.0f}",
        f"{found.tokens.on:,.0f} ({found.tokens.on / found.tokens.off:.2f})",
        f"{found.seconds.off:.1f}, {found.seconds.on:.1f}",
        found.replayed,
    ]


def open_ended(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.right[0] not in ("yes", "no")]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = harness.parser(description)
    arguments.add_argument("--data", type=Path, required=True, help="has corpus.jsonl, learn.jsonl")
    arguments.add_argument("--split", default="test")
    arguments.add_argument("--learn", type=int, default=200, help="how many tasks to learn from")
    arguments.add_argument("--name", default="learning", help="another name starts afresh")
    return arguments


async def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--control", type=Path, help="the same, of questions that do not recur")
    arguments.add_argument("--stage", action="append", choices=STAGES, help="default: all")
    options = arguments.parse_args()
    stages = options.stage or STAGES
    questions, table = harness.questions_in(options.data / f"{options.split}.jsonl"), []
    async with harness.open_app(options) as app:
        user = await reader_of(app, options.data)
        if "feedback" in stages:
            learner, learning = await taught(user, options, feedback=True)
            on, off = await both_arms(user, learner, questions, options)
            table += [row("With feedback", on, off)]
            table += [row("Not yes or no", open_ended(on), open_ended(off))]
            await publish(learner, learning, on, off)
        if "control" in stages and options.control:
            learner, _ = await taught(user, options, feedback=True)
            other = await reader_of(app, options.control)
            moved = await other.sandbox(options.name)
            await moved.memory.import_((await learner.memory.export()).encode())
            await moved.memory.change_settings(paused=True)
            others = harness.questions_in(options.control / f"{options.split}.jsonl")[
                :FEWER_QUESTIONS
            ]
            table += [row("Control", *await both_arms(other, moved, others, options))]
        if "no-feedback" in stages:
            learner, _ = await taught(user, options, feedback=False)
            fewer = questions[:FEWER_QUESTIONS]
            table += [row("No feedback", *await both_arms(user, learner, fewer, options))]
    headings = ["Questions", "F1 off", "F1 on", "Gain (95%)", "Tokens off", "Tokens on (ratio)"]
    harness.print_table([*headings, "Seconds off, on", "Replayed"], table)


async def publish(
    learner: Workspace, learning: Learning, on: list[Result], off: list[Result]
) -> None:
    evaluation = Evaluation(
        **dict(compare(on, off)),
        model=(await learner.app.models()).reader.name,
        memories=sum(memory.is_live for memory in await learner.memory.newest()),
        learning=learning,
        memory_on=on,
        memory_off=off,
    )
    (harness.RESULTS / "learning.json").write_text(evaluation.model_dump_json(indent=1))
    (harness.RESULTS / "learning-curve.svg").write_text(curve_svg(learning.results))
    print(
        f"Learning took {learning.usage.tokens:,} tokens and left {evaluation.memories} memories."
    )


if __name__ == "__main__":
    asyncio.run(main())
