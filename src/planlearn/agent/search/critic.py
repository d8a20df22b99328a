"""The critic: a second look at what code cannot check. It is the planner's model."""

from functools import partial
from typing import Literal

from pydantic import BaseModel

from planlearn.agent.session import Session
from planlearn.domain.plan import Outcome
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.steps.tool import Miss
from planlearn.text.sentences import readable
from planlearn.text.words import fitting, shorten

GAPS_TOKENS = 200
RULING_TOKENS = 20
REJECTED_BELOW = 0.45


class Critique(BaseModel):
    gaps: list[str]


class Ruling(BaseModel):
    supported: Literal["yes", "no"]


async def judged(
    model: MeteredModel, question: str, outcome: Outcome
) -> tuple[float, Outcome | Miss]:
    """The critic's confidence in a step's outcome, and the outcome unless it is rejected."""
    confidence = await _confidence_in(model, question, outcome)
    if confidence >= REJECTED_BELOW:
        return confidence, outcome
    said = shorten(outcome.result, 100)
    return confidence, Miss(f"The critic rejected “{said}”: its quote does not say so.")


async def _confidence_in(model: MeteredModel, question: str, outcome: Outcome) -> float:
    """From 0 to 1: whether a step's quotes answer its question with its result.

    Code has only checked that the result is in them. A small model's word is a poor guide, so the
    odds that it gave each word count where the server tells them.
    """
    prompt = partial(prompts.render, "ruling", question=question, answer=outcome.result)
    quotes = [
        " ".join(filter(None, (f"{found.title}:", found.header, readable(found.quote))))
        for found in outcome.claims[0].evidence
    ]
    messages = prompt(quotes=fitting(quotes, model.room(prompt(quotes=[]), RULING_TOKENS)))
    said = await model.ask(messages, Ruling, RULING_TOKENS, with_odds=True)
    chance = said.chance_of("yes", against="no")
    return float(said.value.supported == "yes") if chance is None else chance


async def gaps_in(session: Session, draft: str) -> list[str]:
    """What a draft lacks that more reading could fill."""
    model, criteria = session.critic(), session.run.plan.success_criteria
    prompt = partial(prompts.render, "critic", task=session.brief, criteria=criteria)
    lines = fitting(draft.splitlines(), model.room(prompt(lines=[]), GAPS_TOKENS))
    critique = (await model.ask(prompt(lines=lines), Critique, GAPS_TOKENS)).value
    return [gap.strip() for gap in critique.gaps if gap.strip()][: model.model.profile.gaps]
