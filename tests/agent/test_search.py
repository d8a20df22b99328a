"""One search, and the six policies on it."""

import pytest

from planlearn import Agent, Budget, Memory, tool
from planlearn.agent.search.policies import Move, uct
from planlearn.domain.plan import Branch, Plan, Step
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.memories import of_kind, with_id
from tests.support.plans import OFFICE, fee, lookup, written
from tests.support.scripted_model import error, leaning

OWNER = lookup("Northwind", "Who is the account owner for Northwind?", "name")
FEE = "What is the annual fee for {}?"


@pytest.fixture
def rewording(model):
    """A small model's other way to do a step is to ask it in other words."""
    model.replies["Reworded"] = lambda call: {"question": f"Say again: {call.prompt}"}


def office(of="{s1}"):
    return lookup(of, f"Which office does {of} work in?")


def odds(yes):
    return leaning({"supported": "yes"}, yes=yes, no=1 - yes)


def rejecting(*answers):
    return lambda call: {"supported": "no" if call.prompt.endswith(answers) else "yes"}


def test_single_tries_one_plan_and_auto_goes_on_and_learns_the_winner(strong_agent, model):
    model.replies["WrittenPlan"] = lambda call: (
        written(fee("Halden"), first=2)
        if "fell short" in call.prompt
        else written(lookup("Halden", "What is the retainer for Halden?"))
    )
    single = strong_agent.ask(FEE.format("Halden"), strategy="single")
    assert (single.status, single.plan.branches_tried) == ("unanswered", 1)
    run = strong_agent.ask(FEE.format("Halden"))
    assert (run.short_answer, run.plan.branch.parent) == ("€126,500", 1)
    assert "It is not stated in “Halden Freight" in run.earlier_plans[0].branch.dropped
    again = strong_agent.ask(FEE.format("Quillon"))
    assert (again.short_answer, again.plan.origin) == ("€19,750", "replayed")
    assert again.usage.model_calls == 1


def test_auto_spends_no_more_than_single_on_a_fact_that_is_not_there(agent):
    task = "What is the spending for Ines Prado?"
    single, auto = [agent.ask(task, strategy=one) for one in ("single", "auto")]
    assert (auto.status, auto.usage.model_calls) == ("unanswered", single.usage.model_calls)


def test_an_answer_that_the_critic_rejects_is_neither_given_nor_learned(agent, model):
    model.replies["Ruling"] = odds(0.05)
    run = agent.ask(FEE.format("Halden"), strategy="candidates")
    assert (run.status, run.citations, Memory().all()) == ("unanswered", [], [])
    assert "The critic rejected “€126,500”" in run.answer


@pytest.mark.parametrize("strategy", ["tree", "graph", "mcts"])
def test_a_search_backtracks_from_a_dead_end(strong_agent, model, strategy):
    """The first step passes its check with the wrong person, of whom the second finds nothing."""
    wrong = lookup("Halden", "Who is the account owner for Halden?", "name")
    model.replies["Ruling"] = rejecting("Hamburg")
    model.replies["WrittenPlan"] = lambda call: (
        written(OWNER, office("{s3}"), first=3)
        if "“Tomas Brandt”, which is in doubt" in call.prompt
        else written(answer_from=["s1"])
        if "fell short" in call.prompt
        else written(wrong, office())
    )
    *events, run = strong_agent.stream("Where does the account owner sit?", strategy=strategy)
    assert (run.short_answer, run.plan.branch.change) == ("Lisbon", "Find s1 another way")
    assert "The critic rejected “Hamburg”" in run.earlier_plans[0].branch.dropped
    (settled,) = [one.data for one in events if one.data.type == "settled"]
    assert [branch.chosen for branch in settled.branches] == [False, True]


@pytest.mark.usefixtures("rewording")
def test_a_graph_merges_what_a_tree_pays_for_twice(agent, model):
    model.replies["Ruling"] = lambda call: odds(0.55 if "account owner" in call.prompt else 0.99)
    paid = {}
    for strategy in ("tree", "graph"):
        model.calls.clear()
        run = agent.ask(OFFICE.format("Northwind"), strategy=strategy, memory=False)
        assert (run.short_answer, run.plan.branch.number) == ("Lisbon", 1)
        paid[strategy] = sum("Which office" in call.prompt for call in model.called("Reading"))
    assert paid["tree"] > paid["graph"]
    merged = run.earlier_plans[0]
    assert merged.branch.dropped == "It came to the same results as branch 1."
    assert [step.reused_from for step in merged.steps] == [None, 1]


