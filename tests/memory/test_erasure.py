import json
from datetime import UTC, datetime, timedelta

import pytest

from planlearn import Agent, Memory, Run
from planlearn.errors import NotFoundError
from tests.support.commands import cli_json
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.memories import imported, of_kind
from tests.support.plans import OFFICE, REST


def on_disk(home, word):
    return any(
        word.encode() in path.read_bytes().lower() for path in home.rglob("*") if path.is_file()
    )


async def test_a_forgotten_memory_is_gone_from_every_file(stocked, home, model):
    model.replies["Outdated"] = {"answer": "1"}
    other = stocked.app.user("other")
    await other.memory.add("My cat is Quux")
    said = await stocked.ask("Remember that my cat is Zanzibar")
    await stocked.ask("Remember that my cat is Xylophon")
    await stocked.ask("Who is my cat?")
    await stocked.sandbox("an evaluation that was stopped")
    (memory,) = await stocked.memory.search("cat", 5)
    events = await stocked.events(said.id)
    assert on_disk(home, "zanzibar")
    await stocked.memory.forget(memory.id)
    assert not on_disk(home, "zanzibar") and not on_disk(home, "xylophon")
    assert (await stocked.run(said.id)).task == "Remember that [forgotten]"
    assert [event.seq for event in await stocked.events(said.id)] == [event.seq for event in events]
    assert len(await other.memory.newest()) == 1


async def test_a_forgotten_facts_value_goes_from_the_runs_that_used_it(user, folder, home, model):
    await user.add([folder({"a.md": "# Corvo\nThe annual fee is €84,000."})])
    fact = await user.memory.add("Our carrier is Zanzibar Lines", "fact")
    own = await user.ask("What is the annual fee for Corvo Lines?")
    rewritten = {"kind": "follow_up", "text": "What is the annual fee for Zanzibar Lines?"}
    model.replies["Understanding"] = {"parts": [rewritten]}
    used = await user.ask("What does our carrier charge?")
    assert "Zanzibar" in used.goal
    await user.memory.forget(fact.id)
    assert not on_disk(home, "zanzibar")
    after = await user.run(used.id)
    assert after.question == "What is the annual fee for [forgotten] [forgotten]?"
    assert (after.task, await user.run(own.id)) == (used.task, own)
    assert len(await user.events(used.id)) > 1


def test_a_forgotten_lesson_goes_from_the_note_that_taught_it(agent, home):
    run = agent.ask(REST)
    agent.feedback(run, "good", note="Too wordy. Always cite. Like Zanzibar.")
    (lesson,) = of_kind("lesson")
    Memory().forget(lesson.id)
    assert not on_disk(home, "zanzibar")
    assert agent.get_run(run.id).citations == run.citations


def test_forgetting_a_short_note_spares_the_same_letters_elsewhere(agent):
    runs = [agent.ask(task) for task in (OFFICE.format("Northwind"), "No fee for Halden?")]
    agent.feedback(runs[0], "good", note="No.")
    Memory().forget(of_kind("lesson")[0].id)
    assert [run["task"] for run in cli_json("runs", "list")] == [run.task for run in reversed(runs)]
    assert agent.get_run(runs[0].id).feedback.note == "[forgotten]."


async def test_erasing_everything_spares_other_users(user, folder, home):
    other = user.app.user("other")
    await other.ask("Remember that my cat is Quux")
    docs = folder({"a.md": "# Corvo\nThe annual fee is €84,000, says Xylophon."})
    await user.ask("What is the annual fee for Corvo, zanzibar?", sources=[docs])
    await user.erase()
    assert (await user.runs(9), await user.memory.newest(), await user.insights.newest(9)) == (
        [],
        [],
        [],
    )
    assert not on_disk(home, "zanzibar") and on_disk(home, "xylophon")
    await user.erase(library=True)
    assert not on_disk(home, "xylophon")
    assert (len(await other.runs(9)), len(await other.memory.newest())) == (1, 1)


