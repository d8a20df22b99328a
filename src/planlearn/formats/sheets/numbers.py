"""A column of numbers, however they are written."""

import string
from collections import defaultdict
from collections.abc import Iterable

from planlearn.formats.sheets.names import literal
from planlearn.formats.sheets.shapes import MIN_SHARE, Conversion, Shape, share
from planlearn.text.figures import Figure, read_figure

MAX_DIGITS = 18
"""What fits an exact decimal. A column with more is held as floating point."""


def figures(shapes: list[Shape]) -> dict[Shape, Figure]:
    """The shapes that are numbers, if the column is one of numbers."""
    read = {shape: figure for shape in shapes if (figure := read_figure(shape.example))}
    is_codes = any(figure.is_code for figure in read.values())
    return read if share(list(read), shapes) >= MIN_SHARE and not is_codes else {}


def decimal_mark(written: Iterable[Figure]) -> str:
    """The mark that these numbers prove, if they prove just one."""
    marks = {figure.marks for figure in written if len(figure.marks) == 1}
    return marks.pop() if len(marks) == 1 else ""


def as_numbers(column: str, read: dict[Shape, Figure], of_table: str, usual: str) -> Conversion:
    """ "1,234" is settled by its column, then by its table, and else is read the `usual` way."""
    proven = decimal_mark(read.values()) or of_table
    mark = proven or usual
    amounts = [figure.amount(mark) for figure in read.values()]
    places = max(len(f.digits.partition(_mark(f, mark))[2]) for f in read.values())
    digits = max(max(amount.adjusted(), 0) + 2 for amount in amounts) + places
    is_exact = digits <= MAX_DIGITS and not any(f.has_exponent for f in read.values())
    held = f"DECIMAL({MAX_DIGITS}, {places})" if is_exact else "DOUBLE"
    value = _by_shape(column, {s: _value(column, f, mark, held) for s, f in read.items()})
    units = {figure.unit for figure in read.values()} - {""}  # Here "$" beside "C$" is another.
    by_row = _by_shape(column, {s: literal(f.unit) for s, f in read.items() if f.unit})
    unsure = next((shape for shape, figure in read.items() if figure.is_ambiguous), None)
    doubt = ""
    if unsure and not proven:
        doubt = f"“{unsure.example}” is ambiguous, and was read as {read[unsure].amount(mark):f}"
    has_comma = any("," in figure.digits and _mark(figure, mark) == "," for figure in read.values())
    return Conversion(
        "decimal",
        f"CAST({value} AS {held})",
        unit=min(units) if len(units) == 1 else "",
        unit_by_row=by_row if len(units) > 1 else "",
        notes=["the decimal mark is a comma"] * has_comma,
        doubt=doubt,
    )


def _mark(figure: Figure, of_column: str) -> str:
    return of_column if of_column in figure.marks else figure.marks


def _value(column: str, figure: Figure, of_column: str, held: str) -> str:
    mark = _mark(figure, of_column)
    plain = rf"regexp_extract({column}, '[.,]?\d(?:[\d.,''’ ]*\d)?(?:[eE][-+]?\d+)?')"
    for separator in sorted(set(figure.digits) - {*string.digits, mark}):
        plain = f"replace({plain}, {literal(separator)}, '')"
    if mark == ",":
        plain = f"replace({plain}, ',', '.')"
    factor: int = 10**figure.power * (-1 if figure.negative else 1)
    return f"TRY_CAST({plain} AS {held})" + f" * {factor}::BIGINT" * (factor != 1)


def _by_shape(column: str, values: dict[Shape, str]) -> str:
    alike = defaultdict(list)
    for shape, value in values.items():
        alike[value].append(shape.pattern)
    cases = (
        f"WHEN regexp_full_match({column}, {literal('|'.join(patterns))}) THEN {value}"
        for value, patterns in alike.items()
    )
    return f"CASE {' '.join(cases)} END"
