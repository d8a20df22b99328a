"""Quoted findings on one angle of a topic."""

import math
from collections import Counter

from pydantic import BaseModel

from planlearn.domain.plan import Claim, Outcome
from planlearn.domain.source import Passage, titles
from planlearn.models import prompts
from planlearn.steps.focus import Focus, focus_of
from planlearn.steps.shortlist import Sentence, shortlist
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.sentences import readable, sentences
from planlearn.text.words import counted, coverage, fitting, in_turns, terms

HITS = 30
TOPIC_HITS = 150
CORE_SECTIONS = 5


class Choice(BaseModel):
    numbers: list[int]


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

    def web_query(self) -> str:
        return (
            self.angle if terms(self.topic) <= terms(self.angle) else f"{self.topic} {self.angle}"
        )

    async def run(self, context: Context) -> Outcome | Miss:
        profile, query = context.profile, context.query(self._subject)
        on_topic = [hit.passage for hit in await context.shelf.search(self.topic, TOPIC_HITS)]
        best = on_topic[:HITS]
        known = terms(" ".join(f"{passage.caption} {passage.text}" for passage in best))
        if not profile.sentences and coverage(terms(self.topic), known) <= 0.5:
            nearest = f" The nearest are {titles(on_topic)}." if on_topic else ""
            return Miss(f"No source speaks of {self.topic}.{nearest}")
        focus = Focus() if profile.sentences else await focus_of(context.shelf, self.topic, best)
        chosen = await self._find(context, query, on_topic, focus)
        if not chosen and focus.word and terms(self.angle) <= terms(context.task):
            chosen = await self._find(context, query, on_topic, Focus())  # The user asked for it.
        if not chosen:
            return Miss("No source speaks of it.", "search again" if profile.sentences else "stop")
        sources = {sentence.passage.source for sentence in chosen}
        result = f"{counted(len(chosen), 'finding')} in {counted(len(sources), 'source')}"
        return Outcome(result=result, findings=[sentence.finding for sentence in chosen])

    @property
    def _subject(self) -> str:
        return f"{self.angle} ({self.topic})"

    async def _find(
        self, context: Context, query: str, on_topic: list[Passage], focus: Focus
    ) -> list[Sentence]:
        profile, shelf = context.profile, context.shelf
        angle = self.angle if query == self._subject else query
        # The topic's own words can drown out the angle, so the angle is searched for alone too.
        searches = [await shelf.search(words, HITS, naming=focus.word) for words in (query, angle)]
        hits = {hit.passage.id: hit.passage for hit in in_turns(searches)}
        # Few angles find anything on a narrow topic, so the topic's own section says more.
        is_the_core = focus.is_narrow and terms(self.topic) <= terms(angle)
        if is_the_core:
            hits |= {passage.id: passage for passage in on_topic[: 2 * HITS]}
        unread = [passage for passage in hits.values() if passage.id not in context.seen]
        context.seen.update(hits)
        found = _sentences(await shelf.widen(unread, profile.section_chars), on_topic)
        if profile.sentences:
            return await _choose(context, found[: profile.sentences], self._subject)
        # Offered a choice of sentences, a small model picks by position.
        limit = profile.findings * (CORE_SECTIONS if is_the_core else 1)
        return await shortlist(shelf, found, angle, context.task, limit)


def _sentences(passages: list[Passage], on_topic: list[Passage]) -> list[Sentence]:
    counts = Counter(passage.source for passage in on_topic)
    most = math.log1p(max(counts.values(), default=1))
    found = {
        text: Sentence(
            passage,
            Claim(text=text, evidence=[passage.cite(span)]),
            math.log1p(counts[passage.source]) / most,
        )
        for passage in passages
        for span in sentences(passage.text)
        if len(text := readable(span.of(passage.text))) > 15
    }
    return list(found.values())


async def _choose(context: Context, offered: list[Sentence], subject: str) -> list[Sentence]:
    if not offered:
        return []
    limit = context.profile.findings
    asked = {"subject": subject, "limit": limit}
    lines = []
    for before, sentence in zip([None, *offered], offered, strict=False):
        opens_section = before is None or before.passage != sentence.passage
        lines.append(f"({sentence.passage.caption}) " * opens_section + sentence.text)
    max_tokens = 20 + 5 * limit
    lines = fitting(
        lines, context.model.room(prompts.render("gather", sentences=[], **asked), max_tokens)
    )
    said = await context.model.ask(
        prompts.render("gather", sentences=lines, **asked), Choice, max_tokens
    )
    numbers = [number for number in dict.fromkeys(said.value.numbers) if 1 <= number <= len(lines)]
    return [offered[number - 1] for number in numbers[:limit]]
