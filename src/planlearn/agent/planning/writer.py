"""The planner whose model writes each plan itself."""

from collections.abc import Iterable
from functools import partial

from planlearn.agent.answer import gives_value, is_answered
from planlearn.agent.planning import planner
from planlearn.agent.planning.schemas import schemas
from planlearn.agent.session import Session, Way
from planlearn.domain.memory import Memory
from planlearn.domain.plan import Plan, Step, strings_in
from planlearn.reading.figures.reports import is_about_reports
from planlearn.text.words import coverage, terms


class PlanWriter:
    heeds_advice = True

    def can_follow(self, example: Memory) -> bool:
        return True

    async def first(self, session: Session) -> Plan | None:
        return await _written(session)

    async def repaired(self, session: Session, last: Plan) -> Plan | None:
        is_settled = (gives_value(last) or not is_answered(last)) and _is_not_stated(session, last)
        return None if is_settled else await _written(session, last)

    def afresh(self, session: Session) -> Iterable[Way]:
        changes = ("Plan it another way", "Plan it yet another way")
        return [Way(change, partial(_written, session)) for change in changes]

    def redoing(self, session: Session, plan: Plan, step: Step) -> Way | None:
        return Way(f"Find {step.id} another way", partial(_written, session, plan, step))

    def faults(self, task: str, plan: Plan, answer: str) -> Iterable[str]:
        return ()


def _is_not_stated(session: Session, last: Plan) -> bool:
    """Whether all that the task asks was put to whole documents, which lack the answer, and there
    is nowhere else to look."""
    run, failed = session.run, [step for step in last.top_steps if step.status == "failed"]
    if run.options.practice or run.options.strategy != "auto" or session.toolbox.tools:
        return False
    is_absent = all(step.readings and step.readings[0].missing == "absent" for step in failed)
    asked = terms(" ".join(text for step in last.top_steps for text in strings_in(step.args)))
    return bool(failed) and is_absent and coverage(terms(run.goal), asked) == 1


async def _written(
    session: Session, last: Plan | None = None, redo: Step | None = None
) -> Plan | None:
    """A whole plan; or one that goes on from `last`, and finds `redo` another way if given."""
    run, recalled = session.run, session.recalled
    lessons = [one.text for one in recalled.advice if one.learned_from in ("run", "verdict")]
    room, quoting = session.planner_profile.context_tokens // 8, not session.toolbox.tools
    tables = await schemas(session.shelf, run.goal, room, quoting=quoting)
    parent = last.branch.number if last else None
    siblings = [plan for plan in run.branches if plan.steps and plan.branch.parent == parent]
    reports = await is_about_reports(session.shelf, run.goal)
    guidance = planner.Guidance(
        recalled.patterns, lessons, tables, siblings, run.options.web, reports
    )
    start = planner.starting_point(last, redo) if last else Plan()
    return await planner.write_plan(
        session.planner(), session.brief, guidance, start, session.toolbox
    )
