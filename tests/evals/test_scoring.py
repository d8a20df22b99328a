import pytest

from planlearn.errors import UsageError
from planlearn.evals.comparison import paired
from planlearn.evals.questions import Question, read_questions
from planlearn.text.scoring import f1, is_exact


@pytest.mark.parametrize(
    ("answer", "right", "score"),
    [
        ("The Lisbon office", "lisbon office.", 1),
        ("Talca, Chile", "Talca", 2 / 3),
        ("3 May 2024", "2024-05-03", 1),
        ("May 4, 2024", "3 May 2024", 0),
        ("€84,000", "84000", 1),
        ("1.5 million", "1,500,000", 1),
        ("twelve", "12", 1),
        ("1.5", "15", 0),
        ("-5", "5", 0),
        ("$5", "€5", 0),
        ("2 weeks", "14 days", 1),
        ("", "no", 0),
        ("Q3 2024", "Q1 2024", 0.5),
        ("15 GB", "1.5 GB", 0),
        ("90 employees", "120 employees", 0),
        ("C#", "C++", 0),
        ("1 May 2024", "May 2024", 0.8),
        ("one of the suppliers", "1", 0),
    ],
)
def test_numbers_and_dates_are_compared_as_values(answer, right, score):
    assert f1(answer, [right]) == pytest.approx(score)
    assert is_exact(answer, [right]) == (score == 1)


def test_the_interval_is_paired():
    noisy = [0, 10, 3, 7, 1, 9, 4, 6]
    assert paired([value + 1 for value in noisy], noisy).interval == (1, 1)
    assert not paired(noisy, noisy[::-1]).is_clear
    assert not paired([0, 0, 0, 1, 1], [1, 1, 1, 1, 1]).is_clear


@pytest.mark.parametrize(
    "content",
    [
        '{"question": "Fee, net?", "answer": "84,5 €"}\r\n\r\n'.encode(),
        '[{"Task": "Fee, net?", "answers": ["84,5 €"]}]'.encode("utf-16"),
        'id,question,answer\n1,"Fee, net?","84,5 €"\n'.encode("utf-8-sig"),
        "My questions;\r\n\r\nQuestion;Expected answer\r\nFee, net?;84,5 €\r\n;\r\n".encode(
            "cp1252"
        ),
        "answer\tquestion\n84,5 €\tFee, net?".encode(),
    ],
)
def test_questions_are_read_however_they_were_saved(content):
    assert read_questions(content, "q") == [Question("Fee, net?", ("84,5 €",))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "header"),
        ("question,answer\n", "no questions"),
        ("question,answer\nFee?,\n", "line 2 needs"),
        ("question,answer\nFee?,84,000\n", "line 2 has more cells"),
        ('{"question": "a", "answer": 0}\n{oops', "line 2 is not JSON"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_line(text, cause):
    with pytest.raises(UsageError, match=cause):
        read_questions(text.encode(), "q")
