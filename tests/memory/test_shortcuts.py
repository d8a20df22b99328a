import re

import pytest

from planlearn.core.run import Feedback

NAMES = ["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir", "Gorse", "Hazel"]
FEE = "What is the annual fee for {}?"


@pytest.fixture
async def clerk(user, model, folder):
    """A user whose contracts come from one template, but for the last two."""
    files = {
        f"{name}.md": f"# {name}\nThe annual fee is €{n}00, and the late fee is €{n}."
        for n, name in enumerate(NAMES, 1)
    }
    files["Ivy.md"] = "# Ivy\nThe late fee is €9. They charge us €900 as an annual fee."
    files["Juniper.md"] = "# Juniper\nIt is not true that the annual fee is €950."
    await user.add([folder(files)])
    model.replies["Reading"] = lambda call: {"answer": re.search(r"€\d{3}", call.prompt)[0]}
    return user


async def learn_from(user, names):
    runs = [await user.ask(FEE.format(name)) for name in names]
    await user.memory.change_settings(paused=True)
    return runs


async def test_code_reads_what_has_stood_in_one_place_four_times(clerk):
    await learn_from(clerk, NAMES[:4])
    run = await clerk.ask(FEE.format("Hazel"))
    assert (run.short_answer, run.usage.model_calls) == ("€800", 0)
    assert run.citations[0].quote == "The annual fee is €800, and the late fee is €8."
    (lesson,) = await clerk.memory.newest("lesson")
    assert lesson.id in run.memories_used
    assert not re.search("€|late|Alder", await clerk.memory.export())


async def test_one_subject_asked_again_and_again_proves_nothing(clerk):
    await learn_from(clerk, NAMES[:3] * 2)
    assert await clerk.memory.newest("lesson") == []


@pytest.mark.parametrize("name", ["Ivy", "Juniper"])
async def test_other_wording_is_left_to_the_model(clerk, name):
    await learn_from(clerk, NAMES[:4])
    assert (await clerk.ask(FEE.format(name))).usage.model_calls == 1


@pytest.mark.usefixtures("database")
async def test_a_correction_takes_the_shortcut_away(clerk):
    runs = await learn_from(clerk, NAMES[:4])
    await clerk.memory.change_settings(paused=False)
    await clerk.feedback(runs[0].id, Feedback(verdict="bad", answer="€1"))
    assert not any(memory.shortcut for memory in await clerk.memory.newest())


async def test_corrections_teach_what_the_model_misreads(clerk, model):
    model.replies["Reading"] = {"answer": "unknown"}
    for number, name in enumerate(NAMES[:4], 1):
        run = await clerk.ask(FEE.format(name))
        await clerk.feedback(run.id, Feedback(verdict="bad", answer=f"{number}00 EUR"))
    await clerk.memory.change_settings(paused=True)
    assert (await clerk.ask(FEE.format("Hazel"))).short_answer == "€800"
    assert (await clerk.ask(FEE.format("Hazel"), memory=False)).status == "unanswered"
