"""A model that can read documents is shown them once, with all the questions after them. That
order lets a provider's cache keep the text for the next question."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Annotated, Any, NamedTuple

from pydantic import (
    BaseModel,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from planlearn.domain.evidence import Evidence
from planlearn.domain.reading import Coverage, Question, Quoted, Reading
from planlearn.domain.source import Passage
from planlearn.errors import UnusableReplyError
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.reading import blanks, checks
from planlearn.reading.documents import Subject
from planlearn.reading.learned.advice import Advice
from planlearn.reading.quotes import Excerpt, copied, evidence_for
from planlearn.reading.texts import Texts, choose_texts
from planlearn.text.formula import Amount
from planlearn.text.sentences import with_bars
from planlearn.text.typed import AMOUNTS, IN_WORDS, choice_in, items_in, typed
from planlearn.text.units import CURRENCIES, SCALES, currency_in, distinct_units, scale_in
from planlearn.text.values import read_numbers
from planlearn.text.words import one_line, shorten, words

TOKENS_AN_ANSWER = 400
QUESTIONS_A_CALL = 25
REASON_CHARS = 400
NAME_WORDS = 4
IF_UNSAID = 0.7
"""The confidence of a model that gives none."""
REWORDED = 0.7
"""What is left of a confidence when the answer is not in the quote's words."""


