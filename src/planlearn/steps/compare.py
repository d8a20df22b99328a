"""Comparisons, done by code wherever the values are dates or numbers."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import model_validator

from planlearn.domain.plan import Claim, Outcome
from planlearn.steps.dates import day_of, unsettled
from planlearn.steps.sameness import is_same
from planlearn.steps.tool import Context, Miss, Tool
from planlearn.text.units import distinct_units
from planlearn.text.values import is_a_date, read_numbers

Test = Literal["same", "different", "all", "less", "greater", "lowest", "highest"]


class Compare(Tool):
    """Compares earlier results; `labels` says whose each of the `values` is. "lowest" and "highest"
    give the label of the lowest or highest number or date (earlier is lower). The others give yes
    or no: "same", "different", "all" (every value is yes), and "less" and "greater" (the first
    value against the second)."""

    name = "compare"
    test: Test
    values: list[str]
    labels: list[str]

    @model_validator(mode="after")
    def _a_label_each(self) -> Self:
        if len(self.values) < 2 or len(self.labels) != len(self.values):
            raise ValueError("compare needs two values or more, and a label for each")
        return self

    def label(self) -> str:
        return f"Compare {' and '.join(self.values)}: {self.test}?"

    def check(self) -> str:
        return "values that can be compared"

    async def run(self, context: Context) -> Outcome | Miss:
        if self.test == "all":
            holds = all(value == "yes" for value in self.values)
            return self._outcome(
                context, holds, "It holds for all" if holds else "It does not hold for all"
            )
        if self.test in ("same", "different"):
            same = all([await is_same(context, self.values[0], other) for other in self.values[1:]])
            return self._outcome(
                context,
                same == (self.test == "same"),
                "They are the same" if same else "They differ",
            )
        dates = [await day_of(value, context) for value in self.values]
        for value, day in zip(self.values, dates, strict=True):
            if is_a_date(value) and not day:
                return Miss(unsettled(value))
        keys = (
            [Decimal(day.toordinal()) for day in dates if day]
            if all(dates)
            else _amounts([_plain(value, context) for value in self.values])
        )
        if keys is None:
            return Miss(f"{' and '.join(self.values)} are not dates, or numbers in one unit.")
        wants_low = self.test in ("less", "lowest")
        best = min(keys) if wants_low else max(keys)
        winners = [label for label, key in zip(self.labels, keys, strict=True) if key == best]
        word = (("higher", "lower"), ("later", "earlier"))[all(dates)][wants_low]
        said = f"It is {word} for {winners[0]}" if len(winners) == 1 else "They are level"
        if self.test in ("less", "greater"):
            return self._outcome(context, keys[0] == best != keys[1], said)
        return self._outcome(context, " and ".join(winners), said)

    def _outcome(self, context: Context, result: str | bool, conclusion: str) -> Outcome:
        evidence = [
            found for outcome in context.earlier.values() for found in outcome.claims[0].evidence
        ]
        finding = Claim(
            text=f"{conclusion}: {' against '.join(self.values)}", evidence=evidence, inferred=True
        )
        return Outcome(
            result=result if isinstance(result, str) else "yes" if result else "no",
            findings=[finding],
        )


def _plain(value: str, context: Context) -> str:
    """Empty for an earlier result that has a figure in it, and is no amount."""
    found = (one.as_amount for one in context.earlier.values() if one.result == value)
    return next(found, value)


def _amounts(values: list[str]) -> list[Decimal] | None:
    numbers = [number.comparable() for value in values for number in read_numbers(value)[:1]]
    if len(numbers) < len(values) or len(distinct_units(number.unit for number in numbers)) > 1:
        return None
    return [number.amount for number in numbers]
