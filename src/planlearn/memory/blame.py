"""Whether a wrong answer is the fault of its plan. A sound one can still misread a passage."""

import sqlalchemy as sa

from planlearn.domain.owners import real_owner
from planlearn.domain.run import Run
from planlearn.domain.source import Scope
from planlearn.store import history, memories, outings, passages, sources
from planlearn.text.words import key_words, words

VERDICTS_LOOKED_AT = 200


def spares_its_plan(db: sa.Connection, owner: str, run: Run, memory_ids: list[str]) -> bool:
    """For a run that was marked wrong, and the memories that gave its own.

    One value is forgiven a plan that has worked for another task, or that could not have looked in
    a better place. That nothing was found is always forgiven if the sources lack the answer.
    """
    is_a_plain_cell = run.options.cell and [step.tool for step in run.plan.steps] == ["lookup"]
    if run.outages or is_a_plain_cell:
        return True
    if not (right := run.feedback and run.feedback.answer):
        return False
    scope = Scope.of(real_owner(owner), run.options.source_ids)
    is_lacking = not passages.count(db, scope, key_words(right))
    if run.status != "answered":
        return is_lacking or bool(run.options.cell and run.plan.lacks_only_a_line)
    patterns = [one for one in memories.with_ids(db, owner, memory_ids) if one.pattern]
    record = [one for pattern in patterns for one in outings.of_memory(db, pattern.id)]
    others = [one for one in record if one.run_id != run.id]
    wrong = {one.id for one in history.judged(db, owner, VERDICTS_LOOKED_AT) if one.warning}
    if any(one.run_id in wrong and one.confirmed is None for one in others):
        return False
    # The rows of a folder may all be given the same task.
    tasks = {one.task for one in record if one.run_id == run.id and not run.options.cell}
    if any(one.won and not one.guessable and one.task not in tasks for one in others):
        return True
    steps = list(map(run.plan.step, run.plan.answer_from))
    if not all(step.tool == "lookup" for step in steps):
        return False
    read = {one.version for step in steps if step.outcome for one in step.outcome.evidence}
    texts = (sources.text_of(db, scope.owner, version) or "" for version in read)
    is_there = any(set(words(right)) <= set(words(text)) for text in texts)
    return is_lacking or is_there or run.short_answer in ("yes", "no")
