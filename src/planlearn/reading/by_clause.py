"""A small model reads one short clause at a time, and its own odds say how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from planlearn.domain.chat import Grammar, Message
from planlearn.domain.reading import Question, Quoted, Reading
from planlearn.domain.source import PAGE_CHARS, Passage
from planlearn.models import prompts
from planlearn.models.grammar import UNKNOWN, copying, copying_briefly, one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading import blanks, checks
from planlearn.reading.amendments import amendment_of
from planlearn.reading.calibration import pooled
from planlearn.reading.documents import Subject
from planlearn.reading.learned.advice import Advice
from planlearn.reading.odds import answer_shape, chance_of_yes
from planlearn.reading.phrases import quoted, sums_in
from planlearn.reading.ranking import Clause, best_clauses
from planlearn.text.sentences import readable, sentences
from planlearn.text.typed import AMOUNTS, choice_in, typed, values_in
from planlearn.text.values import (
    find_years,
    periods_in,
    readings,
    same_value,
)
from planlearn.text.words import one_line, words

READS = 3
WORTH_A_LOOK, ON_THE_POINT = 0.11, 0.45
"""After the first clause, one is read if it scores within so much of the first and is so like the
question. Of a subject that was named, it need only be within twice that."""
WORTH_IF_LEARNED = 0.3
"""Or, once reviews can tell, if it has this chance of being the answer."""
RIVAL, RIVAL_ELSEWHERE = 0.02, 0.2
"""Even after an answer, one is read if it scores within this of that answer's: in the same
document, and in another of the subject's. So is the best of a newer one."""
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
class _Look:
    """What came of one clause."""

    clause: Clause
    chance: float
    """That it has the answer."""
    answer: Quoted | None = None
    refused: str = ""
    """A reply that is not in it."""


async def read(
    model: MeteredModel, subject: Subject, advice: Advice, query: str, seen: set[int]
) -> Reading:
    if advice.rules_out:
        return blanks.ruled_out(await subject.coverage([]), 1 - (advice.chance or 0))
    question, looks = advice.question, list[_Look]()
    ranked = advice.clauses or await best_clauses(subject, question, query)
    for clause in ranked:
        if len(looks) < READS and _is_worth_reading(clause, looks, subject):
            looks.append(await _look(model, question, clause, subject))
    found = _in_order(question, looks)
    if found and (new := await amendment_of(model, subject, question, found[0][1], ranked)):
        looks.append(_Look(Clause(new.passage, 0, 0), new.chance, new.answer))
        if new.answer is None:
            shown = [look.clause.passage for look in looks]
            return blanks.amended(found[0][1], new.passage, await subject.coverage(shown))
        found.insert(0, (looks[-1], new.answer))
    shown = [look.clause.passage for look in looks]
    seen.update(passage.id for passage in shown)
    coverage = await subject.coverage(shown)
    if found:
        (best, answer), *others = found
        return Reading(
            answer=answer,
            plain=await _plain(model, question, answer, subject),
            others=[other for _, other in others],
            read=coverage,
            confidence=round(best.chance / len(found), 2),
        )
    if refused := next((look.refused for look in looks if look.refused), ""):
        return blanks.refused(refused, "the text that was read has no such value", coverage)
    own = {passage_id for entry in subject.own for passage_id in (entry.first.id, entry.last.id)}
    is_whole = (
        subject.is_complete and len(looks) == len(ranked) and own <= {one.id for one in shown}
    )
    doubt = max((look.chance for look in looks), default=0.5)
    blank = blanks.nothing_in(shown, coverage, 1 - doubt, is_whole=is_whole)
    # A ranker has seen every clause, so what was not read is no reason for doubt.
    return blank.model_copy(update={"confidence": round(1 - doubt, 2)} if advice.chance else {})


def _is_worth_reading(clause: Clause, looks: Sequence[_Look], subject: Subject) -> bool:
    if any(words(look.clause.passage.text) == words(clause.passage.text) for look in looks):
        return False
    # A "no" may be one clause's silence, and is outweighed by a "yes" in the next.
    settled = [look.clause for look in looks if look.answer and look.answer.text != "no"]
    if not looks or (not settled and _keeps_up(clause, looks[0].clause, subject)):
        return True
    answered, document = [look for look in looks if look.answer], clause.passage.document_id
    if not answered:  # What is short is read to its end, so that "not stated" can be said of it.
        return sum(entry.chars for entry in subject.own) < 1000 and _is_own(clause, subject)
    behind = answered[0].clause.score - clause.score
    if all(look.clause.passage.document_id != document for look in looks):
        is_newer = _written(clause.passage) > _written(answered[0].clause.passage)
        may_overrule = is_newer and clause.likeness >= ON_THE_POINT / 2
        return _is_own(clause, subject) and (may_overrule or behind <= RIVAL_ELSEWHERE)
    is_a_rival = behind <= RIVAL and clause.learned is None
    return is_a_rival and answered[0].answer is not None and answered[0].answer.text != "yes"


