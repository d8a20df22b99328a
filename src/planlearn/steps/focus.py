"""The word that marks a passage as being on a report's topic.

A small model's angles are generic. Unless their findings must have this word, a report on one small
subject fills up with whatever the library says about "Security" or "Testing".
"""

import math
from dataclasses import dataclass

from planlearn.domain.source import Passage
from planlearn.library.shelf import Shelf
from planlearn.text.words import coverage, key_words, terms

LEAST_PASSAGES = 20
"""With fewer that have the word, the library may well speak of the topic without it."""
NARROW = 0.15
"""A topic is narrow when no more than this share of the library has its word."""

TELLING = 0.6
"""A word names the subject if it is this near the topic in meaning, beside the nearest word."""


@dataclass(frozen=True)
class Focus:
    word: str = ""
    is_narrow: bool = False


async def focus_of(shelf: Shelf, topic: str, best: list[Passage]) -> Focus:
    """Of the topic's words, the one that is common in its `best` passages and rare elsewhere."""
    total = await shelf.count("")
    named = key_words(topic)[:8]
    if named and (vectors := await shelf.embed([topic, *named])) is not None:
        cosines = vectors[1:] @ vectors[0]
        named = [word for n, word in enumerate(named) if cosines[n] >= TELLING * cosines.max()]
    counts = {word: await shelf.count(word) for word in named}
    said = [terms(f"{passage.caption} {passage.text}") for passage in best]

    shares = {word: sum(coverage(terms(word), there) for there in said) for word in counts}
    marks = [word for word in counts if counts[word] >= LEAST_PASSAGES]
    # An acronym names a whole field, and a text on a field seldom stops to name it. Beside one,
    # only a narrow subject within that field is a mark.
    if field := terms(" ".join(word for word in topic.split() if len(word) > 1 and word.isupper())):
        marks = [
            word
            for word in marks
            if not terms(word) <= field
            if counts[word] <= NARROW * total and shares[word] > len(best) / 2
        ]
    word = max(marks, key=lambda word: shares[word] * math.log(total / counts[word]), default="")
    return Focus(word, counts[word] <= NARROW * total) if word else Focus()
