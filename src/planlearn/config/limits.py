"""How much one caller of a server may ask of it."""

import re
from dataclasses import dataclass
from datetime import timedelta

QUEUED_PER_USER = 10
QUEUED_IN_ALL = 200

_PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400}


@dataclass(frozen=True)
class Rate:
    runs: int
    period: str

    @property
    def window(self) -> timedelta:
        return timedelta(seconds=_PERIODS[self.period])

    def __str__(self) -> str:
        return f"{self.runs} per {self.period}"


@dataclass(frozen=True)
class Limits:
    rates: list[Rate]
    free_runs: int | None
    """None: there is no quota."""


def parse_rates(setting: str) -> list[Rate]:
    """Read "5/minute;20/day", or "off"."""
    if setting.strip().lower() == "off":
        return []
    rates = []
    for part in filter(str.strip, re.split("[;,]", setting.lower())):
        found = re.fullmatch(rf"\s*([1-9]\d{{0,8}})\s*/\s*({'|'.join(_PERIODS)})s?\s*", part)
        if found is None:
            raise ValueError(f"'{part}' is not a rate; write it as in 5/minute;20/day, or off")
        rates.append(Rate(int(found[1]), found[2]))
    return rates
