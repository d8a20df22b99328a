"""Which few clauses a small model is shown, likeliest first. Code only ranks: it hides nothing."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from planlearn.domain.evidence import Evidence
from planlearn.domain.reading import Question
from planlearn.domain.source import Passage
from planlearn.library.names import Closeness, closeness, name_terms, without_qualifier
from planlearn.reading.calibration import weighed
from planlearn.reading.documents import Subject
from planlearn.reading.naming import OPENING_CHARS
from planlearn.text.sentences import Span, clauses, is_a_fragment, is_an_anchor, readable, sentences
from planlearn.text.typed import values_in
from planlearn.text.values import find_years, periods_in
from planlearn.text.words import terms

PASSAGES = 14
EXCERPT_CHARS = 420
"""A clause that is shorter is shown with those that follow it, up to this."""

WORDS_WEIGHT = 0.3
"""The rest is nearness in meaning: half the clause's own, and half its passage's."""
HAS_THE_TYPE, HAS_THE_YEAR, ONLY_A_HEADING = 0.2, 0.1, -0.3
OPENS = {"date": 0.2, "text": 0.1, "list": 0.1}
"""A document's opening says what it is, whose and of when."""
OWN_DOCUMENT, NAMES_IT, UNDER_IT = 0.15, 0.15, 0.2
FILED = {Closeness.FILED_UNDER: 0.2, Closeness.NAMED: 0.4, Closeness.EXACT: 0.5}


@dataclass(frozen=True)
class Clause:
    passage: Passage
    """Narrowed to what is shown."""
    likeness: float
    """To the question, from 0 to about 1."""
    score: float
    """With what else speaks for it."""
    learned: float | None = None
    """The chance that it is the answer, by the question's reviews."""

    @property
    def evidence(self) -> Evidence:
        return self.passage.cite(Span(0, len(self.passage.text)))

    def weighed(self, by_the_model: float) -> float:
        return by_the_model if self.learned is None else weighed(self.learned, by_the_model)


async def best_clauses(subject: Subject, question: Question, query: str) -> list[Clause]:
    found = await subject.passages(question, query, PASSAGES)
    for entry in subject.own[:PASSAGES]:
        found += await subject.shelf.opening(entry, OPENING_CHARS)
    passages = list({passage.id: passage for passage in found}.values())
    spans = [
        (one, span)
        for one in passages
        for span in clauses_in(one.text, is_a_table=bool(one.header))
    ]
    if not spans:
        return []
    likeness = await _likeness(subject, question, query, spans)
    scores = [
        like + _bonus(subject, question, passage, span) + UNDER_IT * _is_under(query, passage, span)
        for like, (passage, span) in zip(likeness, spans, strict=True)
    ]
    best = sorted(range(len(spans)), key=lambda index: -scores[index])
    shown = excerpts(best, spans, subject, question)
    return [Clause(passage, likeness[index], scores[index]) for index, passage in shown]


def clauses_in(text: str, *, is_a_table: bool) -> list[Span]:
    spans = sentences(text) if is_a_table else clauses(text)
    return [span for span in spans if not is_an_anchor(span.of(text))]


def excerpts(
    best: Sequence[int], spans: Sequence[tuple[Passage, Span]], subject: Subject, question: Question
) -> Iterator[tuple[int, Passage]]:
    """Each of the best as it is shown, but for those that are shown with a better one."""
    taken = set[int]()
    for index in best:
        if index not in taken:
            shown = _shown_with(index, spans, taken, subject, question)
            taken.update(shown)
            whole = Span(spans[shown[0]][1].start, spans[shown[-1]][1].end)
            yield index, spans[index][0].narrowed(whole)


