"""Every clause of some documents, as numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack
from sklearn.feature_extraction import FeatureHasher

from planlearn.domain.source import Passage
from planlearn.models.embedder import Vectors
from planlearn.reading import ranking
from planlearn.reading.naming import OPENING_CHARS
from planlearn.text.sentences import FRAGMENT_CHARS, Span
from planlearn.text.typed import AnswerType, values_in
from planlearn.text.words import stem, terms, words

Numbers = NDArray[np.float64]

WORDS = 2**18
DOCUMENTS_KEPT = 128
TRAIT_WEIGHT = 0.3
"""Beside a clause's words, which together weigh one."""

_HASHER = FeatureHasher(WORDS, input_type="string", alternate_sign=False, dtype=np.float32)


@dataclass(frozen=True)
class Asked:
    text: str
    type: AnswerType
    vector: Vectors | None


@dataclass(frozen=True)
class Clauses:
    places: list[tuple[Passage, Span]]
    words: csr_matrix
    """For each clause, which words and pairs of words it has."""
    traits: Numbers
    """For each: its `prior`, how near the front it is, and whether it has a value of the type."""

    @property
    def prior(self) -> Numbers:
        """How it ranks with nothing learned."""
        return self.traits[:, 0]

    @property
    def has_the_type(self) -> NDArray[np.bool_]:
        return self.traits[:, 2] > 0

    def text(self, index: int) -> str:
        passage, span = self.places[index]
        return span.of(passage.text)


def clauses_of(passages: Sequence[Passage], vectors: Mapping[int, bytes], asked: Asked) -> Clauses:
    """It blocks. A document's words are worked out once, for all the questions asked of it."""
    documents = [_texts(list(some)) for _, some in groupby(passages, lambda one: one.document_id)]
    spans = [one for document in documents for one in _spans(document)]
    places = [(one, span) for one, its in zip(passages, spans, strict=True) for span in its]
    if not places:
        return Clauses([], csr_matrix((0, WORDS)), np.zeros((0, 3)))
    matrix = vstack(list(map(_words, documents)), format="csr")
    has_the_type = np.concatenate([_has_the_type(one, asked.type) for one in documents])
    starts = np.array([passage.start + span.start for passage, span in places])
    is_short = np.array([span.end - span.start < FRAGMENT_CHARS for _, span in places])
    prior = (
        _likeness(places, matrix, vectors, asked)
        + ranking.HAS_THE_TYPE * has_the_type
        + ranking.OPENS.get(asked.type, 0) * (starts < OPENING_CHARS)
        + ranking.ONLY_A_HEADING * (is_short & ~has_the_type)
    )
    others = TRAIT_WEIGHT * np.array([np.exp(-starts / OPENING_CHARS), has_the_type])
    return Clauses(places, matrix, np.vstack([prior, others]).T)


def words_in(texts: Sequence[str]) -> csr_matrix:
    return _HASHER.transform(map(_grams, texts))


def _grams(text: str) -> set[str]:
    stems = ["0" if word[0].isdigit() else stem(word) for word in words(text)]
    return {*stems, *map(" ".join, pairwise(stems))}


def _likeness(
    places: Sequence[tuple[Passage, Span]],
    matrix: csr_matrix,
    vectors: Mapping[int, bytes],
    asked: Asked,
) -> Numbers:
    """A passage that has no vector yet is taken to be as near in meaning as it is in words."""
    has = matrix[:, _HASHER.transform([terms(asked.text)]).indices].toarray()
    shared = has @ np.log((len(places) + 1) / (has.sum(axis=0) + 0.5))
    by_words = shared / (shared.max() or 1)
    cosines = {}
    if asked.vector is not None:
        own = {passage.id for passage, _ in places} & vectors.keys()
        cosines = {key: np.frombuffer(vectors[key], np.float32) @ asked.vector for key in own}
    pairs = zip(places, by_words, strict=True)
    meaning = np.array([cosines.get(passage.id, share / 2) for (passage, _), share in pairs])
    fused: Numbers = ranking.WORDS_WEIGHT * by_words + (1 - ranking.WORDS_WEIGHT) * meaning
    return fused


_Document = tuple[tuple[str, str, bool], ...]
"""Of each passage: its heading, its text, and whether that is a table's rows."""


def _texts(passages: Sequence[Passage]) -> _Document:
    return tuple((one.heading, one.text, bool(one.header)) for one in passages)


@lru_cache(DOCUMENTS_KEPT)
def _spans(document: _Document) -> list[list[Span]]:
    return [ranking.clauses_in(text, is_a_table=is_a_table) for _, text, is_a_table in document]


def _each_clause(document: _Document) -> list[tuple[str, str]]:
    passages = zip(document, _spans(document), strict=True)
    return [(heading, span.of(text)) for (heading, text, _), spans in passages for span in spans]


@lru_cache(DOCUMENTS_KEPT)
def _words(document: _Document) -> csr_matrix:
    texts = [f"{heading} {text}" for heading, text in _each_clause(document)]
    return words_in(texts) if texts else csr_matrix((0, WORDS))


@lru_cache(4 * DOCUMENTS_KEPT)
def _has_the_type(document: _Document, kind: AnswerType) -> NDArray[np.bool_]:
    return np.array([bool(values_in(text, kind)) for _, text in _each_clause(document)], bool)
