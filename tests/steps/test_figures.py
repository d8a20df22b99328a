import pytest

from tests.support.plans import lookup, written
from tests.support.reports import ARKO, LUMO, REPORTS, figure, script
from tests.support.scripted_model import entry, leaning

TURNOVER = "What was the turnover of {} in FY{}, over its mean assets of FY{} and FY{}?"


@pytest.fixture
def analyst(open_user, folder, model):
    async def open_(profile, files=REPORTS):
        script(model)
        user = open_user(profile=profile)
        await user.add([folder(files)])
        return user

    return open_


@pytest.fixture(params=["large", "small"])
def ask(request, analyst, model):
    """With a model of either size, which plans this formula."""

    async def ask_(*args, files=REPORTS):
        user = await analyst(request.param, files)
        script(model, call := figure(*args))
        model.replies["Formula"] = call["figure"]
        return await user.ask(f"Work out that figure of 2031 for {args[0]}")

    return ask_


@pytest.mark.parametrize(
    ("args", "right"),
    [
        (("[payouts, 2031]", "USD billions", 2), "$0.39 billion"),
        (("[fares, 2031]",), "$3,215.4 million"),
        (("[bills unpaid, 2030]",), "$1,587 million"),
        (("[surplus, 2031] / [fares, 2031]", "%", 1), "-2.0%"),
        (("[ticket surplus, 2031]",), "-$0.57"),
        (("[fares] - [fares, -1]",), "$415.4 million"),
        (("[fares, 2030] * [seats filled, 2030]",), "$2,100,000,000"),
    ],
)
async def test_a_figure_has_its_unit_scale_sign_and_period(ask, args, right):
    assert (await ask("Lumo", *args)).short_answer == right


async def test_the_answer_shows_the_formula_and_a_quote_for_each_input(ask):
    run = await ask("Arko", "[fares, 2029] / average([assets, 2028], [assets, 2029])", "", 2)
    assert run.short_answer == "2.00"
    assert run.sections[0].statements[-1].text == (
        "[fares, 2029] / average([assets, 2028], [assets, 2029]) = "
        "2,000 thousand EUR / average(900 thousand EUR, 1,100 thousand EUR) = 2.00"
    )
    assert all(one.quote in ARKO for one in run.citations)
    assert sorted(one.quote.strip("| ")[:7] for one in run.citations) == ["All tha", "Takings"]
    assert run.usage.model_calls <= 7


@pytest.mark.parametrize(
    ("about", "formula", "why"),
    [
        ("Lumo", "[fares, 2032] / [assets, 2032]", "could not tell which line is “assets, 2032”"),
        ("Lumo", "[fares, 2031] / [crew, 2031]", "could not tell which line is “crew, 2031”"),
        ("Lumo", "[fares, 2031] + [seats filled, 2031]", "different units"),
        ("Lumo", "[payouts, 2031] / 1000", "their own scale"),
        ("Vela", "[fares, 2031] / [assets, 2031]", "No source mentions Vela"),
    ],
)
async def test_it_says_that_it_could_not_tell_and_learns_nothing(ask, about, formula, why):
    run = await ask(about, formula)
    assert (run.status, run.memories_learned) == ("unanswered", [])
    assert why in run.answer


async def test_a_total_that_does_not_add_up_is_marked(ask):
    run = await ask("Lumo", "[assets, 2031]", files={"lumo.md": LUMO.replace("5,000", "5,900")})
    assert "is a total, but not that of the lines above it" in run.answer


async def test_a_strong_model_cannot_take_another_years_cell(analyst, model):
    user = await analyst("large")
    script(model, figure("Lumo", "[fares, 2031]"))
    model.replies["Pointers"] = {"cells": [{"figure": 1, "table": 1, "row": 1, "column": 2}]}
    assert (await user.ask("What were the fares of Lumo in 2031?")).short_answer is None
    assert "no number of that year" in model.called("Pointers")[1].prompt


async def test_a_small_model_is_shown_labels_and_where_twins_are_from(analyst, model):
    user = await analyst("small")
    model.replies["Formula"] = {"formula": "[fuel in store, 2031]", "about": "Lumo"}
    model.replies["Chosen"] = {"answer": "Fuel in store (Position at the year's end)"}
    run = await user.ask("How much fuel did Lumo have in store in 2031?")
    assert run.short_answer == "$120 million"
    (call,) = model.called("Chosen")
    assert "Fuel in store (Money in and out)" in call.prompt
    assert not any(map(str.isdigit, call.prompt))