async def test_a_deleted_run_goes_with_the_text_that_only_it_kept(user, folder, home):
    docs = folder({"a.md": "# Corvo\nThe annual fee is €84,000."})
    run = await user.ask("What is the annual fee for Corvo?", sources=[docs])
    await user.library.remove("a.md")
    await user.delete_run(run.id)
    with pytest.raises(NotFoundError):
        await user.library.text(run.citations[0].version)
    (pattern,) = await user.memory.newest()
    assert (pattern.wins, pattern.source_run, on_disk(home, run.task.lower())) == (1, None, False)


async def test_runs_are_kept_as_long_as_the_user_says(user):
    for age in (0, 6.9, 7.01, 7.8):
        oldest = Run(
            task=f"{age} days", status="answered", created_at=datetime.now(UTC) - timedelta(age)
        )
        await user.submit(oldest)
    await user.memory.change_settings(keep_runs_days=7)
    with pytest.raises(NotFoundError):
        await user.find_run(oldest.id)
    assert [run.task for run in await user.runs(9)] == ["0 days", "6.9 days"]


def test_an_export_is_imported_whole_and_only_once(agent):
    agent.feedback(agent.ask(OFFICE.format("Northwind")), "good")
    agent.ask(OFFICE.format("Halden"))
    Memory().add("Always cover security", days=30)
    cli_json("memory", "export", "mine.jsonl")
    results = [cli_json("memory", "import", "mine.jsonl", "--user", "other") for _ in range(2)]
    assert [(result["added"], result["known"]) for result in results] == [(2, 0), (0, 2)]
    mine, theirs = [
        [one.model_dump(exclude={"id"}) for one in Memory(who).all()]
        for who in ("default", "other")
    ]
    assert mine == theirs
    run = Agent("other").ask(OFFICE.format("Quillon"), sources=EXAMPLE_LIBRARY)
    assert run.plan.origin == "replayed"
    assert [one.wins for one in Memory("other").all() if one.kind == "pattern"] == [3]


def test_an_import_keeps_a_fact_that_conflicts_and_names_both():
    Memory().add("Our carrier is Lumo", kind="fact")
    texts = ("Our carrier is Brightwater", "Our carrier is Lumo", "The boiler is serviced yearly")
    lines = "\n".join(json.dumps({"kind": "fact", "text": text}) for text in texts)
    result = imported(lines)
    assert (result["added"], result["known"]) == (2, 1)
    assert [(one["imported"], one["yours"]) for one in result["conflicts"]] == [texts[:2]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "Line 2"),
        ('{"kind": "wish", "text": "x"}', "kind"),
        ('{"kind": "fact", "text": "x", "format": 9}', "newer"),
    ],
)
def test_a_wrong_line_stops_the_whole_import(line, cause):
    assert cause in imported(f'{{"kind": "fact", "text": "fine"}}\n{line}')["error"]
    assert Memory().all() == []


async def test_the_oldest_of_many_is_found_before_and_after_a_change_of_embedder(
    open_user, cache, tmp_path
):
    user = open_user()
    oldest = await user.memory.add("The boiler is serviced every autumn")
    rows = [json.dumps({"kind": "fact", "text": f"Invoice {n} was paid"}) for n in range(150)]
    await user.memory.import_("\n".join(rows).encode())
    assert (await user.memory.search("heating maintenance", 1))[0].id == oldest.id
    (tmp_path / "renamed").symlink_to(next(cache.rglob("onnx")).parent)
    user = open_user(embedder=str(tmp_path / "renamed"))
    assert (await user.app.finder.near("default", "boiler", ["fact"], 0.5, 1))[
        0
    ].memory.id == oldest.id
    assert (await user.memory.search("heating maintenance", 1))[0].id == oldest.id
    assert len(await user.memory.newest()) == 151
