import pytest

from planlearn import Run


@pytest.mark.usefixtures("database")
async def test_history_finds_a_run_by_its_task_its_answer_or_its_correction(user):
    await user.submit(Run(task="Who signs?", answer="Ann", status="answered"))
    corrected = {"verdict": "bad", "answer": "Bremen"}
    await user.submit(Run(task="Which port?", answer="Kiel", status="answered", feedback=corrected))
    for words, task in [("signs ann", "Who signs?"), ("port bremen", "Which port?")]:
        assert [run.task for run in await user.runs(9, containing=words)] == [task]
