"""A figure of a report: a line's amount for one period."""

import re
from dataclasses import dataclass

from planlearn.domain.evidence import Evidence
from planlearn.domain.record import Record
from planlearn.text.formula import Amount, FormulaError
from planlearn.text.values import find_years, read_numbers
from planlearn.text.words import one_line

_BACK = re.compile(r"(?:[, ]+|(?<=\d))- ?(\d)$")
_PART_OF_A_YEAR = re.compile(r"\b(?:Q[1-4]|H[12])|(?i:\bquarter)")


@dataclass(frozen=True)
class Wanted:
    """An input of a formula: "rent", "rent, 2031", or for the year before, "rent, -1"."""

    words: str
    year: int | None
    back: int = 0

    @classmethod
    def of(cls, name: str) -> "Wanted":
        text = one_line(name[1:-1])
        back, text = _BACK.search(text), _BACK.sub("", text)
        if len(years := find_years(text)) > 1:
            raise FormulaError(f"{name} is for more than one year")
        words = one_line(re.sub(rf"[^\W\d]*{min(years)}", "", text) if years else text).strip(", ")
        return cls(words, int(min(years)) if years else None, int(back[1]) if back else 0)

    def dated(self, latest: int) -> "Wanted":
        return Wanted(self.words, (self.year or latest) - self.back)

    def __str__(self) -> str:
        return f"{self.words}, {self.year}" if self.year else self.words


class Line(Record):
    """What a report calls a figure, and the title of the table that has it."""

    label: str
    table: str
    section: str = ""


@dataclass(frozen=True)
class Stated:
    amount: Amount
    period: str
    """As its column is headed."""
    evidence: Evidence
    confidence: float
    note: str = ""


def names_part_of_a_year(text: str) -> bool:
    months = (number.in_units_of("months") for number in read_numbers(text))
    return bool(_PART_OF_A_YEAR.search(text)) or any(one and one < 11 for one in months)
