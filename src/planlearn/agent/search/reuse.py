"""What one branch has found, another need not pay for."""

from collections.abc import Iterable

from planlearn.domain.plan import Args, Plan, Step
from planlearn.domain.run import Run


def finished_twin(step: Step, run: Run, *, merges: bool) -> tuple[Plan, Step] | None:
    """The same call on the same results, in another branch of the run.

    In a tree, a branch shares only the path to where it left its parent. In a graph, two paths
    that come to the same results share all that follows, too.
    """
    plan = run.plan
    others = [one for one in run.earlier_plans if merges or one.branch.number == plan.branch.parent]
    twins = (
        (other, twin)
        for other in others
        for twin in other.top_steps
        if twin.status in ("done", "failed")
        if (twin.tool, twin.inputs) == (step.tool, step.inputs)
        if _given(twin, other) == _given(step, plan)
        if merges or _path_to(twin, other) == _path_to(step, plan)
    )
    return None if step.parent else next(twins, None)


def merged_into(plan: Plan, branches: Iterable[Plan]) -> Plan | None:
    """An earlier branch that came to the same state. Only one of the two is worth going on from."""
    earlier = (other for other in branches if other.branch.number < plan.branch.number)
    return next((other for other in earlier if _state(other) == _state(plan)), None)


def _state(plan: Plan) -> list[object]:
    """What it has found, however it did, and the calls that have given nothing."""
    return [
        (step.result, [claim.evidence for claim in step.outcome.findings])
        if step.outcome
        else (step.tool, step.args)
        for step in plan.top_steps
    ]


def _given(step: Step, plan: Plan) -> list[str | None]:
    return [plan.step(step_id).result for step_id in step.needs]


def _path_to(step: Step, plan: Plan) -> list[tuple[str, Args]]:
    return [(one.tool, one.args) for one in plan.leading_to([step.id])]
