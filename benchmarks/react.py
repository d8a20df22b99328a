"""F1, tokens and seconds after learning, beside memory off and a ReAct agent from smolagents.

All three have the same model and the same search. `--cache-replies` spares only the learning.
"""

import asyncio
import secrets
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from statistics import mean
from typing import Any

from benchmarks import harness, learning
from benchmarks.peers.environment import python_with
from benchmarks.peers.process import started
from planlearn.app import Workspace
from planlearn.domain.budget import Budget
from planlearn.evals.questions import Question
from planlearn.models.embedded import start_server
from planlearn.text.scoring import f1
from planlearn.text.words import words

PEER = "smolagents[openai]==1.26.0"
ARMS = ("learned", "memory-off", "react")
PASSAGES, PEER_CONTEXT_TOKENS = 3, 8192
WARM_UP = "Who founded the first library?"
"""Untimed, so that each arm has read the fixed part of its prompts."""

Row = dict[str, Any]


async def ours(user: Workspace, question: str, *, memory: bool) -> Row:
    run = await user.ask(question, memory=memory, budget=Budget(max_seconds=3600))
    replayed = run.plan.origin == "replayed"
    return {"answer": run.short_answer or "", "tokens": run.usage.tokens, "replayed": replayed}


async def theirs(user: Workspace, peer: Callable[[Any], Row], question: str) -> Row:
    said, queries = peer(question), []
    while "search" in said:
        queries.append(said["search"])
        hits = await user.search(queries[-1], PASSAGES) if queries[-1].strip() else []
        said = peer("\n\n".join(f"{hit.passage.title}: {hit.passage.text}" for hit in hits))
    return said | {"queries": queries}


async def timed(
    ask: Callable[[str], Awaitable[Row]], questions: Sequence[Question], results: harness.Results
) -> None:
    if left := [one.task for one in questions if one.task not in results]:
        await ask(WARM_UP)
    for task in left:
        began = time.monotonic()
        row = await ask(task)
        results.add(task, row | {"seconds": time.monotonic() - began})
        print(f"{len(results)} of {len(questions)}", file=sys.stderr)


def has_the_key(answer: str, keys: Sequence[str]) -> bool:
    """Kinder than F1 to an answer that is a whole sentence."""
    return any(set(words(key)) <= set(words(answer)) for key in keys)


def summary(arm: str, questions: Sequence[Question], results: harness.Results) -> list[object]:
    rows = [results[one.task] for one in questions]
    return [
        f"{arm} ({len(rows)})",
        f"{mean(f1(results[one.task]['answer'], one.answers) for one in questions):.2f}",
        sum(has_the_key(results[one.task]["answer"], one.answers) for one in questions),
        f"{mean(row['tokens'] for row in rows):,.0f}",
        f"{mean(row['seconds'] for row in rows):.1f}",
    ]


async def main() -> None:
    arguments = learning.parser(__doc__)
    arguments.add_argument("--limit", type=int, default=50)
    arguments.add_argument("--arm", action="append", choices=ARMS, help="default: all")
    options = arguments.parse_args()
    questions = harness.questions_in(options.data / f"{options.split}.jsonl")[: options.limit]
    results = {
        arm: harness.Results(f"{options.name}-{options.split}-{arm}", fresh=options.fresh)
        for arm in options.arm or ARMS
    }
    async with harness.open_app(options) as app:
        user = await learning.reader_of(app, options.data)
        if "learned" in results:
            learner, _ = await learning.taught(user, options, feedback=True)
        harness.Replies.are_reused = False
        if "learned" in results:
            await timed(partial(ours, learner, memory=True), questions, results["learned"])
        if "memory-off" in results:
            await timed(partial(ours, user, memory=False), questions, results["memory-off"])
        if "react" in results:
            python, key = python_with("smolagents", [PEER]), secrets.token_hex()
            server = start_server(harness.model_file(options), PEER_CONTEXT_TOKENS, key)
            with started(python, "react_agent", f"{server.listening_address}/v1", key) as peer:
                await timed(partial(theirs, user, peer), questions, results["react"])
    table = [summary(arm, questions, rows) for arm, rows in results.items()]
    if {"learned", "memory-off"} <= results.keys():
        known = [one for one in questions if results["learned"][one.task]["replayed"]]
        table += [summary(f"{arm}, of a learned kind", known, results[arm]) for arm in ARMS[:2]]
    headings = ["Arm (questions)", "F1", "Answers with the key", "Tokens a task", "Seconds a task"]
    harness.print_table(headings, table)


if __name__ == "__main__":
    asyncio.run(main())
