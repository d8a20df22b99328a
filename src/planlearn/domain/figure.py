"""A figure of a report: a line's amount for one period."""

import re
from dataclasses import dataclass

from planlearn.domain.evidence import Evidence
from planlearn.domain.record import Record
from planlearn.text.formula import Amount
from planlearn.text.words import one_line

_WANTED = re.compile(r"(.+?)(?:[, ]+((?:19|20)\d\d))?(?:(?:, ?| |(?<=\d))- ?(\d))?")


@dataclass(frozen=True)
class Wanted:
    """An input of a formula: "rent", "rent, 2031", or for the year before, "rent, -1"."""

    words: str
    year: int | None
    back: int = 0

    @classmethod
    def of(cls, name: str) -> "Wanted":
        found = _WANTED.fullmatch(one_line(name[1:-1]))
        words, year, back = found.groups() if found else (name, None, None)
        return cls(words, int(year) if year else None, int(back or 0))

    def dated(self, latest: int) -> "Wanted":
        return Wanted(self.words, (self.year or latest) - self.back)

    def __str__(self) -> str:
        return f"{self.words}, {self.year}" if self.year else self.words


class Line(Record):
    """What a report calls a figure, and the title of the table that has it."""

    label: str
    table: str


@dataclass(frozen=True)
class Stated:
    amount: Amount
    period: str
    """As its column is headed."""
    evidence: Evidence
    confidence: float
    note: str = ""