class _Lenient(BaseModel, coerce_numbers_to_str=True):
    """A server that enforces no schema lets a model write null for "none", or true for "yes"."""

    @model_validator(mode="before")
    @classmethod
    def _as_meant(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        answer = fields.get("answer")
        if isinstance(answer, bool):
            fields = fields | {"answer": "yes" if answer else "no"}
        elif isinstance(answer, list):
            fields = fields | {"answer": "; ".join(map(str, answer))}
        return {name: said for name, said in fields.items() if said is not None or name == "answer"}


class Overruled(_Lenient):
    quote: str = ""
    answer: str | None


class Entry(_Lenient):
    question: int
    quotes: list[str] = []
    reason: str = ""
    answer: str | None
    value: str | None = None
    overruled: list[Overruled] = []
    confidence: float = IF_UNSAID


_NONE = Entry(question=0, answer=None)


def _or_none(entry: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """One bad entry does not lose the others."""
    try:
        return validate(entry)
    except ValidationError:
        return None


class Readings(BaseModel):
    entries: list[Annotated[Entry, WrapValidator(_or_none)]]


class _Document(NamedTuple):
    name: str
    text: str
    is_whole: bool


class _RefusedError(ValueError):
    """Completes "A reply of X was refused: ..."."""


async def read(
    model: MeteredModel,
    subject: Subject,
    advice: Sequence[Advice],
    query: str,
    tokens: int | None,
    seen: set[int],
) -> list[Reading]:
    # A short context must have room for the text, too.
    at_once = min(QUESTIONS_A_CALL, model.model.profile.context_tokens // (4 * TOKENS_AN_ANSWER))
    at_once, readings, earlier = max(at_once, 1), list[Reading](), frozenset(seen)
    for start in range(0, len(advice), at_once):
        advised = advice[start : start + at_once]
        some = [one.question for one in advised]
        room = model.room(_prompt(documents=[], questions=some), _reply_tokens(some))
        texts = await choose_texts(model, subject, advised, query, min(room, tokens or room))
        seen.update(shown := {passage.id for passage in texts.passages})
        entries = await _entries(model, texts, some) if shown - earlier else [_NONE] * len(some)
        coverage = await subject.coverage(texts.passages, whole=texts.whole)
        readings += map(partial(_reading, texts, coverage), some, entries)
    return readings


async def _entries(
    model: MeteredModel, texts: Texts, questions: Sequence[Question]
) -> list[Entry | None]:
    """Those that a reply left out or spoiled are asked for once more."""

    async def ask(asked: Sequence[Question]) -> list[Entry | None]:
        messages = _prompt(documents=_documents(texts), questions=asked)
        said = await model.ask(messages, Readings, _reply_tokens(asked))
        by_number = {one.question: one for one in reversed(said.value.entries) if one}
        return [by_number.get(number) for number in range(1, len(asked) + 1)]

    entries = await ask(questions)
    if lacking := [place for place, entry in enumerate(entries) if entry is None]:
        with suppress(UnusableReplyError):
            again = await ask([questions[place] for place in lacking])
            for place, entry in zip(lacking, again, strict=True):
                entries[place] = entry
    return entries


_prompt = partial(prompts.render, "by_document")


def _reply_tokens(questions: Sequence[Question]) -> int:
    return TOKENS_AN_ANSWER * (len(questions) + 1)


def _documents(texts: Texts) -> list[_Document]:
    documents = []
    for key, group in groupby(texts.excerpts, lambda excerpt: excerpt.passage.document_id):
        passages = [excerpt.passage for excerpt in group]
        first, is_whole = passages[0], key in texts.whole
        dated = str(first.dated) if first.dated and str(first.dated) not in first.title else ""
        name = one_line(", ".join(filter(None, (first.title, dated, first.source))))
        extracts = (f"[{one.place}] {one.with_header}" for one in passages)
        text = first.text if is_whole else "\n\n".join(extracts)
        inert = with_bars(text).replace("</document", "< /document")
        documents.append(_Document(name.replace('"', "'"), inert, is_whole))
    return documents


def _reading(texts: Texts, read: Coverage, question: Question, entry: Entry | None) -> Reading:
    if entry is None:
        return blanks.refused("", "it twice had no usable entry for this question", read)
    sure, reason = min(max(entry.confidence, 0), 1), shorten(entry.reason, REASON_CHARS)
    if not (said := one_line(entry.answer or "")):
        blank = blanks.nothing_in(texts.passages, read, sure, is_whole=texts.is_whole)
        return blank.model_copy(update={"reason": reason})
    try:
        answer = _checked(question, said, entry.quotes, texts.excerpts)
    except _RefusedError as why:
        return blanks.refused(said, str(why), read)
    others = []
    for other in entry.overruled:
        with suppress(_RefusedError):
            others.append(_checked(question, other.answer or "", [other.quote], texts.excerpts))
    is_copied = question.type != "text" or copied(answer.text, checks.quoted(answer.evidence))
    if question.type in ("number", "money"):
        answer = _with_its_scale(answer, one_line(entry.value or ""), texts.passages)
    return Reading(
        reason=reason,
        read=read,
        answer=answer,
        plain=_plain(question, entry, answer, texts),
        others=[other for other in others if other.text not in ("", answer.text)],
        confidence=round(sure * (1 if is_copied else REWORDED), 2),
    )


def _checked(
    question: Question, said: str, quotes: Sequence[str], excerpts: Sequence[Excerpt]
) -> Quoted:
    found = [evidence_for(quote, excerpts) for quote in quotes]
    if not (found and found[0]):  # The first is the one that decides.
        raise _RefusedError("its quote is not in the source" if quotes else "it had no quote")
    evidence = list(dict.fromkeys(one for some in found for one in some))
    if question.type in ("yes_no", "choice"):
        choices = question.choices if question.type == "choice" else ("yes", "no")
        if (chosen := choice_in(said, choices)) is None:
            raise _RefusedError(f"it is not {IN_WORDS[question.type]}")
        return Quoted(text=chosen, evidence=evidence)
    text = checks.quoted(evidence)
    if _is_no_quote(quotes[0], said, found[0]):
        raise _RefusedError("its quote is only the answer again")
    parts = items_in(said) if question.type == "list" else [said]
    worded = [copied(part, text) for part in parts]
    if not all(worded) and not all(found):
        raise _RefusedError("one of its quotes is not in the source")
    if not all(worded) and not checks.has_its_figures(said, evidence):
        raise _RefusedError("its figures are not in its quote")
    answer = "; ".join(own or part for own, part in zip(worded, parts, strict=True))
    return Quoted(text=checks.signed(answer, evidence), evidence=evidence)


def _with_its_scale(answer: Quoted, value: str, shown: Sequence[Passage]) -> Quoted:
    """A cell is printed without the scale and the currency that its table gives. Whether they
    apply to it is the model's to say, by its `value`."""
    header, printed, full = answer.evidence[0].header, Amount.of(answer.text), Amount.of(value)
    if not (header and printed and full and typed(answer.text, "number")) or printed.scale:
        return answer
    scale = scale_in(header) * (full.value != printed.value)
    table = " ".join([header, *(one.text for one in shown if one.header == header)])
    units = distinct_units((printed.unit, currency_in(table) * (full.unit in CURRENCIES)))
    if full.value != printed.value * 10 ** SCALES.get(scale, 0) or len(units) > 1:
        return answer
    if not scale and units <= {printed.unit}:
        return answer
    return Quoted(text=str(Amount(full.value, "".join(units), scale)), evidence=answer.evidence)


def _is_no_quote(quote: str, said: str, evidence: Sequence[Evidence]) -> bool:
    """A bare name may stand anywhere, and in any sense, unless it is all of its line or cell."""
    pieces = (piece for one in evidence for piece in re.split(r"[|\t\n:]", one.quote))
    stands_alone = any(words(piece) == words(quote) for piece in pieces)
    is_a_name = len(quote.split()) <= NAME_WORDS and not read_numbers(quote)
    return is_a_name and words(quote) == words(said) and not stands_alone


def _plain(question: Question, entry: Entry, answer: Quoted, texts: Texts) -> str | None:
    if question.type not in (*AMOUNTS, "date") or typed(answer.text, question.type):
        return answer.text
    if question.type == "date" and (day := checks.settled_day(answer, texts.passages)):
        return day
    value = one_line(entry.value or "")
    return value if checks.bears_out(value, question.type, answer.text, answer.evidence) else None
