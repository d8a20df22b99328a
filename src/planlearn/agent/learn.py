"""Learn: credit or debit what was replayed, and keep a new plan that worked.

It is written in the transaction that ends the run, so it happens exactly once.
"""

import re

import sqlalchemy as sa

from planlearn.agent.answer import gives_value, is_answered
from planlearn.agent.session import Session
from planlearn.core.events import Learned
from planlearn.core.memory import Memory
from planlearn.core.plan import Plan, strings_in
from planlearn.core.run import Run, Status
from planlearn.core.text import terms
from planlearn.memory.insights import note_failures, note_learned, note_reuse
from planlearn.memory.patterns import make_pattern
from planlearn.memory.record import count_outing, store_pattern
from planlearn.store import memories
from planlearn.tools import TOOL_VERSIONS

LEARN_FROM_SCORE = 0.5


async def learn(session: Session) -> None:
    run = session.run
    status: Status = "answered" if is_answered(run.plan) else "unanswered"
    await session.journal.set_status(status, store_learning if run.options.memory else None)


def store_learning(db: sa.Connection, owner: str, run: Run) -> list[Learned]:
    whole = run.short_answer is not None or not gives_value(run.plan)
    worked = whole and (run.score or 0) >= LEARN_FROM_SCORE
    recalled = memories.with_ids(db, owner, run.memories_used)
    learned = [_judge_replay(db, owner, run, memory, worked=worked) for memory in recalled]
    if worked and run.plan.origin != "replayed" and not _has_source_text(run):
        learned.append(_keep_plan(db, owner, run))
    note_failures(db, owner, run)
    return [event for event in learned if event]


def _judge_replay(
    db: sa.Connection, owner: str, run: Run, memory: Memory, *, worked: bool
) -> Learned | None:
    """A replay has only lost if another plan then found what it could not. When nothing was found,
    the sources may simply lack the fact."""
    stood = run.plan.origin == "replayed"
    only_extended = not stood and not gives_value(run.plan) and is_answered(run.earlier_plans[0])
    passed = stood if worked and not only_extended else None
    count_outing(db, owner, memory, run, replayed=True, answered=stood, passed=passed)
    if passed:
        note_reuse(db, owner, run, memory)
    return (
        None if passed is None else Learned(memory_id=memory.id, change="won" if passed else "lost")
    )


def _keep_plan(db: sa.Connection, owner: str, run: Run) -> Learned | None:
    pattern = make_pattern(run.goal, run.plan, TOOL_VERSIONS)
    if pattern is None:
        return None
    memory, is_new = store_pattern(db, owner, pattern, run.id)
    # A retired plan cannot vouch for itself again. Only a person's verdict can bring it back.
    passed = None if memory.status == "retired" else True
    count_outing(db, owner, memory, run, replayed=False, answered=True, passed=passed)
    if is_new:
        run.memories_learned = [memory.id]
        note_learned(db, owner, run, memory)
    return Learned(memory_id=memory.id, change="stored" if is_new else "won") if passed else None


def _has_source_text(run: Run) -> bool:
    """Only the user's words and the shape of a plan may become memory. A first plan is made
    before anything is read; a later one may have picked up words from what was."""
    if not run.earlier_plans:
        return False
    read = [
        text
        for plan in run.earlier_plans
        for step in plan.top_steps
        for text in (
            *re.findall("“(.*?)”", step.problem or ""),
            *(
                f"{found.title} {found.quote}"
                for found in (step.outcome.evidence if step.outcome else [])
            ),
        )
    ]
    own = terms(run.goal) | _terms_of(run.earlier_plans[0])
    return bool((_terms_of(run.plan) - own) & terms(" ".join(read)))


def _terms_of(plan: Plan) -> frozenset[str]:
    texts = [text for step in plan.top_steps for text in (step.why, *strings_in(step.args))]
    return terms(" ".join(texts))