def _keeps_up(clause: Clause, first: Clause, subject: Subject) -> bool:
    if clause.learned is not None:
        return clause.learned >= WORTH_IF_LEARNED
    behind = first.score - clause.score
    if subject.name:
        return behind <= 2 * WORTH_A_LOOK
    return behind <= WORTH_A_LOOK and clause.likeness >= ON_THE_POINT


def _is_own(clause: Clause, subject: Subject) -> bool:
    return any(entry.id == clause.passage.document_id for entry in subject.own)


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


async def _look(model: MeteredModel, question: Question, clause: Clause, subject: Subject) -> _Look:
    # Held to what is explicit, a model will not say that a Swiss painter is from Switzerland.
    text, is_its_own = _shown(clause.passage, subject, question), subject.heads(clause.passage)

    def prompt(answer: str = "") -> list[Message]:
        asked = {"question": question, "text": text, "answer": answer}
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
    if values := _values_missed(question, said.value.answer, source):
        said = await ask(grammar=one_of(*values))
    phrase, chance = one_line(said.value.answer), 1 - said.odds.get(UNKNOWN, 0.0)
    if phrase.lower() in (UNKNOWN, "") or chance < SURE:
        doubt = chance if said.odds else 1 - WITHOUT_ODDS
        return _Look(clause, min(clause.weighed(doubt), SURE))
    if _is_a_sentence(question, phrase, source):
        return _Look(clause, SURE)
    if (answer := quoted(question, phrase, passage)) is None:
        return _Look(clause, 0, refused=phrase)
    if not said.odds:
        return _Look(clause, clause.weighed(WITHOUT_ODDS), answer)
    is_doubted = question.type in SURE_OF_A_FIGURE or chance < BEYOND_DOUBT
    is_vouched_for = (clause.learned or 0) >= SURE_OF_THE_CLAUSE
    if is_doubted and not (is_vouched_for and typed(answer.text, question.type)):
        chance = await chance_of_yes(model, prompt(answer.text))
    if clause.learned is not None:
        chance = clause.weighed(chance)
        return _Look(clause, chance, answer if chance >= SURE else None)
    shows_the_year = set(periods_in(question.text)) <= find_years(f"{text} {subject.name}")
    needed = (
        SURE_ON_ONE_PAGE
        if is_one_page and shows_the_year
        else SURE_OF_A_FIGURE.get(question.type, SURE)
    )
    return _Look(clause, chance, answer if chance >= needed else None)


def _what_may_be_said(question: Question, source: str) -> Grammar:
    """Asked for a time, a model that may copy freely often copies the whole clause."""
    if question.type in ("duration", "date"):
        return copying_briefly(source)
    return copying(source, several=question.type == "list")


def _is_a_sentence(question: Question, phrase: str, source: str) -> bool:
    """With no figure to give, a model may copy a sentence from its start, and then affirm it."""
    is_long = question.type in SURE_OF_A_FIGURE and len(phrase.split()) > PHRASE_WORDS
    return is_long and any(sentence.startswith(phrase) for sentence in source.split(" | "))


def _values_missed(question: Question, answer: str, source: str) -> list[str]:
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
        is_another_number = answer.isdigit() and not any(answer in words(one) for one in stated)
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
) -> _Look:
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
    return _Look(clause, chance, answer)


def _in_order(question: Question, looks: Sequence[_Look]) -> list[tuple[_Look, Quoted]]:
    """The different answers. First is the one for the year that is asked about, or else that of
    the newest document, or else the surest."""
    years = set(periods_in(question.text))
    found = [(look, look.answer) for look in looks if look.answer]
    affirmed = {look.clause.passage.document_id for look, one in found if one.text == "yes"}

    def standing(pair: tuple[_Look, Quoted]) -> tuple[bool, date, float]:
        look, passage = pair[0], pair[0].clause.passage
        named = find_years(f"{passage.title} {passage.source}")
        is_of_the_year = bool(years & (named | find_years(pair[1].evidence[0].quote)))
        return is_of_the_year, _written(passage), look.chance + look.clause.score

    distinct: list[tuple[_Look, Quoted]] = []
    for look, answer in sorted(found, key=standing, reverse=True):
        is_outweighed = answer.text == "no" and look.clause.passage.document_id in affirmed
        if not is_outweighed and not any(
            same_value(answer.text, other.text) for _, other in distinct
        ):
            distinct.append((look, answer))
    return distinct


def _written(passage: Passage) -> date:
    """A document's own date, or else the start of the year in its name."""
    named = find_years(f"{passage.title} {passage.source}")
    return passage.dated or (date(int(max(named)), 1, 1) if named else date.min)


async def _plain(
    model: MeteredModel, question: Question, said: Quoted, subject: Subject
) -> str | None:
    """Whether the words around a figure change it is the model's to say."""
    answer = said.text
    if question.type == "date" and len(readings(answer)) > 1:
        own = [one for entry in subject.own for one in await subject.shelf.document(entry.id)]
        return checks.settled_day(said, own)
    if question.type not in (*AMOUNTS, "date") or typed(answer, question.type):
        return answer
    values = values_in(answer, question.type)
    if len(values) != 1 or not typed(values[0], question.type):
        return None
    messages = prompts.render("amount", phrase=answer, value=values[0])
    return values[0] if await chance_of_yes(model, messages) >= SURE else None
