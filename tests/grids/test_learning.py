"""Reviewed cells teach their question."""

import json
import re

import pytest

from planlearn import Agent, Memory
from tests.support import leases
from tests.support.commands import cli
from tests.support.leases import PETS
from tests.support.scripted_model import entry, leaning, outlined, understood

OLD, NEW = range(20), range(20, 25)
RIGHT = ["yes", "yes", "yes", None, None]


@pytest.fixture(autouse=True)
def credulous(model):
    """A small model that says yes to whatever it is shown."""
    model.replies["ColumnType"] = {"type": "yes_no", "work": "read"}
    model.replies["Reading"] = leaning({"answer": "yes"}, yes=0.8, unknown=0.2)


@pytest.fixture
def teach(tmp_path):
    def teach_(numbers=OLD, *, memory=True, **how):
        reviewed = leases.answers(tmp_path / "old.jsonl", numbers, **how)
        old = leases.write(tmp_path / "old", numbers)
        return Agent().grid(old, [PETS], reviewed=reviewed, memory=memory)

    return teach_


@pytest.fixture
def fill(tmp_path):
    return lambda *more, **how: Agent().grid(
        leases.write(tmp_path / "new", NEW), [PETS, *more], **how
    )


def quotes(grid):
    return [cell.evidence[0].quote for cell in grid.cells if cell.evidence]


@pytest.mark.usefixtures("database")
def test_the_next_grid_finds_the_clause_and_reads_nothing_where_there_is_none(model, teach, fill):
    taught = teach()
    assert (taught.learning[0].reviewed, model.calls) == (20, [])
    assert taught.learning[0].found.first == taught.learning[0].found.of == 12

    grid = fill()
    assert [cell.text for cell in grid.cells] == RIGHT
    assert all(leases.clause(n) in quote for n, quote in zip(NEW, quotes(grid), strict=False))
    assert (grid.cells[-1].read.pages, grid.cells[-1].shown) == (0, "Not found")
    assert min(cell.confidence for cell in grid.cells) > 0.8

    without = fill(memory=False)
    assert [cell.text for cell in without.cells] == ["yes"] * 5
    assert all(leases.DECOY in quote for quote in quotes(without))


def test_no_review_outweighs_a_firm_no(model, teach, fill):
    teach()
    model.replies["Reading"] = leaning({"answer": "no"}, no=0.99, yes=0.01)
    cell = fill().cells[0]
    assert cell.text == "no" and cell.confidence < 0.75


def test_a_pause_takes_nothing_away(teach):
    teach(range(3))
    cli("memory", "pause")
    teach(range(3))
    assert [one.uses for one in Memory().all()] == [3]


def test_columns_that_are_worded_alike_learn_apart(folder, tmp_path):
    (tmp_path / "rows.csv").write_text("buyer,seller\nArko,Bolt\n")
    asked = ["A | Can {buyer} cancel?", "B | Can {seller} cancel?"]
    grid = Agent().grid("rows.csv", asked, sources=folder({"a.txt": "Arko buys from Bolt."}))
    for cell in grid.cells:
        Agent().confirm(grid, cell, None)
    assert [one.uses for one in Memory().all()] == [1, 1]


def test_slips_do_not_wreck_a_column_and_are_pointed_out(teach, fill):
    taught = teach(flipped=(1, 8))
    assert taught.row_ids[1] in taught.learning[0].at_odds
    assert set(taught.learning[0].at_odds) <= {taught.row_ids[1], taught.row_ids[8]}
    assert [cell.text for cell in fill().cells] == RIGHT


def test_a_value_with_no_quote_teaches_where_it_stands(tmp_path, folder, model):
    def lease(n):
        decoy = f"The lift has a warranty and a notice period of {40 + n} days for its servicing."
        return (
            f"{leases.lease(n)}\n\n{decoy}\n\nEither side may quit by writing {10 + n} days ahead."
        )

    model.replies["ColumnType"] = {"type": "duration", "work": "read"}
    model.replies["Reading"] = lambda call: {"answer": re.findall(r"\d+ days", call.prompt)[-1]}
    sheet = tmp_path / "last year.csv"
    sheet.write_text("path,Notice\n" + "".join(f"{n}.txt,{10 + n} days\n" for n in range(8)))
    docs = folder(
        {f"{n}.txt": lease(n).replace("\n\nEither", "\n\n# End\n\nEither") for n in range(9)}
    )
    grid = Agent().grid(docs, ["Notice | What is the notice period?"], reviewed=sheet)
    assert (grid.cells[8].text, grid.cells[0].evidence) == ("18 days", [])


def test_chat_uses_it_when_it_asks_the_same(model, teach, tmp_path):
    teach()
    model.replies["Understanding"] = understood("task")
    model.replies["Outline"] = outlined(expects="yes_no")
    one = leases.write(tmp_path / "one", [21])
    assert leases.clause(21) in Agent().ask("Are pets allowed?", sources=one).citations[0].quote


@pytest.mark.parametrize("way", ["pause", "no memory", "forget", "remove the sources"])
def test_it_obeys(way, teach, fill, tmp_path, home):
    if way == "pause":
        cli("memory", "pause")
    teach(range(6), memory=way != "no memory")
    if way == "forget":
        (question,) = Memory().all()
        assert (question.kind, question.uses) == ("question", 6)
        cli("memory", "forget", question.id)
    if way == "remove the sources":
        cli("sources", "remove", tmp_path / "old")
        assert b"parrot" not in b"".join(path.read_bytes() for path in home.glob("planlearn.db*"))
    assert all(leases.DECOY in quote for quote in quotes(fill()))


