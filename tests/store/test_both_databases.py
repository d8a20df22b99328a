"""The same work gives the same results on SQLite and on PostgreSQL."""

import asyncio
import secrets
from datetime import timedelta

import pytest

from planlearn.domain.events import StageEntered
from planlearn.domain.requests import Reply
from planlearn.domain.run import Feedback, Run, RunOptions
from planlearn.domain.source import Scope
from planlearn.domain.stamps import now
from planlearn.errors import ConflictError, NotFoundError, QuotaError, RateLimitError
from planlearn.library.shelf import Shelf
from planlearn.progress import silent
from planlearn.store import admissions, cached, locks, passages, runs
from tests.support.example import EXAMPLE_LIBRARY
from tests.support.plans import OFFICE
from tests.support.rows import all_rows, checkpointed
from tests.support.sheets import PAYMENTS

pytestmark = pytest.mark.usefixtures("database")


def shelf_of(user):
    return Shelf(user.app.store, user.app.index, Scope(user.owner))


async def outcomes(calls):
    """What each gave, or the class of its error."""
    ended = await asyncio.gather(*calls, return_exceptions=True)
    return [type(one) if isinstance(one, Exception) else one for one in ended]


async def test_runs_teach_count_and_are_erased(user):
    other = user.app.user("other")
    await other.memory.add("My cat is Quux")
    await user.add([EXAMPLE_LIBRARY / "contracts", EXAMPLE_LIBRARY / "staff"])
    first = await user.ask(OFFICE.format("Northwind"))
    await user.feedback(first.id, Feedback(verdict="good", note="Always mention ZANZIBÄR."))
    second = await user.ask(OFFICE.format("Halden"))
    assert (first.short_answer, second.short_answer) == ("Lisbon", "Hamburg")
    assert second.plan.origin == "replayed" and not checkpointed(user.app.store)
    assert (await user.find_run(second.id[:8])).id == second.id
    assert [run.id for run in await user.runs(9, containing="OFFICE lisbon")] == [first.id]
    assert [run.id for run in await user.runs(9, 1, containing="office")] == [first.id]
    assert [run.id for run in await user.history.judged(9)] == [first.id]
    assert await user.history.conversation(second.conversation_id) == [second]
    assert len(await user.history.conversations(9)) == 2
    totals = await user.history.totals()
    assert (totals.runs, totals.answered, totals.replayed, totals.messages) == (2, 2, 1, 4)
    assert totals.tokens == sum(run.usage.tokens for run in (first, second))
    assert (await user.history.curve()).model_dump() != (await other.history.curve()).model_dump()

    (insight, *_) = await user.insights.newest(9)
    unread = await user.insights.count_new()
    await user.insights.acknowledge(insight.id)
    assert await user.insights.count_new() == unread - 1
    with pytest.raises(NotFoundError):
        await user.insights.acknowledge(2**40)

    (pattern,) = await user.memory.newest("pattern")
    assert (await user.memory.get(pattern.id[:6])).wins == 2
    sandbox = await user.sandbox("trial")
    assert len(await sandbox.memory.newest()) == len(await user.memory.newest())
    assert await user.sandboxes() == [sandbox]
    await user.memory.change_settings(keep_runs_days=30)
    await user.app.delete_overdue_runs()
    (note,) = await user.memory.search("mention zanzibär", 1)
    await user.memory.forget(note.id)
    assert "zanzibär" not in repr(all_rows(user.app.store)).casefold()
    await user.erase(library=True)
    left = {(name, row["owner"]) for name, rows in all_rows(user.app.store).items() for row in rows}
    assert {name for name, owner in left if owner != "other"} == {"learning_settings"}
    assert len(await other.memory.search("cat", 5)) == 1


async def test_the_library_is_searched_queried_and_kept_fresh(user, folder):
    texts = {
        "a/Zürich_notes.md": "The café's contracts were renewed in 2024/25.",
        "b.txt": "供应商的合同每年自动续期。",
        "c.txt": "अनुबंध हर साल बढ़ता है",
        "d.txt": "Otters. " * 40 + "x" * 3000,
        "e.txt": "Otters hold hands.",
        "f.txt": "Otters eat urchins.",
    }
    root = folder(texts | PAYMENTS)
    await user.add([root])
    shelf = shelf_of(user)
    wanted = {
        "cafe": "a/Zürich_notes.md",
        "renewing 25": "a/Zürich_notes.md",
        "合同": "b.txt",
        "अनुबंध": "c.txt",
        "otters hands": "e.txt",
        "urchins' & !(:* \\ \" NEAR\0": "f.txt",
    }
    assert {query: (await shelf.search(query, 1))[0].passage.source for query in wanted} == wanted
    assert await shelf.search("§ ¿", 5) == []
    assert [hit.passage.source for hit in await shelf.search("otters", 5, naming="eat")] == [
        "f.txt"
    ]
    assert (await shelf.count("otter hand"), await shelf.count("otter cafe")) == (1, 0)
    assert [(await shelf.openings(word, 9))[1] for word in ("zurich", "urchins")] == [1, 0]
    total = await user.tables.query("SELECT sum(quantity) FROM payments")
    assert total.result.rows == ((24,),)

    output = await shelf.of_text("a tool", "Badgers dig.")
    assert await output.count("badgers") == 1 and await shelf.count("badgers") == 0
    await user.app.store.write(cached.expire, user.owner, now() + timedelta(seconds=1))
    assert await output.is_empty()

    (root / "f.txt").unlink()
    (root / "e.txt").write_text("Beavers build dams.")
    refreshed = await user.add([])
    assert (refreshed.added, refreshed.removed, await shelf.count("urchins")) == (1, 1, 0)
    await user.library.remove("b.txt")
    assert await shelf.count("合同") == 0


