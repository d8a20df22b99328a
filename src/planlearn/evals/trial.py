"""Does one memory help? The user's judged tasks are run again, with it and without it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from planlearn.app import Workspace
from planlearn.app.batch import Batch, Purse
from planlearn.domain.budget import Budget, Usage
from planlearn.domain.memory import Memory
from planlearn.domain.run import Run, RunOptions
from planlearn.errors import ModelError, OutOfBudgetError
from planlearn.evals.comparison import Measure, Result, paired
from planlearn.evals.questions import Question
from planlearn.memory.wording import gist, normal, wording_of
from planlearn.progress import Progress
from planlearn.text.scoring import would_accept

RUNS_LOOKED_AT = 500

Verdict = Literal["helps", "harms", "saves tokens", "not enough evidence"]


class Trial(BaseModel):
    memory_id: str
    verdict: Verdict
    tasks: int = Field(description="The sample: judged tasks on which the memory was recalled.")
    accuracy: Measure | None = Field(description="`on` is with the memory, and `off` without.")
    tokens: Measure | None
    retired: bool
    out_of_budget: bool
    usage: Usage = Field(description="What the trial itself spent.")


async def run_trial(user: Workspace, memory_id: str, budget: Budget, limit: int) -> Trial:
    """It works on copies. All that it can change is to retire a memory that harms."""
    memory = await user.memory.get(memory_id)
    tasks = (await _likeliest(user, memory))[:limit]
    purse, pairs, out_of_budget = Purse(budget), [], True
    arms = [Batch(await _copy(user, memory, keeping=keeping), purse) for keeping in (True, False)]
    try:
        with suppress(OutOfBudgetError):
            for number, (question, options) in enumerate(tasks, start=1):
                pairs += await _pair(arms, memory, question, options)
                user.app.report(Progress("Trying tasks", number, len(tasks)))
            out_of_budget = False
    finally:
        for arm in arms:
            await arm.user.discard()
    accuracy, tokens = _measures(pairs)
    verdict = _verdict(accuracy, tokens)
    if verdict in ("harms", "helps"):
        memory = await user.memory.record_trial(memory.id, failed=verdict == "harms")
    return Trial(
        memory_id=memory.id,
        verdict=verdict,
        tasks=len(pairs),
        accuracy=accuracy,
        tokens=tokens,
        retired=verdict == "harms" and memory.status == "retired",
        out_of_budget=out_of_budget,
        usage=purse.spent,
    )


async def _likeliest(user: Workspace, memory: Memory) -> list[tuple[Question, RunOptions]]:
    """The tasks with a known answer, those most like the memory first. The one that taught it is
    left out, since it would flatter it."""
    runs = await user.history.judged(RUNS_LOOKED_AT)
    own = {normal(run.goal).lower() for run in runs if run.id == memory.source_run}
    newest = {normal(run.goal).lower(): run for run in reversed(runs)}
    known = [run for task, run in newest.items() if task not in own and _right_answer(run)]
    await user.memory.embed()
    texts = [memory.applies_when or memory.text, *(wording_of(run.goal)[0] for run in known)]
    if (vectors := await user.app.finder.embed(list(map(gist, texts)))) is not None:
        known = [known[index] for index in (vectors[1:] @ -vectors[0]).argsort(kind="stable")]
    known.sort(key=lambda run: memory.id not in run.memories_used)
    # A fact works by changing the question, so it needs the task as it was typed.
    return [
        (
            Question(run.task if memory.kind == "fact" else run.goal, (_right_answer(run),)),
            RunOptions(source_ids=run.options.source_ids),
        )
        for run in known
    ]


def _right_answer(run: Run) -> str:
    was_right = run.feedback is not None and run.feedback.verdict == "good"
    return (run.feedback and run.feedback.answer) or (was_right and run.short_answer) or ""


async def _copy(user: Workspace, memory: Memory, *, keeping: bool) -> Workspace:
    """One that is retired gets its chance all the same."""
    sandbox = await user.sandbox(f"trial {memory.id} {keeping}", fresh=True)
    await sandbox.memory.change_settings(paused=True)
    if not keeping:
        await sandbox.memory.record_trial(memory.id, failed=True, pinned=False)
    elif not memory.is_live:
        await sandbox.memory.change(memory.id, pinned=True)
    return sandbox


async def _pair(
    arms: Sequence[Batch], memory: Memory, question: Question, options: RunOptions
) -> list[tuple[Result, Result]]:
    """Nothing for a task that does not recall the memory, since it cannot tell of it."""
    results: list[Result] = []
    for arm in arms:
        run = await arm.run(question.task, question.task, options)
        if run.status == "failed":
            raise ModelError(f"{run.error} The trial stopped, and changed nothing.")
        if not results and not any(used.startswith(memory.id) for used in run.memories_used):
            return []
        results.append(Result.of(question, run))
    return [(results[0], results[1])]


def _measures(pairs: list[tuple[Result, Result]]) -> tuple[Measure | None, Measure | None]:
    if not pairs:
        return None, None
    arms = list(zip(*pairs, strict=True))
    right = [[float(would_accept(one.answer, one.right)) for one in arm] for arm in arms]
    return paired(*right), paired(*([one.usage.tokens for one in arm] for arm in arms))


def _verdict(accuracy: Measure | None, tokens: Measure | None) -> Verdict:
    if accuracy is None or tokens is None:
        return "not enough evidence"
    if accuracy.is_clear:
        return "helps" if accuracy.difference > 0 else "harms"
    is_cheaper = tokens.is_clear and tokens.difference < 0 <= accuracy.difference
    return "saves tokens" if is_cheaper else "not enough evidence"
