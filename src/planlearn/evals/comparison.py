"""Two arms on the same questions: each one's means, and their differences with intervals."""

from collections.abc import Callable, Sequence
from statistics import mean

import numpy as np
from pydantic import BaseModel, Field

from planlearn.domain.budget import Usage
from planlearn.domain.plan import Origin
from planlearn.domain.run import Run, Status
from planlearn.evals.questions import Question
from planlearn.text import scoring

RESAMPLES = 10_000
CONFIDENCE = 0.95
LEAST_SAMPLE = 6
"""With fewer questions, even a clean sweep could be chance."""


class Result(BaseModel):
    """One question, in one arm."""

    question: str
    right: list[str]
    answer: str
    status: Status
    origin: Origin
    f1: float
    exact: bool
    usage: Usage

    @staticmethod
    def of(question: Question, run: Run) -> "Result":
        prose = (statement.text for section in run.sections for statement in section.statements)
        answer = run.short_answer or (
            " ".join(prose) or run.answer if run.status == "answered" else ""
        )
        return Result(
            question=question.task,
            right=list(question.answers),
            answer=answer,
            status=run.status,
            origin=run.plan.origin,
            f1=scoring.f1(answer, question.answers),
            exact=scoring.is_exact(answer, question.answers),
            usage=run.usage,
        )


class Measure(BaseModel):
    """A mean for a task."""

    on: float
    off: float
    difference: float
    interval: tuple[float, float] = Field(description="95%, by a paired bootstrap.")
    p_value: float = Field(description="Two-sided, by a paired permutation test.")

    @property
    def is_clear(self) -> bool:
        """On few questions a bootstrap is too sure of itself, so both must agree."""
        leaves_out_zero = self.interval[0] > 0 or self.interval[1] < 0
        return leaves_out_zero and self.p_value < 1 - CONFIDENCE


class Comparison(BaseModel):
    questions: int
    f1: Measure
    exact_match: Measure
    tokens: Measure
    model_calls: Measure
    seconds: Measure
    cost_usd: Measure | None = Field(description="Null when the price is unknown.")
    replayed: int = Field(description="With memory on.")
    failed: int = Field(description="Runs of either arm that ended in an error. They score 0.")


def compare(on: Sequence[Result], off: Sequence[Result]) -> Comparison:
    def measure(of: Callable[[Result], float]) -> Measure:
        return paired(list(map(of, on)), list(map(of, off)))

    priced = all(result.usage.cost_usd is not None for result in [*on, *off])
    return Comparison(
        questions=len(on),
        f1=measure(lambda result: result.f1),
        exact_match=measure(lambda result: result.exact),
        tokens=measure(lambda result: result.usage.tokens),
        model_calls=measure(lambda result: result.usage.model_calls),
        seconds=measure(lambda result: result.usage.seconds),
        cost_usd=measure(lambda result: result.usage.cost_usd or 0) if priced else None,
        replayed=sum(result.origin == "replayed" for result in on),
        failed=sum(result.status == "failed" for result in [*on, *off]),
    )


def paired(on: Sequence[float], off: Sequence[float]) -> Measure:
    """Questions are resampled, each with both its results. The seed is fixed."""
    differences = np.subtract(on, off, dtype=float)
    chance = np.random.default_rng(0)
    means = [chance.choice(differences, len(differences)).mean() for _ in range(RESAMPLES)]
    low, high = np.quantile(means, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    size = abs(differences.sum()) - 1e-9
    flipped = (chance.choice((-1, 1), len(differences)) @ differences for _ in range(RESAMPLES))
    return Measure(
        on=mean(on),
        off=mean(off),
        difference=differences.mean(),
        interval=(low, high),
        p_value=sum(bool(abs(total) >= size) for total in flipped) / RESAMPLES,
    )
