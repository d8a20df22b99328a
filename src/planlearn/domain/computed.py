"""A column that is a formula: `= [rent] / [flats] as 0.00`, or `= {Rent} / {Flats}`."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from planlearn.domain.cell import DUE, NOTHING_READ, StoredCell
from planlearn.domain.stamps import now
from planlearn.text.formula import INPUT, MOST_DECIMALS, Amount, FormulaError, work_out
from planlearn.text.typed import typed

_WRITTEN = re.compile(r"= ?(.*?)(?: as (?=\S)(0(?:\.0+)?)? ?([^\[\]{}]*))?")


@dataclass(frozen=True)
class Formula:
    text: str
    unit: str
    decimals: int | None

    @classmethod
    def of(cls, question: str) -> "Formula | None":
        if not (found := _WRITTEN.fullmatch(question)):
            return None
        decimals = min(len(found[2][2:]), MOST_DECIMALS) if found[2] else None
        return cls(found[1], found[3] or "", decimals)

    @property
    def columns(self) -> list[str]:
        """Its inputs that are other columns, in their braces."""
        return [name for name in dict.fromkeys(INPUT.findall(self.text)) if name[0] == "{"]


def recompute(row: Sequence[StoredCell]) -> list[StoredCell]:
    """Works out a row's formulas from its other cells, and gives those that have changed. A
    person's word stands, and is flagged when what it was made of changes."""
    changed = []
    for cell in (cell for cell in row if cell.operands):
        before = cell.model_copy()
        texts = {
            name: (row[at].plain or row[at].shown) if isinstance(at, int) else at
            for name, at in cell.operands.items()
        }
        inputs = {name: row[at] for name, at in cell.operands.items() if isinstance(at, int)}
        if any(one.status in DUE for one in inputs.values()):
            if not cell.confirmed and cell.status != "pending":
                cell.make_due()
        elif cell.confirmed:
            cell.flagged |= bool(cell.made_of) and cell.made_of != _digest(texts)
            cell.made_of = _digest(texts)
        else:
            _work_out(cell, texts, list(inputs.values()))
        changed += [cell] * (cell != before)
    return changed


def _work_out(cell: StoredCell, texts: dict[str, str], inputs: Sequence[StoredCell]) -> None:
    formula, was = Formula.of(cell.formula) or Formula("", "", None), cell.shown
    shown = INPUT.sub(lambda name: texts[name[0]], formula.text)
    amounts = {
        name: one
        for name in texts
        if typed(texts[name], "number") and (one := Amount.of(texts[name]))
    }
    had_ended, cell.text, cell.note = cell.status not in DUE, None, ""
    try:
        if lacking := [name[1:-1] for name in texts if name not in amounts]:
            raise FormulaError(f"this row has no number for {lacking[0]}")
        cell.text = str(work_out(formula.text, amounts, formula.unit, formula.decimals))
    except FormulaError as error:
        cell.note = f"It cannot be worked out: {error}."
    cell.status, cell.missing = ("answered", None) if cell.text else ("unanswered", "not_found")
    cell.reason, cell.made_of = f"{shown} = {cell.text}" if cell.text else "", _digest(texts)
    quotes = {(quote.version, quote.start): quote for one in inputs for quote in one.evidence}
    cell.evidence, cell.read = list(quotes.values()) if cell.text else [], NOTHING_READ
    cell.confidence = min((one.confidence or 0 for one in inputs), default=1.0)
    previous = cell.previous or (was if had_ended else None)
    cell.previous = None if previous == cell.shown else previous
    if cell.shown != was:
        cell.record_filling("", now())


def _digest(texts: dict[str, str]) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
