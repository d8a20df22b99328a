import pytest

from tests.support.scripted_model import leaning


@pytest.mark.parametrize(("chance", "answer"), [(0.55, "no"), (0.8, "yes")])
def test_a_small_model_must_be_sure_that_two_values_are_the_same(agent, model, chance, answer):
    model.replies["Sameness"] = leaning({"answer": "same"}, same=chance, different=1 - chance)
    run = agent.ask("Do Northwind and Halden Freight have the same account owner?")
    assert (run.plan.steps[-1].tool, run.short_answer) == ("compare", answer)
