"""A question is a memory: it has a record and a guideline, and its reviews go with it."""

from collections.abc import Sequence

import sqlalchemy as sa

from planlearn.domain.grid import GridQuestion
from planlearn.domain.memory import Memory, Revision
from planlearn.domain.review import Review, Teaching
from planlearn.domain.stamps import now
from planlearn.memory.identity import identity
from planlearn.memory.record import insert, revise
from planlearn.store import memories, reviews
from planlearn.text.words import counted


def identity_of(question: GridQuestion) -> str:
    """That of its memory, whoever's it is."""
    return identity(Memory(kind="question", text=question.learned_as, learned_from="verdict"))


def memory_of(db: sa.Connection, owner: str, question: GridQuestion) -> Memory:
    """It is made if there is none, and takes the column's type if it has one."""
    teaching = Teaching(heading="" if question.heading == question.text else question.heading)
    new = Memory(
        kind="question", text=question.learned_as, learned_from="verdict", teaching=teaching
    )
    if (memory := memories.with_identity(db, owner, "question", identity(new))) is None:
        insert(db, owner, memory := new, [Revision(change="created")])
    known = memory.teaching or teaching
    if question.type in (None, known.type):
        return memory
    return revise(db, owner, memory, {"teaching": known.model_copy(update={"type": question.type})})


def add_reviews(
    db: sa.Connection, owner: str, question: GridQuestion, new: Sequence[Review]
) -> None:
    memory = revise(db, owner, memory_of(db, owner, question), {"last_used_at": now()})
    reviews.add(db, owner, memory.id, new)


def keep_trial(
    db: sa.Connection, owner: str, tried: Memory, teaching: Teaching, outcome: str
) -> None:
    """Unless its guideline has been changed meanwhile, by a person or by an erasure."""
    for memory in memories.with_ids(db, owner, [tried.id]):
        if memory.teaching == tried.teaching and memory.uses >= tried.uses:
            teaching = teaching.model_copy(update={"tried_on": tried.uses})
            teaching.ruled_at = now() if outcome else teaching.ruled_at
            revise(db, owner, memory, {"teaching": teaching})
            if outcome:
                said = f"{outcome} It had {counted(tried.uses, 'review')}."
                memories.add_revision(
                    db, owner, memory.id, Revision(change="reworded", detail=said)
                )
