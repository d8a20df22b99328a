"""All that one question has learned. It is made anew from its reviews, and never stored."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
from sklearn.preprocessing import normalize

from planlearn.domain.grid import Located
from planlearn.domain.reading import Example
from planlearn.domain.review import Review, agree
from planlearn.domain.source import Passage
from planlearn.reading.calibration import Calibration
from planlearn.reading.learned import ranker
from planlearn.reading.learned.features import Asked, Clauses, clauses_of, words_in
from planlearn.reading.learned.ranker import Case, Marks, Outcome, Ranker
from planlearn.text.sentences import readable
from planlearn.text.typed import values_in
from planlearn.text.words import one_line, shorten

UNLIKELY = 0.15
LEAST_TO_SKIP, LEAST_TO_EXCERPT = 5, 20
RIGHT_TO_SKIP = 0.95
"""So many reviews, of which this share came out right, let the ranker decide alone: that a
document has no such clause, or that only a few clauses need be read. It never says what a clause
means, since "may keep" and "may not keep" look alike to it."""
NEARLY = 0.85
"""Of the way from its own side's usual score to the other's."""
ODD_NOES = 0.1
SHORTLIST = 3
EXAMPLE_CHARS = 500
WHOLE_CHARS = 30
"""A shorter clause may be in a quote by chance."""


@dataclass(frozen=True)
class Studied:
    review: Review
    example: Example | None
    outcome: Outcome | None = None
    """None if its documents are not in the library, or it is too old to be fitted to."""
    chance: float | None = None
    """That its documents have such a clause, by the other reviews."""
    is_at_odds: bool = False
    """The other reviews say otherwise, so it may be a slip."""
    is_lent: bool = False
    """It is someone else's, by a shared playbook."""


@dataclass(frozen=True)
class Lesson:
    asked: Asked
    studied: list[Studied]
    ranker: Ranker | None
    calibration: Calibration

    @property
    def outcomes(self) -> list[Outcome]:
        return [one.outcome for one in self.studied if one.outcome]

    @property
    def found(self) -> Located:
        ranks = [one.rank for one in self.outcomes if one.rank]
        return Located(reviews=len(self.studied), first=ranks.count(1), of=len(ranks))

    @property
    def examples(self) -> list[Example]:
        return [one.example for one in self.studied if one.example and not one.is_at_odds]

    @property
    def own_examples(self) -> list[Example]:
        """What is drawn from these can be stored, since it goes when they do."""
        return replace(self, studied=[one for one in self.studied if not one.is_lent]).examples

    @property
    def may_excerpt(self) -> bool:
        ranks = [one.rank <= SHORTLIST for one in self.outcomes if one.rank]
        return self.ranker is not None and _holds(ranks, LEAST_TO_EXCERPT)

    @property
    def cuts_both_ways(self) -> bool:
        """Its clause may say no as well as yes, so that to find one settles nothing."""
        said = [one.review.text for one in self.studied if one.review.has_a_clause]
        return said.count("no") > ODD_NOES * len(said)

    def rules_out(self, chance: float | None) -> bool:
        alike = [one for one in self.studied if one.chance is not None and one.chance <= UNLIKELY]
        none_had = _holds([not one.review.has_a_clause for one in alike], LEAST_TO_SKIP)
        return chance is not None and chance <= UNLIKELY and none_had


def nearest(examples: Sequence[Example], clause: str) -> list[Example]:
    """The one most like it that is an answer, that is none, and that a person wrote a note on."""
    if not examples:
        return []
    vectors = normalize(words_in([clause, *(one.clause for one in examples)]))
    likeness = (vectors[1:] @ vectors[0].T).toarray()[:, 0]
    ranked = [examples[index] for index in np.argsort(-likeness, kind="stable")]
    kinds = (
        [one for one in ranked if one.answer not in (None, "no")],
        [one for one in ranked if one.answer in (None, "no")],
        [one for one in ranked if one.note],
    )
    return list({id(some[0]): some[0] for some in kinds if some}.values())


