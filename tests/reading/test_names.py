import pytest

from planlearn import Agent
from tests.support import files
from tests.support.commands import cli_json
from tests.support.plans import lookup, written

LEASE = files.pdf(
    "Exhibit 10.5",
    "STORAGE LEASE of 3 March 2021 between Corvo Ltd and Ada Voss.",
    "The annual fee is $7 and the notice period is 90 days.",
)
NAMED = {
    "kind": "Storage Lease",
    "parties": ["Corvo Ltd", "Ada Voss", "Bolt"],
    "date": "3 March 2021",
}
TITLE = "Storage Lease: Corvo Ltd / Ada Voss, 2021-03-03"


@pytest.mark.usefixtures("database")
def test_a_document_is_named_once_by_what_it_says_of_itself(review, folder, model):
    model.replies["Naming"] = NAMED
    Agent().add(folder({"scan_0042.pdf": LEASE}))
    assert [one["title"] for one in cli_json("sources", "list")] == ["scan 0042"]
    grid = review({}, "What is the notice period?", "Who pays?")
    assert grid.cells[0].evidence[0].title == TITLE
    assert [one["title"] for one in cli_json("sources", "list")] == [TITLE]
    assert len(model.called("Naming")) == 1


@pytest.mark.usefixtures("large")
@pytest.mark.parametrize("name", ["Ada Voss", "Corvo storage lease", "scan_0042", "scan_0042.pdf"])
def test_it_is_found_by_a_party_its_kind_or_its_file(folder, model, name):
    model.replies["Naming"] = NAMED
    model.replies["WrittenPlan"] = written(lookup(name, "What is the notice period?"))
    library = folder({"scan_0042.pdf": LEASE, "other.txt": "The notice period is 30 days."})
    run = Agent().ask(f"What is the notice period in {name}?", sources=library)
    assert (run.short_answer, run.citations[0].title) == ("90 days", TITLE)


def test_an_unusable_name_does_not_cost_the_answer(review, model):
    model.replies["Naming"] = "junk"
    (cell,) = review({"a.pdf": LEASE}, "What is the notice period?").cells
    assert (cell.text, cell.evidence[0].title) == ("90 days", "a")
