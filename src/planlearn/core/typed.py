"""An answer as a value that sorts and sums."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from planlearn.core.values import find_dates, find_numbers, read_date, read_numbers

ValueType = Literal["number", "date", "yes_no", "text"]

MAX_DIGITS = 15
"""A spreadsheet rounds a longer number, which is an id in any case."""
_SAYS_OF_A_FIGURE = re.compile(r"(?:['’]s?)?(?: [^\W\d]+){0,4}")


@dataclass(frozen=True)
class Typed:
    type: ValueType
    value: bool | int | float | str
    unit: str = ""
    qualifier: str = ""
    """The words after a number: "per month"."""


@lru_cache(maxsize=1024)
def typed(text: str) -> Typed:
    bare = text.strip(" .")
    if bare.lower() in ("yes", "no"):
        return Typed("yes_no", bare.lower() == "yes")
    return _date(bare) or _number(bare) or Typed("text", text)


def _date(text: str) -> Typed | None:
    """Only a whole date that can be read in one way: neither "May 2025" nor "03/04/2025"."""
    if [span.of(text) for span in find_dates(text)] != [text] or not (day := read_date(text)):
        return None
    figures = re.findall(r"\d+", text)
    could_be_swapped = len(figures) == 3 and max(map(int, figures[:2])) <= 12
    is_clear = len(figures) > 1 and not (could_be_swapped and day.day != day.month)
    return Typed("date", day.isoformat()) if is_clear else None


def _number(text: str) -> Typed | None:
    spans = find_numbers(text)
    if len(spans) != 1 or spans[0].start or re.match(r"0\d", text):
        return None
    (number,), rest = read_numbers(text), text[spans[0].end :]
    # Without a unit, "3 Mill Lane" and "Seven Oaks" would be numbers.
    if rest and not (number.unit and _SAYS_OF_A_FIGURE.fullmatch(rest)):
        return None
    if len(number.amount.as_tuple().digits) > MAX_DIGITS:
        return None
    value = int(number.amount) if number.amount == int(number.amount) else float(number.amount)
    return Typed("number", value, number.unit, rest.partition(" ")[2])
