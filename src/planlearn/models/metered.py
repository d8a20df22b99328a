"""The one path to a model: fit the prompt, check the budget, call, charge, and read the reply."""

import asyncio
import json
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from planlearn.domain.budget import Usage
from planlearn.domain.chat import Grammar, Message, Reply, Request, prompt_tokens
from planlearn.domain.run import Run
from planlearn.errors import ModelError, OutOfBudgetError, UnusableReplyError
from planlearn.models.chat import ChatModel, OnText, PassingError, TryAgainError
from planlearn.models.replies import read_json, strict_schema, without_reasoning
from planlearn.text.words import estimate_tokens, shorten
from planlearn.tracing.spans import traced_chat

Shape = TypeVar("Shape", bound=BaseModel)

RETRY_TOKENS = 200
"""Kept free in every prompt for telling the model what was wrong with its reply."""
RETRY_SECONDS = (0.5, 1, 2, 4)
"""The most to wait before each further try, after a failure that may pass."""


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
        tries: int = 2,
    ) -> Said[Shape]:
        """Get a reply in `shape`. One that is not, or for which `check` raises ValueError, is
        asked for once more with the reason."""
        if (room := self.room(messages, max_tokens)) < 0:
            raise ModelError(
                f"The task is too long for the {self.model.profile.context_tokens:,}-token context "
                f"of {self.model.name}. Shorten it. Whoever runs planlearn can also raise "
                "PLANLEARN_CONTEXT_TOKENS."
            )
        with_odds &= self.model.profile.gives_odds
        request = Request(
            shape.__name__, messages, strict_schema(shape), max_tokens, with_odds, grammar
        )
        for _attempt in range(tries):
            reply = await self._call(request, on_text)
            if reply.refusal:
                raise ModelError(f"{self.model.name} refused: {shorten(reply.refusal, 200)}")
            try:
                if reply.cut_off:
                    raise ValueError("the reply was cut off at the token limit")
                value = self._read(reply, shape)
                if check:
                    check(value)
            except ValueError as error:
                problem = _in_words(error)
                longer = max_tokens + min(room, max(3 * max_tokens, 1000)) * reply.cut_off
                request = replace(
                    request, messages=messages + _correction(reply, problem), max_tokens=longer
                )
            else:
                # A word that it weighed while reasoning says nothing of its answer.
                return Said(value, {} if reply.thought else reply.odds)
        raise UnusableReplyError(
            f"{self.model.name} twice gave a reply that cannot be used: {problem}. "
            "Try again, or choose another model."
        )

    def _read(self, reply: Reply, shape: type[Shape]) -> Shape:
        try:
            found, fields = read_json(reply.text), strict_schema(shape)["properties"]
            if found and not any(name in found for name in fields):  # Or defaults would answer.
                raise ValueError(f"the reply lacks {', '.join(fields)}")
            return shape.model_validate(found)
        except ValueError:
            self.model.doubt_schema()
            raise

    async def _call(self, request: Request, on_text: OnText | None) -> Reply:
        waits = list(RETRY_SECONDS)
        while True:
            try:
                roomy = replace(request, max_tokens=self.model.reserve(request.max_tokens))
                return await self._try(roomy, on_text)
            except PassingError as error:
                if not waits:
                    raise ModelError(str(error)) from None
                backoff = waits.pop(0) * random.uniform(0.75, 1)
                await asyncio.sleep(backoff if error.wait is None else error.wait)
            except TryAgainError:
                continue

    async def _try(self, request: Request, on_text: OnText | None) -> Reply:
        sent = prompt_tokens(request.messages)
        schema = estimate_tokens(json.dumps(request.schema)) // 2
        worst = Reply(input_tokens=sent + schema, output_tokens=request.max_tokens)
        async with self.meter.admit(self._usage(worst, sent)):
            try:
                reply = await traced_chat(
                    self.model, request, self.model.complete(request, on_text)
                )
            except TryAgainError as error:
                if error.paid_for:
                    self._charge(error.paid_for, sent)
                raise
            except asyncio.CancelledError:
                self._charge(Reply(), sent)
                raise
            self._charge(reply, sent)
            return reply

    def _usage(self, reply: Reply, sent: int) -> Usage:
        read, written = reply.input_tokens, reply.output_tokens
        estimated = read is None or written is None
        read = sent if read is None else read
        written = estimate_tokens(reply.text) if written is None else written
        return Usage(
            model_calls=1,
            planner_calls=int(self.planning),
            input_tokens=read,
            output_tokens=written,
            cost_usd=self.model.cost(replace(reply, input_tokens=read, output_tokens=written)),
            estimated=estimated,
        )

    def _charge(self, reply: Reply, sent: int) -> None:
        usage = self._usage(reply, sent)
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
