"""Where a search can go from the branches that it has."""

from collections.abc import Iterator
from functools import partial

from planlearn.agent import propose
from planlearn.agent.fit import fitting_wordings
from planlearn.agent.planning.validate import with_changes
from planlearn.agent.search.policies import Move, Policy
from planlearn.agent.search.reuse import merged_into
from planlearn.agent.session import Session
from planlearn.domain.plan import Branch, Plan, Step
from planlearn.memory.detours import Ways, detoured, practised_ways
from planlearn.memory.standing import chance
from planlearn.steps import TOOL_VERSIONS

DETOUR, REPAIR, STEP, WHOLE = 0.7, 0.6, 0.45, 0.2
"""Priors, on the scale of a pattern's chance of a win. Untried, a pattern has 0.5."""
SUSPECT = 0.35
"""How far a step must be doubted for another way to be tried."""


async def open_moves(session: Session, policy: Policy) -> list[Move]:
    """Those that the policy allows, and that have not been made."""
    run = session.run
    moves = [*_afresh(session)]
    plans = [one for one in run.branches if not (policy.merges and merged_into(one, run.branches))]
    ways: Ways = {}
    if "recall" in policy.moves and run.options.memory:
        moves += await _recalled(session)
        if any(map(_failed, plans)):
            ways = await session.store.read(practised_ways, session.owner, TOOL_VERSIONS)
    for plan in plans:
        moves += [*_onward(session, plan), *_detours(plan, ways)]
    return [move for move in moves if move.kind in policy.moves and move.key not in run.moves_made]


async def _recalled(session: Session) -> list[Move]:
    """The other patterns that have served this wording, each as likely as its record says."""
    tried = {plan.pattern_id for plan in session.run.branches}
    if not session.may_replay:
        return []
    return [
        Move(
            "recall",
            None,
            f"Replay pattern {fit.memory.id[:8]}",
            chance(fit.memory),
            partial(propose.replayed, session, fit),
        )
        async for fit in fitting_wordings(session)
        if fit.memory.id not in tried
    ]


def _detours(plan: Plan, ways: Ways) -> Iterator[Move]:
    if found := detoured(_failed(plan), ways):
        changed, patterns = [step for step, _ in found], [pattern for _, pattern in found]
        make = partial(_as_practised, plan, changed, patterns)
        yield Move("recall", plan, f"Do {_named(changed)} as practised", DETOUR, make)


async def _as_practised(plan: Plan, changed: list[Step], patterns: list[str]) -> Plan:
    borrowed = {"origin": "adapted", "branch": Branch(borrows=patterns)}
    return with_changes(plan, changed).model_copy(update=borrowed)


def _afresh(session: Session) -> Iterator[Move]:
    prior = WHOLE
    for way in session.planning.afresh(session):
        if way.mends:
            yield Move("repair", None, way.change, REPAIR, way.make)
        else:
            yield Move("whole", None, way.change, prior, way.make)
            prior /= 2


def _onward(session: Session, plan: Plan) -> Iterator[Move]:
    failed = _failed(plan)
    if plan.branch.shortfall:
        repair = partial(session.planning.repaired, session, plan)
        yield Move("repair", plan, "Go on from what fell short", REPAIR, repair)
    for step in plan.top_steps:
        doubt = _doubt(step, plan, failed)
        if doubt >= SUSPECT and (way := session.planning.redoing(session, plan, step)):
            yield Move("step", plan, way.change, STEP * doubt, way.make)


def _doubt(step: Step, plan: Plan, failed: list[Step]) -> float:
    """From 0 to 1. A step that was done is backtracked to when those that rest on it went wrong."""
    if step.status != "done":
        return float(step.status == "failed")
    if step.tool in ("compare", "calculate"):
        return 0.0
    wrong = [one.id for one in failed] or (plan.answer_from if plan.branch.shortfall else [])
    own = 0.0 if step.confidence is None else 1 - step.confidence
    return (1 + own) / 2 if step in plan.leading_to(wrong) else own


def _failed(plan: Plan) -> list[Step]:
    return [step for step in plan.top_steps if step.status == "failed"]


def _named(steps: list[Step]) -> str:
    return " and ".join(step.id for step in steps)
