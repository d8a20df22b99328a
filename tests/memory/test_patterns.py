import pytest

from planlearn import Agent, Memory
from tests.support.commands import cli
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.memories import of_kind
from tests.support.other_versions import upgrade_step
from tests.support.plans import OFFICE, fee, lookup, written

WORDING = OFFICE.format("{name}")


def test_the_next_task_in_that_wording_replays_with_no_planner_call(agent, model):
    first = agent.ask(OFFICE.format("Northwind"))
    second = agent.ask(
        OFFICE.format("Halden Freight").lower().replace("halden freight", "Halden Freight")
    )
    (memory,) = Memory().all()
    assert (memory.text, memory.source_run, memory.status) == (WORDING, first.id, "candidate")
    assert (memory.uses, memory.wins, memory.losses) == (1, 2, 0)
    assert (second.plan.origin, second.short_answer, second.memories_used) == (
        "replayed",
        "Hamburg",
        [memory.id],
    )
    assert (second.usage.planner_calls, len(model.called("Outline"))) == (0, 1)
    assert not any(text in memory.model_dump_json() for text in ("Northwind", "Ines", "Lisbon"))


def test_a_replay_is_counted_without_reading_those_before_it(agent, monkeypatch):
    agent.ask("What is the annual fee for Northwind?")
    with monkeypatch.context() as patch:
        patch.delattr("planlearn.store.outings.of_memory")
        for name in ("Halden Freight", "Brightwater Cloud", "Globex"):
            agent.ask(f"What is the annual fee for {name}?")
    (counted,) = Memory().all()
    cli("memory", "pin", counted.id)  # Which works its record out anew.
    (derived,) = Memory().all()
    assert (counted.uses, counted.wins, counted.last_used_at) == (3, 3, derived.last_used_at)
    assert (derived.uses, derived.wins) == (3, 3)


def test_a_comparison_has_a_slot_for_each_name(agent):
    agent.ask("Which has the higher annual fee, Northwind or Halden Freight?")
    run = agent.ask("Which has the higher annual fee, Brightwater Cloud or Quillon Print?")
    assert (run.plan.origin, run.short_answer) == ("replayed", "Brightwater Cloud")
    opposite = agent.ask("Which has the lower annual fee, Brightwater Cloud or Quillon Print?")
    assert (opposite.plan.origin, opposite.short_answer) == ("planned", "Quillon Print")


def test_a_year_is_a_slot(folder):
    files = {
        f"{year}.md": f"# Corvo {year}\nThe annual fee is {sum_}."
        for year, sum_ in [(2023, "€58,200"), (2024, "€84,000")]
    }
    Agent().ask("What was the annual fee for Corvo in 2023?", sources=[folder(files)])
    run = Agent().ask("What was the annual fee for Corvo in 2024?")
    assert (run.plan.origin, run.short_answer) == ("replayed", "€84,000")


@pytest.mark.parametrize(
    "value",
    [
        "Acme in 2024",
        "Acme's parent",
        "the former Acme",
        "Acme and Bolt",
        "Acme? And who pays",
        "{s1}",
        "it",
    ],
)
def test_a_slot_swallows_no_qualifier_or_second_question(agent, value):
    agent.ask("What is the annual fee for Quillon?")
    run = agent.ask(f"What is the annual fee for {value.replace('Acme', 'Halden')}?")
    assert [plan.pattern_id for plan in [*run.earlier_plans, run.plan] if plan.pattern_id] == []


def test_a_slot_takes_a_plain_name(folder):
    names = ["Acme", "acme", "Bank of Ayr", "Dock 9 (Leeds)", "北京公司", "O'Hara & Sons"]
    fees = {
        f"{number}.md": f"# {name}\nThe annual fee is €84,000."
        for number, name in enumerate(["Corvo", *names])
    }
    agent = Agent()
    agent.ask("What is the annual fee for Corvo?", sources=folder(fees))
    for name in names:
        plan = agent.ask(f"what is  the annual fee for {name}", review=True).plan
        assert (plan.origin, plan.steps[0].args["about"]) == ("replayed", name)


