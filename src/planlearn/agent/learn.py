"""Learn: credit or debit what was replayed, and keep a new plan that worked.

It is written in the transaction that ends the run, so it happens exactly once.
"""

import re

import sqlalchemy as sa

from planlearn.agent.answer import gives_value, is_answered
from planlearn.agent.session import Session
from planlearn.core.events import Learned
from planlearn.core.plan import Plan, strings_in
from planlearn.core.run import Run, Status
from planlearn.core.text import terms
from planlearn.memory.insights import note_failures, note_learned, note_reuse
from planlearn.memory.patterns import make_pattern
from planlearn.memory.record import count_replay, store_pattern
from planlearn.tools import TOOL_VERSIONS

LEARN_FROM_SCORE = 0.5


async def learn(session: Session) -> None:
    run = session.run
    status: Status = "answered" if is_answered(run.plan) else "unanswered"
    await session.journal.set_status(status, store_learning if run.options.memory else None)


def store_learning(db: sa.Connection, owner: str, run: Run) -> list[Learned]:
    learned = []
    worked = (run.score or 0) >= LEARN_FROM_SCORE and (
        run.short_answer is not None or not gives_value(run.plan)
    )
    replay_stood = run.plan.origin == "replayed"
    for memory_id in run.memories_used:
        # A replay has only lost if another plan then found what it could not.
        won = replay_stood if worked else None
        if worked and not replay_stood and is_answered(run.earlier_plans[0]):
            won = None
        memory = count_replay(db, owner, memory_id, won=won)
        if memory and won:
            note_reuse(db, owner, run, memory)
        if won is not None:
            learned.append(Learned(memory_id=memory_id, change="won" if won else "lost"))
    is_new_plan = worked and not replay_stood and not _has_source_text(run)
    if is_new_plan and (pattern := make_pattern(run.goal, run.plan, TOOL_VERSIONS)):
        memory, is_new = store_pattern(db, owner, pattern, run.id)
        learned.append(Learned(memory_id=memory.id, change="stored" if is_new else "won"))
        if is_new:
            run.memories_learned = [memory.id]
            note_learned(db, owner, run, memory)
    note_failures(db, owner, run)
    return learned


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
