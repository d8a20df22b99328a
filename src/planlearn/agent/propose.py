"""Where a plan comes from: a pattern, a planner, or code that mends one which fell short."""

from planlearn.agent.planning import outline, own_tools, planner
from planlearn.agent.planning.parts import joined, questions_in
from planlearn.agent.planning.sections import tailored
from planlearn.agent.planning.tables.choose import table_plan
from planlearn.agent.planning.tables.written import schemas
from planlearn.agent.planning.validate import validated
from planlearn.agent.session import Session
from planlearn.core.memory import Pattern
from planlearn.core.plan import Args, Plan, Step
from planlearn.core.reading import Assignment
from planlearn.memory.patterns import Fit
from planlearn.memory.standing import chance
from planlearn.memory.wording import gist
from planlearn.tools.lookup import Lookup, expected

ANGLES_BORROWED = 3
ON_TOPIC = 0.4
"""The least cosine between a task and an earlier report's angle for that to be tried again."""


async def first_plan(session: Session) -> Plan | None:
    recalled = session.recalled
    if cell := session.run.options.plain_cell:
        return _one_lookup(cell, session.run.goal)
    if recalled.fit:
        if plan := await replayed(session, recalled.fit):
            return plan
        recalled.examples, recalled.fit = [recalled.fit.memory], None
    return await (written if session.planner_profile.reasons else outlined)(session)


async def replayed(session: Session, fit: Fit) -> Plan | None:
    """None for a pattern that no longer validates, and so is only an example."""
    try:
        plan = own_tools.callable_with(session.toolbox, validated(fit.plan()))
    except ValueError:
        return None
    plan.branch.prior = round(chance(fit.memory), 2)
    if fit.memory.id not in session.run.memories_used:
        session.run.memories_used.append(fit.memory.id)
    return await _fitted(session, plan)


async def outlined(session: Session) -> Plan:
    model = session.planner()
    plans = [
        await table_plan(model, session.shelf, question)
        or own_tools.with_tools(
            await outline.outline_plan(model, question, _examples(session)), session.toolbox
        )
        for question in questions_in(session.run.goal)
    ]
    return await _fitted(session, plans[0] if len(plans) == 1 else joined(plans))


async def written(
    session: Session, last: Plan | None = None, redo: Step | None = None
) -> Plan | None:
    """A whole plan; or one that goes on from `last`, and finds `redo` another way if given."""
    run, recalled = session.run, session.recalled
    lessons = [one.text for one in recalled.advice if one.text not in session.told]
    room, quoting = session.planner_profile.context_tokens // 8, not session.toolbox.tools
    tables = await schemas(session.shelf, run.goal, room, quoting=quoting)
    parent = last.branch.number if last else None
    siblings = [plan for plan in run.branches if plan.steps and plan.branch.parent == parent]
    guidance = planner.Guidance(_examples(session), lessons, tables, siblings, run.options.web)
    start = planner.starting_point(last, redo) if last else Plan()
    plan = await planner.write_plan(
        session.planner(), session.brief, guidance, start, session.toolbox
    )
    return plan and await _fitted(session, plan)


async def repaired(session: Session, last: Plan) -> Plan | None:
    if session.planner_profile.reasons:
        return await written(session, last)
    plan = own_tools.without_failed_tools(last) or outline.second_try(session.run.goal, last)
    return plan and await _fitted(session, plan)


def _one_lookup(cell: Assignment, question: str) -> Plan:
    args: Args = {
        "about": cell.about,
        "question": question,
        "expects": expected(cell.question.type),
    }
    step = Step(id="s1", tool=Lookup.name, args=args, why="This is what was asked")
    step.check, step.label = Lookup.model_validate(args).check(), question
    return Plan(steps=[step], answer_from=[step.id], success_criteria=[step.check])


def _examples(session: Session) -> list[Pattern]:
    return [memory.pattern for memory in session.recalled.examples if memory.pattern]


async def _fitted(session: Session, made: Plan) -> Plan:
    fitted = tailored(made, session.told, await _angles_to_borrow(session))
    helped = made.origin == "planned" and (session.recalled.examples or session.recalled.advice)
    if helped or (made.origin == "replayed" and not fitted.same_calls(made)):
        fitted.origin = "adapted"
    return fitted


async def _angles_to_borrow(session: Session) -> list[str]:
    """A small model would copy an example whole, so code picks the angles that suit this topic."""
    # The first angle is that report's own topic.
    angles = [angle for pattern in _examples(session) for angle in pattern.angles[1:]]
    if not angles or session.planner_profile.reasons:
        return []
    vectors = await session.finder.embed([gist(session.run.goal), *angles])
    cosines = (
        dict(zip(angles, vectors[1:] @ vectors[0], strict=True)) if vectors is not None else {}
    )
    suitable = [angle for angle, cosine in cosines.items() if cosine >= ON_TOPIC]
    return sorted(suitable, key=lambda angle: -cosines[angle])[:ANGLES_BORROWED]
