"""Finds a model's answer in the passage that it read. An answer that is not there is no answer."""

import re
from dataclasses import dataclass

from planlearn.core.names import is_of_period, name_terms
from planlearn.core.plan import Evidence
from planlearn.core.sentences import Span, readable, sentences
from planlearn.core.source import Passage
from planlearn.core.text import coverage, terms
from planlearn.core.values import (
    find_dates,
    find_numbers,
    find_years,
    read_date,
    read_numbers,
    whole_date,
)
from planlearn.tools.candidates import Question

MAX_NAME_WORDS = 16
SAME_SENTENCE, ON_THE_QUESTION = 0.8, 1 / 3
"""Shares of the words of a quote, and of a question, that a sentence must have."""

_BRACKETED = re.compile(r"\s*([$€£¥]?)\s*\(([$€£¥]?\d[\d.,' ]*%?)\)\s*")
_IDENTIFIER = re.compile(r"[^\W_]+(?:[-_][^\W_]+)+")


@dataclass(frozen=True)
class Found:
    value: str
    evidence: list[Evidence]
    items: list[str]


def ground(question: Question, answer: str, passage: Passage, quote: str = "") -> Found | None:
    """`quote` is the model's word for where it read the answer."""
    hint = terms(quote) or question.topic - terms(passage.title) or question.topic
    spans = [
        span
        for span in sentences(passage.text)
        if is_of_period(question.years, passage, span.of(passage.text))
    ]
    spans.sort(key=lambda span: -coverage(hint, terms(span.of(passage.text))))
    if question.expects == "yes_no":
        verdict = answer.strip(" .").lower()
        if not spans or verdict not in ("yes", "no"):
            return None
        # A yes is in no sentence, so the one shown must be the model's own, or on the question.
        shared = coverage(hint, terms(f"{passage.heading} {spans[0].of(passage.text)}"))
        needed = SAME_SENTENCE if quote else ON_THE_QUESTION
        return Found(verdict, [passage.cite(spans[0])], []) if shared >= needed else None
    wanted = _items(answer) if question.expects == "list" else [answer]
    located = [found for part in wanted if (found := _locate(question, part, passage, spans))]
    if not located:
        return None
    values = [value for value, _ in located]
    cited = {span for _, span in located}
    # In "Ada runs it. She signs all orders.", the answer to who signs takes both sentences.
    best, naming = spans[0].of(passage.text), readable(located[0][1].of(passage.text))
    is_its_subject = naming.startswith(values[0]) and not coverage(hint, terms(naming))
    if is_its_subject and coverage(hint, terms(best)) >= 0.5:
        cited.add(spans[0])
    evidence = [passage.cite(span) for span in sorted(cited)]
    return Found(", ".join(values), evidence, values if question.expects == "list" else [])


def _items(answer: str) -> list[str]:
    return answer.split(";") if ";" in answer else re.split(r",(?: and)? | and ", answer)


def _locate(
    question: Question, answer: str, passage: Passage, spans: list[Span]
) -> tuple[str, Span] | None:
    """The value as the source has it, and the sentence that it is in."""
    # A model pads a value with what it knows: "Talca, Chile". What the source has of it counts.
    parts = answer.strip().split(", ")
    for length in range(len(parts), 0, -1):
        for span in spans:
            sentence = readable(span.of(passage.text))
            said = ", ".join(parts[:length])
            if passage.header and (value := _negative_in(sentence, said)):
                return value, span
            if value := _value_in(sentence, said, question):
                return value, span
    return None


def _negative_in(row: str, answer: str) -> str | None:
    """In a table, a figure that is alone in brackets is below zero."""
    said = [abs(number.amount) for number in read_numbers(answer)[:1]]
    for found in filter(None, map(_BRACKETED.fullmatch, row.split("|"))):
        amounts = [number.amount for number in read_numbers(found[2])]
        if amounts == said and not find_years(found[2]):
            return f"-{found[1]}{found[2]}"
    return None


def _date_in(sentence: str, answer: str) -> str | None:
    dates = [span.of(sentence) for span in find_dates(sentence)]
    exact = (text for text in dates if read_date(text) == read_date(answer))
    # A bare year is completed from the source.
    fuller = (text for text in dates if find_dates(answer)[0].of(answer) in text)
    return next(exact, None) or next(fuller, None)


def _number_in(sentence: str, answer: str) -> str | None:
    for said in read_numbers(answer)[:1]:
        for figure in (span.of(sentence) for span in _figures(sentence)):
            (stated,) = read_numbers(figure)
            if stated.amount == said.amount and len({stated.unit, said.unit} - {""}) < 2:
                # The model's words win when they add a unit to the figure: "50 items".
                copied = _copied(answer, sentence) or ""
                return copied if copied.startswith(figure) and len(copied.split()) <= 6 else figure
    return None


def _value_in(sentence: str, answer: str, question: Question) -> str | None:
    if question.expects == "date" and read_date(answer):
        return _date_in(sentence, answer)
    if question.expects == "number":
        return _number_in(sentence, answer)
    if question.expects == "name":  # "Ada Voss, an engineer" names only Ada Voss.
        answer = re.split(r", (?=[a-z])", answer)[0]
    value = _copied(answer, sentence)
    if value is None or _is_given(value, question):
        return None
    if question.expects == "date":
        # A date in a form that code cannot read still has a figure, and is no sum or duration.
        return value if [number.unit for number in read_numbers(value)][:1] == [""] else None
    if question.expects in ("name", "place") and not _is_name(value):
        return None
    # A bare figure gets back its currency or unit.
    figures = (span.of(sentence) for span in _figures(sentence))
    return next((figure for figure in figures if value in figure), value)


def _is_given(value: str, question: Question) -> bool:
    """What the question says itself is no answer, unless it offers a choice. But the field for a
    due date may well be called `due_date`."""
    given = question.about if " or " in question.text else f"{question.about} {question.text}"
    if question.expects == "text" and _IDENTIFIER.fullmatch(value):
        is_the_subject = name_terms(value) <= name_terms(question.about)
        return is_the_subject or value.lower() in _IDENTIFIER.findall(given.lower())
    return name_terms(value) <= name_terms(given)


def _figures(sentence: str) -> list[Span]:
    """Its numbers, but for those that are only the day or the year of a date."""
    dates = [span for span in find_dates(sentence) if not span.of(sentence).isdigit()]
    return [
        number
        for number in find_numbers(sentence)
        if not any(date.start <= number.start < date.end for date in dates)
    ]


def _copied(answer: str, sentence: str) -> str | None:
    """The answer as it stands in the sentence, whatever its case, spacing and punctuation."""
    pieces = re.findall(r"\d+(?:[.,]\d+)*|[^\W_]+|[$€£¥%]", answer)
    if not pieces:
        return None
    pattern = r"[\W_]{0,4}".join(map(re.escape, pieces))
    found = re.search(
        rf"(?<![a-z0-9])(?<!\d[.,])(?<!non-){pattern}(?![a-z0-9]|[.,]\d)", sentence, re.IGNORECASE
    )
    if found is None:
        return None
    return found[0] + ")" * (found[0].count("(") > found[0].count(")"))


def _is_name(value: str) -> bool:
    figures = find_dates(value) + find_numbers(value)
    in_figures = {position for span in figures for position in range(*span)}
    is_a_figure = len(in_figures) > len(value) / 2
    is_a_day = whole_date(f"{value} 2000") is not None and bool(figures)
    return not is_a_figure and not is_a_day and len(value.split()) <= MAX_NAME_WORDS
