"""A task's words, and which of them have been accounted for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from planlearn.text.sentences import Span
from planlearn.text.values import MONTH
from planlearn.text.words import STOP_WORDS, fold, word_set

HIGH = word_set(
    """most more highest higher largest larger biggest bigger greatest greater longest longer
    maximum max top tallest taller heaviest heavier dearest dearer best better"""
)
LOW = word_set(
    """least less fewest fewer lowest lower smallest smaller shortest shorter minimum min lightest
    lighter cheapest cheaper worst worse"""
)
FIRST = word_set("first earliest earlier oldest")
LAST = word_set("last latest later newest recent bottom")
ROWS = word_set("row rows record records entry entries line lines time times item items")
PAYING = word_set("pay paid spend spent spending bill billed charged invoiced owe owed received")
FILLERS = STOP_WORDS | word_set(
    """many much number amount total totals sum average mean count altogether combined together
    overall list listed show give tell name names table chart sheet file spreadsheet only other not
    no different distinct unique difference between before after next previous above below same per
    often common frequent over under since until during get got make made come came out up"""
)
IDLE = word_set("happen happened occur occurred still currently")
"""These put no condition on a row, unless they are what a cell says."""
_AUXILIARIES = word_set("is are was were do does did has have had can could will would must may")
LINKING = word_set(
    """own owns owned use uses used handle handles handled run runs manage manages managed belong
    belongs responsible"""
)
"""Verbs that may only say that two cells are in one row, as in "Which team owns Billing?"."""
OWN_WORDS = FILLERS | HIGH | LOW | FIRST | LAST | ROWS
"""Those of asking, which alone are never the name of something in a cell."""
PERIOD = re.compile(
    rf"\bq[1-4](?: \d{{4}})?\b|(?<=[a-z] ){MONTH}(?<!\.)\b(?! (?:i|we|be)\b)", re.IGNORECASE
)
"""The periods that `find_dates` does not find: a quarter, and a month with no year."""


class Word(NamedTuple):
    text: str
    span: Span


class Wording:
    def __init__(self, task: str) -> None:
        self.task = task
        self.words = [
            Word(fold(found[0]), Span(*found.span())) for found in re.finditer(r"[^\W_]+", task)
        ]
        self._taken: list[Span] = []

    @property
    def asks_yes_or_no(self) -> bool:
        return any(word in _AUXILIARIES for word in self.task.lower().split()[:1])

    def take(self, span: Span) -> None:
        self._taken.append(span)

    def is_free(self, span: Span) -> bool:
        return not any(span.start < end and start < span.end for start, end in self._taken)

    @property
    def free(self) -> list[Word]:
        return [word for word in self.words if self.is_free(word.span)]

    @property
    def rest(self) -> str:
        """The task in lower case, with ¤ for each letter that is accounted for."""
        letters = [letter.lower()[0] for letter in self.task]
        for start, end in self._taken:
            letters[start:end] = "¤" * (end - start)
        return "".join(letters)

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", self.rest)

    def takes(self, pattern: str) -> re.Match[str] | None:
        if found := self.says(pattern):
            self.take(Span(*found.span()))
        return found

    def before(self, span: Span, pattern: str) -> re.Match[str] | None:
        return re.search(rf"\b(?:{pattern})[ \"“'‘]*$", self.rest[: span.start])

    def among(self, wanted: frozenset[str]) -> Iterator[Word]:
        return (word for word in self.free if word.text in wanted)
