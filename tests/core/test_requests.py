import pytest
from planlearn.core.gaps import gap_in
from planlearn.core.instructions import Force, force_of
from planlearn.core.saving import file_for_answer, speaks_of_writing

from planlearn.core.errors import UsageError
from planlearn.core.requests import CallRequest, Script
from planlearn.core.waiting import details, read_script, script_text


def test_a_task_with_no_subject_has_a_gap_that_an_answer_fills():
    wholes = {
        "What is their notice period?": "What is Corvo's notice period?",
        "when does it expire": "when does Corvo expire",
        "How much does it cost?": "How much does Corvo cost?",
        "Who does she report to?": "Who does Corvo report to?",
        "What's the annual fee for that supplier?": "What's the annual fee for Corvo?",
        "Compare Tarn with": "Compare Tarn with Corvo",
    }
    assert {task: gap_in(task).filled("Corvo") for task in wholes} == wholes
    assert gap_in("Where does he work?").filled("Where is Tarn?") == "Where is Tarn?"


def test_an_ordinary_task_has_no_gap():
    tasks = [
        "What is the notice period?",
        "What is their notice period at corvo?",
        "Does Corvo own its office?",
        "Who directed It?",
        "Who wrote Her?",
        "Is it possible to end a lease early?",
        "How long does it take to reset a password?",
        "What time is it?",
        "How do they make cheese?",
        "What is the budget for IT?",
        "What is the total for this year?",
        "What is the total for that year?",
        "Which contracts renew, and what is their notice period?",
        "Summarise this",
        "Compare Tarn with Corvo",
        "Wie hoch ist die Gebühr?",
    ]
    assert [task for task in tasks if gap_in(task)] == []


def test_the_file_for_an_answer_is_told_from_the_task():
    split = {
        "Who owns Corvo? Save it to owner.md": ("Who owns Corvo?", "owner.md"),
        "Research tea and write the report to 'tea.html'.": ("Research tea", "tea.html"),
        "Save that as notes.txt": ("", "notes.txt"),
        "Write a summary of notes.md": ("Write a summary of notes.md", None),
        "How do I zip and save it as a.json": ("How do I zip and save it as a.json", None),
    }
    assert {task: file_for_answer(task) for task in split} == split
    assert speaks_of_writing("Write a letter for Corvo to letter.txt")
    assert not speaks_of_writing("Write a summary of notes.md, and save it to summary.md")


def test_one_scale_says_how_far_an_instruction_reaches():
    forces = {
        "Always cite it and tell me the fee.": Force.NONE,
        "Give amounts for 2024": Force.POSSIBLE,
        "Be brief.": Force.SURE,
        "Always use euros.": Force.STANDING,
        "In the future, use euros.": Force.STANDING,
        "Always warn me when a contract renews and what it costs.": Force.STANDING,
        "Always tell me the source.": Force.STANDING,
        "When I ask for a fee, always show me the currency.": Force.STANDING,
        "From now on, explain each term.": Force.STANDING,
        "Always use euros and what is the fee": Force.NONE,
        "Always wondered why the sky is blue": Force.NONE,
        "Never mind the fee.": Force.NONE,
    }
    assert {said: force_of(said) for said in forces} == forces


def test_a_plan_is_read_back_from_its_text():
    args = {"about": 'a "b" c=d\n\u2028\u202e😀', "values": ["{s1}", 1], "none": None}
    steps = [{"id": "s1", "tool": "lookup", "args": args}, {"id": "s2", "tool": "x", "args": {}}]
    script = Script(steps=steps, answer_from=["s2", "s1"])
    assert read_script(script_text(script)) == script
    assert read_script('s1 read source="a"\r\n\r\n').answer_from == ["s1"]
    with pytest.raises(UsageError, match="Line 2"):
        read_script('s1 read source="a"\ns2 read source=a')
    with pytest.raises(UsageError, match="1 to 50 steps"):
        read_script("")


def test_a_call_is_shown_with_nothing_hidden():
    arguments = {"to": "a\u202eb\x1b[2K", "body": "Hello\nto: other\rx"}
    call = CallRequest(text="", step_id="s1", tool="mail", description="", arguments=arguments)
    assert details(call) == ['to: "a\\u202eb\\u001b[2K"', "body:", "  │ Hello", "  │ to: other\\rx"]
