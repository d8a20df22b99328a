"""Where a question's answer is: a logistic regression over the clauses of reviewed documents.

Everything that is said of it comes from documents that it was not fitted to.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, hstack, vstack
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from planlearn.reading.learned.features import WORDS, Clauses, Numbers

Marks = NDArray[np.bool_]

FOLDS = 5
LEAST_ANSWERS = 3
"""With fewer documents that have the clause, no trial could tell a good ranker from a bad one."""
OTHERS = 16
"""Clauses that a document gives to tell its answer from: so many look-alikes, and as many more."""
ANSWER_WEIGHT, PRIOR_WEIGHT, FREEDOM = 10, 5, 10
GUESSES = 2
"""Rounds in which the clause behind a review that has no quote is guessed anew."""
LEAST_FOR_CHANCES, RIGHT_FOR_CHANCES = 8, 0.75
"""Documents that it takes to say how likely a clause is the answer, and how many it must sort."""
ANCHORS = {8.0: True, -4.0: False}
"""Two made-up scores, so that a column whose documents all have the clause can still miss it."""


@dataclass(frozen=True)
class Case:
    """The documents of one reviewed answer."""

    clauses: Clauses
    has_a_clause: bool
    possible: Marks
    """The clauses that it may be: those quoted, or else those with the value, or else any."""
    is_quoted: bool

    def guess(self, scores: Numbers) -> Marks:
        if self.is_quoted or not self.has_a_clause:
            return self.possible
        best: Marks = np.arange(len(scores)) == np.where(self.possible, scores, -np.inf).argmax()
        return best

    def rank(self, scores: Numbers) -> int | None:
        """Of its clause, from 1. None if nothing says which that is."""
        if not self.has_a_clause or self.possible.all():
            return None
        return int((scores > scores[self.possible].max()).sum()) + 1


@dataclass(frozen=True)
class Outcome:
    """How a case came out with a ranker that had not seen it."""

    has_a_clause: bool
    best: int
    score: float
    rank: int | None

    @property
    def is_found(self) -> bool:
        return self.has_a_clause and self.rank in (None, 1)


@dataclass(frozen=True)
class Ranker:
    rarity: Numbers
    by_word: Numbers
    by_trait: Numbers
    bias: float
    scale: tuple[float, float] | None = None
    """From a score to the log-odds that its clause is the answer, if the reviews can tell."""

    def scores(self, clauses: Clauses) -> Numbers:
        lengths = np.sqrt(clauses.words @ self.rarity**2).clip(1e-9)
        learned = clauses.words @ (self.rarity * self.by_word) / lengths
        scores: Numbers = learned + clauses.traits @ self.by_trait + self.bias
        return scores + PRIOR_WEIGHT * clauses.prior

    def chance(self, score: float) -> float | None:
        return float(expit(self.scale[0] * score + self.scale[1])) if self.scale else None


def fit(cases: Sequence[Case]) -> tuple[Ranker | None, list[Outcome]]:
    """A ranker, unless it does worse than the ordinary ranking; and how each case came out."""
    marks = [case.guess(case.clauses.prior) for case in cases]
    ordinary = _outcomes(cases, [case.clauses.prior for case in cases])
    if sum(case.has_a_clause for case in cases) < LEAST_ANSWERS:
        return None, ordinary
    fitter = _Fitter(cases)
    unseen = fitter.unseen_scores(marks)
    for _ in range(GUESSES * any(case.has_a_clause and not case.is_quoted for case in cases)):
        marks = [case.guess(scores) for case, scores in zip(cases, unseen, strict=True)]
        unseen = fitter.unseen_scores(marks)
    learned = _outcomes(cases, unseen)
    if not _merit(learned) or _merit(learned) < _merit(ordinary):
        return None, ordinary
    return replace(fitter.ranker(marks, range(len(cases))), scale=_scale(learned)), learned


class _Fitter:
    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = cases
        every = vstack([case.clauses.words for case in cases], format="csr")
        spread = np.bincount(every.indices, minlength=WORDS)
        self._rarity = (np.log((every.shape[0] + 1) / (spread + 1)) + 1) * (spread > 1)

    def unseen_scores(self, marks: Sequence[Marks]) -> list[Numbers]:
        """Those that have the clause are dealt out first, so that no fold holds them all."""
        cases = self._cases
        dealt = sorted(range(len(cases)), key=lambda index: not cases[index].has_a_clause)
        scores: dict[int, Numbers] = {}
        for held in filter(None, (dealt[fold::FOLDS] for fold in range(FOLDS))):
            ranker = self.ranker(marks, [index for index in dealt if index not in held])
            scores |= {index: ranker.scores(cases[index].clauses) for index in held}
        return [scores[index] for index in range(len(cases))]

    def ranker(self, marks: Sequence[Marks], among: Sequence[int]) -> Ranker:
        taken = [(self._cases[n], marks[n], _rows(self._cases[n], marks[n])) for n in among]
        words = vstack([case.clauses.words[rows] for case, _, rows in taken], format="csr")
        words.data = self._rarity[words.indices]
        words.eliminate_zeros()
        used, columns = np.unique(words.indices, return_inverse=True)
        narrow = csr_matrix((words.data, columns, words.indptr), (words.shape[0], len(used) + 1))
        traits = np.vstack([case.clauses.traits[rows] for case, _, rows in taken])
        is_the_answer = np.concatenate([marked[rows] for _, marked, rows in taken])
        weights = np.concatenate([_weights(marked[rows]) for _, marked, rows in taken])
        # A blank clause that is no answer, in case each document has only the one.
        features = vstack([hstack([normalize(narrow), traits]), csr_matrix((1, len(used) + 4))])
        model = LogisticRegression(C=FREEDOM, solver="liblinear", random_state=0)
        model.fit(features, [*is_the_answer, False], [*weights, 1])
        by_word = np.zeros(WORDS)
        by_word[used] = model.coef_[0, : len(used)]
        return Ranker(self._rarity, by_word, model.coef_[0, -3:], float(model.intercept_[0]))


def _rows(case: Case, marked: Marks) -> Marks:
    """Where the clause is a guess, its nearest rivals may be the true one, and are left out."""
    likeliest, rows = np.argsort(-case.clauses.prior), np.zeros_like(marked)
    rows[:: max(len(rows) // OTHERS, 1)] = True
    rows[likeliest[:OTHERS]] = True
    if case.has_a_clause and not case.is_quoted:
        rows[likeliest[:3]] = False
    return rows | marked


def _weights(marked: Marks) -> Numbers:
    return np.where(marked, ANSWER_WEIGHT / np.sqrt(max(marked.sum(), 1)), 1.0)


def _outcomes(cases: Sequence[Case], scores: Sequence[Numbers]) -> list[Outcome]:
    return [
        Outcome(case.has_a_clause, int(its.argmax()), float(its.max()), case.rank(its))
        for case, its in zip(cases, scores, strict=True)
    ]


def _merit(outcomes: Sequence[Outcome]) -> float:
    """How high the clause came, plus how often a document that has it outscored one that has not.
    Zero if the reviews show neither."""
    ranks = [1 / one.rank for one in outcomes if one.rank]
    having = [one.score for one in outcomes if one.has_a_clause]
    pairs = [score > one.score for one in outcomes if not one.has_a_clause for score in having]
    return sum(float(np.mean(some)) for some in (ranks, pairs) if len(some))


def _scale(outcomes: Sequence[Outcome]) -> tuple[float, float] | None:
    if len(outcomes) < LEAST_FOR_CHANCES:
        return None
    scores = np.array([[*(one.score for one in outcomes), *ANCHORS]]).T
    found = [*(one.is_found for one in outcomes), *ANCHORS.values()]
    model = LogisticRegression().fit(scores, found)
    is_of_use = model.coef_[0, 0] > 0 and model.score(scores, found) >= RIGHT_FOR_CHANCES
    return (float(model.coef_[0, 0]), float(model.intercept_[0])) if is_of_use else None
