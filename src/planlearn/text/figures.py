"""The one place where digits become an amount, and a cell a number with its sign and unit."""

import re
from dataclasses import dataclass
from decimal import Decimal

from planlearn.text.units import CURRENCY, SCALES, SHORT_SCALES, unit_named
from planlearn.text.words import one_line

_FIGURE = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+–])?\ ?(?P<before>{CURRENCY})?\ ?(?P<inner>[-(])?
    (?P<digits>\d(?:[\d.,'’\ ]*\d)?|[.,]\d+)(?P<exponent>[eE][-+]?\d{{1,2}})?
    (?:\ ?(?P<scale>(?i:{"|".join(SCALES)})|(?(before)(?i:{"|".join(SHORT_SCALES)})|(?!)))\b)?
    (?P<close>\))?(?P<minus>-)?\ ?(?P<after>[^\s\d()][^\s()]{{0,5}})?(?P<end>\))?""",
    re.VERBOSE | re.ASCII,
)
_WRITTEN_WITH = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?P<by>[{group}'’ ])(?:\d\d(?P=by))*\d{{3}}(?:(?P=by)\d{{3}})*)"
        rf"(?:\{mark}\d+)?"
    )
    for mark, group in (".,", ",.")
}
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"\**(?:19|20)\d\d\**")
_FOOTNOTE = re.compile(r"(?<=[\d)%])(?: ?\^\S+|(?:\(\w\))+|[*†‡]+)$")
_MISSING = re.compile(r"[-–—?.]*|n/?a|n\.a\.|null|none|nan|#n/a|#[a-z/0_]+[!?]", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    digits: str
    marks: str
    """The decimal marks that it could be written with: "1,234" has both."""
    negative: bool = False
    power: int = 0
    unit: str = ""
    has_exponent: bool = False

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and bool(re.search("[.,]", self.digits))

    @property
    def is_code(self) -> bool:
        """Leading zeros, or more digits than a number would be given."""
        return bool(re.fullmatch(r"0\d+|\d{16,}", self.digits))

    def amount(self, mark: str) -> Decimal:
        whole, _, fraction = self.digits.partition(mark if mark in self.marks else self.marks)
        whole = "-" * self.negative + re.sub(r"\D", "", f"0{whole}")
        amount = Decimal(f"{whole}.{fraction}")
        return amount * 10**self.power if self.power else amount


def decimal_marks(digits: str) -> str:
    """Empty if they are no number with either."""
    return "".join(mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(digits))


def read_figure(cell: str) -> Figure | None:
    found = _FIGURE.fullmatch(cell) if len(cell) < 60 else None
    if found is None or cell.count("(") != cell.count(")"):
        return None
    marks = decimal_marks(found["digits"])
    unit = unit_named(found["after"] or found["before"] or "")
    if not marks or (found["after"] and not unit):
        return None
    negative = "(" in cell or found["sign"] in ("-", "–") or bool(found["inner"] or found["minus"])
    power = (SCALES | SHORT_SCALES).get((found["scale"] or "").lower(), 0)
    return Figure(found["digits"], marks, negative, power, unit, bool(found["exponent"]))


def is_figure(cell: str) -> bool:
    """An amount as a page prints it, perhaps with a note's mark, or a bracket that stands apart. A
    year is not one, since years name columns."""
    if not _DIGIT.search(cell) or _YEAR.fullmatch(cell):
        return False
    bare = re.sub(r"[()*]|[kKMx]$|bn$", "", unmarked(cell))
    return bool(read_figure(one_line(bare)))


def is_nil(cell: str) -> bool:
    """Whether a page prints it in place of an amount, as it does "—" and "$ —"."""
    return is_missing(cell.strip("$€£¥% "))


def unmarked(cell: str) -> str:
    """A figure without the mark of a footnote, and with its brackets and its minus as typed."""
    return _FOOTNOTE.sub("", cell).replace("−", "-").replace(" )", ")")


def is_missing(cell: str) -> bool:
    """Whether it stands for no value, or for a formula's error, in a column of numbers or dates."""
    return bool(_MISSING.fullmatch(cell))
