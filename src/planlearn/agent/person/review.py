"""Shows each plan to a person who asked for that, and takes their edit of it."""

from planlearn.agent.person.request import NeedsPerson
from planlearn.agent.planning.own_tools import callable_with
from planlearn.agent.planning.validate import validated
from planlearn.agent.search.search import settle
from planlearn.agent.session import Session
from planlearn.domain.plan import Plan, Step
from planlearn.domain.requests import PlanRequest, Reply, Script, ScriptStep
from planlearn.errors import UsageError
from planlearn.steps import TOOLS
from planlearn.toolbox.toolbox import Toolbox

MAX_SCRIPT_CHARS = 50_000


async def review(session: Session) -> None:
    run = session.run
    if run.plan.review == "rejected":  # It never ran, so it is no branch.
        run.plan = run.earlier_plans.pop()
        await settle(session)
    elif run.options.review and run.plan.review is None:
        request = PlanRequest(plan=Script.of(run.plan))
        if run.earlier_plans:
            request.text = f"Run this further plan? Its aim: {run.plan.branch.change}."
        raise NeedsPerson(request)


def reviewed(plan: Plan, reply: Reply, toolbox: Toolbox) -> Plan:
    """One that was edited is the person's, and no longer a pattern's."""
    if reply.decision == "reject":
        return plan.model_copy(update={"review": "rejected"})
    if (edit := reply.plan) is None or edit == Script.of(plan):
        return plan.model_copy(update={"review": "approved"})
    fresh = Plan(review="edited").model_dump(
        include={"review", "origin", "pattern_id", "slots", "outline", "success_criteria"}
    )
    try:
        if len(edit.model_dump_json()) > MAX_SCRIPT_CHARS:
            raise ValueError(f"it is longer than {MAX_SCRIPT_CHARS:,} characters")
        steps = [_step(step, plan) for step in edit.steps]
        edited = plan.model_copy(update=fresh | {"steps": steps, "answer_from": edit.answer_from})
        edited = callable_with(toolbox, validated(edited))
        # A planner's spare steps are dropped. A person meant theirs.
        if unused := {step.id for step in steps} - {step.id for step in edited.steps}:
            raise ValueError(f"nothing uses {min(unused)}; put it in answer_from, or remove it")
    except ValueError as error:
        raise UsageError(f"That plan cannot run: {error}.") from None
    return edited


def _step(written: ScriptStep, plan: Plan) -> Step:
    if written.tool not in TOOLS:
        raise ValueError(f"there is no tool '{written.tool}', only {', '.join(TOOLS)}")
    fields = TOOLS[written.tool].model_fields
    required = {name for name, field in fields.items() if field.is_required()}
    if not required <= written.args.keys() <= fields.keys():
        raise ValueError(f"{written.id} is a {written.tool}, which takes {', '.join(fields)}")
    same = (old for old in plan.top_steps if (old.tool, old.args) == (written.tool, written.args))
    return Step(**dict(written), why=next((old.why for old in same), ""))
