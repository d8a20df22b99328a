"""A user's memory as JSON Lines: each memory whole, with its record and its history."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel, Field, ValidationError, model_validator

from planlearn.domain.memory import MAX_MEMORY_CHARS, Memory, Outing, Revision
from planlearn.domain.run import Run
from planlearn.domain.stamps import new_id
from planlearn.errors import UsageError
from planlearn.memory.identity import identity
from planlearn.memory.record import insert
from planlearn.store import adopted, memories, outings, runs
from planlearn.text.words import terms

FORMAT = 1
MAX_BYTES = 100 * 10**6
CONFLICTS_NAMED = 50
_STATED = ("fact", "preference")


class Exported(Memory):
    format: int = FORMAT
    history: list[Revision] = []
    outings: list[Outing] = []

    @model_validator(mode="before")
    @classmethod
    def _without_a_shortcut(cls, row: Any) -> Any:
        """A file may hold a lesson by which code once read values. It comes in retired."""
        if isinstance(row, dict) and row.get("shortcut"):
            return row | {"status": "retired", "expires_at": row.get("created_at")}
        return row


class Conflict(BaseModel):
    imported: str
    yours: str


class Imported(BaseModel):
    added: int = 0
    known: int = Field(default=0, description="Those that you had in the same words.")
    conflicts: list[Conflict] = Field(
        default=[], description="The first few that were added and may contradict one of yours."
    )


def exported(db: sa.Connection, owner: str) -> list[Exported]:
    """Oldest first."""
    return [
        Exported(
            **dict(memory),
            history=memories.history(db, memory.id),
            outings=outings.of_memory(db, memory.id),
        )
        for memory in reversed(memories.of_owner(db, owner))
    ]


def as_lines(rows: Iterable[Exported]) -> str:
    return "".join(f"{row.model_dump_json()}\n" for row in rows)


def read_lines(text: str) -> Iterator[Exported]:
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            row = Exported.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            problem = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
        else:
            if not (problem := _problem(row)):
                yield row
                continue
        raise UsageError(f"Line {number} is not a memory ({problem}). Nothing was imported.")


def bring_in(db: sa.Connection, owner: str, rows: Iterable[Exported]) -> Imported:
    """A memory that the user has already stays as it is, so a file can be imported twice. Nothing
    is replaced: of two that may disagree both are kept, and the user is told."""
    result, stated = Imported(), _Stated(memories.of_owner(db, owner))
    for row in rows:
        memory = Memory.model_validate(row.model_dump())
        if memories.with_identity(db, owner, memory.kind, identity(memory)):
            result.known += 1
            continue
        if len(result.conflicts) < CONFLICTS_NAMED and (yours := stated.nearest(memory)):
            result.conflicts.append(Conflict(imported=memory.text, yours=yours.text))
        if (
            not memory.id.isalnum()
            or len(memory.id) != len(new_id())
            or memories.is_taken(db, memory.id)
        ):
            memory.id = new_id()
        insert(db, owner, memory, [*row.history, Revision(change="imported")])
        for outing in row.outings:
            outings.add(db, owner, memory.id, outing)
        result.added += 1
    return result


def adopt(
    db: sa.Connection, owner: str, facts: Mapping[int, Memory], turns: Iterable[Run]
) -> tuple[Imported, int]:
    """What another memory layer kept, with its facts by their numbers there. Each comes once, so
    what is forgotten or changed here stays so. Gives the number of turns that were new, too."""
    taken, fresh = adopted.marks(db, owner), dict[str, Exported]()
    for number, fact in facts.items():
        made = fact.created_at.isoformat()  # The mark of one whose number was not kept.
        if taken.isdisjoint([made, mark := f"{made} {number}"]):
            fresh[mark] = Exported(**dict(fact))
    new = [run for run in turns if run.id not in taken and runs.epoch_of(db, run.id) is None]
    for run in new:
        runs.create(db, owner, run)
    adopted.add(db, owner, [*fresh, *(run.id for run in new)])
    result = bring_in(db, owner, fresh.values())
    result.known += len(facts) - len(fresh)
    return result, len(new)


class _Stated:
    """A user's facts and preferences, by their words. An import asks no model, so this only
    points at pairs for the user to judge."""

    def __init__(self, everything: Iterable[Memory]) -> None:
        self._by_id = {one.id: one for one in everything if one.kind in _STATED and one.is_live}
        self._having = defaultdict[str, list[str]](list)
        for memory in self._by_id.values():
            for term in terms(memory.text):
                self._having[term].append(memory.id)

    def nearest(self, memory: Memory) -> Memory | None:
        """Another version of it, or the one that has most of its words, and about half."""
        if memory.kind not in _STATED or not memory.is_live or not self._by_id:
            return None
        own = terms(memory.text)
        shared = Counter(key for term in own for key in self._having.get(term, ()))
        near = [key for key, count in shared.most_common(1) if 2 * count >= len(own) - 1]
        return next(filter(None, map(self._by_id.get, [memory.id, *near])), None)


def _problem(row: Exported) -> str:
    if row.format > FORMAT:
        return f"its format is {row.format}, from a newer planlearn"
    if not row.text.strip() or len(row.text) > 2 * MAX_MEMORY_CHARS:
        return "its text is empty or too long"
    if row.pattern and row.kind != "pattern":
        return f"it has parts that a {row.kind} does not"
    return ""
