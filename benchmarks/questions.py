"""F1 on multi-hop questions with memory off, beside plain retrieve-then-answer."""

import asyncio
import sys
import time
from pathlib import Path
from statistics import mean
from typing import Any

from pydantic import BaseModel

from benchmarks import harness, written_plans
from planlearn.app import Workspace
from planlearn.domain.budget import Budget
from planlearn.domain.chat import Message
from planlearn.domain.run import Feedback, Run
from planlearn.errors import ModelError
from planlearn.models.metered import Meter, MeteredModel
from planlearn.text.scoring import f1

UNHURRIED = Budget(max_seconds=86_400)
"""So that a slow or busy machine changes no answer."""
LESSONS = 8
BASELINE_PASSAGES = 5
BASELINE_PROMPT = (
    "Answer the question from the passages, in JSON. Give only the answer itself, in as few words "
    'as possible: a name, a place, a date, or "yes" or "no".'
)


class ShortAnswer(BaseModel):
    answer: str


async def retrieve_then_answer(user: Workspace, question: str, _data: Path) -> dict[str, Any]:
    model = (await user.app.models()).reader
    await model.load(user.app.report)
    run, started = Run(task=question), time.monotonic()
    hits = await user.search(question, BASELINE_PASSAGES)
    passages = "\n\n".join(f"{hit.passage.title}: {hit.passage.text}" for hit in hits)
    asked = Message("user", f"{passages}\n\nQuestion: {question}")
    try:
        said = await MeteredModel(model, Meter(run)).ask(
            [Message("system", BASELINE_PROMPT), asked], ShortAnswer, 60
        )
        answer = said.value.answer
    except ModelError:
        answer = ""
    return {"answer": answer, "tokens": run.usage.tokens, "seconds": time.monotonic() - started}


async def agent(
    user: Workspace, question: str, data: Path, *, memory: bool = False
) -> dict[str, Any]:
    run = await user.ask(question, memory=memory, budget=UNHURRIED)
    plans = [*run.earlier_plans, run.plan]
    return {
        "answer": run.short_answer or "",
        "tokens": run.usage.tokens,
        "seconds": run.usage.seconds,
        "origin": plans[0].origin,
        "quotes": len(run.citations),
        "misquotes": harness.misquotes(run, data),
        "steps": [f"{s.label} → {s.result or s.problem}" for plan in plans for s in plan.steps],
        "error": run.error,
    }


async def ordinary_planner(user: Workspace, question: str, data: Path) -> dict[str, Any]:
    """The small model writes whole plans, as a large one does. Its examples are the patterns that
    the outline planner learned, with the right answers as feedback."""
    if not await user.runs(1, containing=(lessons := _lessons(data))[-1]["question"]):
        for row in lessons:
            run = await user.ask(row["question"], budget=UNHURRIED)
            is_right = f1(run.short_answer or "", [row["answer"]]) >= 0.5
            await user.feedback(run.id, Feedback(verdict="good" if is_right else "bad"))
    with written_plans.by((await user.app.models()).planner):
        return await agent(user, question, data, memory=True)


def _lessons(data: Path) -> list[dict[str, Any]]:
    return list(harness.read_jsonl(data / "learn.jsonl"))[:LESSONS]


ARMS = {
    "retrieve-then-answer": retrieve_then_answer,
    "planlearn": agent,
    "ordinary-planner": ordinary_planner,
}


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="has corpus.jsonl, SPLIT.jsonl")
    arguments.add_argument("--split", default="tune")
    arguments.add_argument("--limit", type=int, default=30)
    arguments.add_argument("--arm", action="append", choices=ARMS, help="default: all")
    options = arguments.parse_args()
    questions = list(harness.read_jsonl(options.data / f"{options.split}.jsonl"))[: options.limit]
    table = [
        summary(
            'always "no"', questions, [{"answer": "no", "tokens": 0, "seconds": 0}] * len(questions)
        )
    ]
    async with harness.open_app(options) as app:
        user = app.user(options.data.name)
        await user.add([options.data / "corpus.jsonl"])
        await user.embed()
        for arm in options.arm or ARMS:
            results = harness.Results(
                f"{options.data.name}-{options.split}-{arm}", fresh=options.fresh
            )
            for number, row in enumerate(questions, start=1):
                if row["id"] not in results:
                    results.add(row["id"], await ARMS[arm](user, row["question"], options.data))
                    print(f"{arm}: {number} of {len(questions)}", file=sys.stderr)
            table.append(summary(arm, questions, [results[row["id"]] for row in questions]))
    headings = ["Arm", "F1", "F1, not yes or no", "Tokens a task", "Seconds a task", "Quotes found"]
    harness.print_table(headings, table)


def summary(
    arm: str, questions: list[dict[str, Any]], results: list[dict[str, Any]]
) -> list[object]:
    scores = [
        f1(result["answer"], [row["answer"]])
        for row, result in zip(questions, results, strict=True)
    ]
    open_ended = [
        s for s, row in zip(scores, questions, strict=True) if row["answer"] not in ("yes", "no")
    ]
    quotes = sum(result.get("quotes", 0) for result in results)
    found = quotes - sum(result.get("misquotes", 0) for result in results)
    return [
        arm,
        f"{mean(scores):.2f}",
        f"{mean(open_ended):.2f} (n={len(open_ended)})",
        f"{mean(result['tokens'] for result in results):,.0f}",
        f"{mean(result['seconds'] for result in results):.1f}",
        f"{found} of {quotes}" if quotes else "",
    ]


if __name__ == "__main__":
    asyncio.run(main())
