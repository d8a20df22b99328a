"""How a user's runs have gone over time."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from statistics import mean

from pydantic import BaseModel, Field

POINTS = 20
LEAST_RUNS_A_POINT = 5


class RunOutcome(BaseModel):
    """The little of a run that a curve needs."""

    created_at: datetime
    answered: bool
    verdict: str | None
    tokens: int
    pattern_id: str | None
    memories_learned: list[str]

    @property
    def replayed(self) -> bool:
        return self.pattern_id is not None


class Point(BaseModel):
    first_run: int = Field(description="Runs are numbered from 1, oldest first.")
    last_run: int
    until: datetime
    judged: int = Field(description="How many of these runs have a verdict.")
    success_rate: float | None = Field(description="Of those, the share that were marked right.")
    answered_share: float | None = Field(description="Of the others, the share with an answer.")
    tokens_a_task: float
    replayed_share: float


class Curve(BaseModel):
    points: list[Point]
    runs: int
    replayed: int
    estimated_tokens_saved: int = Field(
        description="An estimate: each replay against the run that made its pattern."
    )


def learning_curve(outcomes: Sequence[RunOutcome]) -> Curve:
    """`outcomes` are oldest first."""
    count = len(outcomes)
    points = count if count < 3 * LEAST_RUNS_A_POINT else min(count // LEAST_RUNS_A_POINT, POINTS)
    edges = [count * point // points for point in range(points + 1)] if count else []
    first_cost = {made: run.tokens for run in outcomes for made in run.memories_learned}
    replays = [run for run in outcomes if run.replayed]
    saved = sum(first_cost.get(run.pattern_id or "", run.tokens) - run.tokens for run in replays)
    return Curve(
        points=[_point(outcomes[start:end], start) for start, end in pairwise(edges)],
        runs=len(outcomes),
        replayed=len(replays),
        estimated_tokens_saved=saved,
    )


def _point(outcomes: Sequence[RunOutcome], earlier: int) -> Point:
    right = [run.verdict == "good" for run in outcomes if run.verdict]
    answered = [run.answered for run in outcomes if not run.verdict]
    return Point(
        first_run=earlier + 1,
        last_run=earlier + len(outcomes),
        until=outcomes[-1].created_at,
        judged=len(right),
        success_rate=mean(right) if right else None,
        answered_share=mean(answered) if answered else None,
        tokens_a_task=mean(run.tokens for run in outcomes),
        replayed_share=mean(run.replayed for run in outcomes),
    )
