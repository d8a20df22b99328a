"""What a person confirmed stays with its document and its question, and with no other."""

import pytest

from planlearn import Agent, PlanlearnError

FEE, NOTICE = "What is the annual fee?", "What is the notice period?"
TEXTS = {
    "b.txt": "The annual fee is €84,000. The notice period is 90 days.",
    "c.txt": "The annual fee is €58,200. The notice period is 45 days.",
}


@pytest.fixture
def docs(folder):
    return folder(TEXTS)


def confirmed(grid):
    return {(grid.rows[one.row][-1], one.task): one.text for one in grid.cells if one.confirmed}


@pytest.mark.parametrize("edited", ["What is the annual fee?", "Fee | what is the  annual fee"])
def test_a_mark_or_a_heading_changes_nothing(docs, model, edited):
    agent = Agent()
    before = agent.grid(docs, ["What is the annual fee"])
    agent.confirm(before, before.cells[0], "€1")
    model.calls.clear()
    after = agent.grid(docs, [edited])
    assert [(one.text, one.confirmed, one.outdated) for one in after.cells] == [
        ("€1", True, False),
        ("€58,200", False, False),
    ]
    assert (after.questions[0].id, model.calls) == (before.questions[0].id, [])


@pytest.mark.parametrize("heading", ["Terms | ", ""])
def test_another_question_does_not_inherit_a_confirmation_which_comes_back_with_its_own(
    docs, heading
):
    agent = Agent()
    before = agent.grid(docs, [heading + FEE])
    agent.confirm(before, before.cells[0], "€1")
    other = agent.grid(docs, [heading + NOTICE])
    assert (other.cells[0].text, confirmed(other)) == ("90 days", {})
    assert other.cells[0].set_aside == f"“€1” was confirmed for “{FEE}”"
    assert confirmed(agent.grid(docs, [heading + NOTICE, FEE])) == {("b.txt", FEE): "€1"}


def test_a_correction_lands_on_its_own_contract_after_the_rows_have_moved(docs):
    agent = Agent()
    seen = agent.grid(docs, [FEE, NOTICE])
    (docs / "a.txt").write_text("The annual fee is €19,750.", encoding="utf-8")
    agent.grid(docs, [NOTICE, FEE])
    agent.confirm(seen, seen.cell(0, 0), "€1")
    assert confirmed(agent.get_grid(seen)) == {("b.txt", FEE): "€1"}
    (docs / "c.txt").unlink()
    agent.grid(docs, [FEE])
    with pytest.raises(PlanlearnError, match="no cell"):
        agent.confirm(seen, seen.cell(1, 0), "€2")


def test_a_row_follows_its_document_when_files_are_renamed(docs, model):
    agent = Agent()
    grid = agent.grid(docs, [FEE])
    agent.confirm(grid, grid.cells[0], "€1")
    (docs / "c.txt").rename(docs / "d.txt")
    (docs / "b.txt").rename(docs / "c.txt")
    after = agent.grid(docs, [FEE])
    assert (confirmed(after), after.cells[0].outdated) == ({("c.txt", FEE): "€1"}, False)


def test_a_question_that_has_the_row_s_name_follows_a_renamed_file_too(docs):
    agent, asked = Agent(), ["What is the annual fee of {name}?"]
    grid = agent.grid(docs, asked)
    agent.confirm(grid, grid.cells[0], "€1")
    (docs / "b.txt").rename(docs / "z.txt")
    assert confirmed(agent.grid(docs, asked)) == {("z.txt", "What is the annual fee of Z?"): "€1"}


def test_a_table_row_keeps_its_cells_until_a_value_that_is_asked_about_changes(docs, tmp_path):
    def fill(*lines):
        (tmp_path / "rows.csv").write_text("\n".join(["number,file,owner", *lines]))
        return Agent().grid(
            tmp_path / "rows.csv", ["What is the annual fee in {file}?"], sources=docs
        )

    grid = fill("1,b.txt,Ann", "2,c.txt,Bo")
    Agent().confirm(grid, grid.cells[0], "€1")
    moved = fill("1,c.txt,Cy", "2,b.txt,Di")
    assert [(one.confirmed, one.row_id) for one in moved.cells] == [
        (False, grid.row_ids[1]),
        (True, grid.row_ids[0]),
    ]
    assert not any(one.confirmed for one in fill("1,c.txt,Cy", "2,e.txt,Di").cells)


def test_a_type_is_inferred_once_and_a_guideline_redoes_all_but_what_was_confirmed(docs, model):
    agent = Agent()
    grid = agent.grid(docs, [FEE, NOTICE])
    assert [one.type for one in grid.questions] == ["money", "duration"]
    agent.confirm(grid, grid.cell(0, 0), "€1")
    after = agent.grid(docs, [FEE, "type: text", "guideline: Leave tax out.", NOTICE])
    redone = [old.run_id != new.run_id for old, new in zip(grid.cells, after.cells, strict=True)]
    assert redone == [False, False, True, False]
    assert [one.value for one in after.cells] == ["€1", 90, "€58,200", 45]
    assert len(model.called("ColumnType")) == 2


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["type: date", FEE], "must come below its question"),
        ([FEE, "type: price"], "is no type"),
        ([FEE, "type: choice"], "needs two choices"),
    ],
)
def test_a_wrong_setting_is_refused_before_anything_is_spent(docs, model, lines, said):
    with pytest.raises(PlanlearnError, match=said):
        Agent().grid(docs, lines)
    assert model.calls == []
