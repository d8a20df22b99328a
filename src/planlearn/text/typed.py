"""An answer as a value that sorts and sums. Only a text that is nothing but the value has one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from planlearn.text.values import (
    Quantity,
    find_dates,
    find_numbers,
    read_date,
    read_numbers,
    readings,
)

AnswerType = Literal["text", "yes_no", "number", "money", "date", "duration", "choice", "list"]
"""What a question asks for."""
ValueType = Literal["number", "date", "yes_no", "text", "list"]
"""How a value is held. Money and durations are numbers with a unit."""

AMOUNTS: tuple[AnswerType, ...] = ("number", "money", "duration")
IN_WORDS: dict[AnswerType, str] = {
    "text": "a phrase",
    "yes_no": "yes or no",
    "number": "a number",
    "money": "a sum of money",
    "date": "a date",
    "duration": "a length of time",
    "choice": "one of the choices",
    "list": "a list",
}
MAX_DIGITS = 15
"""A spreadsheet rounds a longer number, which is an id in any case."""

_A_RATE = re.compile(r"(?: (?:per|an?) | ?/ ?)[^\W\d]+")
_WHAT_IT_IS_FOR = re.compile(r"['’]s?(?: [^\W\d]+){1,3}")


@dataclass(frozen=True)
class Typed:
    type: ValueType
    value: bool | int | float | str | tuple[str, ...]
    unit: str = ""
    qualifier: str = ""
    """The words after a number: "per month"."""


@lru_cache(maxsize=1024)
def typed(text: str, kind: AnswerType | None = None) -> Typed | None:
    """None if it is not of that `kind`. With no kind, it is whatever it looks like."""
    bare = text.strip().rstrip(". ")
    match kind:
        case None:
            return _yes_no(bare) or _date(bare) or _number(bare, "number") or Typed("text", text)
        case "text" | "choice":
            return Typed("text", text)
        case "list":
            return Typed("list", tuple(items_in(text)))
        case "yes_no":
            return _yes_no(bare)
        case "date":
            return _date(bare)
        case _:
            return _number(bare, kind)


def why_untyped(text: str, kind: AnswerType) -> str:
    if kind in AMOUNTS and any(number.is_ambiguous for number in read_numbers(text)):
        return "It has no value, as its point could mark thousands or decimals."
    if kind == "date" and len(readings(text)) > 1:
        return "It has no value, as its day and month could be either way round."
    return f"It has no value, as it is not simply {IN_WORDS[kind]}."


def values_in(text: str, kind: AnswerType) -> list[str]:
    """The pieces of a longer text that are written as such a value is."""
    if kind == "date":
        return [day for span in find_dates(text) if not (day := span.of(text)).isdigit()]
    found = zip(find_numbers(text), read_numbers(text), strict=True) if kind in AMOUNTS else ()
    return [span.of(text) for span, number in found if _is_a(kind, number)]


def items_in(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]


def choice_in(text: str, choices: Sequence[str]) -> str | None:
    return next((one for one in choices if one.casefold() == text.strip(" .").casefold()), None)


def _yes_no(text: str) -> Typed | None:
    return Typed("yes_no", text.lower() == "yes") if text.lower() in ("yes", "no") else None


def _date(text: str) -> Typed | None:
    """Only a whole date that can be read in one way: neither "May 2025" nor "03/04/2025"."""
    if [span.of(text) for span in find_dates(text)] != [text] or not (day := read_date(text)):
        return None
    return Typed("date", day.isoformat()) if len(re.findall(r"\d+", text)) > 1 else None


def _number(text: str, kind: AnswerType) -> Typed | None:
    spans = find_numbers(text)
    if len(spans) != 1 or spans[0].start or re.match(r"0\d", text):
        return None
    (number,), rest = read_numbers(text), text[spans[0].end :]
    # "4% above the base rate" is not 4%, and "3 Mill Lane" is no number at all.
    says_no_more = _A_RATE.fullmatch(rest) or _WHAT_IT_IS_FOR.fullmatch(rest)
    if (rest and not says_no_more) or number.is_ambiguous or not _is_a(kind, number):
        return None
    if len(number.amount.as_tuple().digits) > MAX_DIGITS:
        return None
    value = int(number.amount) if number.amount == int(number.amount) else float(number.amount)
    return Typed("number", value, number.unit, re.sub(r"^['’]s?", "", rest).strip())


def _is_a(kind: AnswerType, number: Quantity) -> bool:
    if kind == "money":  # A table's header may have the currency.
        return number.is_money or not number.unit
    return number.is_duration or kind != "duration"
