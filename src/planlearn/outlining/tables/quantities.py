"""The conditions that a task puts on dates and numbers."""

import re

from planlearn.domain.table import Column
from planlearn.outlining.tables.filters import Filters
from planlearn.outlining.tables.links import has_figures
from planlearn.outlining.tables.roles import is_an_amount
from planlearn.outlining.tables.wording import HIGH, LOW, PERIOD, Wording
from planlearn.text.sentences import Span
from planlearn.text.values import MONTH, find_dates, find_numbers, find_years, read_date

NEXT_TO_CHARS = 8
NEAR_CHARS = 40

_BEFORE = {
    r"(at least|no (?:less|fewer) than|since|between)": ">=",
    r"(at most|no more than|up to|until)": "<=",
    rf"({'|'.join(HIGH)}|later)(?: \w+){{0,2}} (than)": ">",
    rf"({'|'.join(LOW)}|earlier)(?: \w+){{0,2}} (than)": "<",
    r"(over|above|exceeding|after)": ">",
    r"(under|below|before|prior to)": "<",
}
_TO = r"(to|through|till|until)"
_RANGE_END = re.compile(
    r"\b(?:between \S+(?: \S+){0,2} (and)"
    rf"|from (?:\W?\d|q[1-4]|{MONTH})\S*(?: \S+){{0,2}} {_TO}) $",
    re.IGNORECASE,
)
_RANGE_GOES_ON = re.compile(rf" {_TO} (?:\W?\d|q[1-4]|{MONTH})", re.IGNORECASE)
_AFTER = {" or (?:more|later|above)": ">=", " or (?:less|fewer|earlier|below)": "<="}
_NOT_SINCE = re.compile(r"(\bnot|\b\w+n['’]t)(?: been)? \w+ since $", re.IGNORECASE)


def add_periods(filters: Filters) -> None:
    links, wording = filters.links, filters.links.wording
    columns = [mention.column for mention in links.mentions()] + links.columns
    dates, years = [c for c in columns if c.is_date], list(filter(_is_years, columns))
    spans = find_dates(wording.task) + [Span(*one.span()) for one in PERIOD.finditer(wording.task)]
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        text = span.of(wording.task)
        is_a_figure = text.isdigit() and wording.before(span, "than|over|under|above|below|least")
        if is_a_figure or not wording.is_free(span):
            continue
        if text.isdigit() and years:
            test = _take_test(wording, span) or ("<>" if filters.takes_denial(span) else "=")
            filters.add(years[0], test, span)
        elif dates:
            test = _take_test(wording, span) or ("not in" if filters.takes_denial(span) else "in")
            # With several rows for one thing, an earlier date would not rule out a later one.
            is_one_each = links.names_rows(next(iter(links.labels), None))
            if is_one_each and (denied := _NOT_SINCE.search(wording.task, 0, span.start)):
                wording.take(Span(*denied.span(1)))
                test = "not since"
            filters.add(dates[0], test, span)
            filters.is_lacking |= test == "in" and not _has(
                links.survey.months[dates[0].name], text
            )


def add_figures(filters: Filters) -> None:
    links, wording = filters.links, filters.links.wording
    for span in find_numbers(wording.task):
        text, around = span.of(wording.task), wording.task[max(span.start - 1, 0) : span.end + 2]
        is_no_figure = re.search(r"\d[:-]\d|^[:-]", around) or wording.before(span, "top|first|the")
        if is_no_figure or not wording.is_free(span):
            continue
        test = _take_test(wording, span, _BEFORE | {"(within)": "<="})
        named = [
            mention.column
            for mention in sorted(
                links.mentions(),
                key=lambda one: (not is_an_amount(one.column), _distance(one.span, span)),
            )
            if _distance(mention.span, span) < (NEAR_CHARS if test else NEXT_TO_CHARS)
            if mention.column.is_number or (test and has_figures(mention.column))
        ]
        having = [
            c for c in links.columns if c.is_number and text in links.survey.cells.get(c.name, [])
        ]
        if test:
            filters.add(next(iter(named), None), test, span)
        elif text[-1].isdigit() and (named or len(having) == 1):
            filters.add((named + having)[0], "=", span)


def is_a_bound(wording: Wording, span: Span) -> bool:
    """In "over 100 km/h", the figure is no cell, though a cell may read so."""
    is_a_figure = span.of(wording.task)[0].isdigit()
    return is_a_figure and any(wording.before(span, pattern) for pattern in _BEFORE)


def _take_test(wording: Wording, span: Span, before: dict[str, str] = _BEFORE) -> str:
    if found := _RANGE_END.search(wording.task[: span.start]):
        wording.take(Span(*found.span(found.lastindex or 0)))
        return "<="
    if wording.before(span, "from") and _RANGE_GOES_ON.match(wording.task, span.end):
        return ">="
    for pattern, test in _AFTER.items():
        if found := re.compile(rf"{pattern}\b").match(wording.rest, span.end):
            wording.take(Span(*found.span()))
            return test
    for pattern, test in before.items():
        if found := wording.before(span, pattern):
            for group in range(len(found.groups())):
                wording.take(Span(*found.span(group + 1)))
            return test
    return ""


def _is_years(column: Column) -> bool:
    return column.type == "integer" and all(find_years(cell) == {cell} for cell in column.examples)


def _distance(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end)


def _has(months: list[str], period: str) -> bool:
    year = min(find_years(period), default="")
    day = read_date(period if year else f"{period} 2000")
    month = f"-{day:%m}" if day and re.search(MONTH, period, re.IGNORECASE) else ""
    return any(one.startswith(year) and one.endswith(month) for one in months)
