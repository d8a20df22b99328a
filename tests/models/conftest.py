import asyncio
import heapq
from itertools import count

import pytest

from planlearn.models import metered, throttle


class Clock:
    """Jumps to the next alarm once every caller is asleep, so that nothing really waits."""

    def __init__(self):
        self.now, self._alarms, self._order = 0.0, [], count()

    async def sleep(self, seconds):
        alarm = asyncio.get_running_loop().create_future()
        heapq.heappush(self._alarms, (self.now + seconds, next(self._order), alarm))
        await alarm

    async def run(self, calls):
        """Gives what each call gave or raised."""
        tasks = [asyncio.create_task(call) for call in calls]
        while left := sum(not task.done() for task in tasks):
            if len(self._alarms) == left:
                self.now, _, alarm = heapq.heappop(self._alarms)
                alarm.set_result(None)
            await asyncio.sleep(0)
        return [task.exception() or task.result() for task in tasks]


@pytest.fixture
def clock(monkeypatch):
    """The one by which a rate limit is waited out."""
    made = Clock()
    monkeypatch.setattr(throttle, "sleep", made.sleep)
    monkeypatch.setattr(throttle, "monotonic", lambda: made.now)
    return made


@pytest.fixture
def retries_at_once(monkeypatch):
    monkeypatch.setattr(metered, "RETRY_SECONDS", [0] * len(metered.RETRY_SECONDS))
