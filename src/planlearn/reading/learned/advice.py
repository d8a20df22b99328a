"""What a question's lesson has to say of the documents that are about to be read."""

import asyncio
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from planlearn.domain.reading import Question, Reading
from planlearn.domain.review import Teaching
from planlearn.domain.source import PAGE_CHARS, Passage
from planlearn.reading import ranking
from planlearn.reading.calibration import pooled
from planlearn.reading.documents import Subject
from planlearn.reading.learned.tutor import MOST_CHARS, Tutor
from planlearn.reading.ranking import Clause

if TYPE_CHECKING:
    from planlearn.reading.learned.lesson import Lesson

CLAUSES = 12
SCORE_SCALE = 10
"""Brings a ranker's scores to about the range of the ordinary ranking's."""
ELSEWHERE = 0.5
"""What is left of the ranker's agreement with an answer whose quote is not among its best three."""


@dataclass(frozen=True)
class Advice:
    question: Question
    """With its guideline and its examples."""
    clauses: list[Clause] | None = None
    """The likeliest first, if it has a ranker."""
    lesson: "Lesson | None" = None
    is_alone: bool = False
    """The ranker saw all that may be read, and that is too long to read whatever it says."""

    @property
    def chance(self) -> float | None:
        return self.clauses[0].learned if self.clauses else None

    @property
    def rules_out(self) -> bool:
        return self.is_alone and self.lesson is not None and self.lesson.rules_out(self.chance)

    @property
    def may_excerpt(self) -> bool:
        return self.is_alone and self.lesson is not None and self.lesson.may_excerpt

    def compared(self, reading: Reading) -> Reading:
        """For a reading that the ranker had no part in: surer if they agree."""
        if self.chance is None or not self.clauses or reading.missing == "unverified":
            return reading
        agreement = 1 - self.chance
        if reading.answer and reading.answer.text != "no":
            quoted = reading.answer.evidence[0]
            is_among = any(
                one.version == quoted.version
                and one.start < quoted.end
                and quoted.start < one.start + len(one.text)
                for one in (clause.passage for clause in self.clauses[:3])
            )
            agreement = self.chance * (1 if is_among else ELSEWHERE)
        sure = round(pooled(reading.confidence, agreement), 2)
        return reading.model_copy(update={"confidence": sure})

    def calibrated(self, reading: Reading) -> Reading:
        if not (self.lesson and self.lesson.calibration.guesses):
            return reading
        stated = reading.confidence
        sure = self.lesson.calibration.confidence(stated, is_blank=reading.answer is None)
        return reading.model_copy(update={"confidence": round(sure, 2), "uncalibrated": stated})


async def advise(tutor: Tutor | None, subject: Subject, question: Question, query: str) -> Advice:
    memory = await tutor.question(question.wording) if tutor and question.wording else None
    if not (tutor and memory):
        return Advice(question)
    teaching = memory.teaching or Teaching()
    guideline = " ".join(dict.fromkeys([question.guideline, teaching.guideline])).strip()
    question = question.model_copy(update={"guideline": guideline})
    if (lesson := await tutor.lesson(memory)) is None:
        return Advice(question)
    passages, is_alone = await _all_that_bears(subject, question, query)
    vectors = await tutor.vectors(passages)
    advice = Advice(question, None, lesson, is_alone)
    return await asyncio.to_thread(_ranked, advice, lesson, teaching, subject, passages, vectors)


async def _all_that_bears(
    subject: Subject, question: Question, query: str
) -> tuple[list[Passage], bool]:
    """Its own documents whole, and what a search finds in any others."""
    chars = sum(entry.chars for entry in subject.own)
    own = subject.own if chars <= MOST_CHARS else []
    passages = [one for entry in own for one in await subject.shelf.document(entry.id)]
    is_all = bool(own) and subject.is_complete and not subject.mentions
    if is_all and (subject.name or not await subject.has_more()):
        return passages, chars > PAGE_CHARS
    read = {entry.id for entry in own}
    found = await subject.passages(question, query, ranking.PASSAGES)
    return passages + [one for one in found if one.document_id not in read], False


def _ranked(
    advice: Advice,
    lesson: "Lesson",
    teaching: Teaching,
    subject: Subject,
    passages: list[Passage],
    vectors: dict[int, bytes],
) -> Advice:
    from planlearn.reading.learned.features import clauses_of
    from planlearn.reading.learned.lesson import nearest

    clauses, ranker = clauses_of(passages, vectors, lesson.asked), lesson.ranker
    if not clauses.places:
        return advice
    scores = ranker.scores(clauses) if ranker else clauses.prior
    likeliest = [int(index) for index in np.argsort(-scores, kind="stable")[:CLAUSES]]
    examples = [one for one in lesson.examples if teaching.shows_examples or one.note]
    shown = {"examples": nearest(examples, clauses.text(likeliest[0]))}
    advice = replace(advice, question=advice.question.model_copy(update=shown))
    if ranker is None:
        return advice
    shown_as = ranking.excerpts(likeliest, clauses.places, subject, advice.question)
    ranked = [
        Clause(passage, float(clauses.prior[n]), float(scores[n]) / SCORE_SCALE)
        for n, passage in shown_as
    ]
    if not lesson.cuts_both_ways:
        ranked = [replace(one, learned=ranker.chance(one.score * SCORE_SCALE)) for one in ranked]
    return replace(advice, clauses=ranked)