async def test_a_small_model_that_wavers_gives_no_figure(analyst, model):
    user = await analyst("small")
    model.replies["Formula"] = {"formula": "[fares, 2029]", "about": "Arko", "unit": "million"}
    model.replies["Chosen"] = leaning({"answer": "Fares refunded"}, unknown=0.45)
    assert (await user.ask("What were the fares of Arko in 2029?")).status == "unanswered"


async def test_a_figure_in_no_table_is_looked_up_in_the_text(analyst, model):
    user = await analyst("small")
    model.replies["Formula"] = {"formula": "[people]", "about": "Lumo Ferries"}
    model.replies["Reading"] = {"answer": "412"}
    assert (await user.ask("How many people does Lumo Ferries employ?")).short_answer == "412"


async def test_a_strong_planners_formula_replays_on_a_small_model_for_another_company_and_year(
    analyst, model
):
    strong = await analyst("large")
    formula = "[fares, 2031] / average([assets, 2030], [assets, 2031])"
    script(model, figure("Lumo", formula, "", 2))
    assert (await strong.ask(TURNOVER.format("Lumo", 2031, 2030, 2031))).short_answer == "0.67"

    small = await analyst("small")
    run = await small.ask(TURNOVER.format("Arko", 2029, 2028, 2029))
    assert (run.short_answer, run.plan.origin, run.usage.planner_calls) == ("2.00", "replayed", 0)
    assert run.plan.slots == {"name": "Arko", "year": "2029", "year_less_1": "2028"}

    model.replies["Formula"] = {"formula": ""}
    other_years = await small.ask(TURNOVER.format("Arko", 2029, 2027, 2029))
    assert other_years.branches[0].pattern_id is None


async def test_a_lookup_in_a_table_keeps_its_scale_for_a_calculation(analyst, model):
    user = await analyst("large")
    unpaid = lookup("Lumo", "What were the bills unpaid in 2030?", "number")
    in_billions = {"calculate": {"expression": "{s1}", "unit": "USD billions", "decimals": 1}}
    model.replies["WrittenPlan"] = written(unpaid, in_billions)
    said = entry("1,587", "Bills unpaid | 1,174 | 1,587", value="1587000000 USD")
    model.replies["Readings"] = {"entries": [said]}
    run = await user.ask("What did Lumo owe in 2030, in billions?")
    assert [step.result for step in run.plan.steps] == ["$1,587 million", "$1.6 billion"]


async def test_a_library_with_no_yearly_table_is_not_offered_the_tool(strong, model):
    model.replies["WrittenPlan"] = written(lookup("Halden", "What is the annual fee?", "number"))
    await strong.ask("What does Halden cost in 2025?")
    assert "- figure:" not in model.called("WrittenPlan")[0].body["messages"][0]["content"]


async def test_a_long_document_is_read_by_its_map_and_its_tables_whole(open_user, folder, model):
    filler = "".join(f"## Route {n}\n\n{'The crossing is calm. ' * 40}\n\n" for n in range(30))
    rows = "".join(f"| Harbour {n} | {n}1 | {n}2 |\n" for n in range(1, 60))
    dues = f"## Schedule B\n\n| Port | Day | Night |\n|---|---|---|\n{rows}"
    user = open_user(profile="medium")
    await user.add([folder({"lumo.md": f"# Lumo Ferries\n\n{filler}{dues}"})])

    def pick(call):
        line = next(line for line in call.prompt.splitlines() if "Table: " in line)
        return {"entries": [int(line.split()[0])]}

    model.replies["Picks"] = pick
    model.replies["WrittenPlan"] = written(lookup("Lumo", "What is the dearest mooring?"))
    model.replies["Readings"] = {"entries": [entry("Harbour 59", "Harbour 59 | 591 | 592")]}
    assert (await user.ask("What is Lumo's dearest mooring?")).short_answer == "Harbour 59"
    assert all(f"Harbour {n} " in model.called("Readings")[0].prompt for n in range(1, 60))
