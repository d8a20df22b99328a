"""Fills a user with more memories than there is time to embed.

Each is made from a template and stored with its real cues. The oldest thousand are really embedded.
Every other vector is a random blend of three of those, so the vectors crowd together as real ones
do, and cost as much to search.
"""

import random
from collections.abc import Iterator
from datetime import timedelta

import numpy as np
import sqlalchemy as sa

from planlearn.app import Workspace
from planlearn.domain.stamps import now
from planlearn.memory.edits import stated
from planlearn.memory.identity import cues_of, identity
from planlearn.store import schema
from planlearn.text.words import word_set

OLDEST = "I keep two hives of bees on the roof"
EMBEDDED, ROWS_A_COMMIT = 1000, 500
THINGS = sorted(
    word_set(
        """boiler invoice passport garden bicycle lease printer mortgage dentist firewall recipe
        piano warehouse pension laptop ferry kitchen contract insurance telescope"""
    )
)
PLACES = sorted(word_set("Lisbon Hamburg Dublin Osaka Nairobi Quito Tartu Perth Leeds Austin"))
EVENTS = ["was checked", "needs renewing", "went missing", "costs too much", "is on order"]


def statement(number: int) -> str:
    """A third each of plain facts, facts that define a name, and standing preferences."""
    thing, place, event = map(random.Random(number).choice, (THINGS, PLACES, EVENTS))
    return [
        f"The {thing} from {place} {event} in week {number}",
        f"Our {thing} for site {number} is {place} Supplies",
        f"Always mention {thing} rule {number} for {place}",
    ][number % 3]


def question(number: int) -> str:
    thing, place = map(random.Random(-number).choice, (THINGS, PLACES))
    return f"What do you know about the {thing} in {place}, and what should I do next?"


async def fill(user: Workspace, count: int, embedded: int = EMBEDDED) -> None:
    await user.app.index.load(user.app.report)
    texts = [OLDEST, *map(statement, range(1, count))]
    real = await user.app.index.embed([text.casefold() for text in texts[:embedded]])
    await store(user, texts, _with_blends(real))


async def store(user: Workspace, texts: list[str], vectors: Iterator[np.ndarray]) -> None:
    """Oldest first."""
    began = now() - timedelta(seconds=len(texts))

    def insert(db: sa.Connection, owner: str, start: int) -> None:
        memories, cues = [], []
        for number, text in enumerate(texts[start : start + ROWS_A_COMMIT], start):
            memory = stated(text, "preference" if text.startswith("Always") else "fact")
            memory.created_at = memory.stated_at = began + timedelta(seconds=number)
            (cue,) = cues_of(memory)
            own = {"owner": owner, "identity": identity(memory)}
            memories.append(memory.model_dump(exclude={"strength"}) | own)
            embedded = {"embedder": user.app.settings.embedder, "vector": next(vectors).tobytes()}
            parent = {"owner": owner, "memory_id": memory.id, "kind": memory.kind}
            cues.append(cue._asdict() | parent | embedded)
        db.execute(schema.memories.insert(), memories)
        db.execute(schema.cues.insert(), cues)

    for start in range(0, len(texts), ROWS_A_COMMIT):
        await user.app.store.write(insert, user.owner, start)


def _with_blends(real: np.ndarray) -> Iterator[np.ndarray]:
    yield from real
    chance = np.random.default_rng(0)
    while True:
        blend = chance.dirichlet([0.5] * 3) @ real[chance.integers(1, len(real), 3)]
        yield (blend / np.linalg.norm(blend)).astype(np.float32)