@pytest.mark.parametrize("value", ["Halden (per month)", "Halden, Northwind", "CEO of Halden"])
def test_what_only_looks_like_a_name_is_not_replayed(agent, value):
    agent.ask("What is the annual fee for Quillon?")
    run = agent.ask(f"What is the annual fee for {value}?")
    assert [*run.earlier_plans, run.plan][0].pattern_id is None


def test_a_number_that_the_plan_worked_from_is_no_slot(strong_agent, model):
    model.replies["WrittenPlan"] = written(
        fee("Halden"), {"calculate": {"expression": "{s1} * 1.10"}}
    )
    assert (
        strong_agent.ask("What is the fee for Halden after a 10% rise?")
    ).short_answer == "139,150 EUR"
    assert (
        strong_agent.ask("What is the fee for Quillon after a 10% rise?")
    ).plan.origin == "replayed"
    assert (
        strong_agent.ask("What is the fee for Halden after a 5% rise?")
    ).plan.origin == "adapted"


def test_no_memory_neither_reads_nor_writes(agent):
    agent.ask(OFFICE.format("Northwind"), memory=False)
    assert Memory().all() == []
    agent.ask(OFFICE.format("Northwind"))
    before = Memory().all()
    assert agent.ask(OFFICE.format("Halden"), memory=False).plan.origin == "planned"
    assert Memory().all() == before


def test_patterns_belong_to_their_user(agent):
    agent.ask(OFFICE.format("Northwind"))
    other = Agent("Default")
    other.add(EXAMPLE_LIBRARY)
    assert other.ask(OFFICE.format("Halden")).plan.origin == "planned"


def test_a_fact_that_the_sources_lack_is_no_loss(agent):
    agent.ask(OFFICE.format("Northwind"))
    assert agent.ask(OFFICE.format("Globex")).status == "unanswered"
    (memory,) = Memory().all()
    assert (memory.wins, memory.losses) == (1, 0)


def test_a_replay_that_a_new_plan_beats_has_lost(strong_agent, model, folder):
    strong_agent.add(folder({"a.md": "# Corvo\nThe spending is €271,300."}))
    model.replies["WrittenPlan"] = [
        written(fee("Halden")),
        written(lookup("Corvo", "What is the spending on Corvo?"), first=2),
    ]
    strong_agent.ask("What do we pay Halden?")
    run = strong_agent.ask("What do we pay Corvo?")
    assert (run.earlier_plans[0].origin, run.short_answer) == ("replayed", "€271,300")
    assert [(memory.wins, memory.losses) for memory in of_kind("pattern")] == [
        (1, 0),
        (1, 1),
    ]


def test_a_pattern_is_planned_again_once_its_tool_has_changed(agent, monkeypatch):
    agent.ask(OFFICE.format("Northwind"))
    upgrade_step(monkeypatch, "lookup")
    assert agent.ask(OFFICE.format("Halden")).plan.origin == "planned"
    assert agent.ask(OFFICE.format("Quillon")).plan.origin == "replayed"


async def test_insights_come_from_learning_first_reuse_and_repeated_failure(stocked):
    for name in ("Northwind", "Halden", "Quillon", "Globex", "Initech", "Umbrella", "Hooli"):
        await stocked.ask(OFFICE.format(name))
    kinds = [insight.kind for insight in await stocked.insights.newest(10)]
    assert kinds == ["keeps_failing", "pattern_reused", "pattern_learned"]


def test_a_name_in_lower_case_finds_its_pattern(agent):
    first = agent.ask(OFFICE.format("Northwind"))
    run = agent.ask(OFFICE.format("halden freight").lower())
    assert (run.plan.pattern_id, run.short_answer) == (first.memories_learned[0], "Hamburg")
    assert run.usage.model_calls == 2
