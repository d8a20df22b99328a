"""Plan: replay a pattern that fits, or else ask the planner, with what was recalled to help it."""

from planlearn.agent.planning import outline, own_tools, planner
from planlearn.agent.planning.parts import joined, questions_in
from planlearn.agent.planning.sections import tailored
from planlearn.agent.planning.tables.choose import table_plan
from planlearn.agent.planning.tables.written import schemas
from planlearn.agent.planning.validate import validated
from planlearn.agent.recall import recall_patterns
from planlearn.agent.session import Session
from planlearn.core.events import Planned
from planlearn.core.plan import Plan
from planlearn.memory.wording import gist, split

ANGLES_BORROWED = 3
ON_TOPIC = 0.4
"""The least cosine between a task and an earlier report's angle for that to be tried again."""


async def plan(session: Session) -> bool:
    """False when a new plan was due and there is none that has not been tried."""
    run = session.run
    if run.plan.steps and run.replan_reason is None:
        return True
    new = await create_plan(session)
    run.replan_reason = None
    if new is None or any(map(new.same_calls, [*run.earlier_plans, run.plan])):
        await session.journal.commit()
        return False
    if run.plan.steps:
        run.earlier_plans.append(run.plan)
    new.branches_tried = len(run.earlier_plans) + 1
    run.plan = new
    await session.journal.commit(Planned(plan=new))
    return True


async def create_plan(session: Session) -> Plan | None:
    run, recalled = session.run, session.recalled
    if not run.plan.steps and not recalled.looked:  # It was resumed in another process.
        await recall_patterns(session)
    made = (None if run.plan.steps else _replay(session)) or await _ask_planner(session)
    if made is None:
        return None
    fitted = tailored(made, session.told, await _angles_to_borrow(session))
    helped = made.origin == "planned" and (recalled.examples or recalled.advice)
    if helped or (made.origin == "replayed" and not fitted.same_calls(made)):
        fitted.origin = "adapted"
    return fitted


def _replay(session: Session) -> Plan | None:
    recalled = session.recalled
    if recalled.fit is None:
        return None
    try:
        return own_tools.callable_with(session.toolbox, validated(recalled.fit.plan()))
    except ValueError:  # It no longer validates, so it is only an example.
        recalled.examples, recalled.fit = [recalled.fit.memory], None
        return None


async def _ask_planner(session: Session) -> Plan | None:
    run, model, recalled = session.run, session.planner(), session.recalled
    examples = [memory.pattern for memory in recalled.examples if memory.pattern]
    if session.planner_profile.reasons:
        lessons = [one.text for one in recalled.advice if one.text not in session.told]
        room, quoting = session.planner_profile.context_tokens // 8, not session.toolbox.tools
        tables = await schemas(session.shelf, run.goal, room, quoting=quoting)
        guidance = planner.Guidance(examples, lessons, tables)
        return await planner.write_plan(model, session.brief, guidance, run, session.toolbox)
    if without_tools := own_tools.without_failed_tools(run.plan):
        return without_tools
    if run.plan.steps and (run.plan.pattern_id is None or _is_its_own_outline(session)):
        return outline.second_try(run.goal, run.plan)
    plans = [
        await table_plan(model, session.shelf, question)
        or own_tools.with_tools(
            await outline.outline_plan(model, question, examples), session.toolbox
        )
        for question in questions_in(run.goal)
    ]
    return plans[0] if len(plans) == 1 else joined(plans)


def _is_its_own_outline(session: Session) -> bool:
    """Whether asking a small model would only give back the proven plan that was just replayed."""
    fit = session.recalled.fit
    if fit is None or fit.memory.status != "proven" or fit.pattern.outline is None:
        return False
    return any(split(wording, session.run.goal) is not None for wording in fit.pattern.wordings)


async def _angles_to_borrow(session: Session) -> list[str]:
    """A small model would copy an example whole, so code picks the angles that suit this topic."""
    patterns = [memory.pattern for memory in session.recalled.examples if memory.pattern]
    # The first angle is that report's own topic.
    angles = [angle for pattern in patterns for angle in pattern.angles[1:]]
    if not angles or session.planner_profile.reasons:
        return []
    vectors = await session.finder.embed([gist(session.run.goal), *angles])
    cosines = (
        dict(zip(angles, vectors[1:] @ vectors[0], strict=True)) if vectors is not None else {}
    )
    suitable = [angle for angle, cosine in cosines.items() if cosine >= ON_TOPIC]
    return sorted(suitable, key=lambda angle: -cosines[angle])[:ANGLES_BORROWED]
