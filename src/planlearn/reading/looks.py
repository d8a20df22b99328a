"""What a small model makes of one clause. Its own odds say how far to trust it."""

from dataclasses import dataclass
from functools import partial
from itertools import takewhile

from planlearn.domain.chat import Grammar, Message
from planlearn.domain.reading import Question, Quoted
from planlearn.domain.source import PAGE_CHARS, Passage
from planlearn.models import prompts
from planlearn.models.grammar import UNKNOWN, copying, copying_briefly, one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.calibration import pooled
from planlearn.reading.documents import Subject
from planlearn.reading.odds import answer_shape, chance_of_true, chance_of_yes
from planlearn.reading.phrases import quoted, sums_in
from planlearn.reading.ranking import Clause
from planlearn.text.sentences import is_a_fragment, readable, sentences
from planlearn.text.typed import choice_in, typed, values_in
from planlearn.text.values import (
    find_years,
    periods_in,
)
from planlearn.text.words import one_line, terms, words

SURE_OF_YES, SURE_OF_NO, SURE = 0.6, 0.98, 0.5
SURE_OF_A_FIGURE = {"duration": 0.85, "date": 0.7, "money": 0.7, "number": 0.7}
"""The odds that an answer needs. A model says "no" of much that a text is silent on, and offers
any figure of the right type, of which a document has most if they are lengths of time."""
SURE_ON_ONE_PAGE, SURE_OF_NO_ON_ONE_PAGE = 0.35, 0.92
"""In place of those, for a document of one page, which has few look-alikes. Not so if
it does not show the year that is asked about."""
BEYOND_DOUBT, SURE_OF_THE_CLAUSE = 0.99, 0.75
"""Words are not asked about again if they were copied with these odds, or from such a clause."""
VETO = 0.9
"""No review outweighs a "no" with these odds."""
WITHOUT_ODDS = 0.6
"""The confidence when a server gives none."""
PHRASE_WORDS = 8
REPLY_TOKENS, LIST_TOKENS = 80, 200


@dataclass(frozen=True)
class Look:
    """What came of one clause."""

    clause: Clause
    chance: float
    """That it has the answer."""
    answer: Quoted | None = None
    refused: str = ""
    """A reply that is not in it."""


async def look_at(
    model: MeteredModel, question: Question, clause: Clause, subject: Subject
) -> Look:
    # Held to what is explicit, a model will not say that a Swiss painter is from Switzerland.
    text, is_its_own = _shown(clause.passage, subject, question), subject.heads(clause.passage)

    def prompt(answer: str = "", statement: str = "") -> list[Message]:
        asked = {"question": question, "text": text, "answer": answer, "statement": statement}
        return prompts.render("clause", is_its_own=is_its_own, **asked)

    document = clause.passage.document_id
    is_one_page = any(one.id == document and one.chars < PAGE_CHARS for one in subject.own)
    if question.type in ("yes_no", "choice"):
        sure_of_no = SURE_OF_NO_ON_ONE_PAGE if is_one_page else SURE_OF_NO
        return await _choose(model, question, clause, prompt(), sure_of_no)
    passage = clause.passage
    source = " | ".join(readable(span.of(passage.text)) for span in sentences(passage.text))
    most = LIST_TOKENS if question.type == "list" else REPLY_TOKENS
    ask = partial(model.ask, prompt(), answer_shape(), most, with_odds=True)
    said = await ask(grammar=_what_may_be_said(question, source))
    if values := _values_missed(question, said.value.answer, source, passage):
        said = await ask(grammar=one_of(*values))
    elif rest := _after_its_heading(question, said.value.answer, source):
        said = await ask(grammar=_what_may_be_said(question, rest))
        if _after_its_heading(question, said.value.answer, source):  # The clause has the word too.
            said = await ask(grammar=one_of(*rest.split(" | "), UNKNOWN))
    phrase, chance = one_line(said.value.answer), 1 - said.odds.get(UNKNOWN, 0.0)
    if phrase.lower() in (UNKNOWN, "") or chance < SURE:
        doubt = chance if said.odds else 1 - WITHOUT_ODDS
        return Look(clause, min(clause.weighed(doubt), SURE))
    if _is_a_sentence(question, phrase, source) or _is_its_number(
        question, phrase, passage.heading
    ):
        return Look(clause, SURE)
    if (answer := quoted(question, phrase, passage)) is None:
        return Look(clause, 0, refused=phrase)
    if not said.odds:
        return Look(clause, clause.weighed(WITHOUT_ODDS), answer)
    is_doubted = question.type in SURE_OF_A_FIGURE or chance < BEYOND_DOUBT
    is_vouched_for = (clause.learned or 0) >= SURE_OF_THE_CLAUSE
    if is_doubted and not (is_vouched_for and typed(answer.text, question.type)):
        chance = await chance_of_yes(model, prompt(answer.text))
    shows_the_year = set(periods_in(question.text)) <= find_years(f"{text} {subject.name}")
    chance, needed = clause.weighed(chance), SURE_OF_A_FIGURE.get(question.type, SURE)
    if clause.learned is not None:
        needed = SURE
    elif is_one_page and shows_the_year:
        needed = SURE_ON_ONE_PAGE
    if chance >= needed and question.type == "duration" and not (is_one_page or is_vouched_for):
        # It affirms any period that is near the subject, but is stricter with a whole statement.
        statement = await _as_a_statement(model, question, answer.text)
        is_true = clause.weighed(await chance_of_true(model, prompt(statement=statement)))
        chance, needed = min(chance, is_true), SURE
    return Look(clause, chance, answer if chance >= needed else None)