def test_candidates_keeps_the_answer_that_two_plans_agree_on(strong_agent, model):
    costs = lookup("Halden", "How high is the annual fee?", "number")
    model.replies["WrittenPlan"] = [written(fee("Quillon")), written(fee("Halden")), written(costs)]
    run = strong_agent.ask("What does our carrier charge?", strategy="candidates")
    assert (run.short_answer, run.plan.branch.number, run.plan.branches_tried) == ("€126,500", 2, 3)
    assert "Two other plans agree" in run.earlier_plans[0].branch.dropped
    last = model.called("WrittenPlan")[-1].prompt
    assert FEE.format("Quillon") in last
    assert "€" not in last
    (memory,) = of_kind("pattern")
    assert memory.pattern.steps[0].args["about"] == "Halden"


def test_uct_follows_the_priors_and_then_the_results():
    def branch(number, score):
        steps = [Step(id="s1", tool="lookup", args={})]
        return Plan(steps=steps, branch=Branch(number=number, score=score))

    def move(parent, prior):
        return Move("step", parent, f"{prior}", prior, None)

    poor, good = branch(1, 0.1), branch(2, 0.7)
    proven, doubtful = move(None, 0.9), move(None, 0.3)
    assert uct([poor], [doubtful, move(poor, 0.5), proven]) is proven
    onward = [move(poor, 0.5), move(good, 0.5)]
    assert uct([poor, good], onward) is onward[1]
    assert uct([poor, good], []) is None


def test_a_rival_pattern_is_replayed_before_a_planner_is_paid(strong_agent, model, folder):
    model.replies["WrittenPlan"] = written(fee("Halden"))
    first = strong_agent.ask("What do we owe Halden?")
    strong_agent.feedback(first, "good")
    strong_agent.add(
        folder({f"{n}.md": f"# {n}\nOur spending is €271,300." for n in ("Ark", "Lumo")})
    )
    spending = lookup("Ark", "What is the spending on Ark?", "number")
    model.replies["WrittenPlan"] = written(spending, first=2)
    second = strong_agent.ask("What do we owe Ark?")
    run = strong_agent.ask("What do we owe Quillon?", strategy="mcts")
    other = strong_agent.ask("What do we owe Lumo?", strategy="mcts")
    assert [one.short_answer for one in (second, run, other)] == ["€271,300", "€19,750", "€271,300"]
    rival = next(one for one in (run, other) if one.earlier_plans)
    assert (rival.plan.origin, rival.usage.planner_calls) == ("replayed", 0)
    winner, loser = [with_id(plan.pattern_id) for plan in rival.branches[::-1]]
    assert (winner.wins >= 2, loser.losses >= 1) == (True, True)


def test_a_search_stops_with_its_answer_before_the_budget_does(agent, model):
    task, budget = OFFICE.format("Northwind"), Budget(max_calls=7)
    run = agent.ask(task, strategy="candidates", budget=budget)
    assert (run.status, run.short_answer, run.plan.branches_tried) == ("answered", "Lisbon", 1)


@pytest.mark.usefixtures("rewording")
def test_a_search_that_was_stopped_goes_on_and_repeats_nothing(agent, model):
    model.intercept = lambda call: error(400, "no") if len(model.calls) == 6 else None
    run = agent.ask(FEE.format("Halden"), strategy="candidates")
    assert (run.status, run.plan.branch.number) == ("failed", 2)
    run = agent.resume(run.id)
    assert (run.short_answer, run.plan.branches_tried) == ("€126,500", 2)
    assert (len(model.called("Outline")), len(model.called("Reading"))) == (1, 3)


@pytest.mark.usefixtures("rewording")
def test_under_review_no_branch_runs_unseen(agent, model):
    run = agent.ask(FEE.format("Halden"), strategy="candidates", review=True)
    for number in (1, 2):
        assert (run.status, run.plan.branch.number) == ("waiting", number)
        assert len(model.called("Reading")) == number - 1
        run = agent.reply(run, approve=True)
    assert (run.short_answer, len(run.exchanges)) == ("€126,500", 2)


def test_only_the_chosen_branch_changes_anything(model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    paid = []

    @tool
    def pay(amount: str) -> str:
        """Pays an amount."""
        paid.append(amount)
        return "Paid."

    def paying(name):
        call = {"arguments": {"amount": "{s1}"}, "question": "", "expects": "text"}
        return written(fee(name), {"own:pay": call})

    model.replies["WrittenPlan"] = [paying("Globex"), paying("Halden"), paying("Quillon")]
    agent = Agent(tools=[pay])
    run = agent.ask("Pay the carrier", sources=EXAMPLE_LIBRARY, strategy="candidates")
    assert (run.status, run.plan.branches_tried, paid) == ("waiting", 3, [])
    assert run.waiting_for.arguments == {"amount": "€126,500"}
    run = agent.reply(run, approve=True)
    assert (run.status, paid) == ("answered", ["€126,500"])
    assert [plan.steps[1].status for plan in run.branches] == ["skipped", "done", "pending"]
