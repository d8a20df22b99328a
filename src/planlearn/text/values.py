"""Dates and numbers as they are written in text, read by code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Literal

from dateutil import parser

from planlearn.text.figures import Figure, decimal_marks
from planlearn.text.sentences import Span
from planlearn.text.units import (
    CURRENCIES,
    CURRENCY,
    SCALES,
    SHORT_SCALES,
    distinct_units,
    unit_named,
)
from planlearn.text.words import word_set, words

Expects = Literal["name", "place", "date", "number", "yes_no", "list", "text"]
DateOrder = Literal["day", "month", ""]

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
FAR_YEARS = 20
"""How far ahead a year of two digits may be."""
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:1\d{3}|2[01]\d{2})"
_DATE = re.compile(
    rf"""(?<![\w$€£¥])(?<!\d[.,])(?:
      {_YEAR}-\d\d-\d\d
    | \d\d?[-./]\d\d?[-./]{_YEAR}
    | \d\d?/\d\d?/\d\d(?!/)
    | {_DAY}\s+(?:(?:day\s+)?of\s+)?{MONTH},?\s+\d{{3,4}}
    | {MONTH}\s+{_DAY}(?:\s?,\s*|\s+)\d{{3,4}}
    | {MONTH},?\s+{_YEAR}
    | {_YEAR}
    )(?!\w|[.,]\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_FIRST_OF_JANUARY = datetime(2000, 1, 1, tzinfo=UTC)
_DAY_OR_MONTH = re.compile(rf"(?<![\w/.-])(\d\d?)([/-])(\d\d?)\2(?:{_YEAR}|\d\d)(?![\w/-])")
_SCALES = {"hundred": 2} | SCALES | SHORT_SCALES
_MONEY = f"(?-i:{CURRENCY})|usd|eur|gbp|jpy|chf|cad|aud|sek|inr|cny"
"""In lower case, some other codes are words."""
_POINT_MAY_GROUP = word_set("ARS BRL CHF CLP COP DKK EUR IDR ISK NOK PLN RON SEK TRY VND")
"""Where people pay in these, a point may group thousands."""
_HOURS_IN = {"hour": 1, "day": 24, "week": 168, "month": 730, "year": 8760}
_UNITS = re.findall(
    r"\w+",
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""",
)
_TENS = re.findall(r"\w+", "twenty thirty forty fifty sixty seventy eighty ninety")
_SPELLED = {word: n for n, word in enumerate(_UNITS)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS)})(?:[-\ ](?:{'|'.join(_UNITS[1:10])}))?|{'|'.join(_UNITS)})\b"
)
_BELOW_1000 = rf"{_BELOW_100}(?:[-\ ]hundred\b(?:[-\ ](?:and\ )?{_BELOW_100})?)?"
_NUMBER = re.compile(
    rf"""(?<![\w.,])(?P<bracketed>(?<=\())?
    (?P<minus>[-−])?(?P<before>(?:{_MONEY})\ ?)?
    (?P<digits>\d{{1,3}}(?:[,.'\ \u00a0\u202f]\d{{3}})+(?:[.,]\d+)?(?!\d)|\d+(?:[.,]\d+)?|\.\d+
      |(?:{_BELOW_1000}\ (?:thousand|million|billion),?\ (?={_BELOW_100}))*{_BELOW_1000})
    (?:(?P<short>k|\ ?bn|(?-i:[MB])|(?(before)(?:\ ?m[mn]|m)|(?!)))\b
      |\s(?P<scale>hundred|thousand|million|billion|trillion)\b)?
    (?:(?(bracketed)\)?)[\s-]?(?P<after>%|per\ ?cent\b|(?:{_MONEY})(?!\w)(?!(?<=\W)\ \d)
      |(?:(?:calendar|business|working)\s)?(?:{"|".join(_HOURS_IN)})s?\b))?""",
    re.VERBOSE | re.IGNORECASE,
)
_SAID_AGAIN = re.compile(r"[^\d()]{0,20}\(")
"""What stands between a number and its repeat in brackets: "ninety (90)"."""
_A_FIGURE = re.compile(
    rf"(?:\b(?:above|over|under|below|than|least|most|no\.) |[A-Z]-|#){_YEAR}"
    rf"|{_YEAR}(?= ?(?:%|{CURRENCY}|(?:euros|dollars|pounds|units|items|people)\b))"
)


@dataclass(frozen=True)
class Quantity:
    amount: Decimal
    unit: str
    """A currency's code, "$" or "¥", "%", a unit of time, or empty."""
    is_ambiguous: bool = field(default=False, compare=False)
    """In "€1.125", the point may group thousands, as `amount` takes it to, or mark decimals."""

    @property
    def is_money(self) -> bool:
        return self.unit in CURRENCIES

    @property
    def is_duration(self) -> bool:
        return self.unit.rpartition(" ")[2] in _HOURS_IN

    def comparable(self) -> "Quantity":
        """Lengths of time as hours, so that 2 years is more than 90 days."""
        if self.unit in _HOURS_IN:
            return Quantity(self.amount * _HOURS_IN[self.unit], "hour")
        return self

    def in_units_of(self, period: str) -> float | None:
        """A length of time in "days", say. None if either has no fixed length."""
        own, hours = self.comparable(), _HOURS_IN.get(period.removesuffix("s"))
        return float(own.amount / hours) if hours and own.unit == "hour" else None

    def __str__(self) -> str:
        amount = f"{self.amount.normalize():,f}"
        if self.is_duration:
            return f"{amount} {self.unit}{'' if self.amount == 1 else 's'}"
        if self.is_money and len(self.unit) == 1:
            return f"{'-' * (self.amount < 0)}{self.unit}{amount.lstrip('-')}"
        return f"{amount}{'' if self.unit in ('', '%') else ' '}{self.unit}"


def find_dates(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _DATE.finditer(text)]


def find_years(text: str) -> set[str]:
    return set(re.findall(rf"(?<![\d$€£¥])(?<!\d[.,]){_YEAR}(?!\d|[.,]\d)", text))


def periods_in(task: str) -> list[str]:
    """The years that a task asks about, in order: not "over 2000 euros", nor "INV-1234"."""
    task = _A_FIGURE.sub("", task)
    return sorted(find_years(task), key=task.index)


def read_date(text: str, order: DateOrder = "") -> date | None:
    """The first date in `text`. A missing day or month is the first. 03/04/2025 is no date unless
    the `order` is known."""
    days = readings(text)
    return days[-(order == "month")] if len(days) == 1 or (days and order) else None


class _Centuries(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        last = datetime.now(UTC).year + FAR_YEARS
        return year if century_specified or year > 99 else last - (last - year) % 100


_PARSER = parser.parser(_Centuries())


def readings(text: str) -> list[date]:
    """What the first date in `text` may be: two days for 03/04/2025, the 3rd of April first."""
    if (found := _DATE.search(text)) is None:
        return []
    orders = (True, False) if _DAY_OR_MONTH.match(found[0]) else (not found[0][:4].isdigit(),)
    spaced = found[0].replace(",", ", ")
    try:
        days = [
            _PARSER.parse(spaced, default=_FIRST_OF_JANUARY, dayfirst=first, fuzzy=True).date()
            for first in orders
        ]
    except (ValueError, OverflowError):
        return []
    return list(dict.fromkeys(days))


def date_order(document: str) -> DateOrder:
    """What comes first in its dates, if those such as 25/04/2025 all say the same."""
    pairs = {(int(one), int(other)) for one, _, other in _DAY_OR_MONTH.findall(document)}
    day = any(other <= 12 < one <= 31 for one, other in pairs)
    month = any(one <= 12 < other <= 31 for one, other in pairs)
    return "" if day == month else "day" if day else "month"


def find_numbers(text: str) -> list[Span]:
    return [span for span, _ in _numbers(text)]


def read_numbers(text: str) -> list[Quantity]:
    return [number for _, number in _numbers(text)]


def _numbers(text: str) -> Iterator[tuple[Span, Quantity]]:
    last: tuple[Span, Quantity] | None = None
    for found in _NUMBER.finditer(text):
        span, number = Span(*found.span()), _quantity(found)
        is_closed = ")" in found[0]
        is_a_repeat = last and _SAID_AGAIN.fullmatch(text, last[0].end, span.start)
        if last and is_a_repeat and last[1].amount == number.amount:
            end = span.end + (not is_closed and text.startswith(")", span.end))
            last = Span(last[0].start, end), replace(number, unit=number.unit or last[1].unit)
        else:
            yield from [last] if last else []
            last = Span(span.start - is_closed, span.end), number
    yield from [last] if last else []


def _quantity(found: re.Match[str]) -> Quantity:
    digits, scale = (
        found["digits"].lower(),
        (found["short"] or found["scale"] or "").strip().lower(),
    )
    before, after = _unit(found["before"] or ""), _unit(found["after"] or "")
    unit = after if after.isupper() else before or after  # "$5 CAD" is in CAD.
    if digits[0].isalpha():
        return Quantity(Decimal(_spelled(f"{digits} {scale}")), unit)
    digits = re.sub(r"\s", " ", digits)
    if not (marks := decimal_marks(digits)):  # In "1234,567.8" the last mark is the decimal one.
        digits = re.sub(r"\D(?=.*[.,])|[ ']", "", digits)
        marks = decimal_marks(digits)
    may_group = unit in _POINT_MAY_GROUP and not scale and "," not in digits
    figure = Figure(digits, marks, bool(found["minus"]), _SCALES.get(scale, 0))
    is_ambiguous = may_group and figure.is_ambiguous and not digits.endswith("000")
    return Quantity(figure.amount("," if may_group else "."), unit, is_ambiguous)


def _unit(written: str) -> str:
    unit = (
        " ".join(written.lower().split()).removeprefix("calendar ").replace("working", "business")
    )
    if unit.startswith("per"):
        return "%"
    period = unit.removesuffix("s")
    is_a_period = period.rpartition(" ")[2] in _HOURS_IN
    return period if is_a_period else unit_named(written.strip()) or unit.upper()


def _spelled(text: str) -> int:
    total = group = 0
    for word in words(text):
        if word == "hundred":
            group *= 100
        elif word in _SCALES:
            total, group = total + group * 10 ** _SCALES[word], 0
        else:
            group += _SPELLED.get(word, 0)
    return total + group


def is_a_date(text: str) -> bool:
    """Whether `text` is mostly a date, and not a phrase or a sum that has one in it."""
    spans = find_dates(text)
    return bool(spans and spans[0].end - spans[0].start > len(text) / 2 and readings(text))


def whole_date(text: str, order: DateOrder = "") -> date | None:
    return read_date(text, order) if is_a_date(text) else None


def same_value(first: str, second: str) -> bool | None:
    """Whether two answers mean the same, or None when their words alone cannot tell."""
    if is_a_date(first) and is_a_date(second):
        days = readings(first), readings(second)
        return days[0] == days[1] or (None if set(days[0]) & set(days[1]) else False)
    figures = [[number.comparable() for number in read_numbers(text)] for text in (first, second)]
    for one, other in zip(*figures, strict=False):
        if one.amount != other.amount or len(distinct_units((one.unit, other.unit))) > 1:
            return False
    # "Talca" is "Talca, Chile", so each is compared as far as the shorter one goes.
    parts = [
        [words(_NUMBER.sub("", part)) for part in text.split(", ")] for text in (first, second)
    ]
    if len(figures[0]) == len(figures[1]) and all(a == b for a, b in zip(*parts, strict=False)):
        return True
    return False if {first, second} == {"yes", "no"} else None