def study(
    asked: Asked,
    reviews: Sequence[Review],
    documents: Mapping[str, Sequence[Passage]],
    vectors: Mapping[int, bytes],
    lent: Set[str] = frozenset(),
) -> Lesson:
    """It blocks. `documents` has the passages of some of the reviews, by their ids. Those that are
    `lent` give no example but what their reviewer confirmed."""
    read = {key: clauses_of(passages, vectors, asked) for key, passages in documents.items()}
    made = ((one.id, _case(one, read[one.id], asked)) for one in reviews if one.id in read)
    cases = {key: case for key, case in made if case}
    fitted, outcomes = ranker.fit(list(cases.values()))
    came_out, studied = dict(zip(cases, outcomes, strict=True)), []
    for review in reviews:
        case, outcome = cases.get(review.id), came_out.get(review.id)
        chance = fitted.chance(outcome.score) if fitted and outcome else None
        is_odd = bool(fitted and outcome and _is_at_odds(outcome, outcomes))
        is_lent = review.id in lent
        example = _example(review, None if is_lent else case, outcome)
        studied.append(Studied(review, example, outcome, chance, is_odd, is_lent))
    return Lesson(asked, studied, fitted, Calibration.of([r.guess for r in reviews if r.guess]))


def _is_at_odds(outcome: Outcome, every: Sequence[Outcome]) -> bool:
    """Its best clause scores as those of the other side do."""
    others = [one.score for one in every if one.has_a_clause != outcome.has_a_clause]
    own = [one.score for one in every if one.has_a_clause == outcome.has_a_clause]
    if len(others) < LEAST_TO_SKIP:
        return False
    gap = median(others) - median(own)
    is_sorted = (gap < 0) == outcome.has_a_clause and abs(gap) > 1
    return is_sorted and (outcome.score - median(own)) / gap > NEARLY


def _holds(outcomes: Sequence[bool], least: int) -> bool:
    return len(outcomes) >= least and sum(outcomes) >= RIGHT_TO_SKIP * len(outcomes)


def _case(review: Review, clauses: Clauses, asked: Asked) -> Case | None:
    if not clauses.places:
        return None
    nothing = np.zeros(len(clauses.places), bool)
    if not review.has_a_clause:
        return Case(clauses, False, nothing, is_quoted=False)
    if (quoted := _quoted(review.quotes, clauses, review.text or "", asked)).any():
        return Case(clauses, True, quoted, is_quoted=True)
    stating = _stating(review.text or "", clauses, asked)
    return Case(clauses, True, stating if stating.any() else ~nothing, is_quoted=False)


def _quoted(quotes: Sequence[str], clauses: Clauses, answer: str, asked: Asked) -> Marks:
    """The clauses that its quotes have or are in; of several, those with its value."""
    said = list(map(one_line, quotes))
    texts = (one_line(clauses.text(index)) for index in range(len(clauses.places)))
    marks = np.array(
        [
            any(one in text or (len(text) > WHOLE_CHARS and text in one) for one in said)
            for text in texts
        ]
    )
    stating = marks & _stating(answer, clauses, asked) if marks.sum() > 1 else marks
    return stating if stating.any() else marks


def _stating(answer: str, clauses: Clauses, asked: Asked) -> Marks:
    """The clauses that have a value. A yes, a no or a choice is written in none."""
    marks = np.zeros(len(clauses.places), bool)
    if asked.type in ("yes_no", "choice"):
        return marks
    first = answer.partition(";")[0]
    for index in map(int, np.flatnonzero(clauses.has_the_type)):
        values = values_in(clauses.text(index), asked.type)
        marks[index] = any(agree(value, first, asked.type) for value in values)
    wanted = words_in([first]).indices
    has_its_words = clauses.words[:, wanted].getnnz(axis=1) == len(wanted)
    return marks if marks.any() or clauses.has_the_type.any() else has_its_words


def _example(review: Review, case: Case | None, outcome: Outcome | None) -> Example | None:
    """For an answer, the quote that a person confirmed. For none, the clause that came nearest."""
    clause = review.quotes[0] if review.quotes else ""
    if case and outcome and not review.has_a_clause:
        clause = _misleading(review, case.clauses) or case.clauses.text(outcome.best)
    if not (clause or review.note):
        return None
    shown = shorten(readable(clause), EXAMPLE_CHARS)
    return Example(clause=shown, answer=review.text, note=review.note)


def _misleading(review: Review, clauses: Clauses) -> str:
    quoted = review.misled_by
    return " ".join(
        span.of(passage.text)
        for passage, span in clauses.places
        if quoted
        and passage.version == quoted.version
        and quoted.start < passage.start + span.end
        and passage.start + span.start < quoted.end
    )
