"""From the few words that a small model gave to the source's own, with their sentence."""

from planlearn.domain.reading import Question, Quoted
from planlearn.domain.source import Passage
from planlearn.reading import checks
from planlearn.reading.quotes import located
from planlearn.text.sentences import Span, clauses, readable
from planlearn.text.typed import AMOUNTS, items_in, typed, values_in
from planlearn.text.values import find_dates, read_numbers


def quoted(question: Question, phrase: str, passage: Passage) -> Quoted | None:
    """The answer as the source has it, with the sentence of each of its parts."""
    spans, found = clauses(passage.text), dict[str, Span]()
    for part in items_in(phrase) if question.type == "list" else [phrase]:
        for span in [*spans, Span(0, len(passage.text))]:
            own = _as_worded(part, readable(span.of(passage.text)), question)
            if own and not _lacks_its_unit(own, question, passage):
                found[own] = span
                break
    if not found:
        return None
    evidence = [passage.cite(span) for span in sorted(set(found.values()))]
    return Quoted(text=checks.signed("; ".join(found), evidence), evidence=evidence)


def sums_in(text: str) -> list[str]:
    return [one for one in values_in(text, "money") if read_numbers(one)[0].is_money]


def _lacks_its_unit(answer: str, question: Question, passage: Passage) -> bool:
    """Outside a table, a bare figure is a clause's number or a sum, and no length of time."""
    return question.type == "duration" and not (passage.header or any(map(str.isalpha, answer)))


def _as_worded(phrase: str, sentence: str, question: Question) -> str | None:
    """A server that takes no grammar may write "90 days" for "ninety (90) days"."""
    if span := located(phrase.rstrip(".,;:") or phrase, sentence):
        whole = (
            day for day in find_dates(sentence) if day.start <= span.start < span.end <= day.end
        )
        day = next(whole, span).of(sentence)
        if question.type in AMOUNTS and values_in(day, "date"):
            return None  # A part of a date is no amount.
        return day if question.type == "date" else span.of(sentence)
    wanted, stated = typed(phrase, question.type), values_in(sentence, question.type)
    return next(
        (value for value in stated if wanted and typed(value, question.type) == wanted), None
    )
