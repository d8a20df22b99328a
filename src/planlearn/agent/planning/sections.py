"""Fits a report's sections to what the user has asked for, and to what has worked before."""

from collections.abc import Iterable

from planlearn.agent.planning.validate import validated
from planlearn.core.plan import Plan, Step
from planlearn.core.text import coverage, terms
from planlearn.memory.statements import Statement

ASKED_FOR = "You asked for this"
FOUND_BEFORE = "A related report found this worth a section"


def tailored(plan: Plan, told: Iterable[str], found_before: Iterable[str] = ()) -> Plan:
    """Any plan but a report's is left as it is. Where wishes conflict, the later one holds."""
    sections = [step for step in map(plan.step, plan.answer_from) if step.tool == "gather"]
    if not sections:
        return plan
    wishes = {
        topic.lower(): wanted for text in told for topic, wanted in Statement(text).wishes.items()
    }
    steps, answer_from = list(plan.steps), list(plan.answer_from)
    asked_for = [(topic, ASKED_FOR) for topic, wanted in wishes.items() if wanted]
    for angle, why in [*((angle, FOUND_BEFORE) for angle in found_before), *asked_for]:
        if not any(terms(step.label) == terms(angle) for step in steps):
            args = {"topic": sections[0].args["topic"], "angle": angle[0].upper() + angle[1:]}
            step_id = f"s{1 + max(int(step.id[1:]) for step in steps)}"
            steps.append(Step(id=step_id, tool="gather", args=args, why=why, label=angle))
            # A finding goes to the first section that has it, so a wish is not left till last.
            answer_from.insert(1 if why == ASKED_FOR else len(answer_from), step_id)
    unwanted = [terms(topic) for topic, wanted in wishes.items() if not wanted]
    dropped = [
        step.id
        for step in steps
        if step.tool == "gather"
        and any(coverage(topic, terms(step.label)) == 1 for topic in unwanted)
    ]
    answer_from = [step_id for step_id in answer_from if step_id not in dropped] or answer_from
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
