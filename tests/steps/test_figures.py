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
        return await user.ask(f"Work out {args[1]} for {args[0] or 'us'}")

    return ask_


@pytest.mark.parametrize(
    ("args", "right"),
    [
        (("[payouts, 2031]", "USD billions", 2), "$0.39 billion"),
        (("[fares, 2031]",), "$3,215.4 million"),
        (("[bills unpaid, 2030]",), "$1,587 million"),
        (("[surplus, 2031] / [fares, 2031]", "%", 1), "-2.0%"),
        (("[ticket surplus, 2031]",), "-$0.57"),
        (("[ticket surplus, 2030]",), "$1.25"),
        (("[FY2030 fares]",), "$2,800 million"),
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


@pytest.mark.parametrize(
    ("about", "formula", "why"),
    [
        ("Lumo", "[fares, 2032] / [assets, 2032]", "could not tell which line is “fares, 2032”"),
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


def report(note, *rows, headings="2031 | 2030", title="Lumo report 2031"):
    table = "".join(f"| {row} |\n" for row in (f" | {headings}", "--- | --- | ---", *rows))
    return {"lumo.md": f"# {title}\n\n{note}\n\n{table}"}


@pytest.mark.parametrize(
    ("files", "scale", "right"),
    [
        (report("(in Mio. EUR)", "Fares | 12 | 11"), "millions", "12 million EUR"),
        (report("(₹ in crores)", "Fares | 12 | 11"), "unknown", None),
        (
            report("(Seats in thousands, € in millions)", "Fares | 12 | 11"),
            "millions",
            "12 million EUR",
        ),
        (report("", "Fares | 12 | 11", headings="2031 £m | 2030 £m"), "", "12 million GBP"),
        (report("", "Fares | € 1.234 | € 567"), "", None),
    ],
)
async def test_a_scale_that_code_cannot_read_is_asked_about_or_refused(
    ask, model, files, scale, right
):
    model.replies["Scale"] = {"answer": scale}
    assert (await ask("Lumo", "[fares, 2031]", "millions", files=files)).short_answer == right


async def test_a_credit_among_payments_keeps_its_sign(ask):
    files = report("(In millions)", "Paid to members | $ (50) | $ 120")
    assert (await ask("Lumo", "[payouts, 2031]", files=files)).short_answer == "-$50 million"


async def test_a_report_that_only_mentions_the_name_is_not_its_own(ask):
    files = {"lumo.md": LUMO, "arko.md": ARKO.replace("A fictional", "Lumo owns this fictional")}
    assert (await ask("Lumo", "[fares, 2029] * 2", files=files)).short_answer is None
    assert "Say whose report is meant" in (await ask("", "[fares] * 2", files=files)).answer


@pytest.mark.parametrize(
    ("files", "formula"),
    [
        (
            report("", "Fares | 12 | 11", headings="Three months to March 2031 | Q1 2030"),
            "[fares, 2031]",
        ),
        (report("", "Fares | 12 | 11", headings="2031 | 2031"), "[fares, 2031]"),
        (report("", "Fares | 12 | 11", headings="2098 | 2099", title="Lumo prices"), "[fares]"),
        (report("", "Cash, at first | 12 | 11", "Cash, at last | 9 | 12"), "[cash, 2031]"),
    ],
)
async def test_a_small_model_is_given_no_column_or_line_by_default(analyst, model, files, formula):
    user = await analyst("small", files)
    model.replies["Formula"] = {"formula": formula, "about": "Lumo"}
    run = await user.ask("What fares or cash did Lumo have?")
    assert (run.branches[0].steps[0].tool, run.short_answer) == ("figure", None)


async def test_a_contract_with_a_table_of_prices_is_still_read_by_its_clauses(analyst, model):
    files = report("The notice period is 90 days.", "Fee | 12 | 11")
    user = await analyst("small", files)
    model.replies["Formula"] = {"formula": "[notice period]", "about": "Lumo", "unit": "day"}
    assert (await user.ask("What is the notice period for Lumo in days?")).short_answer == "90 days"


async def test_a_total_that_does_not_add_up_is_marked(ask):
    run = await ask("Lumo", "[assets, 2031]", files={"lumo.md": LUMO.replace("5,000", "5,900")})
    assert "is a total, but not that of the lines above it" in run.answer


async def test_a_strong_model_cannot_take_another_years_cell(analyst, model):
    user = await analyst("large")
    script(model, figure("Lumo", "[fares, 2031]"))
    model.replies["Pointers"] = {"cells": [{"figure": 1, "table": 1, "row": 1, "column": 2}]}
    assert (await user.ask("What were the fares of Lumo in 2031?")).short_answer is None
    assert "no number of that year" in model.called("Pointers")[1].prompt


async def test_a_small_model_takes_a_balance_for_its_name_and_not_its_change(analyst, model):
    user = await analyst("small", {"lumo.md": LUMO})
    model.replies["Formula"] = {"formula": "[fuel in store, 2031]", "about": "Lumo"}
    run = await user.ask("How much fuel did Lumo have in store in 2031?")
    assert (run.short_answer, model.called("Affirmed")) == ("$120 million", [])


@pytest.mark.parametrize(
    ("line", "right"), [("Total fares", "$3,215.4 million"), ("River fares", "2,150 million")]
)
async def test_a_small_model_takes_the_whole_unless_a_division_is_asked_for(
    analyst, model, line, right
):
    division = f"""
## River division

(In millions)

| | 2031 | 2030 |
|---|---|---|
| {line} | 2,150 | 1,910 |
| Piers | 12 | 11 |
"""
    report = LUMO.replace("| Seats filled", "| Total costs | 3,279.7 | 2,660.0 |\n| Seats filled")
    echo = report.partition("people.")[2]  # Main tables are those whose figures come again.
    user = await analyst("small", {"lumo.md": report + echo + division})

    def affirm(call):
        chance = {line: 0.95, "Fares": 0.6}.get(call.prompt.partition("Line: ")[2], 0.01)
        return leaning({"answer": "yes"}, yes=chance, no=1 - chance)

    model.replies["Affirmed"] = affirm
    model.replies["Formula"] = figure("Lumo", f"[{line} earned, 2031]")["figure"]
    run = await user.ask(f"What were Lumo's {line.lower()} earned in 2031?")
    assert run.short_answer == right


async def test_a_small_model_that_wavers_gives_no_figure(analyst, model):
    user = await analyst("small")
    model.replies["Formula"] = {"formula": "[fares, 2029]", "about": "Arko", "unit": "million"}
    model.replies["Affirmed"] = leaning({"answer": "yes"}, yes=0.45, no=0.55)
    assert (await user.ask("What were the fares of Arko in 2029?")).status == "unanswered"


async def test_a_small_model_chooses_between_a_years_columns(analyst, model):
    quarters = ARKO.replace("| 2029 | 2028 |", "| North in 2029 | All of 2029 |")
    user = await analyst("small", {"arko.md": quarters})
    model.replies["Formula"] = {"formula": "[takings, 2029]", "about": "Arko"}
    model.replies["Period"] = {"answer": "All of 2029"}
    assert (await user.ask("What did Arko take in 2029?")).short_answer == "1,600 thousand EUR"


async def test_a_formula_is_written_from_and_kept_for_all_of_its_message(analyst, model):
    user, task = await analyst("small"), "What is Arko's yield? Our yield is takings over vessels."
    model.replies["Formula"] = {"formula": "[takings] / [vessels]", "about": "Arko"}
    assert (await user.ask(task)).short_answer == "2.222"
    assert model.called("Formula")[0].prompt == task
    assert (await user.ask(task.replace("vessels", "assets"))).plan.pattern_id is None


@pytest.mark.parametrize("formula", ["[takings] / 202", "[takings] - [wages]"])
async def test_a_formula_that_a_small_model_made_up_is_not_run(analyst, model, formula):
    user = await analyst("small")
    model.replies["Formula"] = {"formula": formula, "about": "Lumo"}
    run = await user.ask("What were the adjusted takings of Lumo?")
    assert (run.status, run.plan.steps) == ("unanswered", [])
    assert "could not tell how to work that out" in run.answer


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


async def test_a_sentence_may_give_a_tables_figure_with_its_scale(analyst, model):
    user = await analyst("large")
    told = {"analyze": {"instruction": "Say what they were", "inputs": ["{s1}"]}}
    script(model, figure("Lumo", "[fares, 2031]"), told)
    said = ["Fares were $3,215.4 million.", "Fares were $3,215.4 billion."]
    model.replies["Writing"] = {"claims": [{"text": text, "notes": [1]} for text in said]}
    run = await user.ask("Describe the fares of Lumo in 2031")
    assert [one.verdict for one in run.sections[0].statements] == ["supported", "not_found"]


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
