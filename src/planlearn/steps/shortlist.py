"""Picks the sentences on an angle that are worth a model's time, or a reader's."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from planlearn.domain.plan import Claim
from planlearn.domain.source import Passage
from planlearn.library.shelf import Shelf
from planlearn.models.embedder import Vectors
from planlearn.text.words import coverage, terms

CLOSE, RELATED = 0.5, 0.25
"""Cosines with the angle: enough on its own, and enough when the angle's words are there too."""
REPEATS = 0.8
"""The cosine at which two sentences say the same."""
AGREEMENT_WEIGHT = 0.6
AUTHORITY_WEIGHT = 0.45
PLAINNESS_WEIGHT = 0.4
HEADING_WEIGHT = 0.2
TASK_WEIGHT = 0.3
OPENING_BONUS = 0.3
SAME_SOURCE_PENALTY = 0.05
ALSO_RAN = 0.25
"""A sentence that scores this far below the best is not worth a place."""


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    finding: Claim
    authority: float
    """From 0 to 1: how much of what the library says on the topic is in this sentence's source."""

    @property
    def text(self) -> str:
        return self.finding.text

    @property
    def opens(self) -> bool:
        """It begins a paragraph or an item, and so seldom leans on the sentence before it."""
        before = self.passage.text[: self.finding.evidence[0].start - self.passage.start]
        *earlier, line = before.split("\n")
        is_wrapped = earlier and earlier[-1].strip() and not line.strip()
        return not (is_wrapped or any(map(str.isalpha, line)))


def is_whole(text: str) -> bool:
    """Whether it has the form of a sentence: no heading, row, link or piece of code."""
    ends = text.rstrip("\"'”)`")[-1:] in (".", "!", "。") and not text.endswith("..")
    begins = text[0].isalnum() and not text[0].islower()
    is_prose = text.count("(") == text.count(")") and not any(map(text.count, ("<<", "//", "|")))
    return len(text.encode()) >= 30 and len(text) <= 280 and begins and ends and is_prose


async def shortlist(
    shelf: Shelf, found: list[Sentence], angle: str, task: str, limit: int
) -> list[Sentence]:
    """The best first: on the angle, general, echoed by other sources, and not repeating."""
    found = [sentence for sentence in found if is_whole(sentence.text)]
    if not found:
        return []
    vectors = await shelf.embed([angle, task, *(sentence.text for sentence in found)])
    if vectors is None:
        likeness = np.eye(len(found), dtype=np.float32)
        closeness = on_task = np.full(len(found), RELATED)
    else:
        likeness, (closeness, on_task) = vectors[2:] @ vectors[2:].T, vectors[:2] @ vectors[2:].T
    wanted = terms(angle)
    shared = _shared_terms(found)
    worth = {}
    for index, sentence in enumerate(found):
        headed = coverage(wanted, terms(sentence.passage.caption))
        worded = max(headed, coverage(wanted, terms(sentence.text))) > 0.5
        if (
            closeness[index] >= (RELATED if worded else CLOSE)
            or coverage(wanted, terms(sentence.passage.heading)) == 1
        ):
            worth[index] = (
                closeness[index]
                + AGREEMENT_WEIGHT * _agreement(index, found, likeness)
                + AUTHORITY_WEIGHT * sentence.authority
                + PLAINNESS_WEIGHT * coverage(terms(sentence.text), shared)
                + HEADING_WEIGHT * headed
                + TASK_WEIGHT * on_task[index]
                + OPENING_BONUS * sentence.opens
            )
    floor = max(worth.values(), default=0) - ALSO_RAN
    worth = {index: value for index, value in worth.items() if value >= floor}
    chosen: list[Sentence] = []
    while worth and len(chosen) < limit:
        used = Counter(sentence.passage.source for sentence in chosen)
        best = max(
            worth, key=lambda i: worth[i] - SAME_SOURCE_PENALTY * used[found[i].passage.source]
        )
        chosen.append(found[best])
        worth = {index: value for index, value in worth.items() if likeness[best, index] < REPEATS}
    return chosen


def _agreement(index: int, found: list[Sentence], likeness: Vectors) -> float:
    """How nearly the two closest other sources say the same."""
    nearest: dict[str, float] = {}
    for other, sentence in enumerate(found):
        if (source := sentence.passage.source) != found[index].passage.source:
            nearest[source] = max(nearest.get(source, 0.0), float(likeness[index, other]))
    return sum(sorted(nearest.values())[-2:]) / 2


def _shared_terms(found: list[Sentence]) -> set[str]:
    """The words that several sources use. A sentence made of others is about a special case."""
    uses = {(term, sentence.passage.source) for sentence in found for term in terms(sentence.text)}
    return {term for term, sources in Counter(term for term, _ in uses).items() if sources > 1}
