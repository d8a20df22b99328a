"""How close an answer is to the right one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from planlearn.text.sentences import Span
from planlearn.text.units import distinct_units
from planlearn.text.values import find_dates, find_numbers, find_years, read_numbers, readings
from planlearn.text.words import fold

_TOKEN = re.compile(r"(?<!\w)-?\d+(?:[.,]\d+)*(?!\w)|[^\W_]+[#+]*")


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
    first = answer.partition(", ")[0]
    return any(_is_fuller_or_shorter(answer, one) or _f1(first, one) == 1 for one in right)


def _is_fuller_or_shorter(answer: str, right: str) -> bool:
    """Two names that each have a word of their own are of two things, however much they share."""
    given, wanted, overlap = set(_tokens(answer)), set(_tokens(right)), _f1(answer, right)
    return overlap == 1 or (overlap > 0.5 and (given <= wanted or wanted <= given))


def _f1(answer: str, right: str) -> float:
    if (same := _as_values(answer, right)) is not None:
        return float(same)
    given, wanted = Counter(_tokens(answer)), Counter(_tokens(right))
    return 2 * (given & wanted).total() / (given.total() + wanted.total() or 1)


def _tokens(text: str) -> list[str]:
    """A number keeps its sign and point, and "C#" its mark."""
    found = _TOKEN.findall(re.sub(r"['’]|(?<=[a-z])[.-](?=[a-z])", "", fold(text)))
    return [word for word in found if word not in ("a", "an", "the")] or found


def _as_values(answer: str, right: str) -> bool | None:
    """None unless both are dates, the right one is a number, or their figures differ."""
    answer, right = answer.strip(" ."), right.strip(" .")
    if _is_only(find_dates, answer) and _is_only(find_dates, right):
        precisions = {
            len(re.findall(r"\d+|(?<![\w])(?!of )[^\W\d]+", text)) for text in (answer, right)
        }
        if len(precisions) == 1:
            return readings(answer) == readings(right)
        return None if find_years(answer) == find_years(right) else False
    given, wanted = (
        read_numbers(text) if _is_only(find_numbers, text) or re.search(r"\d", text) else []
        for text in (answer, right)
    )
    if len(given) != 1 or len(wanted) != 1:
        return None
    same_amount = (
        given[0].amount == wanted[0].amount
        and len(distinct_units((given[0].unit, wanted[0].unit))) < 2
    )
    same = same_amount or given[0].comparable() == wanted[0].comparable()
    return None if same and not _is_only(find_numbers, right) else same


def _is_only(find: Callable[[str], list[Span]], text: str) -> bool:
    return [span.of(text) for span in find(text)] == [text]
