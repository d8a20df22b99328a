"""Arithmetic on amounts that know their units. It refuses what they do not allow."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import Any

from simpleeval import InvalidExpression, SimpleEval

from planlearn.text.units import CURRENCIES, SCALES, currency_in, distinct_units, scale_in
from planlearn.text.values import Quantity, read_numbers

INPUT = re.compile(r"\[[^\[\]]+\]|\{[^{}]+\}")
"""A figure that is to be read, or a result that is known by its name."""
MOST_DECIMALS, MOST_POWER = 10, 100

_PERCENT = re.compile(r"%|\bper ?cent", re.IGNORECASE)
_RATIO = "a ratio"
_EXACT = Context(prec=15)


class FormulaError(ValueError):
    """Completes "It cannot be worked out: ..."."""


@dataclass(frozen=True)
class Amount:
    value: Decimal
    """In full: 389 million is 389,000,000."""
    unit: str = ""
    scale: str = ""
    """The word that it is written with, as "million"."""
    decimals: int | None = None

    @classmethod
    def of(cls, text: str) -> "Amount | None":
        number = next(iter(read_numbers(text)), None)
        return cls(number.amount, number.unit, scale_in(text)) if number else None

    def __str__(self) -> str:
        """Unless told its decimals, it is rounded only if it does not come out even."""
        shown, places = (self.value / 10 ** SCALES.get(self.scale, 0)).normalize(), self.decimals
        if places is None and len(shown.as_tuple().digits) >= _EXACT.prec - 2:
            places = max(2, 3 - shown.adjusted())
        if places is not None:
            shown = shown.quantize(Decimal(10) ** -places, ROUND_HALF_UP, Context(prec=MAX_PREC))
        number = Quantity(abs(shown), self.unit)
        digits = f"{abs(shown):,f} {self.scale}".strip()
        sign = "-" if shown < 0 else ""
        return sign + str(number).replace(f"{abs(shown).normalize():,f}", digits, 1)


@dataclass(frozen=True)
class _Term:
    value: Decimal
    money: int = 0
    """The power of its currency: 1 for a sum of money, and 0 for one over another."""
    unit: str = ""
    """With neither, it is a bare number, which fits any other."""
    hundredths: int = 0
    """The percentages among its factors, less its divisions by 100. A percentage is a fraction
    already, so one of each means no more than the percentage alone."""

    @property
    def is_bare(self) -> bool:
        return not (self.money or self.unit)


def work_out(
    formula: str, inputs: Mapping[str, Amount], unit: str = "", decimals: int | None = None
) -> Amount:
    """`inputs` are by their names in the formula, brackets and all. `unit` is the one that was
    asked for, in any words: "USD billions", "%"."""
    currencies = distinct_units(one.unit for one in inputs.values() if one.unit in CURRENCIES)
    if len(currencies) > 1:
        raise FormulaError("its inputs are in different units")
    terms = {name: _as_term(one) for name, one in inputs.items()}
    scales = {one.scale for one in inputs.values()}
    if any(scales) and _factors(formula, ast.Div) & {10**power for power in SCALES.values()}:
        raise FormulaError("its inputs know their own scale, so give a unit and do not divide")
    result = _evaluated(formula, terms)
    if result.money not in (0, 1):
        result = _Term(result.value, 0, _RATIO)
    value = _EXACT.plus(result.value * (100 if result.unit == "%" else 1))
    own = currencies.pop() if result.money else result.unit.removeprefix(_RATIO)
    is_a_sum = result.money or (result.is_bare and not {"*", "/"} & set(INPUT.sub("", formula)))
    scale = scales.pop() if is_a_sum and len(scales) == 1 else ""
    if value.adjusted() > _EXACT.prec:
        raise FormulaError("its result is too large")
    times_100 = 100 in _factors(formula, ast.Mult)
    return _in_unit(Amount(value, own, scale, decimals), unit, result, times_100=times_100)


def check(formula: str) -> None:
    """Raises FormulaError for one that no inputs could make sense of."""
    names = {node.id for node in ast.walk(_parsed(formula)) if isinstance(node, ast.Name)}
    if names - {"_", *_FUNCTIONS}:
        raise FormulaError("each of its inputs must be in brackets")


def unit_in(asked: str) -> str:
    """Of those that are no currency: "%" for "in percentage terms"."""
    return "%" if _PERCENT.search(asked) else read_numbers(f"1 {asked}")[0].unit


def _as_term(amount: Amount) -> _Term:
    if amount.unit in CURRENCIES:
        return _Term(amount.value, 1)
    if amount.unit == "%":
        return _Term(amount.value / 100, 0, "%", 1)
    return _Term(amount.value, 0, amount.unit)


def _in_unit(amount: Amount, asked: str, term: _Term, *, times_100: bool) -> Amount:
    currency, scale, unit = currency_in(asked), scale_in(asked), unit_in(asked)
    if currency or scale:
        if not (term.money or term.is_bare) or len(distinct_units((currency, amount.unit))) > 1:
            raise FormulaError(f"it gives {amount.unit or term.unit}, and not {asked}")
        if scale and not amount.scale and 0 < 1000 * abs(amount.value) < 10 ** SCALES[scale]:
            raise FormulaError(f"it gives {amount}, which is too little to be meant in {asked}")
        return replace(amount, scale=scale)
    if unit in ("", amount.unit):
        return amount
    if not amount.unit:
        factor = 100 if unit == "%" and not times_100 else 1
        return Amount(amount.value * factor, unit, "", amount.decimals)
    if (length := Quantity(amount.value, amount.unit).in_units_of(unit)) is None:
        raise FormulaError(f"it gives {amount.unit}, and not {asked}")
    return replace(amount, value=_EXACT.create_decimal_from_float(length), unit=unit)


def _as_python(formula: str, names: Mapping[str, str] | None = None) -> str:
    named = INPUT.sub(lambda found: names[found[0]] if names else "_", formula)
    return named.replace("^", "**").strip()


def _parsed(formula: str) -> ast.AST:
    try:
        return ast.parse(_as_python(formula), mode="eval")
    except (SyntaxError, ValueError, RecursionError):
        raise FormulaError("it is not written as arithmetic") from None


def _factors(formula: str, sign: type[ast.operator]) -> set[object]:
    """The numbers that it multiplies, or divides, by."""
    return {
        side.value
        for node in ast.walk(_parsed(formula))
        if isinstance(node, ast.BinOp) and isinstance(node.op, sign)
        for side in (node.left, node.right)
        if isinstance(side, ast.Constant)
    }


def _evaluated(formula: str, terms: Mapping[str, _Term]) -> _Term:
    names = {name: f"_{number}" for number, name in enumerate(terms)}
    operators = {sign: partial(_apply, work) for sign, work in _OPERATORS.items()}
    functions = {name: partial(_apply, work) for name, work in _FUNCTIONS.items()}
    evaluator = SimpleEval(operators, functions, {names[name]: terms[name] for name in terms})
    try:
        return _term(evaluator.eval(_as_python(formula, names)))
    except ZeroDivisionError:
        raise FormulaError("it divides by zero") from None
    except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, KeyError):
        raise FormulaError("it is not arithmetic that has a result") from None


def _apply(work: Callable[..., _Term], *operands: object) -> _Term:
    return work(*map(_term, operands))


def _term(operand: object) -> _Term:
    if isinstance(operand, _Term):
        return operand
    if not isinstance(operand, int | float):
        raise TypeError
    return _Term(Decimal(str(operand)))


def _alike(work: Callable[..., Any], *terms: _Term) -> _Term:
    """For what needs all of its terms in one unit, and gives that unit."""
    kinds = {(one.money, one.unit) for one in terms if not one.is_bare}
    if len(kinds) > 1:
        raise FormulaError("its inputs are in different units")
    money, unit = next(iter(kinds), (0, ""))
    # Beside a percentage, 1 is the whole, and any other number is so many points.
    values = [
        one.value / (100 if unit == "%" and one.is_bare and one.value != 1 else 1) for one in terms
    ]
    return _Term(Decimal(work(*values)), money, unit, int(unit == "%"))


def _rounded(term: _Term, places: _Term | None = None) -> _Term:
    decimals = int(places.value if places else 0) + 2 * (term.unit == "%")
    return replace(term, value=term.value.quantize(Decimal(10) ** -decimals, ROUND_HALF_UP))


def _product(sign: int, left: _Term, right: _Term) -> _Term:
    """`sign` is -1 to divide. A length of time times a number may be in any unit, so has none."""
    value = left.value * right.value if sign > 0 else left.value / right.value
    by_100 = sign < 0 and right.is_bare and right.value == 100
    added = -1 if by_100 else right.hundredths * (sign > 0)
    value *= 100 if left.hundredths * added < 0 else 1
    money, unit = left.money + sign * right.money, ""
    if left.money or _RATIO in (left.unit, right.unit) or "" != left.unit == right.unit:
        unit = _RATIO
    elif left.unit == "%" and right.is_bare and sign < 0 and not by_100:
        unit = "%"
    return _Term(value, money, "" if money else unit, left.hundredths + added)


def _power(base: _Term, exponent: _Term) -> _Term:
    if base.money or abs(exponent.value) > MOST_POWER:
        raise FormulaError("only a ratio can be raised to a power, and a small one")
    return replace(base, value=base.value**exponent.value)


_OPERATORS: dict[type, Callable[..., _Term]] = {
    ast.Add: partial(_alike, operator.add),
    ast.Sub: partial(_alike, operator.sub),
    ast.USub: partial(_alike, operator.neg),
    ast.Mult: partial(_product, 1),
    ast.Div: partial(_product, -1),
    ast.Pow: _power,
}
_FUNCTIONS: dict[str, Callable[..., _Term]] = {
    "abs": partial(_alike, abs),
    "min": partial(_alike, min),
    "max": partial(_alike, max),
    "average": partial(_alike, lambda *values: sum(values) / len(values)),
    "round": _rounded,
}
