"""Has the embedded model write whole plans, under a grammar, to compare with its outlines.

Left to itself it does not stop adding steps, so it must first say which one gives the answer.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import get_args
from unittest.mock import patch

from planlearn.domain.chat import Grammar, Message, Reply, Request
from planlearn.models.chat import ChatModel, OnText
from planlearn.models.grammar import any_of, runs_of
from planlearn.steps.compare import Test
from planlearn.text.values import Expects

CONTEXT_TOKENS = 6144
"""By our estimate, which errs high for JSON. The model's own window holds it."""
MOST_STEPS = 6


@contextmanager
def by(model: ChatModel) -> Iterator[None]:
    complete = model.complete

    async def under_a_grammar(request: Request, on_text: OnText | None) -> Reply:
        if request.name == "WrittenPlan":
            asked = next(one.content for one in request.messages if not one.is_fixed)
            messages = list(map(_answer_first, request.messages))
            grammar = _grammar(asked.rpartition("Task: ")[2])
            request = replace(request, messages=messages, grammar=grammar)
        return await complete(request, on_text)

    writing = replace(model.profile, outlines=False, context_tokens=CONTEXT_TOKENS, rounds=1)
    with patch.object(model, "profile", writing), patch.object(model, "complete", under_a_grammar):
        yield


def _answer_first(message: Message) -> Message:
    if message.role != "assistant" or not message.is_fixed:
        return message
    plan = dict(reversed(json.loads(message.content).items()))
    return replace(message, content=json.dumps(plan, separators=(",", ":"), ensure_ascii=False))


def _grammar(task: str) -> Grammar:
    """Lookups and comparisons, of the task's own names and of results that there are."""
    text, rules, plans = json.dumps, runs_of(task), []
    for last in range(1, MOST_STEPS + 1):
        results = any_of(f"{{s{earlier}}}" for earlier in range(1, last))
        also = f" | {results}" * (last > 1)
        lookup = (
            rf"""{text('lookup":{"about":"')} (run{also})? {text('","question":"')} """
            rf"""([^"\\{{}}\n]{also})+ {text('","expects":"')} {any_of(get_args(Expects))} "\"" """
        )
        compare = (
            rf"""{text('compare":{"test":"')} {any_of(get_args(Test))} {text('","values":["')} """
            rf"""{results} "\",\"" {results} {text('"],"labels":["')} run "\",\"" run "\"]" """
        )
        opening = text(f'{{"id":"s{last}","call":{{"')
        rules.append(f's{last} ::= {opening} ({lookup}{f" | {compare}" * (last > 2)}) "}}}}}}"')
        steps = ' "," '.join(f"s{number}" for number in range(1, last + 1))
        plans.append(f"""{text(f'{last}"],"steps":[')} {steps}""")
    return Grammar(
        '{"answer_from":["s', "\n".join([f'root ::= ({" | ".join(plans)}) "]}}"', *rules])
    )
