"""A small model's generic headings find only what is on a report's topic."""

from planlearn import Agent
from tests.support.scripted_model import outlined

PAGING = "Paging in service {} is done with a cursor that the client sends back."
TESTS = "Security of part {} is tested with a scanner before each good release."


def test_a_report_on_a_narrow_topic_leaves_out_the_rest_of_the_library(folder, model):
    texts = [*map(PAGING.format, range(20)), *map(TESTS.format, range(30))]
    guide = "\n\n".join(f"# Part {n}\n\n{text}" for n, text in enumerate(texts))
    model.replies["Outline"] = outlined(of="good paging", kind="report")
    run = Agent().ask("Research good paging", sources=folder({"guide.md": guide}))
    assert {cited.quote.split()[0] for cited in run.citations} == {"Paging"}
