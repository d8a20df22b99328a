"""One fact about one thing, as a span of a source."""

import re
from dataclasses import replace
from datetime import date
from itertools import groupby

from pydantic import BaseModel

from planlearn import prompts
from planlearn.core.names import Closeness, names_in
from planlearn.core.plan import Claim, Outcome
from planlearn.core.sentences import readable, sentences
from planlearn.core.source import Passage
from planlearn.core.text import coverage, terms
from planlearn.core.values import Expects
from planlearn.tools.candidates import Candidate, Question, find_candidates, focused
from planlearn.tools.corrected import as_corrected
from planlearn.tools.digest import PASSAGES, digest
from planlearn.tools.grounding import Found, ground
from planlearn.tools.records import as_asked_of, by_sentence, is_as_near, written_on
from planlearn.tools.sameness import in_the_words_of, is_same
from planlearn.tools.tool import Context, Miss, Then, Tool, fitting, titles

DOUBT = 0.2
"""A small model that gave "unknown" this much probability was guessing, unless the sentence that
it answered from has the question's own words."""
SPEAKS_TO = 0.6
"""The share of a question's words that a sentence has when it speaks to it."""

_TYPES: dict[Expects, str] = {"yes_no": "yes or no", "text": "a phrase"}


class Reading(BaseModel):
    answer: str


class Entry(BaseModel):
    text_number: int
    quote: str = ""
    answer: str


class Readings(BaseModel):
    entries: list[Entry]


class Lookup(Tool):
    """Finds one fact and quotes it. `about` is the name of the one thing that `question` asks
    about, or "" if there is none. `expects` is the type of the answer."""

    name = "lookup"
    about: str
    question: str
    expects: Expects = "text"

    def label(self) -> str:
        return self.question

    def check(self) -> str:
        return f"{_TYPES.get(self.expects, f'a {self.expects}')}, with a quote that states it"

    def web_query(self) -> str:
        named = self.about.lower() in self.question.lower()
        return self.question if named else f"{self.about} {self.question}"

    async def run(self, context: Context) -> Outcome | Miss:
        question = Question(self.about.strip(), self.question, self.expects)
        query = context.query(self.web_query())
        in_one_document = context.shelf.scope.document_id is not None
        if question.is_involved and not context.profile.reasons and not in_one_document:
            return await _from_digest(context, question, query)
        candidates = await find_candidates(context.shelf, question, query)
        if isinstance(candidates, Miss):
            return candidates
        if context.profile.passages == 1:
            on_it = titles(found.passage for found in candidates)
            candidates = await by_sentence(context.shelf, question, candidates, context.corrections)
            if on_it and not candidates:
                return Miss(f"It is not stated in {on_it}.")
        unread = [found for found in candidates if found.passage.id not in context.seen]
        # Other words can find other passages, but a small model only says the question again.
        spent: Then = "search again" if context.profile.reasons else "stop"
        if not unread:
            return Miss(f"No passage on it holds {self.check().partition(',')[0]}.", spent)
        batch = unread[: context.profile.passages]
        answers = await _read(context, question, batch)
        unread = [found for found in unread if found.passage.id not in context.seen]
        if not answers:
            read = titles(found.passage for found in candidates if found.passage.id in context.seen)
            return Miss(f"It is not stated in {read}.", "read on" if unread else spent)
        rivals = [found for found in unread if _may_disagree(found, batch[0], question, answers[0])]
        if rivals:
            answers += await _read(context, question, rivals[: context.profile.passages])
        return await outcome_of(context, question, answers)


async def _read(context: Context, question: Question, batch: list[Candidate]) -> list[Found]:
    if context.profile.passages == 1:
        is_first = not context.seen
        context.seen.add(batch[0].passage.id)
        if found := as_corrected(question, batch[0].passage, context.corrections):
            return [found]
        if is_first and (found := await _by_shortcut(context, question, batch[0])):
            return [found]
        if excerpts := list(batch[0].excerpts):
            return await read_briefly(context, as_asked_of(question, excerpts), excerpts)
        return await read_briefly(context, question, [focused(batch[0], question.about)])
    wide = await context.shelf.widen(
        [found.passage for found in batch], context.profile.section_chars
    )
    context.seen.update(found.passage.id for found in batch)
    return await _read_many(context, question, wide)


async def _by_shortcut(context: Context, question: Question, best: Candidate) -> Found | None:
    """Only in a passage that is filed under the subject, so that the value is no neighbour's."""
    shortcuts, passage = context.shortcuts, best.passage
    if shortcuts is None or best.closeness < Closeness.FILED_UNDER:
        return None
    read = await shortcuts.read(question.text, question.about, question.expects, passage)
    found = read and ground(question, read[1].value, passage, quote=read[1].sentence)
    if read and found:
        shortcuts.take(read[0])
    return found


