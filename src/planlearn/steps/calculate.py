"""Arithmetic on earlier results, done by code."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from planlearn.domain.plan import NO_ITEMS, Claim, Outcome, fill
from planlearn.steps.dates import day_of, unsettled
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.formula import MOST_DECIMALS, Amount, FormulaError, work_out
from planlearn.text.units import SCALES, scale_in
from planlearn.text.values import is_a_date

Decimals = Annotated[int, AfterValidator(lambda places: min(max(places, 0), MOST_DECIMALS))]


class Calculate(Tool):
    """Works out an `expression` such as "({s1} + {s2}) / 12", with + - * / ^ abs min max average.
    Amounts know their scale, so never convert one: give the `unit` ("EUR thousands", "%") and the
    `decimals` that the task asks for, or "" and null. A full date counts in days: one less another
    is the days between, and one plus or less some days is a date. A list counts as its length."""

    name = "calculate"
    by_reference = ("expression",)
    expression: str
    unit: str = ""
    decimals: Decimals | None = None

    def label(self) -> str:
        return f"Calculate {self.expression}"

    def check(self) -> str:
        return "a number, from inputs in one unit"

    async def run(self, context: Context) -> Outcome | Miss:
        inputs = context.earlier
        amounts = {name: amount for name, outcome in inputs.items() if (amount := _amount(outcome))}
        dates = {name: outcome.result for name, outcome in inputs.items() if _is_date(outcome)}
        for name, value in dates.items():
            if (day := await day_of(value, context)) is None:
                return Miss(unsettled(value))
            amounts[name] = Amount(Decimal(day.toordinal()), "day")
        shown = fill(self.expression, {name[1:-1]: one.result for name, one in inputs.items()})
        if len(amounts) < len(inputs):
            return Miss(f"Not every input of {shown} is a number.")
        try:
            amount = work_out(self.expression, amounts, self.unit, self.decimals)
        except FormulaError as error:
            return Miss(f"{shown} cannot be worked out: {error}.")
        evidence = [found for outcome in inputs.values() for found in outcome.claims[0].evidence]
        result, in_full = str(amount), unrounded(amount)
        if len(dates) == 1:
            if amount.unit != "day" or not 1 <= amount.value <= date.max.toordinal():
                return Miss(f"{shown} is neither a date nor a number.")
            result, in_full = date.fromordinal(int(amount.value)).isoformat(), ""
        finding = Claim(text=f"{shown} = {result}", evidence=evidence, inferred=True)
        return Outcome(result=result, amount=in_full, findings=[finding])


def unrounded(amount: Amount) -> str:
    """For a later step, if its result is rounded."""
    exact = replace(amount, decimals=MOST_DECIMALS)
    return "" if Amount.of(str(exact)) == Amount.of(str(amount)) else str(exact)


def _is_date(outcome: Outcome) -> bool:
    return not (outcome.items or outcome.result.isdigit()) and is_a_date(outcome.result)


def _amount(outcome: Outcome) -> Amount | None:
    if outcome.items or outcome.result == NO_ITEMS:
        return Amount(Decimal(len(outcome.items)))
    if (amount := Amount.of(outcome.as_amount)) is None:
        return None
    table = next((found.table for found in outcome.evidence), None)
    if table and table.is_one_value and outcome.result == table.lines()[0]:
        # A table knows more units than can be read from text. Its scale is already in the amount.
        unit = amount.unit or "".join(word for word in table.units[0].split() if word not in SCALES)
        amount = replace(amount, unit=unit)
    return replace(amount, scale=scale_in(outcome.result))
