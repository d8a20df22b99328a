"""Whether a plan can run. The messages are written for the planner, which gets to try again."""

import re
from collections.abc import Sequence

from pydantic import ValidationError

from planlearn.domain.plan import Origin, Plan, Step, references
from planlearn.steps import TOOLS


def validated(plan: Plan) -> Plan:
    """The plan with its dependencies and checks filled in, and without steps that nothing uses.

    Raises ValueError for a plan that cannot run.
    """
    steps: dict[str, Step] = {}
    for step in plan.steps:
        if not re.fullmatch(r"s\d{1,3}", step.id) or step.id in steps:
            raise ValueError(f"step ids must be s1, s2 and so on, each used once, not '{step.id}'")
        steps[step.id] = described(step)
        if missing := [ref for ref in steps[step.id].needs if ref not in steps or ref == step.id]:
            raise ValueError(f"{step.id} uses {{{missing[0]}}}, which is not an earlier step")
        if step.tool in ("analyze", "compare", "calculate") and not steps[step.id].needs:
            raise ValueError(f"{step.id} must work on an earlier result, such as {{s1}}")
    answer_from = list(dict.fromkeys(ref.strip("{}") for ref in plan.answer_from))
    if not answer_from or not steps.keys() >= set(answer_from):
        raise ValueError("answer_from must list the ids of one or more of the steps")
    whole = plan.model_copy(update={"steps": list(steps.values()), "answer_from": answer_from})
    whole.steps = whole.leading_to(answer_from)
    whole.success_criteria = whole.success_criteria or [
        f"{step.label}: {step.check}" for step in map(whole.step, answer_from)
    ]
    return whole


def described(step: Step) -> Step:
    if step.tool not in TOOLS:
        raise ValueError(f"there is no tool '{step.tool}'")
    try:
        tool = TOOLS[step.tool].model_validate(step.args)
    except ValidationError as error:
        raise ValueError(f"{step.id} has wrong arguments: {error.errors()[0]['msg']}") from None
    if not tool.label().strip():
        raise ValueError(f"{step.id} does not say what to look for")
    update = {"needs": references(step.args), "check": tool.check(), "label": tool.label()}
    return step.model_copy(update=update)


def with_changes(plan: Plan, changed: Sequence[Step]) -> Plan:
    """A plan that has not run, with these steps in place of those that have their ids."""
    by_id = {step.id: step for step in (*plan.top_steps, *changed)}
    steps = [Step(id=one.id, tool=one.tool, args=one.args, why=one.why) for one in by_id.values()]
    origin: Origin = "planned" if plan.origin == "planned" else "adapted"
    fresh = Plan(origin=origin, steps=steps, answer_from=plan.answer_from, outline=plan.outline)
    return validated(fresh)
