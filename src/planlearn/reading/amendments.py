"""An amendment may be bound into the file that it amends, and say only "clause 4 now reads". It
then has none of the question's words, so it is looked for from the clause that answered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from planlearn.domain.reading import Question, Quoted
from planlearn.domain.source import Passage
from planlearn.models import prompts
from planlearn.models.grammar import copying, one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.documents import Subject
from planlearn.reading.odds import answer_shape, chance_of_yes
from planlearn.reading.phrases import quoted, sums_in
from planlearn.reading.ranking import Clause
from planlearn.text.numbering import clause_numbers, may_refer_to
from planlearn.text.sentences import Span, clauses, readable
from planlearn.text.typed import AMOUNTS, choice_in, values_in
from planlearn.text.values import same_value
from planlearn.text.words import one_line, words

MOST, RIVALS = 2, 5
NEW_WORDING_CHARS = 500
RESTATES = 0.75
"""A clause that is so like another may be its new wording."""
REPLY_TOKENS = 40
SURE_IT_IS_GONE, WITHOUT_ODDS = 0.9, 0.6
KINDS = ("changes", "deletes", "mentions")


@dataclass(frozen=True)
class Amendment:
    passage: Passage
    answer: Quoted | None
    """None if it leaves no answer."""
    chance: float


async def amendment_of(
    model: MeteredModel, subject: Subject, question: Question, old: Quoted, ranked: Sequence[Clause]
) -> Amendment | None:
    """What changes the answer. An amendment is at one end of its file, so the clauses that are
    farthest from the answer's are put to the model."""
    quote = old.evidence[0]
    clause = next(
        one.passage
        for one in ranked
        if one.passage.version == quote.version
        and 0 <= quote.start - one.passage.start < len(one.passage.text)
    )
    clause = clause.narrowed(Span(quote.start - clause.start, quote.end - clause.start))
    likely = [*await _referring(subject, clause), *await _restating(subject, clause, ranked)]
    others = {one.start: one for one in likely if words(one.text) != words(clause.text)}
    for new in sorted(others.values(), key=lambda one: -abs(one.start - clause.start))[:MOST]:
        messages = prompts.render("amends", text=readable(new.text))
        shape = answer_shape(*KINDS, name="Amending")
        said = await model.ask(messages, shape, 20, with_odds=True, grammar=one_of(*KINDS))
        if said.value.answer == "mentions":
            continue
        chance = 1 - said.odds.get("mentions", 0) if said.odds else WITHOUT_ODDS
        if said.value.answer == "deletes":  # It says that of a duty to delete, too.
            whole = prompts.render("amended", old="", new=readable(new.text))
            if await chance_of_yes(model, whole) >= SURE_IT_IS_GONE:
                return Amendment(new, None, chance)
        now = await _answer_after(model, question, old, new)
        if not same_value(now.text, old.text):
            return Amendment(new, now, chance)
    return None


async def _answer_after(
    model: MeteredModel, question: Question, old: Quoted, new: Passage
) -> Quoted:
    text = readable(new.text)
    choices = ["yes", "no"] if question.type == "yes_no" else question.choices
    stated = sums_in(text) if question.type == "money" else values_in(text, question.type)
    values = choices or stated
    if not values and question.type in (*AMOUNTS, "date"):
        return old
    grammar = (
        one_of(*dict.fromkeys([*values, old.text]))
        if values
        else copying(f"{text} | {old.text}", several=question.type == "list")
    )
    texts = {"old": readable(old.evidence[0].quote), "new": text}
    messages = prompts.render("amended", question=question, **texts)
    said = await model.ask(messages, answer_shape(name="Amended"), REPLY_TOKENS, grammar=grammar)
    phrase = one_line(said.value.answer)
    if chosen := choice_in(phrase, choices):
        return Quoted(text=chosen, evidence=[new.cite(Span(0, len(new.text)))])
    return quoted(question, phrase, new) or old


async def _referring(subject: Subject, old: Passage) -> list[Passage]:
    """The clauses that name its number."""
    text = await subject.shelf.text(old.version) or ""
    through_its_first_line = text[: old.start + len(old.text.partition("\n")[0])]
    number = "".join(clause_numbers(through_its_first_line.replace("#", ""))[-1:])
    passages = await subject.shelf.document(old.document_id) if number else []
    return [
        _with_its_wording(one.narrowed(span), text)
        for one in passages
        if not one.header and number in one.text
        for span in clauses(one.text)
        if may_refer_to(number, span.of(one.text))
        and not old.start <= one.start + span.start < old.start + len(old.text)
    ]


def _with_its_wording(clause: Passage, text: str) -> Passage:
    """One that ends in a colon goes on in the sentences after it."""
    if not clause.text.endswith(":"):
        return clause
    end = clause.start + len(clause.text)
    after = [span.end for span in clauses(text[end : end + 4 * NEW_WORDING_CHARS])] or [0]
    more = max((one for one in after if one <= NEW_WORDING_CHARS), default=after[0])
    return replace(clause, text=text[clause.start : end + more])


async def _restating(subject: Subject, old: Passage, ranked: Sequence[Clause]) -> list[Passage]:
    rivals = [one.passage for one in ranked[:RIVALS] if one.passage.document_id == old.document_id]
    if not (rivals := [one for one in rivals if one.id != old.id]):
        return []
    vectors = await subject.shelf.embed([readable(one.text) for one in (old, *rivals)])
    likeness = [] if vectors is None else vectors[1:] @ vectors[0]
    pairs = zip(rivals, likeness, strict=False)
    return [one for one, like in pairs if like >= RESTATES]
