"""A figure from a task, as a query needs it."""

from decimal import Decimal

from planlearn.domain.table import Column
from planlearn.tables.limits import QueryError
from planlearn.text.figures import SCALES, read_figure
from planlearn.text.values import find_numbers, read_numbers


def as_figure(text: str) -> str | int | Decimal:
    """The number, if `text` is one and nothing more."""
    if [span.of(text) for span in find_numbers(text)] != [text]:
        return text
    amount = read_numbers(text)[0].amount
    return int(amount) if amount == int(amount) else amount


def as_amount(text: str, column: Column) -> int | Decimal:
    """In the column's own unit and scale: "€2 million" is 2000 for a column in thousands."""
    figure, numbers = read_figure(text), read_numbers(text)
    if not numbers:
        raise QueryError(f"“{text}” is not a number, and {column.name} is.")
    scale, *_ = unit = column.unit.split() or [""]
    own, theirs = unit[-1] * (unit[-1] not in SCALES), figure.unit if figure else ""
    if theirs and own and theirs != own:
        raise QueryError(f"“{text}” is in {theirs}, and {column.name} is in {column.unit}.")
    is_whole_amount = theirs or (figure and figure.power)
    amount = numbers[0].amount / (10 ** SCALES.get(scale, 0) if is_whole_amount else 1)
    return int(amount) if amount == int(amount) else amount
