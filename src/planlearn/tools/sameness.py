"""Whether two wordings mean one thing. Code decides where it can, and a model where it cannot."""

from typing import Literal

from pydantic import BaseModel

from planlearn import prompts
from planlearn.core.names import names_in
from planlearn.core.sentences import readable
from planlearn.core.source import Passage
from planlearn.core.values import same_value
from planlearn.tools.tool import Context

NEAR = 0.55
"""The least cosine between two names for it to be worth asking whether they are the same."""
SURE = 0.6
"""A small model leans a little towards "same" for any two things of a kind, such as two cities."""


class Sameness(BaseModel):
    answer: Literal["same", "different"]


async def is_same(context: Context, first: str, second: str) -> bool:
    if (same := same_value(first, second)) is not None:
        return same
    messages = prompts.render("same", first=first, second=second)
    said = await context.model.ask(messages, Sameness, 20, with_odds=not context.profile.reasons)
    chance = said.chance_of("same", against="different")
    return said.value.answer == "same" if chance is None else chance >= SURE


async def in_the_words_of(context: Context, answer: str, passage: Passage) -> str | None:
    """The passage's own name for what a model put in other words, such as an abbreviation."""
    names = names_in(readable(passage.text))
    vectors = await context.shelf.embed([answer, *names]) if names else None
    if vectors is None:
        return None
    cosines = vectors[1:] @ vectors[0]
    nearest = names[int(cosines.argmax())]
    return nearest if cosines.max() >= NEAR and await is_same(context, answer, nearest) else None