def test_a_column_says_how_often_it_was_right_and_draws_that(fill, tmp_path):
    grid = fill()
    for cell, text in zip(grid.cells, RIGHT, strict=True):
        Agent().confirm(grid, cell, text)
    assert fill().learning[0].outcomes == [True, True, True, False, False]
    assert re.search(r"Pets +5 +3 of 5", cli("eval", "--grid", "new").stdout)
    assert "<polyline" in (tmp_path / "planlearn-eval.html").read_text()


def test_confidence_falls_to_what_reviews_have_shown(model, tmp_path):
    docs = tmp_path / "short"
    docs.mkdir()
    for number in range(10):
        (docs / f"{number}.txt").write_text(f"Flat {number} has a garden.")
    grid = Agent().grid(docs, [PETS])
    for cell in grid.cells:
        Agent().confirm(grid, cell, "no")
    (docs / "new.txt").write_text("Flat 77 has a garden.")
    assert grid.cells[0].confidence == 0.8
    assert Agent().grid(docs, [PETS]).cells[-1].confidence < 0.4


def test_only_doubtful_cells_go_to_the_stronger_model(model, folder, monkeypatch):
    monkeypatch.setenv("PLANLEARN_PLANNER_MODEL", "scripted-70b")
    model.replies["Reading"] = lambda call: leaning(
        {"answer": "yes"},
        **({"yes": 0.95, "no": 0.05} if "Cats" in call.prompt else {"yes": 0.6, "no": 0.4}),
    )
    model.replies["Readings"] = {"entries": [entry("no", "Dogs must stay outside.")]}
    docs = folder({"a.txt": "Cats may stay inside.", "b.txt": "Dogs must stay outside."})
    assert [cell.text for cell in Agent().grid(docs, [PETS]).cells] == ["yes", "no"]
    assert [call.body["model"] for call in model.called("Readings")] == ["scripted-70b"]


class TestWithAStrongModel:
    RULE = "Leave to keep any animal counts."

    @pytest.fixture(autouse=True)
    def strong(self, monkeypatch, model):
        def trial(call):
            clauses = re.findall(r"^Clause (\d+): (.*)", call.prompt, re.MULTILINE)
            knows = self.RULE in call.prompt
            said = ((n, "yes" if knows and "animal" in text else None) for n, text in clauses)
            return {"answers": [{"clause": n, "answer": answer} for n, answer in said]}

        monkeypatch.setenv("PLANLEARN_PROFILE", "large")
        model.replies |= {"Trial": trial, "Rule": {"rule": self.RULE}}

    def test_a_rule_that_helps_reaches_its_own_question_alone(self, model, teach, fill):
        teach(range(10))
        grid = fill("Is smoking allowed?")
        pets, smoking = model.called("Readings")[0].prompt.split("Question 2")
        assert self.RULE in pets and "in spite of" in pets and "keep" in pets.split("Question 1")[1]
        assert smoking.startswith(" (yes_no): Is smoking allowed?\n\nThe user's answers show")

        key = grid.learning[0].memory_id
        cli("memory", "edit", key, f"Fish do not count. {self.RULE}")
        shown = json.loads(cli("memory", "show", key, "--json").stdout)
        assert (shown["teaching"]["own"], shown["teaching"]["rules"]) == (
            "Fish do not count.",
            [self.RULE],
        )
        assert "5 right, from 2" in str(shown["history"])

    def test_a_rule_goes_with_a_review_that_it_may_be_from_and_with_no_later_one(self, teach, fill):
        agent, old = Agent(), teach(range(10))
        key, new = old.learning[0].memory_id, fill()

        def rules():
            return json.loads(cli("memory", "show", key, "--json").stdout)["teaching"]["rules"]

        for text in ("yes", "no"):
            agent.confirm(new, new.cells[0], text)
        agent.confirm(old, old.cells[0], old.cells[0].text)
        assert rules() == [self.RULE]
        agent.confirm(old, old.cells[0], None)
        assert rules() == []

    @pytest.mark.parametrize("why", ["it does not help", "it is pinned"])
    def test_no_rule_is_added_if(self, why, model, teach, fill):
        key = teach(range(10)).learning[0].memory_id
        if why == "it is pinned":
            cli("memory", "pin", key)
        else:
            model.replies["Rule"] = {"rule": "Read with care."}
        assert fill().learning[0].guideline == ""
        assert len(model.called("Rule")) == (why != "it is pinned")


def test_a_playbook_takes_what_was_learned_to_another_user(teach, tmp_path):
    key = teach(range(6)).learning[0].memory_id
    cli("memory", "edit", key, "Fish do not count.")
    cli("playbooks", "save", "old", "--name", "Leases")
    cli("playbooks", "export", "Leases", "bare.json", "--no-quotes")
    assert "Quotes" in cli("playbooks", "export", "Leases", "whole.json").stdout
    bare = (tmp_path / "bare.json").read_text()
    assert "Fish" in bare and "premises" not in bare

    for _ in range(2):
        cli("playbooks", "import", "whole.json", "--user", "kim")
    (question,) = Memory(user="kim").all()
    assert (question.uses, question.teaching.guideline) == (6, "Fish do not count.")
    new = leases.write(tmp_path / "new", [21])
    filled = cli("grid", new, "--playbook", "Leases", "--user", "kim", "--json")
    assert leases.clause(21) in json.loads(filled.stdout)["cells"][0]["evidence"][0]["quote"]
