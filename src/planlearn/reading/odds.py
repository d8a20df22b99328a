"""Replies of one word or a few, whose odds say how far to trust them."""

from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, create_model

from planlearn.domain.chat import Message
from planlearn.models.grammar import UNKNOWN, one_of
from planlearn.models.metered import MeteredModel


class Affirmed(BaseModel):
    answer: Literal["yes", "no"]


@cache
def answer_shape(*choices: str, name: str = "Reading") -> Any:
    kind: Any = Literal[choices] if choices else str
    return create_model(name, answer=(kind, ...))


async def chance_of_yes(model: MeteredModel, messages: list[Message]) -> float:
    said = await model.ask(messages, Affirmed, 20, with_odds=True, grammar=one_of("yes", "no"))
    chance = said.chance_of("yes", against="no")
    return float(said.value.answer == "yes") if chance is None else chance


async def chance_of_true(model: MeteredModel, messages: list[Message]) -> float:
    rulings = ("true", "false", UNKNOWN)
    shape = answer_shape(*rulings, name="Restated")
    said = await model.ask(messages, shape, 20, with_odds=True, grammar=one_of(*rulings))
    return said.odds.get("true", 0.0) if said.odds else float(said.value.answer == "true")
