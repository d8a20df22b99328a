"""Holds the statements of a draft, written anywhere, to the sources."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from planlearn.domain.plan import Claim
from planlearn.domain.reading import Question
from planlearn.errors import UsageError
from planlearn.library.names import names_in
from planlearn.reading.claims import Case, Ground, Judgement, judge
from planlearn.reading.documents import Subject
from planlearn.reading.ranking import best_clauses
from planlearn.reading.reader import Reader
from planlearn.text.sentences import Span, is_a_fragment, readable, sentences
from planlearn.text.words import STOP_WORDS, in_turns, shorten, words

MAX_DRAFT_CHARS = 60_000
MAX_STATEMENTS = 400
MAX_STATEMENT_CHARS = 1500
LEAST_CLAUSES = 3


class Drafted(BaseModel):
    text: str
    setting: str = ""
    """The heading or the sentence before it that last had a name, if it has none of its own."""


def statements_in(draft: str) -> list[Drafted]:
    """Each sentence, item and row, but for the headings."""
    if len(draft) > MAX_DRAFT_CHARS:
        raise UsageError(_too_long(len(draft), MAX_DRAFT_CHARS, "characters"))
    found, setting = [], ""
    for span in sentences(draft):
        text = readable(span.of(draft))
        before = draft[draft.rfind("\n", 0, span.start) + 1 : span.start].strip()
        is_marked = bool(before) and not before.strip("#=")
        is_a_title = not before and is_a_fragment(text) and text[-1:].isalpha()
        is_a_heading = is_marked or (is_a_title and not any(map(str.isdigit, text)))
        if len(text) > MAX_STATEMENT_CHARS:
            raise UsageError(_too_long(len(text), MAX_STATEMENT_CHARS, "characters in a sentence"))
        if not is_a_heading:
            found.append(Drafted(text=text, setting="" if _names(text) else setting))
        if is_a_heading or _names(text):
            setting = shorten(text, 160)
    if len(found) > MAX_STATEMENTS:
        raise UsageError(_too_long(len(found), MAX_STATEMENTS, "statements"))
    if not found:
        raise UsageError("The draft has no statement to check.")
    return found


async def verified(reader: Reader, statements: Sequence[Drafted], draft: str) -> list[Claim]:
    """A model that is shown one clause at a time goes on until one bears the statement out."""
    at_once = reader.model.model.profile.claim_quotes
    most = max(at_once, LEAST_CLAUSES)
    grounds = [(await _grounds(reader, one, draft))[:most] for one in statements]
    judged = [Judgement("not_found")] * len(statements)
    for start in range(0, most, at_once):
        cases = {
            n: Case(one.text, shown, setting=one.setting)
            for n, one in enumerate(statements)
            if judged[n].verdict not in ("supported", None)
            if (shown := grounds[n][start : start + at_once])
        }
        for n, new in zip(cases, await judge(reader.model, list(cases.values())), strict=True):
            if new.verdict == "supported" and judged[n].verdict == "contradicted":
                both = replace(cases[n], grounds=[*judged[n].grounds, *new.grounds])
                (judged[n],) = await judge(reader.model, [both])  # One may amend the other.
            elif new.verdict == "supported" or not start:
                judged[n] = new  # Of a clause that is off the point, a "false" is often a muddle.
    return [
        Claim(text=one.text, evidence=judgement.evidence, verdict=judgement.verdict)
        for one, judgement in zip(statements, judged, strict=True)
        if judgement.verdict
    ]


async def _grounds(reader: Reader, statement: Drafted, draft: str) -> list[Ground]:
    """From the documents of the names in it, and then from any."""
    names = _names(statement.text) or _names(statement.setting)
    named = [await reader.subject(name, statement.text) for name in names[:2]]
    subjects = [*(one for one in named if not one.is_unknown), Subject(reader.shelf)]
    ranked = [await best_clauses(one, Question(text=statement.text), "") for one in subjects]
    clauses = [*in_turns(some[:8] for some in ranked[:-1]), *ranked[-1][:12]]
    passages = {(one.passage.version, one.passage.start): one.passage for one in clauses}.values()
    versions = {passage.version for passage in passages}
    # A draft that is kept among the sources would bear itself out.
    own = [one for one in versions if await _is_the_draft(reader, one, draft)]
    return [
        Ground.of(passage.cite(Span(0, len(passage.text))), passage.part_of)
        for passage in passages
        if passage.version not in own
    ]


async def _is_the_draft(reader: Reader, version: str, draft: str) -> bool:
    text = await reader.shelf.text(version) or ""
    return len(text) < 2 * len(draft) and words(text) == words(draft)


def _names(text: str) -> list[str]:
    """With its first word, which may be a name, unless that is as common as "The"."""
    first, _, rest = text.partition(" ")
    return names_in(f"as {rest if first.lower() in STOP_WORDS else text}")


def _too_long(size: int, limit: int, unit: str) -> str:
    return f"The draft has {size:,} {unit}, and the limit is {limit:,}. Check it in parts."
