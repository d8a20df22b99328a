"""A strong model turns a mistake into a rule, which stays only if it does better on reviews that it
was not drawn from."""

from collections.abc import Sequence

from pydantic import BaseModel

from planlearn.domain.reading import Example, Question
from planlearn.domain.review import Teaching, agree
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.text.words import one_line, shorten

LEAST_EXAMPLES, MOST_EXAMPLES = 4, 24
MOST_RULES, RULE_CHARS = 6, 300
TOKENS_AN_ANSWER, RULE_TOKENS = 40, 400
GROWTH = 1.25
"""A rule is tried again when the reviews have grown by so much."""


class Answered(BaseModel, coerce_numbers_to_str=True):
    clause: int
    answer: str | None


class Trial(BaseModel):
    answers: list[Answered]


class Rule(BaseModel):
    rule: str
    replaces: int | None = None


def is_due(teaching: Teaching, reviews: int) -> bool:
    return reviews >= max(LEAST_EXAMPLES, teaching.tried_on * GROWTH)


async def revised(
    model: MeteredModel, question: Question, teaching: Teaching, examples: Sequence[Example]
) -> tuple[Teaching, str]:
    """With a line for its history, if anything changed. It takes up to four calls."""
    examples = [one for one in examples if one.clause][-MOST_EXAMPLES:]
    if len(examples) < LEAST_EXAMPLES:
        return teaching, ""

    def guided(by: Teaching, shown: Sequence[Example] = ()) -> Question:
        guideline = f"{question.guideline} {by.guideline}".strip()
        return question.model_copy(update={"guideline": guideline, "examples": list(shown)})

    missed = await _missed(model, guided(teaching), examples)
    # Mistakes are dealt to both halves, since a rule can gain only where there is one to mend.
    dealt = sorted(examples, key=lambda one: (one not in missed, not one.note))
    seen, unseen = dealt[::2], dealt[1::2]
    before = sum(one in missed for one in unseen)
    with_examples = len(await _missed(model, guided(teaching, seen), unseen))
    teaching = teaching.model_copy(update={"shows_examples": with_examples <= before})
    if not before:
        return teaching, ""
    wrong = [one for one in seen if one in missed]
    right = [one for one in seen if one not in missed]
    messages = prompts.render("rule", question=question, taught=teaching, wrong=wrong, right=right)
    edited = _edited(teaching, (await model.ask(messages, Rule, RULE_TOKENS)).value)
    after = len(await _missed(model, guided(edited), unseen)) if edited != teaching else before
    if after >= before:
        return teaching, ""
    gain = f"{len(unseen) - after} right, from {len(unseen) - before}"
    return edited, f"A rule was kept: of {len(unseen)} clauses that it had not seen, {gain}."


async def _missed(
    model: MeteredModel, question: Question, examples: Sequence[Example]
) -> list[Example]:
    messages = prompts.render("trial", question=question, clauses=[one.clause for one in examples])
    said = await model.ask(messages, Trial, TOKENS_AN_ANSWER * (len(examples) + 2))
    answers = {one.clause: one.answer for one in said.value.answers}
    return [
        one
        for number, one in enumerate(examples, start=1)
        if not agree(answers.get(number), one.answer, question.type)
    ]


def _edited(teaching: Teaching, edit: Rule) -> Teaching:
    rules = [rule for n, rule in enumerate(teaching.rules, start=1) if n != edit.replaces]
    rules += filter(None, [shorten(one_line(edit.rule), RULE_CHARS)])
    return teaching.model_copy(update={"rules": rules}) if len(rules) <= MOST_RULES else teaching