async def test_a_word_counts_for_more_the_more_often_it_comes(user, folder):
    often = [1, 2, 3, 10, 40]
    await user.add([folder({f"{n}.txt": "otter " * n + "seal " * (40 - n) for n in often})])
    scores = await user.app.store.read(passages.matching, Scope(user.owner), ["otter"], [], 9)
    found = sorted(scores.values())
    bm25 = [n / (n + 1.2) for n in often]  # For passages of one length.
    assert [one / found[0] for one in found] == pytest.approx([one / bm25[0] for one in bm25])


async def test_a_large_owner_does_not_crowd_out_a_small_one(user):
    large = user.app.user("large")
    lines = b'{"title": "Bill", "text": "An overdue invoice."}\n' * 80
    await large.library.upload([("bills.jsonl", lines)], silent)
    await user.library.upload([("a.txt", b"The bill is unpaid."), ("b.txt", b"Pines.")], silent)
    assert (await large.embed(), await user.embed()) == (0, 0)
    for query in ("overdue invoice", "bill"):
        assert [hit.passage.source for hit in await user.search(query, 5)] == ["a.txt"]


async def test_a_nul_breaks_nothing(user):
    run = Run(task="Why?", answer="Its name is \\u0000, and it is \0.", status="answered")
    await user.submit(run)
    assert await user.runs(9, containing="name") == [run]
    assert (await user.history.totals()).messages == 2
    with pytest.raises(NotFoundError):
        await user.run(f"{run.id}\0")


async def test_limits_hold_when_two_processes_race(open_user, monkeypatch):
    def admit(users):
        served = RunOptions(served=True)
        return outcomes(user.admit(Run(task="x", options=served)) for user in users)

    rated = await admit([open_user("ann", rate_limit="3/minute") for _ in range(2)] * 6)
    assert rated.count(RateLimitError) == 12 - 3
    bobs = [open_user("bob", free_runs=2) for _ in range(2)]
    assert (await admit(bobs * 6)).count(QuotaError) == 12 - 2
    assert await bobs[0].free_runs_used() == 2
    again = await outcomes(bob.app.user("eve").admit(Run(task="x"), "key") for bob in bobs * 4)
    assert len({run.id for run in again}) == 1
    monkeypatch.setattr(admissions, "QUEUED_IN_ALL", 3 + 2 + 4)
    crowd = [bob.app.user(secrets.token_hex(4)) for bob in bobs * 8]
    assert (await admit(crowd)).count(RateLimitError) == 16 - 4


async def test_epochs_events_and_memories_hold_when_two_processes_race(open_user):
    ann, twin = open_user(), open_user()
    stores = [ann.app.store, twin.app.store] * 5
    await ann.submit(run := Run(task="x"))
    claims = await outcomes(store.write(runs.claim, ann.owner, run.id) for store in stores)
    assert sorted(epoch for _, epoch in claims) == list(range(1, 11))
    entered = [StageEntered(stage="plan")]
    saves = [store.write(runs.save, ann.owner, run, 10, entered) for store in stores]
    saved = await outcomes([*saves[:5], ann.cancel(run.id), twin.cancel(run.id), *saves[5:]])
    events = await ann.events(run.id)
    written = sum(isinstance(one, list) for one in saved)
    assert saved.count(runs.OwnershipLostError) == 10 - written
    assert [event.seq for event in events] == list(range(1, written + 3))
    assert events[-1].data.status == (await ann.run(run.id)).status == "cancelled"
    kept = await outcomes(one.memory.add("My cat is Quux") for one in [ann, twin] * 4)
    assert len({memory.id for memory in kept}) == 1


async def test_a_checkpoint_lasts_only_from_a_stop_until_the_run_goes_on(stocked, model):
    store, task = stocked.app.store, "What is the annual fee for Quillon?"
    run = await stocked.ask(task, review=True)
    assert checkpointed(store) == {run.id}
    await stocked.reply(run.id, Reply(to=1, decision="approve"))
    arrived, release = model.hold(lambda call: True)
    going = asyncio.create_task(stocked.execute(run.id))
    assert await asyncio.to_thread(arrived.wait, 60)
    assert not checkpointed(store)  # So a crash now cannot send it back.
    await stocked.cancel(run.id)
    assert (await going).status == "cancelled"
    release.set()
    assert not checkpointed(store)  # Its graph stopped, but it had no right to write.


async def test_a_run_is_executed_in_one_place(open_user):
    here, there = open_user().app.store, open_user().app.store
    async with locks.executing(here, "run"):
        for store in (here, there):
            assert locks.is_held(store, "run") and not locks.is_held(store, "another")
            with pytest.raises(ConflictError):
                async with locks.executing(store, "run"):
                    pass
    assert not locks.is_held(there, "run")


async def test_tokens_and_sessions_go_together(user):
    tokens = user.app.tokens
    new = await tokens.create("ann")
    session = await tokens.check_session(await tokens.open_session(await tokens.check(new.token)))
    assert await tokens.lapsed([session.digest]) == set()
    await tokens.revoke((await tokens.listing())[0].id)
    assert await tokens.lapsed([session.digest]) == {session.digest}
