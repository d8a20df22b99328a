import pytest

from planlearn.core.conversation import constraints_in, leans_on_history, standing_alone, summary
from planlearn.core.run import Turn
from planlearn.core.text import estimate_tokens

CHOICE = Turn(
    said="Which has the higher fee, Northwind or Halden Freight?", answer="Halden Freight"
)
OWNER = Turn(said="Who is the account owner for Halden Freight?", answer="Tomas Brandt")


@pytest.mark.parametrize(
    ("turns", "follow_up", "whole"),
    [
        ([CHOICE, OWNER], "and for the other one?", "Who is the account owner for Northwind?"),
        ([OWNER], "What about Quillon Print?", "Who is the account owner for Quillon Print?"),
        ([CHOICE], "When does the other one end?", "When does Northwind end?"),
        ([CHOICE], "Who is its account owner?", "Who is Halden Freight's account owner?"),
        ([OWNER], "Which office does he work in?", "Which office does Tomas Brandt work in?"),
        ([Turn(said="What did we spend in 2024?")], "and in 2023?", "What did we spend in 2023?"),
        ([OWNER, Turn(said="thanks")], "and Northwind?", "Who is the account owner for Northwind?"),
        ([OWNER], "and the fee?", None),
        ([OWNER], "and for the other one?", None),
    ],
)
def test_follow_ups_are_made_whole_where_the_words_settle_it(turns, follow_up, whole):
    assert leans_on_history(follow_up)
    assert standing_alone(follow_up, turns) == whole


def test_a_whole_question_is_left_alone():
    assert not leans_on_history("What is the annual fee for Northwind?")


def test_a_long_history_fits_and_keeps_its_constraints():
    turns = [Turn(said="Always give amounts in euros. What is the fee for Corvo?", answer="€5")]
    turns += [
        Turn(said=f"I am on item {n}. What is its fee?", answer="long " * 200) for n in range(300)
    ]
    lines = summary(turns, 600)
    assert estimate_tokens("\n".join(lines)) < 700
    assert "item 299" in lines[-1]
    assert "Corvo" in lines[0]
    assert constraints_in(turns)[0] == "Always give amounts in euros."
