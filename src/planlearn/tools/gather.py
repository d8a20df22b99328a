"""Quoted findings on one angle of a topic."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel

from planlearn import prompts
from planlearn.core.plan import Claim, Outcome
from planlearn.core.sentences import readable, sentences
from planlearn.core.source import Hit, Passage
from planlearn.core.text import counted, coverage, terms
from planlearn.tools.tool import Context, Miss, Tool, fitting, titles

HITS = 16
RELATED = 0.3
"""The least cosine between the angle and a sentence under its heading."""
REPEATS = 0.8
"""The cosine at which two sentences say the same."""
ADVICE_BONUS = 0.12
SAME_SOURCE_PENALTY = 0.04

_LEANS_ON_CONTEXT = re.compile(
    r"^(?:this|that|these|those|it|its|they|such|however|therefore|thus|hence|also|but|and|so|or|"
    r"for (?:example|instance)|in (?:this|that|these|such)|otherwise|instead|see|here|e\.g)\b"
    r"|\b(?:the following|above|below|this (?:section|document|chapter|page|pattern|case))\b"
    r"|<<|https?://|//|\|",
    re.IGNORECASE,
)
_ASKS_ADVICE = re.compile(
    r"\b(?:practices?|guid\w+|advi[cs]e|recommend\w*|tips|should|how (?:to|do))\b", re.I
)
_GIVES_ADVICE = re.compile(
    r"\b(?:must|should|always|never|prefer\w*|avoid|recommend\w*)\b|^(?:do|use)\b", re.I
)


class Choice(BaseModel):
    numbers: list[int]


@dataclass(frozen=True)
class _Sentence:
    passage: Passage
    finding: Claim
    passage_score: float


class Gather(Tool):
    """Collects quoted findings on one `angle` of a `topic`. The angle is a short heading."""

    name = "gather"
    gives = "findings"
    topic: str
    angle: str

    def label(self) -> str:
        return self.angle

    def check(self) -> str:
        return "a quoted finding on this angle"

    async def run(self, context: Context) -> Outcome | Miss:
        subject = f"{self.angle} ({self.topic})"
        query = context.query(subject)
        hits = await self._search(context, query)
        angle = self.angle if query == subject else query
        offered = await _shortlist(context, await _sentences(context, hits), angle)
        context.seen.update(hit.passage.id for hit in hits)
        chosen = await _choose(context, offered, subject) if offered else []
        if not chosen:
            nearest = f" The nearest are {titles(hit.passage for hit in hits)}." if hits else ""
            return Miss(f"No source speaks of it.{nearest}", "search again")
        sources = {sentence.passage.source for sentence in chosen}
        result = f"{counted(len(chosen), 'finding')} in {counted(len(sources), 'source')}"
        return Outcome(result=result, findings=[sentence.finding for sentence in chosen])

    async def _search(self, context: Context, query: str) -> list[Hit]:
        """Passages on the angle, provided that the library knows the topic at all."""
        on_topic = await context.shelf.search(self.topic, HITS)
        known = terms(" ".join(f"{hit.passage.caption} {hit.passage.text}" for hit in on_topic))
        if terms(self.topic) and coverage(terms(self.topic), known) <= 0.5:
            return []
        limit = HITS * (2 if context.profile.section_chars else 1)
        hits = await context.shelf.search(query, limit // 2)
        if len(context.queries) == 1:  # The topic's own words can drown out the angle.
            hits += await context.shelf.search(self.angle, limit // 2)
        return list(
            {hit.passage.id: hit for hit in hits if hit.passage.id not in context.seen}.values()
        )


async def _sentences(context: Context, hits: list[Hit]) -> list[_Sentence]:
    scores = {hit.passage.id: hit.score for hit in hits}
    passages = await context.shelf.widen(
        [hit.passage for hit in hits], context.profile.section_chars
    )
    found = {
        text: _Sentence(
            passage, Claim(text=text, evidence=[passage.cite(span)]), scores[passage.id]
        )
        for passage in passages
        for span in sentences(passage.text)
        if _stands_alone(
            text := readable(span.of(passage.text)), strict=not context.profile.section_chars
        )
    }
    return list(found.values())


def _stands_alone(text: str, *, strict: bool) -> bool:
    """A model that sees whole sections can judge a fragment; a small one gets whole statements."""
    if not strict:
        return len(text) > 15
    whole = (
        30 <= len(text) <= 280 and text.rstrip("\"'”)`")[-1:] in ".!。" and not text[0].islower()
    )
    return whole and not _LEANS_ON_CONTEXT.search(text)


async def _shortlist(context: Context, found: list[_Sentence], angle: str) -> list[_Sentence]:
    """The sentences to show the model: on the angle, not repeating each other, from many
    sources."""
    limit = context.profile.sentences
    if context.profile.section_chars or not found:
        return found[:limit]
    texts = [f"{sentence.passage.heading}: {sentence.finding.text}" for sentence in found]
    vectors = await context.shelf.embed([angle, *texts])
    if vectors is None:
        likeness = np.eye(len(found), dtype=np.float32)
        relevance = np.array([coverage(terms(angle), terms(text)) for text in texts])
    else:
        likeness, relevance = vectors[1:] @ vectors[1:].T, vectors[1:] @ vectors[0]
    bonus = ADVICE_BONUS if _ASKS_ADVICE.search(context.task) else 0.0
    worth = {
        index: relevance[index]
        + sentence.passage_score / 2
        + bonus * bool(_GIVES_ADVICE.search(sentence.finding.text))
        for index, sentence in enumerate(found)
        if relevance[index] >= RELATED
    }
    chosen: list[_Sentence] = []
    while worth and len(chosen) < limit:
        used = Counter(sentence.passage.source for sentence in chosen)
        best = max(
            worth, key=lambda i: worth[i] - SAME_SOURCE_PENALTY * used[found[i].passage.source]
        )
        chosen.append(found[best])
        worth = {index: value for index, value in worth.items() if likeness[best, index] < REPEATS}
    return chosen


async def _choose(context: Context, offered: list[_Sentence], subject: str) -> list[_Sentence]:
    limit = context.profile.findings
    asked = {"subject": subject, "limit": limit}
    lines = []
    for before, sentence in zip([None, *offered], offered, strict=False):
        new_section = context.profile.section_chars and (
            not before or before.passage != sentence.passage
        )
        lines.append(f"({sentence.passage.caption}) " * bool(new_section) + sentence.finding.text)
    max_tokens = 20 + 5 * limit
    lines = fitting(
        lines, context.model.room(prompts.render("gather", sentences=[], **asked), max_tokens)
    )
    said = await context.model.ask(
        prompts.render("gather", sentences=lines, **asked), Choice, max_tokens
    )
    numbers = [number for number in dict.fromkeys(said.value.numbers) if 1 <= number <= len(lines)]
    return [offered[number - 1] for number in numbers[:limit]]
