"""Whether a task asks what a known wording asks, in other words.

Embeddings see topics, and cannot tell "start" from "end". So they only name a candidate, code
compares its slots and figures, and one small call decides the rest.
"""

import re

from planlearn.domain.plan import fill
from planlearn.memory.wording import SLOT, STAND_INS, normal
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.steps.sameness import Sameness

NEAR = 0.8
"""The least cosine between two wordings for it to be worth asking."""
SURE = 0.9
"""A wrong replay is a wrong answer, and a missed one costs only a plan."""


async def asks_the_same(model: MeteredModel, known: str, asked: str) -> bool:
    worded = {"known": known, "asked": asked}
    examples = {name: f"{fill(normal(text), STAND_INS)}?" for name, text in worded.items()}
    said = await model.ask(prompts.render("paraphrase", **examples), Sameness, 20, with_odds=True)
    chance = said.chance_of("same", against="different")
    return said.value.answer == "same" if chance is None else chance >= SURE


def surely_differ(known: str, asked: str) -> bool:
    return _marks(known) != _marks(asked)


def _marks(wording: str) -> tuple[set[str], set[str]]:
    return set(SLOT.findall(wording)), set(re.findall(r"\d+", SLOT.sub("", wording)))
