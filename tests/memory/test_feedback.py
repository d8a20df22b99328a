import pytest

from planlearn.domain.budget import Budget
from planlearn.domain.run import Feedback
from planlearn.errors import ConflictError
from tests.support.plans import OFFICE

GOOD, BAD = Feedback(verdict="good"), Feedback(verdict="bad", answer="Porto")


async def record(user):
    (memory,) = await user.memory.newest("pattern")
    return memory.status, memory.wins, memory.losses


async def test_proof_takes_different_tasks_and_a_persons_word(stocked):
    first = await stocked.ask(OFFICE.format("Northwind"))
    await stocked.ask(OFFICE.format("Northwind"))
    await stocked.feedback(first.id, GOOD)
    assert await record(stocked) == ("candidate", 2, 0)
    await stocked.ask(OFFICE.format("Halden"))
    assert await record(stocked) == ("proven", 3, 0)
    assert (await stocked.insights.newest(1))[0].kind == "pattern_proven"


async def test_a_verdict_counts_once_and_changing_it_undoes_the_first(stocked):
    run = await stocked.ask(OFFICE.format("Northwind"))
    for _ in range(2):
        await stocked.feedback(run.id, BAD)
    assert await record(stocked) == ("retired", 0, 1)
    assert (await stocked.run(run.id)).feedback == BAD
    await stocked.feedback(run.id, GOOD)
    assert await record(stocked) == ("candidate", 1, 0)


async def test_a_plan_that_was_wrong_is_not_replayed_and_cannot_talk_its_way_back(stocked):
    await stocked.feedback((await stocked.ask(OFFICE.format("Northwind"))).id, BAD)
    for name in ("Halden", "Quillon", "Brightwater", "Northwind"):
        assert (await stocked.ask(OFFICE.format(name))).plan.origin == "planned"
    (memory,) = await stocked.memory.newest("pattern")
    assert (memory.status, memory.retired_because) == (
        "retired",
        "You marked 1 of its answers wrong.",
    )
    await stocked.memory.change(memory.id, pinned=True)
    assert (await stocked.ask(OFFICE.format("Halden"))).plan.origin == "replayed"
    assert (await stocked.memory.change(memory.id, pinned=False)).status == "retired"


async def test_being_rightly_unanswered_is_no_win(stocked):
    await stocked.ask(OFFICE.format("Northwind"))
    await stocked.feedback((await stocked.ask(OFFICE.format("Globex"))).id, GOOD)
    assert await record(stocked) == ("candidate", 1, 0)


async def test_a_run_with_no_result_cannot_be_judged(stocked):
    run = await stocked.ask(OFFICE.format("Northwind"), budget=Budget(max_steps=1))
    with pytest.raises(ConflictError, match="partial"):
        await stocked.feedback(run.id, GOOD)


async def test_a_proven_pattern_that_finds_nothing_is_not_outlined_again(stocked):
    await stocked.feedback((await stocked.ask(OFFICE.format("Northwind"))).id, GOOD)
    assert (await stocked.ask(OFFICE.format("Globex"))).usage.planner_calls == 1
    await stocked.ask(OFFICE.format("Halden"))
    assert (await stocked.ask(OFFICE.format("Globex"))).usage.planner_calls == 0
