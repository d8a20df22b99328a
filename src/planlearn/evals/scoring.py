"""How close an answer is to the right one."""

import re
from collections import Counter
from collections.abc import Iterable

from planlearn.core.text import fold
from planlearn.core.values import find_numbers, find_years, read_numbers, same_value, whole_date


def f1(answer: str, right: Iterable[str]) -> float:
    """The overlap of words, as SQuAD defines it. Numbers and dates are right or wrong as values."""
    return max(_f1(answer, one) for one in right)


def is_exact(answer: str, right: Iterable[str]) -> bool:
    return any(
        _tokens(answer) == _tokens(one) if (same := _as_values(answer, one)) is None else same
        for one in right
    )


def would_accept(answer: str, right: Iterable[str]) -> bool:
    """Whether a person who knows the answer would mark this one right: "Talca, Chile" for Talca."""
    return bool(answer) and any(_f1(answer, one) > 0.5 or same_value(answer, one) for one in right)


def _f1(answer: str, right: str) -> float:
    if (same := _as_values(answer, right)) is not None:
        return float(same)
    given, wanted = Counter(_tokens(answer)), Counter(_tokens(right))
    return 2 * (given & wanted).total() / (given.total() + wanted.total() or 1)


def _tokens(text: str) -> list[str]:
    found = re.sub(r"[^\w\s]|_", "", fold(text)).split()
    return [word for word in found if word not in ("a", "an", "the")] or found


def _as_values(answer: str, right: str) -> bool | None:
    """None unless both are dates, or the right one is a number."""
    answer, right = answer.strip(" ."), right.strip(" .")
    if whole_date(answer) and whole_date(right):
        only_the_year = answer.isdigit() != right.isdigit() and find_years(answer) == find_years(
            right
        )
        return None if only_the_year else whole_date(answer) == whole_date(right)
    if [span.of(right) for span in find_numbers(right)] != [right]:
        return None
    (wanted,), given = read_numbers(right), read_numbers(answer)
    if len(given) != 1:
        return None
    same_amount = given[0].amount == wanted.amount and not (given[0].unit and wanted.unit)
    return same_amount or given[0].comparable() == wanted.comparable()