def _shown(passage: Passage, subject: Subject, question: Question) -> str:
    """With what it is part of, unless there is only the one document that it can be from."""
    is_alone = not subject.name and [entry.id for entry in subject.own] == [passage.document_id]
    caption = passage.heading if is_alone else passage.part_of
    if periods_in(question.text) and find_years(passage.source) - find_years(caption):
        caption = (
            f"{caption} ({passage.source})".strip()
        )  # Only its name may say which year's it is.
    lines = passage.with_header.split("\n") if passage.header else [passage.text]
    text = "\n".join(map(readable, lines))
    return f"{caption}:{chr(10) if passage.header else ' '}{text}" if caption else text


async def _as_a_statement(model: MeteredModel, question: Question, answer: str) -> str:
    messages = prompts.render("statement", question=question, answer=answer)
    most = REPLY_TOKENS + len(question.text)
    return one_line((await model.ask(messages, answer_shape(name="Statement"), most)).value.answer)


def _what_may_be_said(question: Question, source: str) -> Grammar:
    """Asked for a time, a model that may copy freely often copies the whole clause."""
    if question.type in ("duration", "date"):
        return copying_briefly(source)
    return copying(source, several=question.type == "list")


def _is_a_sentence(question: Question, phrase: str, source: str) -> bool:
    """With no figure to give, a model may copy a sentence from its start, and then affirm it."""
    is_long = question.type in SURE_OF_A_FIGURE and len(phrase.split()) > PHRASE_WORDS
    return is_long and any(sentence.startswith(phrase) for sentence in source.split(" | "))


def _after_its_heading(question: Question, answer: str, source: str) -> str:
    """The rest of a clause, if the model copied its heading, which only says what it is about.
    A document's title may be an answer, and has no full stop."""
    parts = source.split(" | ")
    lead = len(list(takewhile(is_a_fragment, parts)))
    heading, rest = " ".join(parts[:lead]), " | ".join(parts[lead:])
    said, asked = terms(answer), terms(question.text)
    is_an_echo = said & asked and (said <= asked or heading.endswith("."))
    is_its_heading = is_an_echo and said <= terms(heading)
    return rest if is_its_heading or _is_its_number(question, answer, heading) else ""


def _is_its_number(question: Question, answer: str, heading: str) -> bool:
    number, *title = heading.split() or [""]
    is_numbered = bool(title) and number[:1].isdigit() and not find_years(number)
    return is_numbered and question.type == "text" and answer.rstrip(".") == number.rstrip(".")


def _values_missed(question: Question, answer: str, source: str, passage: Passage) -> list[str]:
    """The clause's values, if a copy has none: the model began on words of its own and the
    grammar led it astray, or it gave the name that the clause gives the value."""
    if answer == UNKNOWN:
        return []
    if question.type == "money":
        is_astray = not sums_in(answer) or _is_a_sentence(question, answer, source)
        return sums_in(source) if is_astray else []
    if question.type == "duration":
        stated = values_in(source, "duration")
        is_long = len(answer.split()) > PHRASE_WORDS and len(values_in(answer, "duration")) != 1
        lacks_a_unit = answer.isdigit() and not passage.header
        is_another_number = lacks_a_unit and not any(answer in words(one) for one in stated)
        is_astray = is_long or is_another_number or _is_a_sentence(question, answer, source)
        return stated if is_astray else []
    is_undated = question.type == "date" and not any(map(str.isdigit, answer))
    return values_in(source, "date") if is_undated else []


async def _choose(
    model: MeteredModel,
    question: Question,
    clause: Clause,
    messages: list[Message],
    sure_of_no: float,
) -> Look:
    choices = ("yes", "no") if question.type == "yes_no" else tuple(question.choices)
    shape, grammar = answer_shape(*choices, UNKNOWN), one_of(*choices, UNKNOWN)
    said = await model.ask(messages, shape, REPLY_TOKENS, with_odds=True, grammar=grammar)
    chosen, odds = choice_in(said.value.answer, choices), said.odds
    if not odds:
        chance, is_sure = WITHOUT_ODDS if chosen else 1 - WITHOUT_ODDS, True
    elif question.type == "choice":
        chance = 1 - odds.get(UNKNOWN, 0.0) if chosen else 0.0
        is_sure = chance >= SURE_OF_YES
    elif odds.get("no", 0.0) >= sure_of_no:
        chance, is_sure = odds["no"], True
        if clause.learned is not None:  # Reviews have found a yes in such a clause.
            chance = pooled(chance, 1 - clause.learned)
    else:
        chance = clause.weighed(odds.get("yes", 0.0))
        is_sure = chance >= (SURE_OF_YES if clause.learned is None else SURE)
        if clause.learned is not None and odds.get("no", 0.0) < VETO:
            chosen = "yes"  # Where the model wavers, the reviews know better what counts.
        is_sure &= chosen == "yes"
    answer = Quoted(text=chosen, evidence=[clause.evidence]) if chosen and is_sure else None
    return Look(clause, chance, answer)
