"""Writes each section of a report from its step's findings, and streams the draft."""

import asyncio

from planlearn.agent.session import Session
from planlearn.core.concurrency import all_settled
from planlearn.core.evidence import Evidence
from planlearn.core.plan import Claim, Outcome, Step
from planlearn.tools import TOOLS
from planlearn.tools.writing import write


async def write_sections(session: Session) -> None:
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
        model, instruction = session.reader(), f'The section "{step.label}".'
        section = outcome.model_copy(deep=True)
        # A small model loses its place in a longer list.
        at_once = model.model.profile.findings if step.tool == "gather" else len(findings)

        def show_next(lines: list[str]) -> None:
            show(step, [*(claim.text for claim in section.prose), *lines])

        async with places:
            for start in range(0, len(findings), at_once):
                notes = findings[start : start + at_once]
                written = await write(model, session.section_brief, instruction, notes, show_next)
                section.prose += written.prose or notes
                section.dropped_claims += written.dropped_claims
                section.notes += written.notes
        step.usage += model.spent
        step.outcome = section
        await session.journal.commit()

    due = []
    used: set[Evidence] = set()
    for step in steps:
        if outcome := step.outcome:
            fresh = [finding for finding in outcome.findings if used.isdisjoint(finding.evidence)]
            used.update(found for finding in fresh for found in finding.evidence)
            if fresh and not outcome.prose:
                due.append(write_section(step, outcome, fresh))
    await all_settled(due)
