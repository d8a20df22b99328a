from itertools import pairwise

import pytest

from planlearn.errors import ModelError
from tests.models.services import QUESTION, Verdict, completion, metered, refusal, serving


@pytest.fixture
def limited(site, open_user, clock):
    """Eight callers at once, of a service that refuses all for a time. Gives what each got, and
    when requests came."""

    async def answer(model):
        return (await model.ask(QUESTION, Verdict, 20)).value.answer

    async def call(seconds, headers=()):
        times = []

        def reply(_body):
            times.append(clock.now)
            return refusal(429, "Slow down", headers) if clock.now < seconds else completion()

        serving(site, reply)
        models = [await metered(open_user(openai_base_url=f"{site.url}/v1")) for _ in range(2)]
        return await clock.run(map(answer, models * 4)), times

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
    assert 240 < max(times) <= 5 * 60
