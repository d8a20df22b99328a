"""What code can check of an answer, given its quotes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from planlearn.domain.evidence import Evidence
from planlearn.domain.reading import Quoted
from planlearn.domain.source import Passage
from planlearn.formats.captions import SCALE
from planlearn.text.sentences import readable
from planlearn.text.typed import AnswerType, typed, values_in
from planlearn.text.units import distinct_units, scale_in
from planlearn.text.values import (
    Quantity,
    date_order,
    find_numbers,
    find_years,
    read_date,
    read_numbers,
    readings,
)

_BRACKETED = re.compile(r"\s*([$€£¥]?)\s*\(([$€£¥]?\d[\d.,' ]*%?)\)\s*")
_SCALES = [10**power for power in range(3, 13)]
_DIGITS = re.compile(r"\d+")


def quoted(evidence: Sequence[Evidence]) -> str:
    return " ".join(readable(one.quote) for one in evidence)


def has_its_figures(answer: str, evidence: Sequence[Evidence]) -> bool:
    """Whether each date and number of the answer is in the quotes."""
    scaled = (_with_scale(f"{one.header}\n{readable(one.quote)}") for one in evidence if one.header)
    return _has_all(" ".join([quoted(evidence), *scaled]), answer)


def states_figures(text: str, claim: str) -> bool:
    """The same for a sentence, in which "one" and "two" are the model's to read."""
    for span in reversed(find_numbers(claim)):
        if not _DIGITS.search(span.of(claim)):
            claim = claim[: span.start] + claim[span.end :]
    return _has_all(_with_scale(text), claim)


def _with_scale(text: str) -> str:
    """Below a table's "in millions", 5,802 is also 5,802 million."""
    if (note := SCALE.search(text)) and (scale := scale_in(text[note.start() :])):
        return text + "".join(f"; {span.of(text)} {scale}" for span in find_numbers(text))
    return text


def _has_all(text: str, answer: str) -> bool:
    days = {one for day in values_in(text, "date") for one in readings(day)}
    for day in values_in(answer, "date"):
        if days.intersection(readings(day)):
            answer = answer.replace(day, "")
        elif days and typed(day, "date"):
            return False
    figures = set(_DIGITS.findall(text))
    for day in values_in(text, "date"):  # The 9th of May is not €9.
        text = text.replace(day, " ".join(find_years(day)))
    stated = read_numbers(text)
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
    if kind == "date":
        if len(readings(answer)) > 1:  # Only its document could settle 03/04/2025.
            return False
        year, _, day = map(int, str(value.value).split("-"))
        figures = [int(figure) for figure in re.findall(r"\d{1,4}", answer)]
        is_whole = len(figures) > 1 and day in figures and bool({year, year % 100} & set(figures))
        return written == value if (written := typed(answer, kind)) else is_whole
    numbers, stated = read_numbers(plain), read_numbers(answer)
    if not stated:  # "Yearly" has no figure to check.
        return kind == "duration" or has_its_figures(plain, evidence)
    return any(
        _is_the_same(one, other) or _is_scaled(one, other) for one in numbers for other in stated
    )


def settled_day(answer: Quoted, shown: Sequence[Passage]) -> str | None:
    """03/04/2025 as the other dates of its document say that it is meant."""
    if len(readings(answer.text)) < 2:
        return None
    own = " ".join(one.text for one in shown if one.version == answer.evidence[0].version)
    return day.isoformat() if (day := read_date(answer.text, date_order(own))) else None


def signed(answer: str, evidence: Sequence[Evidence]) -> str:
    """In a table, a figure that is alone in brackets is below zero."""
    said = [abs(number.amount) for number in read_numbers(answer)]
    cells = [cell for one in evidence if one.header for cell in readable(one.quote).split("|")]
    holding = [cell for cell in cells if [one.amount for one in read_numbers(cell)] == said]
    bracketed = [found for found in map(_BRACKETED.fullmatch, holding) if found]
    if bracketed and len(bracketed) == len(holding) and not find_years(bracketed[0][2]):
        return f"-{bracketed[0][1]}{bracketed[0][2]}"
    return answer


def _is_the_same(one: Quantity, other: Quantity) -> bool:
    same_amount = (
        abs(one.amount) == abs(other.amount) and len(distinct_units((one.unit, other.unit))) < 2
    )
    return same_amount or one.comparable() == other.comparable()


def _is_a_part(number: Quantity, stated: Sequence[Quantity]) -> bool:
    """As 84 is of 84,000."""
    return any(other.amount > 999 and str(number.amount) in str(other.amount) for other in stated)


def _is_scaled(value: Quantity, stated: Quantity) -> bool:
    """By a table's header, or by a word such as "Mio.", which is the model's to read."""
    if not stated.amount or len(distinct_units((value.unit, stated.unit))) > 1:
        return False
    ratio = abs(value.amount / stated.amount)
    return ratio in _SCALES or (stated.is_ambiguous and ratio == Decimal("0.001"))
