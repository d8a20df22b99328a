"""Where a search can go from the branches that it has.

A model that can plan is asked for each other way. For a small one, code makes them.
"""

from collections.abc import Iterator
from functools import partial

from planlearn.agent import propose
from planlearn.agent.fit import fitting_wordings
from planlearn.agent.planning import variants
from planlearn.agent.search.policies import Move, Policy
from planlearn.agent.search.reuse import merged_into
from planlearn.agent.session import Session
from planlearn.core.plan import Plan, Step
from planlearn.memory.detours import Ways, detoured, practised_ways
from planlearn.memory.standing import chance
from planlearn.memory.wording import split
from planlearn.tools import TOOL_VERSIONS

DETOUR, REPAIR, STEP, WHOLE = 0.7, 0.6, 0.45, 0.2
"""Priors, on the scale of a pattern's chance of a win. Untried, a pattern has 0.5."""
SUSPECT = 0.35
"""How far a step must be doubted for another way to be tried."""
WITHOUT_THE_PATTERN = "Plan it without the pattern"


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
        async for fit in fitting_wordings(session, await session.anchored(session.run.goal))
        if fit.memory.id not in tried
    ]


def _detours(plan: Plan, ways: Ways) -> Iterator[Move]:
    if found := detoured(_failed(plan), ways):
        changed, patterns = [step for step, _ in found], [pattern for _, pattern in found]
        make = partial(variants.as_practised, plan, changed, patterns)
        yield Move("recall", plan, f"Do {_named(changed)} as practised", DETOUR, make)


def _afresh(session: Session) -> Iterator[Move]:
    """Whole plans, made with no regard to what any other found."""
    branches, whole = session.run.branches, partial(Move, "whole", None)
    if session.planner_profile.reasons:
        write = partial(propose.written, session)
        yield whole("Plan it another way", WHOLE, write)
        yield whole("Plan it yet another way", WHOLE / 2, write)
        return
    first = branches[0]
    if first.pattern_id:
        outline = partial(propose.outlined, session)
        yield whole(WITHOUT_THE_PATTERN, WHOLE, outline)
        if first.branch.shortfall and not _is_its_own_outline(session):
            yield Move("repair", None, WITHOUT_THE_PATTERN, REPAIR, outline)
    if lookups := [step for step in first.top_steps if step.tool == "lookup"]:
        reword = partial(variants.reworded, session.planner(), first, lookups)
        yield whole("Ask for each fact in other words", WHOLE, reword)


def _is_its_own_outline(session: Session) -> bool:
    """Whether asking a small model would only give back the plan that was just replayed. Only
    `single` takes that for granted of a pattern that is not proven."""
    fit = session.recalled.fit
    if fit is None or fit.pattern.outline is None:
        return False
    if fit.memory.status != "proven" and session.run.options.strategy != "single":
        return False
    return any(split(wording, session.run.goal) is not None for wording in fit.pattern.wordings)


def _onward(session: Session, plan: Plan) -> Iterator[Move]:
    failed = _failed(plan)
    if plan.branch.shortfall:
        repair = partial(propose.repaired, session, plan)
        yield Move("repair", plan, "Go on from what fell short", REPAIR, repair)
    for step in plan.top_steps:
        if (doubt := _doubt(step, plan, failed)) < SUSPECT:
            continue
        move = partial(Move, "step", plan)
        if session.planner_profile.reasons:
            redo = partial(propose.written, session, plan, step)
            yield move(f"Find {_named([step])} another way", STEP * doubt, redo)
        elif step.tool == "lookup":
            reword = partial(variants.reworded, session.planner(), plan, [step])
            yield move(f"Ask {_named([step])} in other words", STEP * doubt, reword)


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
