import asyncio
import heapq
from itertools import count, pairwise

import pytest

from planlearn.errors import ModelError
from planlearn.models import throttle
from tests.models.services import QUESTION, Verdict, completion, metered, refusal, serving


class Clock:
    """Jumps to the next alarm once every caller is asleep, so that nothing really waits."""

    def __init__(self):
        self.now, self._alarms, self._order = 0.0, [], count()

    async def sleep(self, seconds):
        alarm = asyncio.get_running_loop().create_future()
        heapq.heappush(self._alarms, (self.now + seconds, next(self._order), alarm))
        await alarm

    async def run(self, calls):
        tasks = [asyncio.create_task(call) for call in calls]
        while left := sum(not task.done() for task in tasks):
            if len(self._alarms) == left:
                self.now, _, alarm = heapq.heappop(self._alarms)
                alarm.set_result(None)
            await asyncio.sleep(0)
        return [task.exception() or task.result().value.answer for task in tasks]


@pytest.fixture
def limited(site, open_user, monkeypatch):
    """Eight callers at once, of a service that refuses all for a time. Gives what each got, and
    when requests came."""
    clock = Clock()
    monkeypatch.setattr(throttle, "sleep", clock.sleep)
    monkeypatch.setattr(throttle, "monotonic", lambda: clock.now)

    async def call(seconds, headers=()):
        times = []

        def reply(_body):
            times.append(clock.now)
            return refusal(429, "Slow down", headers) if clock.now < seconds else completion()

        serving(site, reply)
        models = [await metered(open_user(openai_base_url=f"{site.url}/v1")) for _ in range(2)]
        return await clock.run(model.ask(QUESTION, Verdict, 20) for model in models * 4), times

    return call


@pytest.mark.parametrize("seconds", [30, 240])
async def test_a_rate_limit_is_waited_out_by_all_callers_together(limited, notices, seconds):
    answers, times = await limited(seconds)
    assert answers == ["different"] * 8
    later = [time for time in times if time > 0]
    assert min(second - first for first, second in pairwise(later)) >= 1
    assert ["Slowing down" in notice for notice in notices] == [True]


async def test_nobody_calls_before_the_time_that_the_service_named(limited):
    answers, times = await limited(45, {"Retry-After": "45"})
    assert answers == ["different"] * 8
    assert not [time for time in times if 0 < time < 45]


async def test_a_limit_that_never_lifts_fails_them_all_in_the_end(limited):
    answers, times = await limited(10**6)
    assert all(isinstance(one, ModelError) and "is busy" in str(one) for one in answers)
    assert 240 < max(times) <= throttle.PATIENCE_SECONDS
