"""Whether quotes bear out a claim. A model judges what they mean, and code then refuses a claim
whose figures or links are not in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from planlearn.domain.chat import Message
from planlearn.domain.evidence import Evidence
from planlearn.domain.plan import Claim, Verdict
from planlearn.models import prompts
from planlearn.models.grammar import one_of
from planlearn.models.metered import MeteredModel
from planlearn.reading.checks import states_figures
from planlearn.text.sentences import readable
from planlearn.text.words import fitting, one_line

SURE_OF_TRUE, SURE_OF_FALSE = 0.5, 0.6
"""The odds that each needs, of a model that gives them."""
TOKENS_A_RULING = 50

_LINK = re.compile(r"(?:https?://|www\.)[^\s)\]>`\"']*[^\s)\]>`\"'.,;:]")


@dataclass(frozen=True)
class Ground:
    """A quote with what it is from, or a calculation that code recorded."""

    text: str
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(cls, quoted: Evidence, part_of: str = "") -> "Ground":
        dated = f" of {quoted.dated}" * bool(quoted.dated)
        said = filter(None, (one_line(quoted.header), readable(quoted.quote)))
        return cls(f"({part_of or quoted.title}{dated}) {': '.join(said)}", (quoted,))


@dataclass(frozen=True)
class Case:
    claim: str
    grounds: Sequence[Ground]
    cites_them: bool = False
    """Its writer chose its grounds, so they are about what it is about."""
    may_be_idle: bool = False
    """It cites nothing, so it may be a greeting."""
    setting: str = ""
    """What came before it, which may say whom it is about."""

    @property
    def in_full(self) -> str:
        return f"(After “{self.setting}”) {self.claim}" if self.setting else self.claim


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict | None
    """None for words that assert nothing."""
    grounds: Sequence[Ground] = field(default_factory=list)
    """Those that decide it."""

    @property
    def evidence(self) -> list[Evidence]:
        return list(dict.fromkeys(one for ground in self.grounds for one in ground.evidence))


class Truth(BaseModel):
    answer: Literal["true", "false", "unknown", "greeting"]


class ClaimRuling(BaseModel):
    statement: int
    quotes: list[int] = []
    verdict: Literal["supported", "contradicted", "not_found", "no_claim"]


class Rulings(BaseModel):
    rulings: list[ClaimRuling]


class Absences(BaseModel):
    statements: list[int]


def grounds_of(findings: Sequence[Claim]) -> list[Ground]:
    """What code worked out counts beside the quotes. What a model made of one does not."""
    grounds = []
    for finding in findings:
        is_a_query = any(one.table for one in finding.evidence)
        if finding.verdict is None and (finding.inferred or is_a_query):
            grounds.append(Ground(finding.text, tuple(finding.evidence)))
        grounds += [Ground.of(one) for one in finding.evidence if not one.table]
    return list(dict.fromkeys(grounds))


async def judge(model: MeteredModel, cases: Sequence[Case]) -> list[Judgement]:
    """A judgement for each. A claim that is the quote which it cites needs no model."""
    copies = {n: case.grounds for n, case in enumerate(cases) if _is_a_copy(case)}
    asked = [case for n, case in enumerate(cases) if n not in copies]
    if model.model.profile.claims == 1:
        said = [await _judge_one(model, case) for case in asked]
    else:
        said = [one for some in _batches(model, asked) for one in await _judge_many(model, some)]
    checked = (_checked(case, judgement) for case, judgement in zip(asked, said, strict=True))
    return [
        Judgement("supported", copies[n]) if n in copies else next(checked)
        for n in range(len(cases))
    ]


async def rightly_absent(
    model: MeteredModel, claims: Sequence[str], documents: Sequence[tuple[str, str]]
) -> set[str]:
    """Those that truly say what the documents lack. No quote can bear such a claim out, so the
    model is shown the title and the whole text of each."""
    messages = prompts.render("absence", documents=documents, statements=claims)
    tokens = TOKENS_A_RULING + 5 * len(claims)
    can_read = model.model.profile.reads_documents and model.room(messages, tokens) >= 0
    if not (claims and documents and can_read):
        return set()
    numbers = (await model.ask(messages, Absences, tokens)).value.statements
    return {claim for number, claim in enumerate(claims, start=1) if number in numbers}


def _is_a_copy(case: Case) -> bool:
    """Only if that is all it cites: of several quotes, another may amend that one."""
    quotes = [readable(one.quote) for ground in case.grounds for one in ground.evidence]
    return case.cites_them and quotes == [case.claim]


def _checked(case: Case, judgement: Judgement) -> Judgement:
    support = " ".join(ground.text for ground in judgement.grounds)
    raw = " ".join(one.quote for one in judgement.evidence)
    has_its_links = all(link in raw for link in _LINK.findall(case.claim))
    is_borne_out = has_its_links and states_figures(support, case.claim)
    if judgement.verdict in ("supported", None) and not is_borne_out:
        return Judgement("not_found")
    return Judgement("not_found") if judgement.verdict and not judgement.grounds else judgement


async def _judge_one(model: MeteredModel, case: Case) -> Judgement:
    def prompt(quotes: Sequence[str]) -> list[Message]:
        return prompts.render(
            "claim", claim=case.in_full, quotes=quotes, may_greet=case.may_be_idle
        )

    quotes = fitting([one.text for one in case.grounds], model.room(prompt([]), TOKENS_A_RULING))
    grammar = one_of("true", "false", "unknown", *["greeting"] * case.may_be_idle)
    said = await model.ask(prompt(quotes), Truth, TOKENS_A_RULING, with_odds=True, grammar=grammar)
    odds, shown = said.odds or {said.value.answer: 1.0}, case.grounds[: len(quotes)]
    if said.value.answer == "greeting" and case.may_be_idle:
        return Judgement(None)
    if odds.get("true", 0.0) >= SURE_OF_TRUE:
        return Judgement("supported", shown)
    is_false = odds.get("false", 0.0) >= SURE_OF_FALSE
    return Judgement("contradicted", shown) if is_false else Judgement("not_found")


def _batches(model: MeteredModel, cases: Sequence[Case]) -> Iterator[list[Case]]:
    batch: list[Case] = []
    for case in cases:
        more = [*batch, case]
        is_full = model.room(_prompt(more), TOKENS_A_RULING * len(more)) < 0
        if batch and (is_full or len(batch) == model.model.profile.claims):
            yield batch
            more = [case]
        batch = more
    yield from [batch] if batch else []


def _shown(cases: Sequence[Case]) -> list[Ground]:
    return list(dict.fromkeys(ground for case in cases for ground in case.grounds))


def _prompt(cases: Sequence[Case]) -> list[Message]:
    numbers = {ground: n for n, ground in enumerate(_shown(cases), start=1)}
    claims = [(case.in_full, [numbers[ground] for ground in case.grounds]) for case in cases]
    return prompts.render("claims", quotes=[ground.text for ground in numbers], claims=claims)


async def _judge_many(model: MeteredModel, cases: Sequence[Case]) -> list[Judgement]:
    """One that the reply leaves out is not found."""
    said = await model.ask(_prompt(cases), Rulings, TOKENS_A_RULING * (len(cases) + 1))
    shown, judged = dict(enumerate(_shown(cases), start=1)), dict[int, Judgement]()
    for ruling in said.value.rulings:
        grounds = [shown[n] for n in dict.fromkeys(ruling.quotes) if n in shown]
        judged[ruling.statement] = (
            Judgement(None)
            if ruling.verdict == "no_claim"
            else Judgement(ruling.verdict, grounds * (ruling.verdict != "not_found"))
        )
    return [judged.get(n, Judgement("not_found")) for n in range(1, len(cases) + 1)]
