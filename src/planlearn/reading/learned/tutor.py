"""Keeps each question's lesson in step with its reviews. A cell never waits for a newer one."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import sqlalchemy as sa

from planlearn.concurrency import cancel_all
from planlearn.domain.figure import Line
from planlearn.domain.memory import Memory
from planlearn.domain.review import Review, Teaching, essence, slots_in, wording_of
from planlearn.domain.source import Passage, Scope
from planlearn.library.index import Index
from planlearn.store import documents, memories, passages, pools, reviews, sources, vectors
from planlearn.store.database import Store
from planlearn.text.typed import AMOUNTS

if TYPE_CHECKING:
    from planlearn.reading.learned.lesson import Lesson

MOST_STUDIED, MOST_CHARS = 60, 4 * 10**6
"""The newest reviews whose documents a ranker is fitted to. More gain nothing that shows."""
DOCUMENTS_A_REVIEW = 8
LESSONS_KEPT, LINES_KEPT = 200, 12


@dataclass(frozen=True)
class _Fitting:
    reviews: frozenset[str]
    task: "asyncio.Task[Lesson]"


@dataclass
class Lessons:
    """Those of one process, by their questions' ids."""

    store: Store
    index: Index
    embedder: str
    _newest: dict[str, _Fitting] = field(default_factory=dict)
    _ready: dict[str, _Fitting] = field(default_factory=dict)

    async def of(self, owner: str, question: Memory, *, wait: bool) -> "Lesson | None":
        """Unless told to `wait`, the last one serves while the next is fitted, so long as none of
        its reviews has been taken back."""
        if not (ids := await self.store.read(reviews.ids_of, owner, question.id)):
            return None
        ids |= {(question.teaching or Teaching()).type}  # It is fitted to that, too.
        newest = self._newest.pop(question.id, None)
        if newest and newest.task.done():
            if newest.task.cancelled() or newest.task.exception():
                newest = None
            else:
                self._ready[question.id] = newest
        ready = self._ready.get(question.id)
        may_lag = ready is not None and ready.reviews <= ids and not wait
        if not newest or (newest.reviews != ids and (newest.task.done() or not may_lag)):
            newest = _Fitting(ids, asyncio.create_task(self.fit(owner, question)))
        self._keep(question.id, newest)
        return await asyncio.shield((ready if ready and may_lag else newest).task)

    async def fit(self, owner: str, question: Memory, first: int | None = None) -> "Lesson":
        """From all of its reviews, or from the `first` so many."""
        from planlearn.reading.learned.features import Asked  # They import scikit-learn.
        from planlearn.reading.learned.lesson import study

        teaching = question.teaching or Teaching()
        text = f"{teaching.heading}. {wording_of(question.text)}".replace("{}", "").lstrip(". ")
        embedded = await self.index.embed([text])
        asked = Asked(text, teaching.type, None if embedded is None else embedded[0])
        found = await self.store.read(_material, owner, question, self.embedder, first)
        return await asyncio.to_thread(study, asked, *found)

    async def close(self) -> None:
        await cancel_all(one.task for one in self._newest.values())

    def _keep(self, question_id: str, fitting: _Fitting) -> None:
        self._newest[question_id] = fitting
        for oldest in list(self._newest)[:-LESSONS_KEPT]:
            del self._newest[oldest]
            self._ready.pop(oldest, None)


@dataclass(frozen=True)
class Tutor:
    """One user's questions, and what they have learned."""

    lessons: Lessons
    owner: str

    async def questions(self) -> list[Memory]:
        every = await self.lessons.store.read(memories.of_owner, self.owner, "question")
        return [one for one in every if one.is_live]

    async def question(self, text: str) -> Memory | None:
        wanted = wording_of(text)
        return next((one for one in await self.questions() if wording_of(one.text) == wanted), None)

    async def lesson(self, question: Memory, *, wait: bool = False) -> "Lesson | None":
        return await self.lessons.of(self.owner, question, wait=wait)

    async def lines(self) -> dict[str, list[Line]]:
        """What reports have been confirmed to call a figure, by its essence. Newest first."""
        taught = [one for one in await self.questions() if one.teaching]
        ids = [one.id for one in taught if one.teaching and one.teaching.type in AMOUNTS]
        every = [
            one for key in ids for one in await self.lessons.store.read(reviews.of_question, key)
        ]
        known = defaultdict[str, list[Line]](list)
        for review in sorted(every, key=lambda one: one.at, reverse=True):
            for words, line in review.lines.items():
                known[essence(words)] += [line] * (line not in known[essence(words)])
        return {words: lines[:LINES_KEPT] for words, lines in known.items()}

    async def vectors(self, of: Sequence[Passage]) -> dict[int, bytes]:
        ids = {passage.document_id for passage in of}
        return await self.lessons.store.read(vectors.of_documents, ids, self.lessons.embedder)


def _material(
    db: sa.Connection, owner: str, question: Memory, embedder: str, first: int | None
) -> tuple[list[Review], dict[str, list[Passage]], dict[int, bytes], set[str]]:
    """Of two reviews of the same documents, the newer stands. Each is studied in the library that
    it was made in. Last come the ids of those that are other people's."""
    teachers = pools.teachers(db, owner, question.id)
    pooled = [
        (one, whose) for key, whose in teachers.items() for one in reviews.of_question(db, key)
    ]
    owners = {one.id: whose for one, whose in pooled}
    every = sorted((one for one, _ in pooled), key=lambda one: one.at)[:first]
    newest = {(one.task, *(one.contents or [one.row])): one for one in every}
    standing = sorted(newest.values(), key=lambda one: one.at)
    libraries = {whose: _by_contents(db, whose) for whose in teachers.values()}
    read, chars = dict[str, list[Passage]](), 0
    for review in reversed(standing if _has_one_place(question.text, standing) else []):
        held = libraries[whose := owners[review.id]]
        own = [held[one] for one in review.contents if one in held]
        if len(read) < MOST_STUDIED and chars < MOST_CHARS and len(own) == len(review.contents) > 0:
            ids = documents.ids_within(db, Scope.of(whose, own), DOCUMENTS_A_REVIEW)
            read[review.id] = [one for key in ids for one in passages.of_document(db, whose, key)]
            chars += sum(len(passage.text) for passage in read[review.id])
    ids = sorted({passage.document_id for some in read.values() for passage in some})
    lent = {key for key, whose in owners.items() if whose != owner}
    return standing, read, vectors.of_documents(db, ids, embedder), lent


def _by_contents(db: sa.Connection, owner: str) -> dict[str, str]:
    files = (one for whose in Scope(owner).owners for one in sources.files(db, whose).items())
    return {file.hash: key for key, file in files if file.state == "read"}


def _has_one_place(question: str, standing: Sequence[Review]) -> bool:
    """In a document, whichever row asks. "The fee in {year}" has one for each year, and a ranker,
    which knows nothing of the row, would give them all the same."""
    read = [tuple(one.contents) for one in standing if one.contents]
    return slots_in(question) < 2 and 2 * len(set(read)) > len(read)
