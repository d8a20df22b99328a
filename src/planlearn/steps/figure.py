"""Figures from the tables of one subject's reports, and a formula over them."""

import re
from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import model_validator

from planlearn.domain.figure import Stated, Wanted
from planlearn.domain.plan import Claim, Outcome
from planlearn.domain.reading import Coverage, Quoted, Reading
from planlearn.domain.source import Entry, titles
from planlearn.library.names import without_qualifier
from planlearn.reading import blanks
from planlearn.reading.documents import by_name
from planlearn.reading.figures.reports import Report, latest_year, reports_among
from planlearn.reading.reader import Reader
from planlearn.steps.calculate import Decimals, unrounded
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.store import yearly
from planlearn.text.formula import INPUT, FormulaError, check, work_out
from planlearn.text.words import without_legal_form, words

MOST_INPUTS = 40


class Figure(Tool):
    """Reads figures from the tables in the reports of `about`, and works out a `formula` of them,
    all in one step: "[rent, 2031]", or "[rent, 2031] / average([flats, 2030], [flats, 2031])", with
    + - * / ^ abs min max average. Each input is one line that such a report prints, in the task's
    words, with its year, or with none for the latest and -1 for the one before. Costs and payments
    are positive. Amounts know their scale, so never convert one, nor multiply by 100: give the
    `unit` ("EUR thousands", "%") and the `decimals` that the task asks for, or "" and null. Prefer
    it to lookup and calculate for all that a report's tables hold."""

    name = "figure"
    about: str
    formula: str
    unit: str = ""
    decimals: Decimals | None = None

    @model_validator(mode="after")
    def _is_a_formula(self) -> Self:
        check(self.formula)
        if not 0 < len(self.inputs) <= MOST_INPUTS or any(name[0] == "{" for name in self.inputs):
            raise ValueError(f"a formula has from 1 to {MOST_INPUTS} [inputs], and no {{results}}")
        return self

    @property
    def inputs(self) -> dict[str, Wanted]:
        return {name: Wanted.of(name) for name in INPUT.findall(self.formula)}

    def label(self) -> str:
        return f"{self.about}: {self.formula}".removeprefix(": ")

    def check(self) -> str:
        return "a table's line for each input, in units that agree"

    async def run(self, context: Context) -> Outcome | Miss:
        if isinstance(reports := await self._reports(context), Miss):
            nothing = Coverage(pages=0, of=0)
            return _missed(context, reports.observation, nothing, {})
        if (latest := latest_year(reports)) is None and not all(
            one.year for one in self.inputs.values()
        ):
            return _missed(
                context, "It could not tell which year is meant.", _coverage(reports, []), {}
            )
        inputs = {name: one.dated(latest or 0) for name, one in self.inputs.items()}
        reader = Reader(context.model, context.shelf, tutor=context.tutor)
        sought = await reader.figures(reports, list(dict.fromkeys(inputs.values())), context.task)
        found = {one: stated for one in inputs.values() if (stated := sought.get(one))}
        read, lacking = (
            _coverage(reports, list(found.values())),
            [one for one in sought if one not in found],
        )
        lines = {one.words: "" for one in lacking}
        lines |= {one.words: stated.evidence.quote for one, stated in found.items()}
        if lacking:
            where = titles(report.entry.first for report in reports)
            why = f"It could not tell which line is “{lacking[0]}”, in the tables of {where}."
            return _missed(context, why, read, lines)
        amounts = {name: found[one].amount for name, one in inputs.items()}
        shown = INPUT.sub(lambda name: str(amounts[name[0]]), self.formula)
        try:
            amount = work_out(self.formula, amounts, self.unit, self.decimals)
        except FormulaError as error:
            return _missed(context, f"{shown} cannot be worked out: {error}.", read, lines)
        dated = INPUT.sub(lambda name: f"[{inputs[name[0]]}]", self.formula)
        outcome = _outcome(found, dated, shown, str(amount))
        outcome.amount = unrounded(amount)
        context.readings = [
            Reading(
                answer=Quoted(text=outcome.result, evidence=list(dict.fromkeys(outcome.evidence))),
                plain=outcome.result,
                reason=outcome.findings[-1].text,
                read=read,
                confidence=round(min(one.confidence for one in found.values()), 2),
                lines=lines,
            )
        ]
        return outcome

    async def _reports(self, context: Context) -> list[Report] | Miss:
        """A document that only mentions the name counts if none is called by it."""
        own_sources = context.cell.own_sources if context.cell else []
        shelf = context.shelf.of_sources(own_sources) if own_sources else context.shelf
        name = "" if own_sources or shelf.scope.document_id else self.about.strip()
        entries = await shelf.entries(sorted(await shelf.store.read(yearly.documents, shelf.scope)))
        called = [entry for entry in entries if name and _is_called(entry, name)]
        if name and not called:
            subject = await by_name(shelf, name, name)
            if subject.is_unknown:
                return Miss(blanks.unknown(name, subject.nearest).note)
            entries = [entry for entry in subject.own if entry.id in {one.id for one in entries}]
        whose = {re.sub(r"[\W\d]", "", entry.first.title) for entry in entries}
        if len(whose) > 1 and not (called or own_sources):
            return Miss(
                f"Say whose report is meant: there are {titles(one.first for one in entries)}."
            )
        reports = await reports_among(shelf, called or entries)
        return reports or Miss(f"No document{f' about {name}' * bool(name)} has a table of years.")


def _is_called(entry: Entry, name: str) -> bool:
    """By its title or its path, in which a name's words may be run together."""
    wanted, _ = without_legal_form(without_qualifier(name))
    own = words(f"{entry.first.title} {entry.first.source}")
    runs = (own[start : start + n + 1] for start in range(len(own)) for n in range(len(wanted)))
    return "".join(wanted) in map("".join, runs)


def _missed(context: Context, why: str, read: Coverage, lines: dict[str, str]) -> Miss:
    blank = Reading(
        missing="not_found", note=why, read=read, confidence=blanks.NO_TEXT, lines=lines
    )
    context.readings = [blank]
    return Miss(why)


def _coverage(reports: Sequence[Report], found: Sequence[Stated]) -> Coverage:
    pages = {(one.evidence.version, one.evidence.locator) for one in found}
    return Coverage(pages=len(pages), of=max(sum(one.entry.pages for one in reports), len(pages)))


def _outcome(found: Mapping[Wanted, Stated], formula: str, shown: str, result: str) -> Outcome:
    """Each input with its quote, and then the sum, unless there is none to do."""
    findings = [
        Claim(text=f"{one.words}, {stated.period}: {stated.amount}", evidence=[stated.evidence])
        for one, stated in found.items()
    ]
    if shown != result:
        evidence = list(dict.fromkeys(stated.evidence for stated in found.values()))
        findings.append(
            Claim(text=f"{formula} = {shown} = {result}", evidence=evidence, inferred=True)
        )
    notes = list(dict.fromkeys(stated.note for stated in found.values() if stated.note))
    return Outcome(result=result, findings=findings, notes=notes)
