"""Puts what the steps found into words: a report's sections, or a value's conclusion."""

import asyncio

from planlearn.agent.answer import findings_of, gives_value
from planlearn.agent.session import Session
from planlearn.concurrency import all_settled
from planlearn.domain.evidence import Evidence
from planlearn.domain.plan import Claim, Outcome, Step
from planlearn.steps import TOOLS
from planlearn.steps.writing import Brief, write


async def write_conclusion(session: Session) -> None:
    """Code can put a value and its quotes together, but not in another language, nor as a person
    has asked for their answers."""
    run, plan = session.run, session.run.plan
    is_wanted = (run.language != "en" or session.has_wishes) and not run.options.cell
    is_whole = gives_value(plan) and all(plan.step(one).outcome for one in plan.answer_from)
    if (
        is_wanted
        and is_whole
        and run.did_research
        and not (plan.conclusion or run.options.practice)
    ):
        brief = Brief(session.brief, rewords=True)
        written = await write(session.reader(), brief, findings_of(plan))
        plan.conclusion = [claim for claim in written.prose if claim.verdict != "not_found"]


async def write_sections(session: Session) -> None:
    """Each from its step's findings, while the draft is streamed."""
    plan = session.run.plan
    steps = [
        step for step in map(plan.step, plan.answer_from) if TOOLS[step.tool].gives == "findings"
    ]
    drafts = {
        step.id: [claim.text for claim in step.outcome.prose] for step in steps if step.outcome
    }
    places = asyncio.Semaphore(session.models.reader.parallel_calls)

    def show(step: Step, sentences: list[str]) -> None:
        drafts[step.id] = sentences
        begun = [(other.label, drafts[other.id]) for other in steps if drafts.get(other.id)]
        session.journal.draft(
            "\n\n".join("\n- ".join([f"## {label}", *lines]) for label, lines in begun)
        )

    async def write_section(step: Step, outcome: Outcome, findings: list[Claim]) -> None:
        model, section = session.reader(), outcome.model_copy(deep=True)
        brief = Brief(session.brief, f'The section "{step.label}".', session.run.language)
        # A small model loses its place in a longer list.
        at_once = model.model.profile.findings if step.tool == "gather" else len(findings) or 1

        def show_next(lines: list[str]) -> None:
            show(step, [*(claim.text for claim in section.prose), *lines])

        async with places:
            for start in range(0, len(findings), at_once):
                written = await write(model, brief, findings[start : start + at_once], show_next)
                section.prose += written.prose
                section.dropped_claims += written.dropped_claims
                section.rewritten_claims += written.rewritten_claims
                section.notes += written.notes
        step.usage += model.spent
        step.outcome, section.is_written = section, True
        await session.journal.commit()

    due = []
    used: set[Evidence] = set()
    for step in steps:
        if outcome := step.outcome:
            fresh = [finding for finding in outcome.findings if used.isdisjoint(finding.evidence)]
            used.update(found for finding in fresh for found in finding.evidence)
            if not (outcome.is_written or outcome.prose):
                due.append(write_section(step, outcome, fresh))
    await all_settled(due)
