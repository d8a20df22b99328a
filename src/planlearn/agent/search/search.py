"""The search: whether to go on, the next branch, and the one that it ends with.

It keeps no state but the run's branches, so a run that is resumed goes on where it was.
"""

from collections.abc import Sequence

from planlearn.agent.answer import compose, is_answered
from planlearn.agent.search.moves import open_moves
from planlearn.agent.search.policies import Policy, policy_of
from planlearn.agent.search.reuse import merged_into
from planlearn.agent.search.scores import is_held, merit
from planlearn.agent.session import Session
from planlearn.domain.budget import Usage
from planlearn.domain.events import Payload, Settled
from planlearn.domain.plan import Branch, Plan
from planlearn.domain.run import Answer, Run
from planlearn.errors import UnusableReplyError
from planlearn.text.scoring import is_exact

MOVES_A_BRANCH = 3
"""A move can cost a call and give no new plan, so moves have a limit too."""
NOT_REACHED = "No plan that was tried reaches the right answer."


def policy_for(session: Session) -> Policy:
    return policy_of(session.run, session.planner_profile)


def has_room(run: Run, policy: Policy) -> bool:
    """Whether another branch may be tried. A replay that it began with does not count."""
    tried = len(run.branches) - bool(run.branches[0].pattern_id)
    return (
        tried < policy.branches
        and len(run.moves_made) < MOVES_A_BRANCH * policy.branches
        and not (run.plan.branch.chosen or run.has_asked_to_change or run.options.has_one_plan)
    )


def reason_to_go_on(run: Run, policy: Policy) -> str | None:
    best = best_branch(run)
    if not has_room(run, policy):
        return None
    if best.branch.shortfall:
        return run.plan.branch.shortfall or best.branch.shortfall
    is_enough = merit(best) >= policy.enough or _is_borne_out(best, run.branches)
    # What the user wrote is not for a search to better. Nor is an answer worth the whole budget.
    if is_enough or best.review == "edited" or not _can_afford_another(run):
        return None
    return "Another plan may do better."


async def next_branch(session: Session) -> Plan | None:
    """A plan that has not been tried, by the first move that gives one."""
    run, policy = session.run, policy_for(session)
    while has_room(run, policy):
        move = policy.choose(run.branches, await open_moves(session, policy))
        if move is None:
            break
        try:
            plan = await move.make()
        except UnusableReplyError:  # A run that has an answer is not lost for want of a better.
            if not is_answered(best_branch(run)):
                raise
            plan = None
        run.moves_made.append(move.key)
        if plan and not any(map(plan.same_calls, run.branches)):
            plan.branch = Branch(
                number=len(run.branches) + 1,
                parent=move.origin,
                change=move.change,
                prior=round(move.prior, 2),
                informed=plan.branch.informed or bool(move.parent and move.parent.branch.informed),
                borrows=plan.branch.borrows,
            )
            run.memories_used = list(dict.fromkeys([*run.memories_used, *plan.branch.borrows]))
            return plan
    return None


def best_branch(run: Run) -> Plan:
    """Of those that pass their checks: the user's own, then one that another bears out, then the
    highest score. Between equals, any plan before a failed replay, and then the earliest."""
    scored = [plan for plan in run.branches if plan.branch.score is not None]

    def rank(plan: Plan) -> tuple[bool, bool, bool, float, bool]:
        if plan.branch.shortfall:
            return False, False, False, merit(plan), not plan.pattern_id
        borne_out = _is_borne_out(plan, scored)
        return True, plan.review == "edited", borne_out, 1.0 if borne_out else merit(plan), True

    return max((plan for plan in scored if not _extension_of(plan, scored)), key=rank)


def furthest(run: Run) -> Plan:
    """For a run that stops early: its best answer so far, or else the plan that was under way."""
    passed = any(plan.branch.score and not plan.branch.shortfall for plan in run.branches)
    return best_branch(run) if passed else run.plan


async def settle(session: Session, *said: Payload) -> bool:
    """End the search with its best branch. False if that still has steps to run."""
    run = session.run
    branches, best = run.branches, run.plan if run.has_asked_to_change else best_branch(run)
    if not run.plan.branch.chosen:
        run.plan, run.earlier_plans = best, [plan for plan in branches if plan is not best]
        best.branch.chosen, best.branches_tried = True, len(branches)
        for plan in run.earlier_plans:
            plan.branch.dropped = _why_dropped(plan, best, branches)
        if run.earlier_plans:
            said = (*said, Settled(branches=[plan.branch for plan in branches]))
    run.replan_reason, run.score = None, run.plan.branch.score
    run.set_answer(Answer() if is_held(run.plan) else _answer(run))
    session.journal.note(*said)
    return not is_held(run.plan)


def succeeded(run: Run) -> bool:
    """A practice run has only succeeded with an answer that passes every check."""
    return is_answered(run.plan) and not (run.options.practice and run.plan.branch.shortfall)


def _answer(run: Run) -> Answer:
    if is_answered(run.plan) and not succeeded(run):
        return Answer(answer=NOT_REACHED, lead=NOT_REACHED)
    return compose(run.plan, outages=run.outages)


def _is_borne_out(plan: Plan, branches: Sequence[Plan]) -> bool:
    """Whether two plans that were each made afresh give its answer."""
    if len(branches) < 2:
        return False
    answer = compose(plan).short_answer
    afresh = [compose(one).short_answer or "" for one in branches if one.branch.parent is None]
    return answer is not None and sum(is_exact(other, [answer]) for other in afresh) > 1


def _can_afford_another(run: Run) -> bool:
    """Whether the budget has room for as much again as a branch has cost so far."""
    spent, budget, more = run.usage, run.options.budget, 1 + 1 / len(run.branches)
    steps = sum(step.attempts > 0 for plan in run.branches for step in plan.steps)
    likely = Usage(
        model_calls=round(spent.model_calls * more),
        input_tokens=round(spent.tokens * more),
        cost_usd=spent.cost_usd and spent.cost_usd * more,
    )
    in_time = spent.seconds * more < budget.max_seconds and steps * more <= budget.max_steps
    return in_time and not budget.limit_passed_by(likely)


def _extension_of(plan: Plan, branches: Sequence[Plan]) -> Plan | None:
    """A branch whose answer has all the parts of this one's, and more: a report's further round."""

    def parts(one: Plan) -> list[object]:
        return [(step.tool, step.args) for step in map(one.step, one.answer_from) if step.outcome]

    own = parts(plan)
    fuller = (
        other
        for other in branches
        if other.branch.parent == plan.branch.number
        if own and len(parts(other)) > len(own) and all(part in parts(other) for part in own)
    )
    return next(fuller, None)


def _why_dropped(plan: Plan, best: Plan, branches: Sequence[Plan]) -> str:
    branch, winner = plan.branch, best.branch
    if fuller := _extension_of(plan, branches):
        return f"Branch {fuller.branch.number} has all of it, and more."
    if branch.shortfall:
        return branch.shortfall
    if twin := merged_into(plan, branches):
        return f"It came to the same results as branch {twin.branch.number}."
    if best.review == "edited":
        return f"Branch {winner.number} is your own plan."
    if _is_borne_out(best, branches):
        if _is_borne_out(plan, branches):
            return f"It gave the same answer as branch {winner.number}."
        return f"Two other plans agree on the answer of branch {winner.number}."
    if branch.score == winner.score:
        return f"It scored no better than branch {winner.number}."
    return f"It scored {branch.score or 0:.2f}, and branch {winner.number} {winner.score or 0:.2f}."
