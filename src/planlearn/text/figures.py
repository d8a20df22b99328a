"""One cell read as a number, with its sign, scale and unit."""

import re
from dataclasses import dataclass
from decimal import Decimal

from planlearn.text.words import word_set

CURRENCIES = word_set(
    """AED AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN NOK NZD PLN RON RUB
    SAR SEK SGD THB TRY TWD USD ZAR"""
)
SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}

_SIGNS = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW"}
_SIGNS |= {"C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "R$": "BRL", "zł": "PLN"}
_SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "b": 9, "bn": 9}
_MEASURES = word_set(
    """% mg g kg t lb lbs oz mm cm m km in ft yd mi ml l L m² m2 m³ m3 ha ms s sec min h hrs hours
    days weeks months years km/h mph W kW MW kWh MWh °C °F KB MB GB TB pcs units"""
)
_CURRENCY = "|".join(map(re.escape, sorted([*_SIGNS, *CURRENCIES], key=len, reverse=True)))
_FIGURE = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+–])?\ ?(?P<before>{_CURRENCY})?\ ?(?P<inner>[-(])?
    (?P<digits>\d(?:[\d.,'’\ ]*\d)?|[.,]\d+)(?P<exponent>[eE][-+]?\d{{1,2}})?
    (?:\ ?(?P<scale>(?i:{"|".join(SCALES)})|(?(before)(?i:{"|".join(_SHORT_SCALES)})|(?!)))\b)?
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
_MISSING = re.compile(r"[-–—?.]*|n/?a|n\.a\.|null|none|nan|#n/a", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    digits: str
    marks: str
    """The decimal marks that it could be written with: "1,234" has both."""
    negative: bool
    power: int
    unit: str
    has_exponent: bool

    @property
    def is_ambiguous(self) -> bool:
        return len(self.marks) == 2 and bool(re.search("[.,]", self.digits))

    @property
    def is_code(self) -> bool:
        """Leading zeros, or more digits than a number would be given."""
        return bool(re.fullmatch(r"0\d+|\d{16,}", self.digits))

    def amount(self, mark: str) -> Decimal:
        whole, _, fraction = self.digits.partition(mark if mark in self.marks else self.marks)
        amount = Decimal(re.sub(r"\D", "", f"0{whole}") + f".{fraction}").scaleb(self.power)
        return -amount if self.negative else amount


def read_figure(cell: str) -> Figure | None:
    found = _FIGURE.fullmatch(cell) if len(cell) < 60 else None
    if found is None or cell.count("(") != cell.count(")"):
        return None
    marks = "".join(mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(found["digits"]))
    unit = unit_named(found["after"] or found["before"] or "")
    if not marks or (found["after"] and not unit):
        return None
    negative = "(" in cell or found["sign"] in ("-", "–") or bool(found["inner"] or found["minus"])
    power = (SCALES | _SHORT_SCALES).get((found["scale"] or "").lower(), 0)
    return Figure(found["digits"], marks, negative, power, unit, bool(found["exponent"]))


def is_missing(cell: str) -> bool:
    """Whether it stands for no value, in a column of numbers or dates."""
    return bool(_MISSING.fullmatch(cell))


def unit_named(text: str) -> str:
    return _SIGNS.get(text) or (text if text in CURRENCIES or text in _MEASURES else "")


def currency_in(text: str) -> str:
    found = re.search(rf"(?<![A-Za-z])(?:{_CURRENCY})(?![A-Za-z]{{3}}|[A-Z])", text)
    return unit_named(found[0]) if found else ""


def scale_in(text: str) -> str:
    """The scale that a heading or a title gives: "in millions", "€m", "£'000"."""
    if spelled := re.search(rf"(?<!per )\b({'|'.join(SCALES)})s?\b", text, re.IGNORECASE):
        return spelled[1].lower()
    short = re.search(rf"(?:{_CURRENCY}) ?(?i:({'|'.join(_SHORT_SCALES)})|['’]?000s?)\b", text)
    power = _SHORT_SCALES[(short[1] or "k").lower()] if short else 0
    return next((name for name in SCALES if SCALES[name] == power), "")
