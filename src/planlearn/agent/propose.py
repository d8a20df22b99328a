"""Where a run's first plan comes from: its kind, a pattern, or its planner."""

from planlearn.agent.planning import own_tools
from planlearn.agent.planning.validate import validated
from planlearn.agent.session import Session
from planlearn.domain.computed import Formula
from planlearn.domain.plan import Plan, Step
from planlearn.domain.reading import Assignment
from planlearn.memory.patterns import Fit
from planlearn.memory.standing import chance
from planlearn.reading.drafts import statements_in
from planlearn.steps.figure import Figure
from planlearn.steps.lookup import Lookup, expected
from planlearn.steps.tool import Tool
from planlearn.steps.verify import Verify

STATEMENTS_A_STEP = 5


async def first_plan(session: Session) -> Plan | None:
    recalled, options = session.recalled, session.run.options
    if cell := options.plain_cell:
        return _one_step(cell, session.run.goal)
    if options.draft:
        return _checks_of(options.draft, session.models.reader.profile.claims)
    if recalled.fit:
        if plan := await replayed(session, recalled.fit):
            return plan
        recalled.examples, recalled.fit = [recalled.fit.memory], None
    return await session.planning.first(session)


async def replayed(session: Session, fit: Fit) -> Plan | None:
    """None for a pattern that no longer validates, and so is only an example."""
    try:
        plan = own_tools.callable_with(session.toolbox, validated(fit.plan()))
    except ValueError:
        return None
    plan.branch.prior = round(chance(fit.memory), 2)
    if fit.memory.id not in session.run.memories_used:
        session.run.memories_used.append(fit.memory.id)
    if fit.pattern.language != "en":
        session.run.language = fit.pattern.language
    return plan


def _one_step(cell: Assignment, question: str) -> Plan:
    tool: Tool = Lookup(about=cell.about, question=question, expects=expected(cell.question.type))
    if formula := Formula.of(cell.formula):
        tool = Figure(
            about=cell.about, formula=formula.text, unit=formula.unit, decimals=formula.decimals
        )
    step = Step(id="s1", tool=tool.name, args=tool.model_dump(), why="This is what was asked")
    step.check, step.label = tool.check(), question
    return Plan(steps=[step], answer_from=[step.id], success_criteria=[step.check])


def _checks_of(draft: str, at_once: int) -> Plan:
    """In several steps, so that a run which is stopped keeps what it has checked."""
    statements, size = statements_in(draft), max(at_once, STATEMENTS_A_STEP)
    checks = [Verify(statements=statements[n : n + size]) for n in range(0, len(statements), size)]
    steps = [
        Step(id=f"s{n}", tool=one.name, args=one.model_dump(), label=one.label(), check=one.check())
        for n, one in enumerate(checks, start=1)
    ]
    return Plan(steps=steps, answer_from=[step.id for step in steps])
