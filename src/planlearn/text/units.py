"""Currencies, scales and measures, as they are written beside a number."""

import re
from collections.abc import Iterable

from planlearn.text.words import word_set

SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
SHORT_SCALES = {"k": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9}

_CODES = word_set(
    """AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW
    MXN MYR NGN NOK NZD PKR PLN QAR RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"""
)
SHARED_SIGNS = {
    "$": word_set("USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"),
    "¥": word_set("JPY CNY"),
}
"""Each is a unit of its own, since it does not say whose currency it is."""
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "zł": "PLN", "US$": "USD", "R$": "BRL"}
_SIGNS |= {"C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "S$": "SGD"}
_SIGNS |= {"HK$": "HKD", "NT$": "TWD", "MX$": "MXN"}
_MEASURES = word_set(
    """% mg g kg t lb lbs oz mm cm m km in ft yd mi ml l L m² m2 m³ m3 ha ms s sec min h hrs hours
    days weeks months years km/h mph W kW MW kWh MWh °C °F KB MB GB TB pcs units"""
)

CURRENCIES = _CODES | set(SHARED_SIGNS)
CURRENCY = "|".join(map(re.escape, sorted([*_SIGNS, *CURRENCIES], key=lambda s: (-len(s), s))))
"""A regular expression for a code or a sign."""


def unit_named(text: str) -> str:
    return _SIGNS.get(text) or (text if text in CURRENCIES or text in _MEASURES else "")


def distinct_units(units: Iterable[str]) -> set[str]:
    """More than one means that they differ. No unit fits any, and "$" fits any dollar."""
    found = set(units) - {""}
    return found - {sign for sign, codes in SHARED_SIGNS.items() if codes & found}


def currency_in(text: str) -> str:
    """A code goes before a sign: "$ (CAD)" is CAD."""
    found = re.findall(rf"(?<![A-Za-z])(?:{CURRENCY})(?![A-Za-z]{{3}}|[A-Z])", text)
    units = list(map(unit_named, found))
    return next((unit for unit in units if unit in distinct_units(units)), "")


def scale_in(text: str) -> str:
    """The scale that a heading or a title gives: "in millions", "€m", "£'000"."""
    if spelled := re.search(rf"(?<!per )\b({'|'.join(SCALES)})s?\b", text, re.IGNORECASE):
        return spelled[1].lower()
    short = re.search(rf"(?:{CURRENCY}) ?(?i:({'|'.join(SHORT_SCALES)})|['’]?000s?)\b", text)
    power = SHORT_SCALES[(short[1] or "k").lower()] if short else 0
    return next((name for name in SCALES if SCALES[name] == power), "")
