"""Waits out a rate limit. All who call one model with one key slow down together."""

import math
from asyncio import sleep
from collections.abc import Hashable
from time import monotonic
from weakref import WeakValueDictionary

PATIENCE_SECONDS = 300
"""How long every call may be turned away before the callers give up."""
FIRST_GAP_SECONDS, LONGEST_GAP_SECONDS = 1.0, 20.0

_throttles: "WeakValueDictionary[Hashable, Throttle]" = WeakValueDictionary()


def throttle_for(key: Hashable) -> "Throttle":
    return _throttles.setdefault(key, Throttle())


class Throttle:
    """Keeps a gap between calls. A refusal doubles it, and each reply takes a quarter off."""

    def __init__(self) -> None:
        self.gap = 0.0
        self._next_at = self._slowed_at = self._replied_at = -math.inf

    def now(self) -> float:
        """By the clock that the other methods take."""
        return monotonic()

    async def turn(self, waiting_since: float) -> bool:
        """False, at once, if the wait would outlast the caller's patience."""
        while (wait := self._next_at - monotonic()) > 0:
            if self._next_at > max(waiting_since, self._replied_at) + PATIENCE_SECONDS:
                return False
            await sleep(wait)
        self._next_at = monotonic() + self.gap
        return True

    def refused(self, sent_at: float, told_to_wait: float | None) -> None:
        if told_to_wait is not None:
            self.gap = max(self.gap, min(told_to_wait, FIRST_GAP_SECONDS), 0.001)
        elif sent_at >= self._slowed_at:  # Calls that were out together count as one.
            self.gap = min(max(2 * self.gap, FIRST_GAP_SECONDS), LONGEST_GAP_SECONDS)
        self._slowed_at = monotonic()
        self._next_at = max(self._next_at, monotonic() + max(told_to_wait or 0, self.gap))

    def replied(self) -> None:
        self._replied_at = monotonic()
        self.gap = 0.75 * self.gap if self.gap > FIRST_GAP_SECONDS / 10 else 0.0