async def _from_digest(context: Context, question: Question, query: str) -> Outcome | Miss:
    best = [hit.passage for hit in await context.shelf.search(query, PASSAGES)]
    if not best:
        return Miss("No passage matches.")
    excerpts = await digest(context.shelf, question.text, best)
    there = terms(" ".join(f"{passage.caption} {passage.text}" for passage in best + excerpts))
    # The names and years say which thing is meant, and may be in any of the passages.
    for mention in [*names_in(question.text), *question.years]:
        if terms(mention) and coverage(terms(mention), there) <= 0.5:
            return Miss(f"No source on it mentions {mention}. The nearest are {titles(best)}.")
    undated = replace(question, any_period=True)
    answers = await read_briefly(context, undated, excerpts)
    return (
        await outcome_of(context, question, answers)
        if answers
        else Miss(f"It is not stated in {titles(best)}.")
    )


async def read_briefly(
    context: Context, question: Question, passages: list[Passage]
) -> list[Found]:
    prompt = "lookup_yes_no" if question.expects == "yes_no" else "lookup"
    max_tokens = 120 if question.expects in ("list", "text") else 60
    room = context.model.room(prompts.render(prompt, text="", question=question.text), max_tokens)
    lines = [
        f"{caption}: " + " ".join(_readable(passage) for passage in group)
        for caption, group in groupby(passages, lambda passage: passage.caption)
    ]
    shown, asked = "\n".join(fitting(lines, room)), question.wording or question.text
    messages = prompts.render(prompt, text=shown, question=asked)
    said = await context.model.ask(messages, Reading, max_tokens, with_odds=True)
    answer, doubtful = said.value.answer, said.odds.get("unknown", 0.0) >= DOUBT
    if answer.lower() == "unknown":
        return []
    nearest = sorted(passages, key=lambda passage: -coverage(question.topic, terms(passage.text)))
    found = next(filter(None, (ground(question, answer, passage) for passage in nearest)), None)
    if not found and not doubtful and question.expects == "text":
        reworded = await in_the_words_of(context, answer, nearest[0])
        found = ground(question, reworded, nearest[0]) if reworded else None
    return [found] if found and (not doubtful or _has_its_words(question, found)) else []


def _has_its_words(question: Question, found: Found) -> bool:
    asked = question.topic - terms(found.evidence[0].title)
    return any(coverage(asked, terms(one.quote)) >= SPEAKS_TO for one in found.evidence)


async def _read_many(context: Context, question: Question, passages: list[Passage]) -> list[Found]:
    asked = {
        "question": question.text,
        "expects": question.expects,
        "corrections": context.corrections,
    }
    max_tokens = context.profile.writing_tokens // 2
    room = context.model.room(prompts.render("lookup_many", texts=[], **asked), max_tokens)
    texts = fitting([f"{passage.caption}: {_readable(passage)}" for passage in passages], room)
    context.seen.difference_update(passage.id for passage in passages[len(texts) :])
    messages = prompts.render("lookup_many", texts=texts, **asked)
    entries = (await context.model.ask(messages, Readings, max_tokens)).value.entries
    grounded = (
        ground(question, entry.answer, passages[entry.text_number - 1], entry.quote)
        for entry in entries
        if 1 <= entry.text_number <= len(texts)
    )
    return [found for found in grounded if found]


def _readable(passage: Passage) -> str:
    return "\n".join(map(readable, passage.text.split("\n" if passage.header else "\n\n")))


def _may_disagree(candidate: Candidate, read: Candidate, question: Question, found: Found) -> bool:
    """Whether another file on the same subject speaks to the question without this answer."""
    passage = candidate.passage
    is_its_own = candidate.excerpts or candidate.closeness >= Closeness.FILED_UNDER
    if not is_its_own or passage.source == found.evidence[0].source:
        return False
    states = re.compile(rf"(?<![\w-])(?<!not ){re.escape(found.value)}(?!\w)").search
    if is_as_near(candidate, read):
        said = readable(" ".join(excerpt.text for excerpt in candidate.excerpts))
        return not states(said) and readable(found.evidence[0].quote) not in said
    return any(
        coverage(question.topic, terms(text)) >= SPEAKS_TO and not states(readable(text))
        for text in (span.of(passage.text) for span in sentences(passage.text))
    )


async def outcome_of(context: Context, question: Question, answers: list[Found]) -> Outcome:
    distinct: list[Found] = []
    for found in answers:
        in_sources = {other.evidence[0].source for other in distinct}
        if found.evidence[0].source not in in_sources and not any(
            [await is_same(context, found.value, other.value) for other in distinct]
        ):
            distinct.append(found)
    best = distinct[0]
    if len(distinct) == 1:
        finding = Claim(text=f"{question.text} {best.value}", evidence=best.evidence)
        return Outcome(result=best.value, items=best.items, findings=[finding])
    dated = all(map(_written, distinct))
    if dated:
        distinct.sort(key=lambda found: _written(found) or date.min, reverse=True)
    findings = [
        Claim(text=f"{question.text} {found.value}, says {_origin(found)}", evidence=found.evidence)
        for found in distinct
    ]
    note = f"The sources disagree. The {'newest' if dated else 'best match'} is given first."
    best = distinct[0]
    return Outcome(result=best.value, items=best.items, findings=findings, notes=[note])


def _written(found: Found) -> date | None:
    evidence = found.evidence[0]
    return written_on(evidence.dated, f"{evidence.title} {evidence.source}")


def _origin(found: Found) -> str:
    evidence = found.evidence[0]
    return f"“{evidence.title}” ({evidence.dated.isoformat() if evidence.dated else 'undated'})"
