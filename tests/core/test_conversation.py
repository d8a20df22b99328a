import pytest
from planlearn.core.conversation import constraints_in, summary
from planlearn.core.follow_ups import leans_on_history, standing_alone
from planlearn.core.small_talk import short_reply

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
        ([OWNER], "No, I meant Northwind", "Who is the account owner for Northwind?"),
        (
            [OWNER, Turn(said="Show me the fee for Corvo")],
            "and for Lumo?",
            "Show me the fee for Lumo",
        ),
        (
            [CHOICE, Turn(said="I work at Acme Corp."), OWNER],
            "and the other?",
            "Who is the account owner for Northwind?",
        ),
        ([OWNER], "What is its fee in EUR?", "What is Halden Freight's fee in EUR?"),
        ([OWNER], "Why?", None),
        ([OWNER], "And in Euros?", None),
        ([OWNER], "What about March?", None),
        ([OWNER], "How does it compare to Northwind?", None),
        ([Turn(said="Where is Corvo based?", answer="Talca")], "What is her email?", None),
        ([OWNER], "and the fee?", None),
        ([OWNER], "and for the other one?", None),
    ],
)
def test_follow_ups_are_made_whole_where_the_words_settle_it(turns, follow_up, whole):
    assert leans_on_history(follow_up)
    assert standing_alone(follow_up, turns) == whole


@pytest.mark.parametrize(
    "task",
    [
        "What is the fee for Northwind?",
        "Does Corvo own its office?",
        "Is it possible to end a lease early?",
    ],
)
def test_a_whole_question_is_left_alone(task):
    assert not leans_on_history(task)


@pytest.mark.parametrize(
    "said",
    [
        "Please use euros.",
        "Be brief.",
        "No bullet points.",
        "In French please.",
        "Can you answer in French from now on?",
        "When you answer, always use euros.",
    ],
)
def test_an_instruction_is_kept_until_it_is_withdrawn(said):
    assert constraints_in([Turn(said=said), OWNER]) == [said]
    assert constraints_in([Turn(said=said), Turn(said="Forget that, please.")]) == []


@pytest.mark.parametrize(
    "task",
    [
        "Give me the fee for Corvo.",
        "Never mind, what is the fee",
        "Always-on support for Corvo",
        "Answer in German what the fee is",
        "Always cite it and tell me the fee.",
    ],
)
def test_a_task_is_neither_an_instruction_nor_small_talk(task):
    assert (constraints_in([Turn(said=task)]), short_reply(task)) == ([], None)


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
