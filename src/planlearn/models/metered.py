"""The one path to a model: fit the prompt, check the budget, call, charge, and read the reply."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from planlearn.domain.budget import Usage
from planlearn.domain.chat import Grammar, Message, Reply, Request, prompt_tokens
from planlearn.domain.run import Run
from planlearn.errors import ModelError, OutOfBudgetError, UnusableReplyError
from planlearn.models.chat import ChatModel, OnText, RejectedFeatureError
from planlearn.models.replies import read_json, strict_schema, without_reasoning
from planlearn.text.words import estimate_tokens, shorten
from planlearn.tracing.spans import traced_chat

Shape = TypeVar("Shape", bound=BaseModel)

RETRY_TOKENS = 200
"""Kept free in every prompt for telling the model what was wrong with its reply."""


class Meter:
    """Holds a run to its budget, counting calls that are still in flight at their worst."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._in_flight: list[Usage] = []
        self._settled = asyncio.Event()

    @asynccontextmanager
    async def admit(self, worst: Usage) -> AsyncIterator[None]:
        budget = self._run.options.budget
        while limit := budget.limit_passed_by(sum(self._in_flight, self._run.usage + worst)):
            if not self._in_flight:
                raise OutOfBudgetError(f"The budget of {limit} ran out.")
            self._settled.clear()
            await self._settled.wait()
        self._in_flight.append(worst)
        try:
            yield
        finally:
            self._in_flight.remove(worst)
            self._settled.set()

    def charge(self, usage: Usage) -> None:
        self._run.usage += usage


@dataclass(frozen=True)
class Said(Generic[Shape]):
    value: Shape
    odds: dict[str, float]

    def chance_of(self, word: str, against: str) -> float | None:
        """How far the model leant to one word of two. None if its server does not tell."""
        one, other = self.odds.get(word, 0.0), self.odds.get(against, 0.0)
        return round(one / (one + other), 2) if one + other else None


@dataclass
class MeteredModel:
    """A model as one step or stage of a run uses it."""

    model: ChatModel
    meter: Meter
    planning: bool = False
    spent: Usage = field(default_factory=Usage)

    def room(self, messages: list[Message], max_tokens: int) -> int:
        """Tokens that could be added to `messages` and still leave space for the reply."""
        used = prompt_tokens(messages) + max_tokens + RETRY_TOKENS
        return self.model.profile.context_tokens - used

    async def ask(
        self,
        messages: list[Message],
        shape: type[Shape],
        max_tokens: int,
        *,
        check: Callable[[Shape], object] | None = None,
        on_text: OnText | None = None,
        with_odds: bool = False,
        grammar: Grammar | None = None,
    ) -> Said[Shape]:
        """Get a reply in `shape`. One that is not, or for which `check` raises ValueError, is
        asked for once more with the reason."""
        if (room := self.room(messages, max_tokens)) < 0:
            raise ModelError(
                f"The task is too long for the {self.model.profile.context_tokens:,}-token context "
                f"of {self.model.name}. Shorten it, or raise PLANLEARN_CONTEXT_TOKENS."
            )
        with_odds &= self.model.profile.gives_odds
        request = Request(
            shape.__name__, messages, strict_schema(shape), max_tokens, with_odds, grammar
        )
        for _attempt in range(2):
            reply = await self._call(request, on_text)
            if reply.refusal:
                raise ModelError(f"{self.model.name} refused: {shorten(reply.refusal, 200)}")
            try:
                if reply.cut_off:
                    raise ValueError("the reply was cut off at the token limit")
                value = shape.model_validate(read_json(reply.text))
                if check:
                    check(value)
            except ValueError as error:
                problem = _in_words(error)
                longer = max_tokens + min(room, max(3 * max_tokens, 1000)) * reply.cut_off
                request = replace(
                    request, messages=messages + _correction(reply, problem), max_tokens=longer
                )
            else:
                return Said(value, reply.odds)
        raise UnusableReplyError(
            f"{self.model.name} twice gave a reply that cannot be used: {problem}. "
            "Try again, or choose another model."
        )

    async def _call(self, request: Request, on_text: OnText | None) -> Reply:
        sent = prompt_tokens(request.messages)
        while True:
            schema = estimate_tokens(json.dumps(request.schema)) // 2
            worst = self._usage(sent + schema, self.model.reserve(request.max_tokens))
            async with self.meter.admit(worst):
                try:
                    reply = await traced_chat(
                        self.model, request, self.model.complete(request, on_text)
                    )
                except RejectedFeatureError:
                    continue
                except asyncio.CancelledError:
                    self._charge(self._usage(sent, 0, estimated=True))
                    raise
                if reply.input_tokens is None or reply.output_tokens is None:
                    self._charge(self._usage(sent, estimate_tokens(reply.text), estimated=True))
                else:
                    self._charge(self._usage(reply.input_tokens, reply.output_tokens))
                return reply

    def _usage(self, input_tokens: int, output_tokens: int, *, estimated: bool = False) -> Usage:
        return Usage(
            model_calls=1,
            planner_calls=int(self.planning),
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cost_usd=self.model.cost(input_tokens, output_tokens),
            estimated=estimated,
        )

    def _charge(self, usage: Usage) -> None:
        self.spent += usage
        self.meter.charge(usage)


def _in_words(error: ValueError) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc'])) or 'the reply'}: {first['msg']}"
    return str(error)


def _correction(reply: Reply, problem: str) -> list[Message]:
    return [
        Message("assistant", shorten(without_reasoning(reply.text), 120) or "…"),
        Message(
            "user", f"That cannot be used: {shorten(problem, 240)}. Reply again, in JSON only."
        ),
    ]
