"""What code can check of an answer, given its quotes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from planlearn.core.evidence import Evidence
from planlearn.core.sentences import readable
from planlearn.core.typed import AnswerType, typed
from planlearn.core.values import Quantity, find_dates, find_years, read_date, read_numbers

_BRACKETED = re.compile(r"\s*([$€£¥]?)\s*\(([$€£¥]?\d[\d.,' ]*%?)\)\s*")
_DIGITS = re.compile(r"\d+")


def quoted(evidence: Sequence[Evidence]) -> str:
    return " ".join(readable(one.quote) for one in evidence)


def has_its_figures(answer: str, evidence: Sequence[Evidence]) -> bool:
    """Whether each date and number of the answer is in the quotes."""
    text = " ".join([quoted(evidence), *(one.header for one in evidence)])
    days = {read_date(span.of(text)) for span in find_dates(text)}
    for span in reversed(find_dates(answer)):
        if read_date(span.of(answer)) in days:
            answer = answer[: span.start] + answer[span.end :]
    stated, figures = read_numbers(text), set(_DIGITS.findall(text))
    return all(
        any(_is_the_same(number, other) for other in stated)
        or (not number.unit and str(number.amount) in figures and not _is_a_part(number, stated))
        for number in read_numbers(answer)
    )


def bears_out(plain: str, kind: AnswerType, answer: str, evidence: Sequence[Evidence]) -> bool:
    """Whether `plain` is a value of that kind whose figures are the source's. What they mean,
    such as a month's name in any language, is the model's to say."""
    if (value := typed(plain, kind)) is None:
        return False
    text = f"{answer} {quoted(evidence)}"
    if kind == "date":
        year, month, day = map(int, str(value.value).split("-"))
        written = typed(answer, kind)
        figures = set(map(int, re.findall(r"\d{1,4}", text)))
        is_whole = bool({year, year % 100} & figures) and (day in figures or month in figures)
        return written == value if written else is_whole
    (number,), stated = read_numbers(plain), read_numbers(answer)
    if not stated:  # "Yearly" has no figure to check.
        return number.amount == 1 or has_its_figures(plain, evidence)
    is_scaled = any(one.header for one in evidence)
    return any(
        _is_the_same(number, other)
        or ((is_scaled or other.is_ambiguous) and _digits(number.amount) == _digits(other.amount))
        for other in stated
    )


def signed(answer: str, evidence: Sequence[Evidence]) -> str:
    """In a table, a figure that is alone in brackets is below zero."""
    said = [abs(number.amount) for number in read_numbers(answer)]
    cells = (cell for one in evidence if one.header for cell in readable(one.quote).split("|"))
    for found in filter(None, map(_BRACKETED.fullmatch, cells)):
        if [number.amount for number in read_numbers(found[2])] == said and not find_years(
            found[2]
        ):
            return f"-{found[1]}{found[2]}"
    return answer


def _is_the_same(one: Quantity, other: Quantity) -> bool:
    same_amount = abs(one.amount) == abs(other.amount) and len({one.unit, other.unit} - {""}) < 2
    return same_amount or one.comparable() == other.comparable()


def _is_a_part(number: Quantity, stated: Sequence[Quantity]) -> bool:
    """As 84 is of 84,000."""
    return any(other.amount > 999 and str(number.amount) in str(other.amount) for other in stated)


def _digits(amount: Decimal) -> tuple[int, ...]:
    return amount.normalize().as_tuple().digits
