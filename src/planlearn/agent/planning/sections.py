"""Fits a report's sections to what the user has asked for."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from planlearn.agent.planning.validate import validated
from planlearn.domain.plan import Plan, Step
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.text.words import shorten, words

ASKED_FOR = "You asked for this"
MOST_ADDED = 6


class Tailoring(BaseModel):
    add: list[str]
    drop: list[str]


async def tailored(model: MeteredModel, plan: Plan, task: str, told: Sequence[str]) -> Plan:
    """Any plan but a report's is left as it is."""
    sections = [step for step in map(plan.step, plan.answer_from) if step.tool == "gather"]
    if not (sections and told):
        return plan
    labels = [step.label for step in sections]
    messages = prompts.render("tailor", task=task, sections=labels, told=told)
    wishes = (await model.ask(messages, Tailoring, 200)).value
    unwanted = list(map(words, wishes.drop))
    dropped = [step.id for step in sections if words(step.label) in unwanted]
    # A finding goes to the first section that has it, so a wish is not left till last.
    plan = with_sections(plan, wishes.add[:MOST_ADDED], ASKED_FOR, place=1)
    kept = [step_id for step_id in plan.answer_from if step_id not in dropped]
    return validated(plan.model_copy(update={"answer_from": kept or plan.answer_from}))


def with_sections(plan: Plan, angles: Iterable[str], why: str, place: int | None = None) -> Plan:
    """A report with those of these angles that it lacks, at that place or at its end."""
    steps, answer_from = list(plan.steps), list(plan.answer_from)
    topic = next((step.args["topic"] for step in steps if step.tool == "gather"), None)
    for angle in (shorten(one.replace("{", "").replace("}", ""), 80) for one in angles):
        if topic and words(angle) not in [[], *(words(step.label) for step in steps)]:
            args = {"topic": topic, "angle": angle[0].upper() + angle[1:]}
            step_id = f"s{1 + max(int(step.id[1:]) for step in steps)}"
            steps.append(Step(id=step_id, tool="gather", args=args, why=why, label=angle))
            answer_from.insert(place or len(answer_from), step_id)
    return validated(plan.model_copy(update={"steps": steps, "answer_from": answer_from}))


def fruitful(plan: Plan) -> Plan:
    """What is worth keeping of a report: the sections that had findings, but for those that a
    preference added, which must go when it does."""
    kept = [
        step.id
        for step in map(plan.step, plan.answer_from)
        if step.tool != "gather" or (step.outcome and step.why != ASKED_FOR)
    ]
    return plan.model_copy(update={"steps": plan.leading_to(kept), "answer_from": kept})
