"""The six strategies. Each is a policy on one search: it picks moves, and says when to stop."""

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from planlearn.agent.search.scores import merit
from planlearn.config.profile import Profile
from planlearn.domain.plan import Plan
from planlearn.domain.run import Run, Strategy

Kind = Literal["recall", "repair", "step", "whole"]

BEAM = 2
EXPLORATION = 1.4
SURE = 0.82
"""A branch that scores this much is not worth trying to better."""
PRACTICE_BRANCHES = 8


@dataclass(frozen=True)
class Move:
    """A way to another plan. Nothing is spent on it until it is made."""

    kind: Kind
    parent: Plan | None
    """None for a plan that starts afresh."""
    change: str
    """What it does differently, for people. No two moves from one parent have the same."""
    prior: float
    make: Callable[[], Awaitable[Plan | None]]

    @property
    def origin(self) -> int | None:
        return self.parent.branch.number if self.parent else None

    @property
    def key(self) -> str:
        return f"{self.origin or 0}: {self.change}"


Choose = Callable[[Sequence[Plan], Sequence[Move]], Move | None]


@dataclass(frozen=True)
class Policy:
    moves: tuple[Kind, ...]
    choose: Choose
    branches: int
    """How many it may try, beside a replay that it began with."""
    enough: float = 0.0
    """It stops at a branch that passes its checks and scores this, or when two plans agree."""
    criticises: bool = False
    """Every fact that a model read is put to the critic."""
    merges: bool = True
    """A call is paid for once, whichever branch made it. If not, once along each path."""


def in_order(_branches: Sequence[Plan], moves: Sequence[Move]) -> Move | None:
    """The likeliest move, and between equals the one that goes on from the latest branch."""
    return max(moves, key=lambda move: (move.prior, move.origin or 0), default=None)


def best_first(branches: Sequence[Plan], moves: Sequence[Move]) -> Move | None:
    """Expand one of the best few. A branch with no move left is a dead end, and frees its place."""
    alive = [plan for plan in branches if any(move.parent is plan for move in moves)]
    beam = sorted(alive, key=merit, reverse=True)[:BEAM]
    best = max(map(merit, branches))

    def promise(move: Move) -> float:
        return move.prior * (1 + (merit(move.parent) if move.parent else best))

    kept = [move for move in moves if not move.parent or any(move.parent is one for one in beam)]
    return max(kept, key=promise, default=None)


def uct(branches: Sequence[Plan], moves: Sequence[Move], node: int | None = None) -> Move | None:
    """Go down from the root by the highest upper bound, until that is a move not yet made.

    A node's visits are the branches at or below it, and its value is their mean merit.
    """
    visited = _below(branches, node)
    doubt = EXPLORATION * math.sqrt(len(visited))

    def bound(prior: float, rollouts: Sequence[Plan]) -> float:
        # An untried move is taken to be as good as what has been seen from here.
        seen = [merit(plan) for plan in rollouts or visited]
        return sum(seen) / len(seen) + doubt * prior / (1 + len(rollouts))

    options = [(bound(move.prior, []), move) for move in moves if move.origin == node]
    for child in (plan.branch for plan in branches if plan.branch.parent == node):
        if move := uct(branches, moves, child.number):
            options.append((bound(child.prior, _below(branches, child.number)), move))
    return max(options, key=lambda option: option[0])[1] if options else None


def _below(branches: Sequence[Plan], node: int | None) -> list[Plan]:
    """In the order tried, a parent comes before its children."""
    numbers = {node}
    for plan in branches:
        if plan.branch.parent in numbers:
            numbers.add(plan.branch.number)
    return [plan for plan in branches if plan.branch.number in numbers]


_EVERY_MOVE: tuple[Kind, ...] = ("recall", "repair", "step", "whole")
_GRAPH = Policy(_EVERY_MOVE, best_first, branches=6, enough=SURE, criticises=True)

POLICIES: dict[Strategy, Policy] = {
    "single": Policy(("repair",), in_order, branches=1),
    "auto": Policy(("recall", "repair"), in_order, branches=3),
    "candidates": Policy(
        ("recall", "repair", "whole"), in_order, branches=3, enough=math.inf, criticises=True
    ),
    "tree": replace(_GRAPH, merges=False),
    "graph": _GRAPH,
    "mcts": replace(_GRAPH, choose=uct),
}


def policy_of(run: Run, planner: Profile) -> Policy:
    policy = POLICIES[run.options.strategy]
    if run.options.practice:  # The correction says when to stop, and the critic's doubts need not.
        return replace(policy, branches=PRACTICE_BRANCHES, enough=0.0)
    if run.options.strategy == "auto":
        return replace(policy, branches=planner.rounds)
    return policy
