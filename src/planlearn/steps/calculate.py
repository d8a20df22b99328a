"""Arithmetic on earlier results, done by code."""

import ast
import operator
from datetime import date
from decimal import Decimal
from math import isclose

from simpleeval import InvalidExpression, SimpleEval

from planlearn.domain.plan import NO_ITEMS, REFERENCE, Claim, Outcome, fill
from planlearn.steps.dates import day_of, unsettled
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.units import CURRENCIES, SCALES, distinct_units
from planlearn.text.values import Quantity, is_a_date, read_numbers

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}
_FUNCTIONS = {"abs": abs, "min": min, "max": max, "round": round}


class Calculate(Tool):
    """Works out an `expression` such as "({s1} + {s2}) / 12", with + - * / abs min max round. A
    full date counts in days: one less another is the days between, and one plus or less some days
    is a date. A list counts as its length."""

    name = "calculate"
    by_reference = ("expression",)
    expression: str

    def label(self) -> str:
        return f"Calculate {self.expression}"

    def check(self) -> str:
        return "a number, from inputs in one unit"

    async def run(self, context: Context) -> Outcome | Miss:
        inputs = {ref.strip("{}"): outcome for ref, outcome in context.earlier.items()}
        numbers = {name: number for name, outcome in inputs.items() if (number := _number(outcome))}
        dates = {name: outcome.result for name, outcome in inputs.items() if _is_date(outcome)}
        for name, value in dates.items():
            if (day := await day_of(value, context)) is None:
                return Miss(unsettled(value))
            numbers[name] = Quantity(Decimal(day.toordinal()), "day")
        shown = fill(self.expression, {name: outcome.result for name, outcome in inputs.items()})
        if len(numbers) < len(inputs):
            return Miss(f"Not every input of {shown} is a number.")
        units = distinct_units(number.unit for number in numbers.values())
        currencies = [unit for unit in units if unit in CURRENCIES or unit.isupper()]
        sums_only = not {"*", "/"} & set(self.expression)
        if len(units) > 1 and (sums_only or len(currencies) > 1):
            return Miss(f"The inputs of {shown} are in different units.")
        names = {name: float(number.amount) for name, number in numbers.items()}
        doubled = {name: names[name] * (2 if numbers[name].unit else 1) for name in names}
        try:
            amount = Decimal(f"{self._value(names):.12g}")
            # What doubles with its inputs is in their currency: a twelfth is, and a ratio is not.
            is_money = len(units) == len(currencies) == 1
            keeps_unit = sums_only or (
                is_money and isclose(self._value(doubled), 2 * amount, rel_tol=0.05)
            )
        except (
            InvalidExpression,
            SyntaxError,
            ArithmeticError,
            TypeError,
            ValueError,
            KeyError,
        ) as error:
            return Miss(f"{shown} cannot be worked out: {error}.")
        result = str(Quantity(amount, units.pop() if units and keeps_unit else ""))
        if len(dates) == 1:
            if not sums_only or not 1 <= amount <= date.max.toordinal():
                return Miss(f"{shown} is neither a date nor a number.")
            result = date.fromordinal(int(amount)).isoformat()
        evidence = [found for outcome in inputs.values() for found in outcome.claims[0].evidence]
        finding = Claim(text=f"{shown} = {result}", evidence=evidence, inferred=True)
        return Outcome(result=result, findings=[finding])

    def _value(self, names: dict[str, float]) -> float:
        expression = REFERENCE.sub(r"\1", self.expression)
        return float(SimpleEval(_OPERATORS, _FUNCTIONS, names).eval(expression))


def _is_date(outcome: Outcome) -> bool:
    return not (outcome.items or outcome.result.isdigit()) and is_a_date(outcome.result)


def _number(outcome: Outcome) -> Quantity | None:
    if outcome.items or outcome.result == NO_ITEMS:
        return Quantity(Decimal(len(outcome.items)), "")
    number = next(iter(read_numbers(outcome.as_amount)), None)
    table = next((found.table for found in outcome.evidence), None)
    if number and table and table.is_one_value and outcome.result == table.lines()[0]:
        # A table knows more units than can be read from text. Its scale is already in the amount.
        unit = number.unit or "".join(word for word in table.units[0].split() if word not in SCALES)
        return Quantity(number.amount, unit)
    return number
