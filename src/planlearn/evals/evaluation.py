"""Memory on against memory off, on a copy of the user's memory."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import count

from pydantic import BaseModel, Field

from planlearn.app import Workspace
from planlearn.app.batch import Batch
from planlearn.domain.budget import Usage
from planlearn.domain.run import MAX_TASK_CHARS, Feedback, Run, RunOptions
from planlearn.domain.stamps import now
from planlearn.evals.comparison import Comparison, Result, compare
from planlearn.evals.questions import Question
from planlearn.memory.identity import digest
from planlearn.progress import Notice, Progress
from planlearn.text.scoring import would_accept

ABANDONED_AFTER = timedelta(days=7)


class Learning(BaseModel):
    feedback: bool = Field(description="Whether each task was given its right answer afterwards.")
    usage: Usage = Field(description="Of all the tasks together.")
    results: list[Result] = Field(description="In the order that they were learned from.")


class Evaluation(Comparison):
    model: str
    finished_at: datetime = Field(default_factory=now)
    memories: int = Field(description="How many the arm with memory could use.")
    learning: Learning | None
    memory_on: list[Result]
    memory_off: list[Result]


async def evaluate(
    user: Workspace,
    questions: Sequence[Question],
    to_learn: Sequence[Question],
    source_ids: list[str] | None,
    *,
    feedback: bool = True,
    fresh: bool = False,
) -> Evaluation:
    """Called again with the same arguments and sources, it goes on where it was stopped."""
    model = (await user.app.models()).reader.name
    sources = [(one.id, str(one.added_at)) for one in await user.library.sources()]
    name = digest(repr((questions, to_learn, feedback, model, source_ids)), sources)
    await _discard_abandoned(user)
    sandbox, options = await user.sandbox(name, fresh=fresh), RunOptions(source_ids=source_ids)
    if await sandbox.runs(1):
        user.app.report(Notice("Going on where it stopped, with your memory as it was then."))
    learning = await teach(sandbox, to_learn, options, feedback=feedback) if to_learn else None
    await sandbox.memory.change_settings(paused=True)
    await sandbox.memory.embed()
    # Arm after arm: asked in turns, the second would find its prompts in the model's cache.
    without = RunOptions(source_ids=source_ids, memory=False)
    off = await answer_all(sandbox, "Memory off", questions, without)
    on = await answer_all(sandbox, "Memory on", questions, options)
    memories = sum(memory.is_live for memory in await sandbox.memory.newest())
    await sandbox.discard()
    return Evaluation(
        **dict(compare(on, off)),
        model=model,
        memories=memories,
        learning=learning,
        memory_on=on,
        memory_off=off,
    )


async def teach(
    user: Workspace, questions: Sequence[Question], options: RunOptions, *, feedback: bool
) -> Learning:
    """One at a time, so that each task has what the last one taught."""
    batch, results = Batch(user, on_done=_counter(user, "Learning", len(questions))), []
    for number, question in enumerate(questions):
        run = await batch.run(f"Learning {number}", question.task, options)
        results.append(result := Result.of(question, run))
        if feedback and run.feedback is None and run.status in ("answered", "unanswered"):
            verdict = "good" if would_accept(result.answer, question.answers) else "bad"
            right = question.answers[0][:MAX_TASK_CHARS] if verdict == "bad" else None
            said = {"verdict": verdict, "answer": right}
            await user.feedback(run.id, Feedback.model_validate(said))
    return Learning(feedback=feedback, usage=batch.purse.spent, results=results)


async def answer_all(
    user: Workspace, arm: str, questions: Sequence[Question], options: RunOptions
) -> list[Result]:
    batch = Batch(user, on_done=_counter(user, arm, len(questions)))
    jobs = [(f"{arm} {number}", question.task) for number, question in enumerate(questions)]
    return list(map(Result.of, questions, await batch.run_all(jobs, options)))


async def _discard_abandoned(user: Workspace) -> None:
    for sandbox in await user.sandboxes():
        if any(run.created_at < now() - ABANDONED_AFTER for run in await sandbox.runs(1)):
            await sandbox.discard()


def _counter(user: Workspace, label: str, total: int) -> Callable[[Run], None]:
    done = count(1)
    return lambda _run: user.app.report(Progress(label, next(done), total))
