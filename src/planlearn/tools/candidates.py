"""Chooses what a lookup reads: passages about the right thing and period, likeliest first."""

import re
from dataclasses import dataclass
from functools import cached_property

from planlearn.core.names import (
    Closeness,
    closeness,
    is_of_period,
    name_terms,
    names_in,
    without_qualifier,
)
from planlearn.core.sentences import Span, is_an_anchor, sentences
from planlearn.core.source import Hit, Passage
from planlearn.core.text import coverage, terms
from planlearn.core.values import Expects, find_numbers, find_years, periods_in
from planlearn.library.shelf import Shelf
from planlearn.tools.tool import Miss, titles

HITS = 30
INVOLVED_WORDS = 6
OPENING_BONUS = 0.15
"""A document's first passage usually says what its subject is."""
WORDS_WEIGHT = 0.3

REFERS_BACK = re.compile(r"(?:he|she|they|it|his|her|their|its|this)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    about: str
    text: str
    expects: Expects
    any_period: bool = False
    wording: str = ""
    """What a model is asked, where that is less than code checks."""

    @cached_property
    def topic(self) -> frozenset[str]:
        """What is asked, apart from who it is asked about."""
        return terms(self.text) - terms(self.about)

    @property
    def is_involved(self) -> bool:
        """It describes its subject and does not name it, so the answer spans several passages."""
        return not self.about and (bool(names_in(self.text)) or len(self.topic) >= INVOLVED_WORDS)

    @property
    def years(self) -> set[str]:
        return set() if self.any_period else set(periods_in(self.text)) - find_years(self.about)


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    closeness: Closeness
    excerpts: tuple[Passage, ...] = ()
    """For a record: the sentences of it that are worth a small model's reading."""
    nearness: float = 0.0
    """Of the best of those, to the question."""


async def find_candidates(shelf: Shelf, question: Question, query: str) -> list[Candidate] | Miss:
    hits = await shelf.search(query, HITS)
    if not hits:
        return Miss("No passage matches.", "search again")
    if question.about:
        named = await shelf.search(query, HITS, naming=without_qualifier(question.about))
        hits = list({hit.passage.id: hit for hit in [*named, *hits]}.values())
    judged = [(_closeness(question, hit), hit) for hit in hits]
    related = [(close, hit) for close, hit in judged if close]
    ranked = sorted(related or judged, key=lambda pair: _rank(question, *pair))
    about_it = [Candidate(hit.passage, close) for close, hit in ranked if close]
    if not about_it:
        nearest = titles(hit.passage for _, hit in ranked)
        return Miss(
            f"No source mentions {question.about}. The nearest are {nearest}.", "search again"
        )
    in_period = [found for found in about_it if is_of_period(question.years, found.passage)]
    if not in_period:
        years, instead = (
            " or ".join(sorted(question.years)),
            titles(found.passage for found in about_it),
        )
        return Miss(f"Nothing on it covers {years}. Found instead: {instead}.")
    return [found for found in in_period if could_hold(question.expects, found.passage.text)]


def focused(candidate: Candidate, about: str) -> Passage:
    """A passage that only mentions the name is cut to the sentences that speak of it, so that a
    small model cannot take its neighbour's facts for its own."""
    passage = candidate.passage
    if not about or about.islower() or candidate.closeness > Closeness.MENTIONED:
        return passage
    wanted = name_terms(without_qualifier(about)) - name_terms(passage.caption)
    kept: list[Span] = []
    for sentence in sentences(passage.text):
        text = sentence.of(passage.text)
        # "It" is the subject of the sentence before, which need not be the name.
        opened = kept and wanted <= name_terms(
            " ".join(kept[0].of(passage.text).split()[: len(about.split()) + 1])
        )
        if wanted <= name_terms(text) or (opened and REFERS_BACK.match(text)):
            kept.append(sentence)
        elif kept:
            break
    if not kept:
        return passage
    return passage.narrowed(Span(kept[0].start, kept[-1].end))


def _closeness(question: Question, hit: Hit) -> Closeness:
    return closeness(question.about, hit.passage) if question.about else Closeness.MENTIONED


def _rank(question: Question, close: Closeness, hit: Hit) -> tuple[int, float]:
    passage = hit.passage
    shared = coverage(question.topic, terms(f"{passage.heading} {passage.text}"))
    opening = close >= Closeness.NAMED and passage.start == passage.section.start
    return -close, -(hit.score + WORDS_WEIGHT * shared + OPENING_BONUS * opening)


def could_hold(expects: Expects, text: str) -> bool:
    if is_an_anchor(text):
        return False
    if expects == "date":
        return any(letter.isdigit() for letter in text)
    return expects != "number" or bool(find_numbers(text))
