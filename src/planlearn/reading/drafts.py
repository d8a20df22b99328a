"""Holds the statements of a draft, written anywhere, to the sources."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pydantic import BaseModel

from planlearn.domain.plan import Claim
from planlearn.domain.reading import Question
from planlearn.errors import UsageError
from planlearn.library.names import name_terms, names_in
from planlearn.reading.claims import Case, Ground, Judgement, judge, rightly_absent
from planlearn.reading.documents import Subject
from planlearn.reading.ranking import best_clauses
from planlearn.reading.reader import Reader
from planlearn.text.sentences import Span, is_a_fragment, readable, sentences
from planlearn.text.words import STOP_WORDS, in_turns, shorten, words

MAX_DRAFT_CHARS = 60_000
MAX_STATEMENTS = 400
MAX_STATEMENT_CHARS = 1500
SETTING_CHARS = 160
LEAST_CLAUSES = 3

_HEADING = re.compile(r"^(?:#{1,6}|={1,6})[ \t]+(.*)", re.MULTILINE)


class Drafted(BaseModel):
    text: str
    setting: str = ""
    """Its heading, and if it has no name of its own, the last sentence below that which had one."""


def statements_in(draft: str) -> list[Drafted]:
    """Each sentence, item and row, but for the headings."""
    if len(draft) > MAX_DRAFT_CHARS:
        raise UsageError(_too_long(len(draft), MAX_DRAFT_CHARS, "characters"))
    found, heading, named = [], "", ""
    for text, is_a_heading in _sentences(draft):
        if len(text) > MAX_STATEMENT_CHARS:
            raise UsageError(_too_long(len(text), MAX_STATEMENT_CHARS, "characters in a sentence"))
        if is_a_heading:
            heading, named = shorten(text, SETTING_CHARS), ""
            continue
        before = ": ".join(filter(None, (heading, "" if names_in(text) else named)))
        found.append(Drafted(text=text, setting=before))
        named = shorten(text, SETTING_CHARS) if names_in(text) or not named else named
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
    unsettled = [one for n, one in enumerate(statements) if judged[n].verdict == "not_found"]
    absent = await _absences(reader, unsettled, draft)
    return [
        Claim(text=one.text, verdict="supported", inferred=True)
        if one in absent
        else Claim(text=one.text, evidence=judgement.evidence, verdict=judgement.verdict)
        for one, judgement in zip(statements, judged, strict=True)
        if judgement.verdict
    ]


async def _absences(reader: Reader, statements: list[Drafted], draft: str) -> list[Drafted]:
    """Those that truly say what the documents of their subjects lack."""
    profile, absent = reader.model.model.profile, []
    by_documents: dict[tuple[tuple[str, str], ...], list[Drafted]] = {}
    for statement in statements if profile.reads_documents else ():
        own = [one.first for subject in await _subjects(reader, statement) for one in subject.own]
        own = [one for one in own if not await _is_the_draft(reader, one.version, draft)]
        by_documents.setdefault(tuple((one.title, one.version) for one in own), []).append(
            statement
        )
    for documents, about in by_documents.items():
        texts = [(title, await reader.shelf.text(version) or "") for title, version in documents]
        cases = [Case(one.text, [], setting=one.setting).in_full for one in about]
        right = await rightly_absent(reader.model, cases, texts)
        absent += [one for one, case in zip(about, cases, strict=True) if case in right]
    return absent


def _sentences(draft: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a heading: marked as one, or a title on a line of its own."""
    for place, part in enumerate(_HEADING.split(draft)):
        if place % 2:
            yield readable(part), True
            continue
        lines = {line.strip() for line in part.splitlines()}
        for text in (span.of(part) for span in sentences(part)):
            is_a_title = text in lines and is_a_fragment(text) and text[-1].isalpha()
            yield readable(text), is_a_title and not any(map(str.isdigit, text))


async def _grounds(reader: Reader, statement: Drafted, draft: str) -> list[Ground]:
    """From the documents of the names in it, and then from any."""
    subjects = [*await _subjects(reader, statement), Subject(reader.shelf)]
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


async def _subjects(reader: Reader, statement: Drafted) -> list[Subject]:
    """Its own, or else its setting's. Its first word is a name if a document is called by it."""
    certain = names_in(statement.text)
    named = [await reader.subject(name, statement.text) for name in _names(statement.text)[:3]]
    own = [
        one
        for one in named
        if one.name in certain
        or any(name_terms(one.name) <= name_terms(entry.first.title) for entry in one.own)
        if not one.is_unknown
    ]
    if own:
        return own
    before = [await reader.subject(name, statement.text) for name in _names(statement.setting)[:2]]
    return [one for one in (*before, *named) if not one.is_unknown]


async def _is_the_draft(reader: Reader, version: str, draft: str) -> bool:
    text = await reader.shelf.text(version) or ""
    return len(text) < 2 * len(draft) and words(text) == words(draft)


def _names(text: str) -> list[str]:
    """With its first word, which may be a name, unless that is as common as "The"."""
    first, _, rest = text.partition(" ")
    return names_in(f"as {rest if first.lower() in STOP_WORDS else text}")


def _too_long(size: int, limit: int, unit: str) -> str:
    return f"The draft has {size:,} {unit}, and the limit is {limit:,}. Check it in parts."