async def _likeness(
    subject: Subject, question: Question, query: str, spans: Sequence[tuple[Passage, Span]]
) -> list[float]:
    """To the question, or to a sentence in which a person once found its answer."""
    asked = [subject.wording(question, query), *question.quotes]
    texts = [readable(span.of(passage.text)) for passage, span in spans]
    headed = [terms(f"{one.heading} {text}") for (one, _), text in zip(spans, texts, strict=True)]
    by_words = np.array([_shared_words(terms(one), headed) for one in asked])
    if (vectors := await subject.shelf.embed([*asked, *texts])) is None:
        return [float(share) for share in by_words.max(axis=0)]
    wanted, own = vectors[: len(asked)], vectors[len(asked) :]
    ids = np.array([passage.id for passage, _ in spans])
    around = (ids[:, None] == ids) @ (own * np.array([len(text) for text in texts])[:, None])
    around /= np.linalg.norm(around, axis=1, keepdims=True).clip(1e-9)
    fused = WORDS_WEIGHT * by_words + (1 - WORDS_WEIGHT) * (wanted @ (own + around).T) / 2
    return [float(like) for like in fused.max(axis=0)]


def _shared_words(asked: frozenset[str], texts: Sequence[frozenset[str]]) -> list[float]:
    """As a share of the best text's. A word that few of them have counts for more."""
    spread = Counter(term for text in texts for term in text & asked)
    rarity = {term: math.log((len(texts) + 1) / (count + 0.5)) for term, count in spread.items()}
    shared = [sum(rarity[term] for term in sorted(text & asked)) for text in texts]
    return [share / (max(shared) or 1) for share in shared]


def _bonus(subject: Subject, question: Question, passage: Passage, span: Span) -> float:
    text, is_own = span.of(passage.text), any(one.id == passage.document_id for one in subject.own)
    has_the_type = bool(values_in(text, question.type))
    is_a_heading = not (passage.header or has_the_type) and _is_only_a_heading(text)
    opens = is_own and passage.start + span.start < OPENING_CHARS
    years = set(periods_in(question.text)) - find_years(subject.name)
    bonus = (
        HAS_THE_TYPE * has_the_type
        + ONLY_A_HEADING * is_a_heading
        + OPENS.get(question.type, 0) * opens
        + HAS_THE_YEAR * bool(years & find_years(f"{text} {passage.caption} {passage.source}"))
        + OWN_DOCUMENT * is_own
    )
    if not subject.name:
        return bonus
    is_named = name_terms(without_qualifier(subject.name)) <= name_terms(text)
    return bonus + FILED.get(closeness(subject.name, passage), NAMES_IT * is_named)


def _is_under(topic: str, passage: Passage, span: Span) -> bool:
    """Whether the topic is the heading of its section, or the one that it opens with."""
    if not topic:
        return False
    text = span.of(passage.text)
    opening = takewhile(is_a_fragment, (one.of(text) for one in sentences(text)))
    headings = (terms(one) for one in (passage.heading, *opening))
    named = (frozenset(filter(str.isalpha, heading)) for heading in headings)
    return any(one and one <= terms(topic) for one in named)


def _is_only_a_heading(text: str) -> bool:
    return all(is_a_fragment(span.of(text)) for span in sentences(text))


def _shown_with(
    index: int,
    spans: Sequence[tuple[Passage, Span]],
    taken: set[int],
    subject: Subject,
    question: Question,
) -> Sequence[int]:
    """All that is shown is the quote of a yes or no, so that gets the least. A passage that is
    headed by the very name is all about it, and is shown whole."""
    passage = spans[index][0]
    if question.type == "yes_no":
        return _with_neighbours(index, spans, taken, backwards=False)
    if subject.heads(passage):
        return [place for place, (other, _) in enumerate(spans) if other is passage]
    return _with_neighbours(index, spans, taken, backwards=True)


def _with_neighbours(
    index: int, spans: Sequence[tuple[Passage, Span]], taken: set[int], *, backwards: bool
) -> range:
    """Never past a heading, which begins another matter."""
    passage, first, last = spans[index][0], index, index

    def joins(other: int, second: int) -> bool:
        if not 0 <= other < len(spans) or other in taken or spans[other][0] is not passage:
            return False
        chars = spans[max(other, last)][1].end - spans[min(other, first)][1].start
        return chars <= EXCERPT_CHARS and len(sentences(spans[second][1].of(passage.text))) == 1

    while joins(last + 1, last + 1):
        last += 1
    while backwards and joins(first - 1, first):
        first -= 1
    return range(first, last + 1)
