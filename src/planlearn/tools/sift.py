"""A lookup that goes by sentences, for a small model.

A lookup reads a few passages whole. That misses a fact which lies further on, and one which the
model overlooks among the rest. Here code picks the nearest sentences from all passages on the
subject, and the model reads only those.
"""

from planlearn.core.plan import Outcome
from planlearn.core.sentences import readable, sentences
from planlearn.core.source import Passage
from planlearn.core.text import coverage, terms, words
from planlearn.library.shelf import Shelf
from planlearn.tools.candidates import WORDS_WEIGHT, Question, could_hold, find_candidates, focused
from planlearn.tools.lookup import SPEAKS_TO, Lookup, outcome_of, read_briefly
from planlearn.tools.records import bare
from planlearn.tools.tool import Context, Miss, titles

PASSAGES, SENTENCES = 8, 2


class Sift(Lookup):
    name = "sift"

    async def run(self, context: Context) -> Outcome | Miss:
        nearest = await self._nearest(context.shelf, context.query(self.web_query()))
        if isinstance(nearest, Miss):
            return Miss(nearest.observation)
        if not nearest:
            return Miss(f"No sentence on it holds {self.check().partition(',')[0]}.")
        answers = await read_briefly(context, self._question, nearest)
        if not answers:
            return Miss(f"It is not stated in {titles(nearest)}.")
        return await outcome_of(context, self._question, answers)

    async def is_promising(self, shelf: Shelf) -> bool:
        """Whether a sentence on the subject has the question's words. It costs no model call."""
        nearest = await self._nearest(shelf, self.web_query())
        topic = self._question.topic
        return not isinstance(nearest, Miss) and any(
            coverage(topic, terms(sentence.text)) >= SPEAKS_TO for sentence in nearest
        )

    @property
    def _question(self) -> Question:
        return Question(self.about.strip(), self.question, self.expects)

    async def _nearest(self, shelf: Shelf, query: str) -> list[Passage] | Miss:
        question = self._question
        candidates = await find_candidates(shelf, question, query)
        if isinstance(candidates, Miss):
            return candidates
        closest = [one for one in candidates if one.closeness == candidates[0].closeness]
        passages = [focused(one, question.about) for one in closest[:PASSAGES]]
        distinct = {
            tuple(words(span.of(passage.text))): passage.narrowed(span)
            for passage in passages
            for span in sentences(passage.text)
            if could_hold(question.expects, span.of(passage.text))
        }
        found = list(distinct.values())
        # A document's first sentence says what its subject is, though seldom in a question's words.
        opening = [one for one in found if one.start == one.section.start][:1]
        rest = [one for one in found if one not in opening]
        return opening + (await _ranked(shelf, question, rest))[:SENTENCES]


async def _ranked(shelf: Shelf, question: Question, found: list[Passage]) -> list[Passage]:
    vectors = await shelf.embed([bare(question), *(readable(one.text) for one in found)])
    cosines = [0.0] * len(found) if vectors is None else (vectors[1:] @ vectors[0]).tolist()
    worth = [
        cosine + WORDS_WEIGHT * coverage(question.topic, terms(one.text))
        for one, cosine in zip(found, cosines, strict=True)
    ]
    return [found[index] for index in sorted(range(len(found)), key=lambda index: -worth[index])]
