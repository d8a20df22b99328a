"""Practice: a wider search, on a task that went wrong, for a plan that gets it right.

It is an ordinary run with an `Exercise`, so it is budgeted, resumed, shown and erased like any.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from planlearn.domain.budget import Budget, Usage
from planlearn.domain.record import Record
from planlearn.domain.run import UNFINISHED, Exercise, Run, RunOptions
from planlearn.text.scoring import is_exact, would_accept
from planlearn.text.words import STOP_WORDS, one_line, words

BUDGET = Budget(max_seconds=3600)
"""For all the tasks of one practice together."""

Outcome = Literal["learned", "reached", "not reached", "under way", "stopped"]


class Practised(Record):
    run_id: str = Field(description="The practice run, which has the branches that were tried.")
    conversation_id: str
    task: str
    outcome: Outcome = Field(description="Reached: it got it right, and stored nothing new.")
    answer: str | None
    branches_tried: int
    memories_learned: list[str]
    usage: Usage
    error: str | None

    @classmethod
    def of(cls, run: Run) -> "Practised":
        return cls(
            run_id=run.id,
            conversation_id=run.conversation_id,
            task=run.task,
            outcome=_outcome(run),
            answer=run.short_answer,
            branches_tried=run.plan.branches_tried,
            memories_learned=run.memories_learned,
            usage=run.usage,
            error=run.error,
        )


def exercises(runs: Sequence[Run], planner: str) -> list[Run]:
    """A practice run for each task that is due, from a user's runs, newest first. Those with a
    correction come first, and those whose practice was stopped come last.

    A task is due again when its correction changes, or when another model would plan.
    """
    tried = [run.options.practice for run in runs if run.options.practice]
    done = [run.options.practice for run in runs if _outcome(run) != "stopped"]
    deciding: dict[str, Run] = {}
    for run in sorted(runs, key=lambda run: run.feedback is None):  # A verdict outweighs a rerun.
        if not (run.options.practice or run.agent):
            deciding.setdefault(one_line(run.goal).lower(), run)
    due = [
        (exercise, run)
        for run in deciding.values()
        if _went_wrong(run) and (exercise := _exercise(run, planner)) not in done
    ]
    due.sort(key=lambda pair: (pair[0] in tried, pair[0].right is None))
    return [_practice_run(exercise, run) for exercise, run in due]


def may_be_right(answer: str, exercise: Exercise) -> bool:
    """The answer that was marked wrong stays wrong, however near the correction it is."""
    if exercise.right and is_exact(answer, [exercise.right]):
        return True
    if exercise.wrong and is_exact(answer, [exercise.wrong]):
        return False
    return not exercise.right or would_accept(answer, [exercise.right])


def gives_away(text: str, right: str, task: str) -> bool:
    """Whether a text has a word of the correction that the task lacks, or all of its words."""
    correction, said = set(words(right)), set(words(text))
    return correction <= said or not said.isdisjoint(correction - set(words(task)) - STOP_WORDS)


def _went_wrong(run: Run) -> bool:
    if not run.options.memory or run.has_asked_to_change or run.options.draft:
        return False
    if (run.plan.steps or run.save_as) and not run.did_research:
        return False
    if run.feedback is None:
        return run.status == "failed" or (run.status == "unanswered" and bool(run.plan.steps))
    # A report that was marked wrong has no one answer by which to score another.
    is_a_report = run.status == "answered" and run.short_answer is None
    return run.feedback.verdict == "bad" and not is_a_report


def _exercise(run: Run, planner: str) -> Exercise:
    right = ((run.feedback and run.feedback.answer) or "").strip() or None
    wrong = run.short_answer if run.feedback else None
    return Exercise(run_id=run.id, right=right, wrong=wrong, planner=planner)


def _practice_run(exercise: Exercise, run: Run) -> Run:
    options = RunOptions(
        source_ids=run.options.source_ids, web=run.options.web, strategy="graph", practice=exercise
    )
    return Run(task=run.goal, constraints=run.constraints, options=options)


def _outcome(run: Run) -> Outcome:
    if run.status == "answered":
        return "learned" if run.memories_learned else "reached"
    if run.status == "unanswered":
        return "not reached"
    return "under way" if run.status in UNFINISHED else "stopped"
