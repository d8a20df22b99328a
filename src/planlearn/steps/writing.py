"""Has a model write from findings, and checks each sentence against the quotes that it cites.

One that they contradict is written once more, and then left out. One that they do not settle stays,
and is marked.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel, create_model

from planlearn.domain.chat import Message
from planlearn.domain.plan import Aspect, Claim, Comparison, Outcome
from planlearn.models import prompts
from planlearn.models.metered import MeteredModel
from planlearn.models.replies import read_partial_json
from planlearn.reading.claims import Case, Ground, Judgement, grounds_of, judge, rightly_absent
from planlearn.text.sentences import readable
from planlearn.text.words import counted, fitting, one_line, words

NO_VALUE = "—"
NOTES_FOR_THE_UNCITED = 8

OnDraft = Callable[[list[str]], None]


class WrittenClaim(BaseModel):
    text: str
    notes: list[int] = []


class WrittenRow(BaseModel):
    heading: str
    cells: list[WrittenClaim]


class WrittenTable(BaseModel):
    columns: list[str]
    rows: list[WrittenRow]


class Writing(BaseModel):
    claims: list[WrittenClaim]


_WITH_TABLE: Any = create_model("Writing", __base__=Writing, table=(WrittenTable | None, None))


@dataclass(frozen=True)
class Brief:
    task: str
    instruction: str = ""
    language: str = "en"
    concludes: bool = False
    may_tabulate: bool = False
    rewords: bool = False
    """The findings are answers that the reader has checked, and only need putting into words."""
    documents: Sequence[tuple[str, str]] = ()
    """The titles and texts of those that were read, to check what it says they lack."""
    contradicted: Sequence[str] = ()

    def prompt(self, notes: Sequence[str]) -> list[Message]:
        return prompts.render("conclude" if self.rewords else "write", notes=notes, **vars(self))


async def write(
    model: MeteredModel, brief: Brief, findings: Sequence[Claim], on_draft: OnDraft | None = None
) -> Outcome:
    tokens = model.model.profile.writing_tokens
    is_mixed = len({found.source for finding in findings for found in finding.evidence}) > 1
    notes = [_note(one, titled=is_mixed and brief.concludes) for one in findings]
    room = model.room(brief.prompt([]), 2 * tokens)  # Contradicted sentences come back in it.
    notes = fitting(notes, room)
    writer = _Writer(model, brief, notes, findings[: len(notes)])
    said = await model.ask(
        brief.prompt(notes),
        _WITH_TABLE if brief.may_tabulate else Writing,
        tokens,
        on_text=on_draft and (lambda text: on_draft(_sentences_so_far(read_partial_json(text)))),
    )
    outcome = await writer.checked(said.value.claims, getattr(said.value, "table", None))
    if len(notes) < len(findings):
        fitted = f"Only {len(notes)} of {counted(len(findings), 'finding')}"
        outcome.notes.append(f"{fitted} fitted the model's context.")
    return outcome


@dataclass(frozen=True)
class _Writer:
    model: MeteredModel
    brief: Brief
    notes: Sequence[str]
    findings: Sequence[Claim]

    async def checked(self, written: list[WrittenClaim], table: WrittenTable | None) -> Outcome:
        sentences = list({readable(one.text): one for one in written if words(one.text)}.values())
        cells = _cells_of(table) if table else {}
        drafted = [*sentences, *cells.values()]
        judged = await judge(self.model, list(map(self._case, drafted)))
        claims = [_claim(one.text, ruling) for one, ruling in zip(drafted, judged, strict=True)]
        unsettled = [claim for claim in claims if claim.verdict == "not_found"]
        texts = [claim.text for claim in unsettled]
        absent = await rightly_absent(self.model, texts, self.brief.documents)
        for claim in (one for one in unsettled if one.text in absent):
            claim.verdict, claim.inferred = "supported", True
        wrong = [n for n, claim in enumerate(claims) if claim.verdict == "contradicted"]
        mended = await self._again([claims[n].text for n in wrong if n < len(sentences)])
        for place, claim in zip(wrong, mended, strict=False):
            claims[place] = claim if claim.verdict == "supported" else claims[place]
        prose = {one.text: one for one in claims[: len(sentences)] if one.verdict != "contradicted"}
        dropped = sum(one.verdict == "contradicted" for one in claims)
        in_cells = dict(zip(cells, claims[len(sentences) :], strict=True))
        return Outcome(
            result=" ".join(prose),
            prose=list(prose.values()),
            is_written=True,
            comparison=_comparison(table, in_cells) if table and cells else None,
            dropped_claims=dropped,
            rewritten_claims=len(wrong) - dropped,
        )

    async def _again(self, sentences: list[str]) -> list[Claim]:
        if not sentences:
            return []
        brief = replace(self.brief, contradicted=sentences, concludes=False, may_tabulate=False)
        tokens = self.model.model.profile.writing_tokens
        said = await self.model.ask(brief.prompt(self.notes), Writing, tokens // 2)
        again = said.value.claims[: len(sentences)]
        judged = await judge(self.model, list(map(self._case, again)))
        return [_claim(one.text, ruling) for one, ruling in zip(again, judged, strict=True)]

    def _case(self, written: WrittenClaim) -> Case:
        cited = [self.findings[n - 1] for n in written.notes if 1 <= n <= len(self.findings)]
        notes = cited or self.findings[:NOTES_FOR_THE_UNCITED]
        # Held to a quote in another language, a sentence is more than a small model can judge.
        as_read = [Ground(one.text, tuple(one.evidence)) for one in notes]
        grounds = as_read if self.brief.rewords else grounds_of(notes)
        return Case(readable(written.text), grounds, cites_them=bool(cited), may_be_idle=not cited)


def _claim(text: str, judgement: Judgement) -> Claim:
    return Claim(
        text=readable(text),
        evidence=judgement.evidence,
        inferred=len(judgement.grounds) > 1,
        verdict=judgement.verdict,
    )


def _cells_of(table: WrittenTable) -> dict[tuple[int, int], WrittenClaim]:
    """By row and column, each with its headings, as it is judged."""
    return {
        (r, c): WrittenClaim(text=f"{column}, {row.heading}: {cell.text}", notes=cell.notes)
        for r, row in enumerate(table.rows)
        for c, (column, cell) in enumerate(zip(table.columns, row.cells, strict=False))
        if words(cell.text)
    }


def _comparison(table: WrittenTable, judged: dict[tuple[int, int], Claim]) -> Comparison:
    def cell(row: int, column: int) -> Claim:
        claim = judged.get((row, column))
        if claim is None or claim.verdict == "contradicted":
            return Claim(text=NO_VALUE)
        text = readable(table.rows[row].cells[column].text)
        return claim.model_copy(update={"text": text, "inferred": False})

    rows = [
        Aspect(heading=one_line(row.heading), cells=[cell(r, c) for c in range(len(table.columns))])
        for r, row in enumerate(table.rows)
    ]
    return Comparison(columns=list(map(one_line, table.columns)), rows=rows)


def _note(finding: Claim, *, titled: bool) -> str:
    text = finding.text
    if headers := [found.header for found in finding.evidence if found.header]:
        text = f"{text} (a row under: {one_line(headers[0])})"
    if titled and finding.evidence:
        source = finding.evidence[0]
        text = f"({source.title}{f', {source.dated}' if source.dated else ''}) {text}"
    return text.replace('"', "'")  # A small model copies the mark, which ends its string.


def _sentences_so_far(partial: Any) -> list[str]:
    claims = partial.get("claims") if isinstance(partial, dict) else None
    texts = (
        [claim.get("text") for claim in claims if isinstance(claim, dict)]
        if isinstance(claims, list)
        else []
    )
    return [text for text in texts if isinstance(text, str) and text]
