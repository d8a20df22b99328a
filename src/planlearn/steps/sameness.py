"""Whether two wordings mean one thing. Code decides where it can, and a model where it cannot."""

from typing import Literal

from pydantic import BaseModel

from planlearn.models import prompts
from planlearn.steps.tool import Context
from planlearn.text.values import same_value

SURE = 0.6
"""A small model leans a little towards "same" for any two things of a kind, such as two cities."""


class Sameness(BaseModel):
    answer: Literal["same", "different"]


async def is_same(context: Context, first: str, second: str) -> bool:
    if (same := same_value(first, second)) is not None:
        return same
    messages = prompts.render("same", first=first, second=second)
    said = await context.model.ask(messages, Sameness, 20, with_odds=True)
    chance = said.chance_of("same", against="different")
    return said.value.answer == "same" if chance is None else chance >= SURE
