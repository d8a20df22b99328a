"""What a small model is shown of a subject's records: its contracts, letters and forms.

An article on a subject opens with what matters. A record has the fact anywhere, in words of its
own, among figures that look like it, and a later record may overrule it. So code picks the
sentences that are nearest in meaning to the question, and puts the newest record first.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from planlearn.core.names import Closeness, name_terms, without_qualifier
from planlearn.core.run import Correction
from planlearn.core.sentences import Span, readable, sentences
from planlearn.core.source import Passage
from planlearn.core.text import coverage, is_english, one_line, terms
from planlearn.core.values import find_dates, find_years
from planlearn.library.shelf import Shelf
from planlearn.tools.candidates import REFERS_BACK, WORDS_WEIGHT, Candidate, Question, could_hold

PASSAGES, SENTENCES = 16, 3
OFF_THE_POINT = 0.35
"""A sentence that is less near than this is not read: a model would only guess from it."""
AS_NEAR = 0.2
"""One that is within this of the nearest may be saying the same thing."""
ON_THE_POINT = 0.55
"""And so may one that is this near, though another has the question's very words."""
FEW_SOURCES = 10


async def by_sentence(
    shelf: Shelf, question: Question, candidates: list[Candidate], corrections: Sequence[Correction]
) -> list[Candidate]:
    """The candidates, with the records among them cut down, thinned out and put in order."""
    records = [found for found in candidates if _is_a_record(found, question, shelf)]
    if not records or not is_english(question.text):  # The embedder knows only English.
        return candidates
    spans = [(found, _telling(found.passage, question)) for found in records[:PASSAGES]]
    texts = [readable(span.of(found.passage.text)) for found, held in spans for span in held]
    models = [bare(question), *(one.quote for one in corrections if one.quote)]
    if (vectors := await shelf.embed([*models, *texts])) is None:
        return candidates
    cosines = (vectors[len(models) :] @ vectors[: len(models)].T).max(axis=1).tolist()
    worths = (
        cosine + WORDS_WEIGHT * coverage(terms(models[0]), terms(text))
        for text, cosine in zip(texts, cosines, strict=True)
    )
    cut = [_cut_down(found, {span: next(worths) for span in held}) for found, held in spans]
    kept = [found for found in cut if found.excerpts]
    best = max((found.nearness for found in kept), default=0)
    kept.sort(key=lambda found: _order(found, best), reverse=True)
    start = candidates.index(records[0])
    return [*candidates[:start], *kept, *(one for one in candidates[start:] if one not in records)]


def is_as_near(rival: Candidate, first: Candidate) -> bool:
    return bool(rival.excerpts and first.excerpts) and _keeps_up(rival, first.nearness)


def as_asked_of(question: Question, excerpts: Sequence[Passage]) -> Question:
    """Code holds an answer to its year. A model that is asked for a year which it cannot see in
    the text takes that to be missing."""
    if question.years & find_years(" ".join(f"{one.caption} {one.text}" for one in excerpts)):
        return question
    return replace(question, wording=_without(question.years, question.text))


def written_on(passage_date: date | None, name: str) -> date | None:
    """A document's own date, or else the start of the year in its name."""
    years = find_years(name)
    return passage_date or (date(int(max(years)), 1, 1) if years else None)


def _is_a_record(found: Candidate, question: Question, shelf: Shelf) -> bool:
    if question.about:
        is_filed = found.closeness == Closeness.FILED_UNDER
        return is_filed and not _is_an_article(found.passage, question.about)
    scope = shelf.scope  # With no subject named, a few chosen files are all on the one meant.
    return scope.document_id is None and 0 < len(scope.source_ids or ()) <= FEW_SOURCES


def _is_an_article(passage: Passage, about: str) -> bool:
    """Under a shorter form of the name; or under a longer one, opening with what its subject is."""
    opens = not (passage.heading or passage.dated) and passage.start == passage.section.start
    first = "".join(span.of(passage.text) for span in sentences(passage.text)[:1])
    says_what_it_is = re.search(r" (?:is|was) (?:an?|the) ", readable(first))
    is_shorter = name_terms(without_qualifier(passage.title)) <= name_terms(about)
    return is_shorter or (opens and bool(says_what_it_is))


def _telling(passage: Passage, question: Question) -> list[Span]:
    """Its sentences that could hold the answer, but for its title."""

    def holds(text: str) -> bool:
        fits = (
            find_dates(text) if question.expects == "date" else could_hold(question.expects, text)
        )
        return bool(fits) and one_line(text) != passage.title

    spans = sentences(passage.text)
    return [span for span in spans if holds(span.of(passage.text))]


def bare(question: Question) -> str:
    """With its name or its year in it, a question is nearest to whatever repeats those."""
    text = _without([question.about, *question.years], question.text)
    if not question.about:
        return text
    return re.sub(
        rf"{re.escape(question.about)}(['’]s)?", lambda own: "its" if own[1] else "it", text
    )


def _without(words: Iterable[str], text: str) -> str:
    for word in filter(None, words):
        text = re.sub(rf" (?:of|for|with|at|in|from) {re.escape(word)}(?!\w|['’])", "", text)
    return text


def _cut_down(found: Candidate, worth: dict[Span, float]) -> Candidate:
    passage, best = found.passage, max(worth.values(), default=0)
    near = [span for span in worth if worth[span] >= max(best - AS_NEAR, OFF_THE_POINT)]
    everything, excerpts = sentences(passage.text), list[Span]()
    for span in sorted(sorted(near, key=lambda span: -worth[span])[:SENTENCES]):
        before = everything[max(everything.index(span) - 1, 0)]
        start = before.start if REFERS_BACK.match(span.of(passage.text)) else span.start
        if excerpts and excerpts[-1].end >= min(start, before.end):
            start = excerpts.pop().start
        excerpts.append(Span(start, span.end))
    return replace(found, excerpts=tuple(map(passage.narrowed, excerpts)), nearness=best)


def _order(found: Candidate, best: float) -> tuple[bool, date, float]:
    passage, is_near = found.passage, _keeps_up(found, best)
    written = written_on(passage.dated, f"{passage.title} {passage.source}") if is_near else None
    return is_near, written or date.min, found.nearness


def _keeps_up(found: Candidate, best: float) -> bool:
    return found.nearness >= min(best - AS_NEAR, ON_THE_POINT)
