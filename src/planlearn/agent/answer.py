"""Builds the answer from a plan's results. Every citation is made here, by code."""

from collections.abc import Sequence

from planlearn.domain.evidence import Evidence
from planlearn.domain.export import markdown_table
from planlearn.domain.plan import Claim, Comparison, Plan, Step
from planlearn.domain.requests import DENIED
from planlearn.domain.run import Answer, AnswerRow, AnswerTable, Citation, Section, Statement
from planlearn.steps import TOOLS
from planlearn.steps.verify import Verify, tally
from planlearn.text.words import counted

NOT_FOUND = "No answer was found in the sources."


def is_answered(plan: Plan) -> bool:
    return any(plan.step(step_id).outcome for step_id in plan.answer_from)


def gives_value(plan: Plan) -> bool:
    return all(TOOLS[plan.step(step_id).tool].gives == "value" for step_id in plan.answer_from)


def findings_of(plan: Plan) -> list[Claim]:
    """All that its steps found. A for_each speaks for its children once it is done."""
    unfinished = {step.id for step in plan.steps if step.status != "done"}
    shown = [step for step in plan.steps if step.parent is None or step.parent in unfinished]
    return [claim for step in shown for claim in _claims(step)]


def compose(plan: Plan, stopped: str | None = None, outages: Sequence[str] = ()) -> Answer:
    """`stopped` says why the run ended early. Then all that was found so far is given."""
    answers, page = [plan.step(step_id) for step_id in plan.answer_from], _Page()
    answer = Answer(lead=stopped, notes=_notes(plan, outages))
    if answers and answers[0].tool == Verify.name:
        checked = findings_of(plan)
        page.sections.append(Section(statements=list(map(page.cited, checked))))
        answer.lead = " ".join(filter(None, (stopped, tally(checked))))
    elif gives_value(plan) or not is_answered(plan):
        if answers and all(step.outcome for step in answers):
            answer.short_answer = "; ".join(step.result or "" for step in answers)
        page.add(plan.conclusion, is_prose=True)
        page.add([one for one in findings_of(plan) if not (plan.conclusion and page.has(one))])
    else:
        for step in sorted(answers, key=lambda step: TOOLS[step.tool].gives != "prose"):
            page.add_section(step)
    if not (answer.lead or is_answered(plan)):
        denied = any(map(_was_denied, plan.top_steps))
        answer.lead = "A call was denied, so there is no result." if denied else NOT_FOUND
    answer.sections = page.sections
    answer.citations = [Citation(n=n, **found.model_dump()) for found, n in page.numbers.items()]
    answer.answer = _as_text(answer)
    return answer


class _Page:
    """Numbers each quote where it is first cited, and says nothing twice."""

    def __init__(self) -> None:
        self.sections: list[Section] = []
        self.numbers: dict[Evidence, int] = {}
        self._said: set[str] = set()

    def has(self, claim: Claim) -> bool:
        return all(found in self.numbers for found in claim.evidence)

    def cited(self, claim: Claim) -> Statement:
        cited = {self.numbers.setdefault(found, len(self.numbers) + 1) for found in claim.evidence}
        said = claim.model_dump(include={"text", "inferred", "verdict"})
        return Statement(citations=sorted(cited), **said)

    def add_section(self, step: Step) -> None:
        """Only an angle's label is a heading. That of any other step is the planner's own."""
        if step.outcome:
            heading = step.label if step.tool == "gather" else None
            is_prose = TOOLS[step.tool].gives == "prose"
            self.add(step.outcome.claims, heading, step.outcome.comparison, is_prose=is_prose)

    def add(
        self,
        claims: Sequence[Claim],
        heading: str | None = None,
        comparison: Comparison | None = None,
        *,
        is_prose: bool = False,
    ) -> None:
        new = {claim.text: claim for claim in claims if claim.text not in self._said}
        self._said.update(new)
        statements = list(map(self.cited, new.values()))
        section = Section(heading=heading, statements=statements, is_prose=is_prose)
        if comparison:
            rows = [
                AnswerRow(heading=row.heading, cells=list(map(self.cited, row.cells)))
                for row in comparison.rows
            ]
            section.table = AnswerTable(columns=comparison.columns, rows=rows)
        self.sections += [section] * bool(statements or comparison)


def _was_denied(step: Step) -> bool:
    return (step.problem or "").startswith(DENIED)


def _claims(step: Step) -> list[Claim]:
    return step.outcome.claims if step.outcome else []


def _notes(plan: Plan, outages: Sequence[str]) -> list[str]:
    outcomes = [step.outcome for step in plan.top_steps if step.outcome]
    notes = [note for outcome in outcomes for note in outcome.notes]
    missed = [step for step in plan.top_steps if step.status == "failed"]
    if angles := [step for step in missed if step.tool == "gather"]:
        labels = ", ".join(step.label for step in angles)
        notes.append(f"Nothing was found on: {labels}.")
        notes += [angles[0].problem or ""] * (not is_answered(plan))
    is_tabled = any(outcome.comparison for outcome in outcomes)  # Its cells say what is missing.
    notes += [
        f"{'Skipped' if _was_denied(step) else 'Looked for'}: “{step.label}” {step.problem}"
        for step in missed
        if step not in angles and not (is_tabled and step.tool == "lookup")
    ]
    for done, count in (
        ("Rewrote", sum(outcome.rewritten_claims for outcome in outcomes)),
        ("Left out", sum(outcome.dropped_claims for outcome in outcomes)),
    ):
        drafted = counted(count, "drafted statement")
        notes += [f"{done} {drafted} that the quotes contradicted."] * bool(count)
    notes += [outage for outage in outages if not any(outage in note for note in notes)]
    return list(dict.fromkeys(notes))


def _as_text(answer: Answer) -> str:
    blocks = [answer.short_answer, answer.lead]
    for section in answer.sections:
        lines = [statement.marked() for statement in section.statements]
        blocks += [f"## {section.heading}"] if section.heading else []
        blocks += lines if section.is_prose else ["\n".join(f"- {line}" for line in lines)]
        if section.table:
            blocks.append(markdown_table(section.table.lines(lambda t: t.replace("|", "\\|"))))
    return "\n\n".join(filter(None, [*blocks, "\n".join(answer.notes)]))
