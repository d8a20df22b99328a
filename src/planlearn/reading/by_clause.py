"""A small model reads one short clause at a time: which ones, and whose answer prevails."""

from collections.abc import Sequence
from datetime import date

from planlearn.domain.reading import Question, Quoted, Reading
from planlearn.domain.source import Passage
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.reading import blanks, checks
from planlearn.reading.amendments import amendment_of
from planlearn.reading.documents import Subject
from planlearn.reading.learned.advice import Advice
from planlearn.reading.looks import SURE, Look, look_at
from planlearn.reading.odds import chance_of_yes
from planlearn.reading.ranking import Clause, best_clauses
from planlearn.text.typed import AMOUNTS, typed, values_in
from planlearn.text.values import (
    find_years,
    periods_in,
    readings,
    same_value,
)
from planlearn.text.words import words

READS = 3
WORTH_A_LOOK, ON_THE_POINT = 0.11, 0.45
"""After the first clause, one is read if it scores within so much of the first and is so like the
question. Of a subject that was named, it need only be within twice that."""
WORTH_IF_LEARNED = 0.3
"""Or, once reviews can tell, if it has this chance of being the answer."""
RIVAL, RIVAL_ELSEWHERE = 0.02, 0.2
"""Even after an answer, one is read if it scores within this of that answer's: in the same
document, and in another of the subject's. So is the best of a newer one."""


async def read(
    model: MeteredModel, subject: Subject, advice: Advice, query: str, seen: set[int]
) -> Reading:
    if advice.rules_out:
        return blanks.ruled_out(await subject.coverage([]), 1 - (advice.chance or 0))
    question, looks = advice.question, list[Look]()
    ranked = advice.clauses or await best_clauses(subject, question, query)
    for clause in ranked:
        if len(looks) < READS and _is_worth_reading(question, clause, looks, subject):
            looks.append(await look_at(model, question, clause, subject))
    found = _in_order(question, looks)
    if found and (new := await amendment_of(model, subject, question, found[0][1], ranked)):
        looks.append(Look(Clause(new.passage, 0, 0), new.chance, new.answer))
        if new.answer is None:
            shown = [look.clause.passage for look in looks]
            return blanks.amended(found[0][1], new.passage, await subject.coverage(shown))
        found.insert(0, (looks[-1], new.answer))
    shown = [look.clause.passage for look in looks]
    seen.update(passage.id for passage in shown)
    coverage = await subject.coverage(shown)
    if found:
        (best, answer), *others = found
        chance = min(best.chance, SURE) if _only_names_a_day(question, answer) else best.chance
        return Reading(
            answer=answer,
            plain=await _plain(model, question, answer, subject),
            others=[other for _, other in others],
            read=coverage,
            confidence=round(chance / len(found), 2),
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


def _is_worth_reading(
    question: Question, clause: Clause, looks: Sequence[Look], subject: Subject
) -> bool:
    if any(words(look.clause.passage.text) == words(clause.passage.text) for look in looks):
        return False
    given = [look.answer for look in looks if look.answer]
    if given and all(_only_names_a_day(question, one) for one in given):
        return _is_own(clause, subject)
    # A "no" may be one clause's silence, and is outweighed by a "yes" in the next.
    settled = any(one.text != "no" for one in given)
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


def _in_order(question: Question, looks: Sequence[Look]) -> list[tuple[Look, Quoted]]:
    """The different answers. First is the one for the year that is asked about, or else that of
    the newest document, or else the surest."""
    years = set(periods_in(question.text))
    found = [(look, look.answer) for look in looks if look.answer]
    dated = {one.evidence[0].version for _, one in found if not _only_names_a_day(question, one)}
    found = [
        (look, one)
        for look, one in found
        if not (_only_names_a_day(question, one) and one.evidence[0].version in dated)
    ]
    affirmed = {look.clause.passage.document_id for look, one in found if one.text == "yes"}

    def standing(pair: tuple[Look, Quoted]) -> tuple[bool, date, float]:
        look, passage = pair[0], pair[0].clause.passage
        named = find_years(f"{passage.title} {passage.source}")
        is_of_the_year = bool(years & (named | find_years(pair[1].evidence[0].quote)))
        return is_of_the_year, _written(passage), look.chance + look.clause.score

    distinct: list[tuple[Look, Quoted]] = []
    for look, answer in sorted(found, key=standing, reverse=True):
        is_outweighed = answer.text == "no" and look.clause.passage.document_id in affirmed
        if not is_outweighed and not any(
            same_value(answer.text, other.text) for _, other in distinct
        ):
            distinct.append((look, answer))
    return distinct


def _only_names_a_day(question: Question, answer: Quoted) -> bool:
    """As "the opening day" does. Another clause may say which that is."""
    return question.type == "date" and not any(map(str.isdigit, answer.text))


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
