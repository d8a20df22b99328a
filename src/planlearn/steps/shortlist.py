"""Picks the sentences on an angle that are worth a model's time, or a reader's."""

import re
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
SUPERSEDED_PENALTY = 0.2
HEADING_WEIGHT = 0.2
ADVICE_BONUS = 0.25
JARGON_PENALTY = 0.05
SAME_SOURCE_PENALTY = 0.05
ALSO_RAN = 0.25
"""A sentence that scores this far below the best is not worth a place."""

_LEANS_ON_CONTEXT = re.compile(
    r"^(?:that|its|however|therefore|thus|hence|also|but|and|so|or|otherwise|instead|see|then|note"
    r"|for (?:example|instance)|in addition|additionally|furthermore|similarly|e\.g|if that"
    r"|how|who|what|either|both|we)\b|^if [\"'`]"
    r"|^(?:\S+ ){0,7}(?:it|they|them)\b"
    r"|\b(?:this|these|those|such(?! as)|the following|above|below|here)\b|<<|https?://|//|\|",
    re.IGNORECASE,
)
_SUPERSEDED = re.compile(r"deprecated|obsolete|archived?\b|superseded", re.IGNORECASE)
_ASKS_ADVICE = re.compile(
    r"\b(?:practices?|guid\w+|advi[cs]e|recommend\w*|tips|should|how (?:to|do))\b", re.I
)
_GIVES_ADVICE = re.compile(
    r"\b(?:must|should|always|never|prefer\w*|avoid|recommend\w*)\b|^(?:do|use|keep|make|be)\b",
    re.I,
)
_JARGON = re.compile(
    r"`[^`]+`|\b[A-Z]+-\d+|\w+_\w+|\w\.\w\w|\b[a-z]+[A-Z]\w*|(?<=[a-z] )[A-Z][a-z]+"
)


@dataclass(frozen=True)
class Sentence:
    passage: Passage
    finding: Claim
    authority: float
    """From 0 to 1: how much of what the library says on the topic is in this sentence's source."""

    @property
    def text(self) -> str:
        return self.finding.text


def stands_alone(text: str) -> bool:
    """Whether a sentence can be quoted without its neighbours."""
    ends = text.rstrip("\"'”)`")[-1:] in (".", "!", "。") and not text.endswith("..")
    whole = 30 <= len(text) <= 280 and ends and text[0].isalnum() and not text[0].islower()
    return whole and text.count("(") == text.count(")") and not _LEANS_ON_CONTEXT.search(text)


async def shortlist(
    shelf: Shelf, found: list[Sentence], angle: str, task: str, limit: int
) -> list[Sentence]:
    """The best first: on the angle, general, echoed by other sources, and not repeating."""
    found = [sentence for sentence in found if stands_alone(sentence.text)]
    if not found:
        return []
    vectors = await shelf.embed([angle, *(sentence.text for sentence in found)])
    if vectors is None:
        likeness, closeness = np.eye(len(found), dtype=np.float32), np.full(len(found), RELATED)
    else:
        likeness, closeness = vectors[1:] @ vectors[1:].T, vectors[1:] @ vectors[0]
    wanted, advice = terms(angle), ADVICE_BONUS if _ASKS_ADVICE.search(task) else 0.0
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
                - SUPERSEDED_PENALTY * bool(_SUPERSEDED.search(sentence.passage.source))
                + HEADING_WEIGHT * headed
                + advice * bool(_GIVES_ADVICE.search(sentence.text))
                - JARGON_PENALTY * len(_JARGON.findall(sentence.text))
            )
    floor = max(worth.values(), default=0) - ALSO_RAN - advice / 2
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
