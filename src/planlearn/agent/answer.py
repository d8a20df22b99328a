"""Builds the answer from a plan's results. Every citation is made here, by code."""

from collections.abc import Sequence

from planlearn.core.evidence import Evidence
from planlearn.core.plan import Claim, Plan, Step
from planlearn.core.requests import DENIED
from planlearn.core.run import Answer, Citation, Section, Statement
from planlearn.core.text import counted
from planlearn.tools import TOOLS

NOT_FOUND = "No answer was found in the sources."


def is_answered(plan: Plan) -> bool:
    return any(plan.step(step_id).outcome for step_id in plan.answer_from)


def gives_value(plan: Plan) -> bool:
    return all(TOOLS[plan.step(step_id).tool].gives == "value" for step_id in plan.answer_from)


def compose(plan: Plan, stopped: str | None = None, outages: Sequence[str] = ()) -> Answer:
    """`stopped` says why the run ended early. Then all that was found so far is given."""
    answers = [plan.step(step_id) for step_id in plan.answer_from]
    complete = all(step.outcome for step in answers)
    short_answer = None
    groups: list[tuple[str | None, list[Claim]]]
    if answers and complete and gives_value(plan):
        short_answer = "; ".join(step.result or "" for step in answers)
    if gives_value(plan) or not is_answered(plan):
        unfinished = {step.id for step in plan.steps if step.status != "done"}
        shown = [step for step in plan.steps if step.parent is None or step.parent in unfinished]
        groups = [(None, [claim for step in shown for claim in _claims(step)])]
    else:
        titled = len(answers) > 1 or answers[0].tool == "gather"
        groups = [(step.label if titled else None, _claims(step)) for step in answers]
    sections, citations = _numbered(groups)
    denied = any(map(_was_denied, plan.top_steps))
    lacking = "A call was denied, so there is no result." if denied else NOT_FOUND
    lead = stopped or (None if is_answered(plan) else lacking)
    answer = Answer(
        short_answer=short_answer,
        lead=lead,
        sections=sections,
        citations=citations,
        notes=_notes(plan, outages),
    )
    answer.answer = _as_text(answer)
    return answer


def _was_denied(step: Step) -> bool:
    return (step.problem or "").startswith(DENIED)


def _claims(step: Step) -> list[Claim]:
    return step.outcome.claims if step.outcome else []


def _numbered(groups: list[tuple[str | None, list[Claim]]]) -> tuple[list[Section], list[Citation]]:
    numbers: dict[Evidence, int] = {}
    said: set[str] = set()
    sections = []
    for heading, claims in groups:
        statements: list[Statement] = []
        for claim in claims:
            told_before = (
                heading and claim.evidence and all(found in numbers for found in claim.evidence)
            )
            if claim.text in said or (told_before and not statements and not claim.inferred):
                continue
            said.add(claim.text)
            cited = {numbers.setdefault(found, len(numbers) + 1) for found in claim.evidence}
            statements.append(
                Statement(text=claim.text, citations=sorted(cited), inferred=claim.inferred)
            )
        if statements:
            sections.append(Section(heading=heading, statements=statements))
    return sections, [Citation(n=n, **found.model_dump()) for found, n in numbers.items()]


def _notes(plan: Plan, outages: Sequence[str]) -> list[str]:
    outcomes = [step.outcome for step in plan.top_steps if step.outcome]
    notes = [note for outcome in outcomes for note in outcome.notes]
    missed = [step for step in plan.top_steps if step.status == "failed"]
    if angles := [step for step in missed if step.tool == "gather"]:
        labels = ", ".join(step.label for step in angles)
        notes.append(f"Nothing was found on: {labels}.")
        notes += [angles[0].problem or ""] * (not is_answered(plan))
    notes += [
        f"{'Skipped' if _was_denied(step) else 'Looked for'}: “{step.label}” {step.problem}"
        for step in missed
        if step not in angles
    ]
    if dropped := sum(outcome.dropped_claims for outcome in outcomes):
        notes.append(
            f"Left out {counted(dropped, 'drafted sentence')} that the quotes did not bear out."
        )
    notes += [outage for outage in outages if not any(outage in note for note in notes)]
    return list(dict.fromkeys(notes))


def _as_text(answer: Answer) -> str:
    blocks = [answer.short_answer, answer.lead]
    for section in answer.sections:
        blocks += [f"## {section.heading}"] if section.heading else []
        blocks.append("\n".join(f"- {statement.marked()}" for statement in section.statements))
    return "\n\n".join(filter(None, [*blocks, "\n".join(answer.notes)]))
