"""A small model, and an amendment that is bound into the file that it amends."""

import pytest

from tests.support.scripted_model import leaning

NOTICE = "3. Either party may end the lease by giving 30 days' notice."
FILLER = "".join(f"{n}. Crates of kind {n} are painted blue.\n\n" for n in range(4, 60))


@pytest.fixture
def amended(review, model):
    def fill(later, kind="changes", now="30 days"):
        model.replies["Reading"] = leaning({"answer": "30 days"}, unknown=0.001)
        model.replies["Amending"] = {"answer": kind}
        model.replies["Amended"] = {"answer": now}
        text = f"{NOTICE}\n\n{FILLER}{later}"
        return review({"a.txt": text}, "How much notice ends the lease?", kind="duration").cells[0]

    return fill


@pytest.mark.parametrize(
    "later",
    ["In clause 3, the figure becomes 75 days.", "Clause 3 now reads:\n\nIt takes 75 days."],
)
def test_one_that_gives_only_the_clauses_number_prevails_and_both_are_quoted(amended, later):
    cell = amended(later, now="75 days")
    assert cell.value == 75
    assert later.splitlines()[-1] in cell.evidence[0].quote
    assert "30 days' notice" in cell.evidence[1].quote


def test_a_deleted_clause_gives_no_answer_and_says_why(amended):
    cell = amended("Clause 3 is struck out.", "deletes")
    assert cell.text is None
    assert "“30 days”" in cell.note
    assert "Clause 3 is struck out." in cell.note


@pytest.mark.parametrize(
    ("later", "kind", "now"),
    [
        ("Under Clause 3, keys are returned in 75 days.", "mentions", "75 days"),
        ("Clause 3 now also asks for a signature.", "changes", "30 days"),
        ("In Clause 3, the figure becomes 75 days.", "changes", "12 days"),
        ("Keys are returned within 3 days, or by 3 May 2031.", "changes", "3 days"),
        ("In Clause 30, the figure becomes 75 days.", "changes", "75 days"),
    ],
)
def test_what_does_not_change_the_answer_leaves_it_alone(amended, later, kind, now):
    cell = amended(later, kind, now)
    assert (cell.value, len(cell.evidence)) == (30, 1)
