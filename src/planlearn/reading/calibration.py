"""How sure to be: two opinions as one, and a confidence as reviews have borne it out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from planlearn.domain.review import Guess

NEVER_SURER = 0.97
MODEL_WEIGHT, READINESS = 0.5, 1.0
"""A small model's log-odds count for half, once its readiness to say yes is taken off them."""
LEAST_GUESSES, MOST_GUESSES = 8, 200
STATED_WEIGHT = 4
"""The model's own confidence counts as this many reviews."""
ALIKE = 0.15
"""A review counts for less the further its confidence was from this one, on this scale."""


def weighed(learned: float, by_the_model: float) -> float:
    """The chance that a clause is the answer, by the ranker and by a small model's odds."""
    return _chance(_log_odds(learned) + MODEL_WEIGHT * (_log_odds(by_the_model) - READINESS))


def pooled(stated: float, agreement: float) -> float:
    """What a model says of itself, beside how far the ranker agrees with it."""
    return _chance((_log_odds(stated) + _log_odds(agreement)) / 2)


@dataclass(frozen=True)
class Calibration:
    guesses: Sequence[Guess] = ()

    @classmethod
    def of(cls, guesses: Sequence[Guess]) -> "Calibration":
        """One that changes nothing, unless it foretells each review better from all the others."""
        guesses, gain = list(guesses[-MOST_GUESSES:]), 0.0
        for index, one in enumerate(guesses):
            others = cls(guesses[:index] + guesses[index + 1 :])
            foretold = others.confidence(one.confidence, is_blank=one.was_blank)
            gain += (one.confidence - one.was_right) ** 2 - (foretold - one.was_right) ** 2
        return cls(guesses if len(guesses) >= LEAST_GUESSES and gain > 0 else ())

    def confidence(self, stated: float, *, is_blank: bool) -> float:
        right, tried = STATED_WEIGHT * stated, float(STATED_WEIGHT)
        for one in self.guesses:
            weight = math.exp(-abs(one.confidence - stated) / ALIKE) * (one.was_blank == is_blank)
            right, tried = right + weight * one.was_right, tried + weight
        return right / tried


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - NEVER_SURER), NEVER_SURER)
    return math.log(chance / (1 - chance))


def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
