"""A watched grid, on a server: what it redoes, what it spends, and what it says."""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from standardwebhooks import Webhook

from planlearn.concurrency import cancel_all
from planlearn.domain import grid as grid_domain
from planlearn.domain import watch as watch_domain
from planlearn.domain.grid import GridBudget
from planlearn.domain.stamps import now
from planlearn.domain.watch import WatchChange
from planlearn.errors import ConflictError
from planlearn.grids import layout, webhooks
from planlearn.grids.grids import Grids
from planlearn.grids.requests import GridChange, NewGrid
from planlearn.grids.watching import Watching
from planlearn.library import settling
from planlearn.progress import silent
from planlearn.store import watches
from planlearn.workers.folders import Folders
from planlearn.workers.scheduler import Scheduler
from tests.support.cluster import Node, until
from tests.support.commands import cli, cli_json
from tests.support.hosting import hosting
from tests.support.http import Client
from tests.support.rows import all_rows
from tests.support.scripted_model import error
from tests.support.site import FEE, Reply, article

NOTICE = "Notice | What is the notice period?"
HOOK = "/hooks/T0-not-a-real-secret"


def contract(days, more=""):
    return f"# Terms\n\nThe notice period is {days} days{more}."


async def upload(user, **contracts):
    files = [(f"{name}.md", text.encode()) for name, text in contracts.items()]
    await user.library.upload(files, silent, same_name="replace")


async def watched(user, **terms):
    """A filled grid on two uploads."""
    await upload(user, Arko=contract(90), Bolt=contract(45))
    wanted = await NewGrid(name="Vendors", questions=[NOTICE], folder="").definition(user)
    watching = Watching(user, (await Grids(user).define(wanted)).id)
    watch = await watching.change(WatchChange(on=True, **terms))
    await look(watching)
    return watching, watch


async def look(watching):
    """As far as it goes."""
    while await watching.look(lambda budget: Grids(watching.user).fill(watching.grid_id, budget)):
        pass


async def shown(watching):
    grid = await Grids(watching.user).contents(watching.grid_id)
    return {grid.rows[cell.row][0]: cell.shown for cell in grid.cells}


async def told(user):
    return [one for one in await user.insights.newest(100) if one.grid_id][::-1]


def a_month_on(monkeypatch):
    for module in (grid_domain, watch_domain):
        monkeypatch.setattr(module, "now", lambda: now() + timedelta(days=32))


@asynccontextmanager
async def client_of(user):
    async with hosting(user.app) as url, Client(url) as client:
        yield client


@pytest.mark.usefixtures("database")
async def test_uploads_redo_only_their_rows_and_each_change_is_told_once(site, user):
    site.pages[HOOK] = Reply(status=202)
    watching, watch = await watched(user, webhook=site.url + HOOK)
    await upload(user, Crag=contract(30), Dune=contract(60))
    await look(watching)
    await Grids(user).confirm(watching.grid_id, 1, 0, "45 days")
    await upload(
        user, Arko=contract(120), Bolt=contract(30, " at most"), Crag=contract(30, ", in writing")
    )
    runs = len(await user.runs(100))
    await look(watching)
    assert len(await user.runs(100)) == runs + 3
    assert list((await shown(watching)).values()) == ["120 days", "45 days", "30 days", "60 days"]
    await user.library.remove("Dune.md")
    await look(watching)

    assert [one.message for one in await told(user)] == [
        "“Vendors”: 2 new rows.",
        "“Vendors”: 1 contradicted confirmation, 1 changed value.",
        "“Vendors”: 1 removed row.",
    ]
    await webhooks.deliver(user, watching.grid_id)
    sent = [Webhook(watch.signing_secret).verify(one.body, one.headers) for one in site.asked(HOOK)]
    assert [
        (one["kind"], one["row"], one["before"]["quote"], one["after"]["quote"])
        for one in sent[1]["data"]["changes"]
    ] == [
        (
            "contradicted",
            "Bolt",
            "The notice period is 45 days.",
            "The notice period is 30 days at most.",
        ),
        ("changed", "Arko", "The notice period is 90 days.", "The notice period is 120 days."),
    ]
    await user.library.remove("Arko.md")
    assert [one.row for one in (await told(user))[1].changes] == ["Bolt"]
    await Grids(user).delete(watching.grid_id)
    assert not any(all_rows(user.app.store)[table] for table in ("watches", "deliveries"))
    assert await told(user) == []


async def test_the_cap_is_kept_and_told_once_and_the_next_month_has_another(open_user, monkeypatch):
    user = open_user(prices={"scripted": (100, 100)})
    watching, _ = await watched(user)
    cap = (await watching.get()).spent.cost_usd + 0.001
    await watching.change(WatchChange(monthly_cost=cap))
    for change in ({"Crag": contract(30)}, {"Arko": contract(120)}):
        await upload(user, **change)
        await look(watching)
    watch, grid = await watching.get(), await Grids(user).get(watching.grid_id)
    assert 0 < watch.spent.cost_usd <= cap and "raise the cap" in watch.problem
    assert [one.kind for one in await told(user)] == ["cap_reached"]
    assert (list((await shown(watching)).values()), grid.outdated) == (
        ["90 days", "45 days", "Not asked yet"],
        1,
    )
    await watching.change(WatchChange(monthly_cost=cap))
    assert await user.app.store.read(watches.due, None)
    await look(watching)
    assert not await user.app.store.read(watches.due, None)
    a_month_on(monkeypatch)
    assert await user.app.store.read(watches.due, None)
    await watching.look(lambda budget: Grids(user).fill(watching.grid_id, budget))
    assert list((await shown(watching)).values()) == ["120 days", "45 days", "30 days"]


async def test_a_file_waits_until_it_is_still_and_an_empty_folder_loses_nothing(
    user, folder, tmp_path, monkeypatch
):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(settling, "time", clock)
    docs = folder({"Arko.md": contract(90), "Bolt.md": contract(45)})
    await user.outputs.write(docs / "out.csv", export := "\ufeffname,Notice\r\n")
    await user.add([docs])
    user.app.settling[user.owner] = settling.Settling({str(docs)}, 10)

    async def after(seconds):
        clock.now += seconds
        read = await user.add([])
        return read.added, read.removed

    for part in ("# Ter", "# Terms\n\nThe notice", contract(30)):
        folder({"Crag.md": part})
        assert await after(9) == (0, 0)
    assert await after(10) == (1, 0)

    shutil.copytree(docs, kept := tmp_path / "kept")
    for file in docs.iterdir():
        file.unlink()
    await user.outputs.write(docs / "out.csv", export)
    assert [await after(1), await after(10**6)] == [(0, 0)] * 2
    for name in ("Arko.md", "Bolt.md"):  # It fills up again slowly, and one never comes back.
        shutil.copy(kept / name, docs)
        assert [await after(1), await after(50)] == [(0, 0)] * 2
    assert await after(10) == (0, 1)


@pytest.mark.slow
async def test_the_command_follows_its_folder_its_questions_and_a_folder_that_is_replaced(
    user, folder, tmp_path, home
):
    docs = folder({"Arko.md": contract(90)})
    (questions := tmp_path / "questions.txt").write_text(NOTICE)
    arguments = [docs, "--questions", questions, "--output", docs / "out.csv", "--watch"]
    environment = os.environ | {"PLANLEARN_SETTLE_SECONDS": "0.2"}
    command = Node(tmp_path / "node", environment, "grid", *map(str, arguments), home=home)

    async def exports(*lines):
        async def is_so():
            return (docs / "out.csv").read_text("utf-8-sig").splitlines()[1:] == list(lines)

        await until(is_so)

    try:
        await command.says("Watching")
        folder({"Bolt.md": contract(45)})
        await exports("Arko,Arko.md,90 days", "Bolt,Bolt.md,45 days")
        docs.rename(tmp_path / "away")
        await command.says("cannot be reached")
        shutil.copytree(tmp_path / "away", docs)
        questions.write_text(f"{NOTICE}\nFee | What is the annual fee?")
        await exports("Arko,Arko.md,90 days,Not stated", "Bolt,Bolt.md,45 days,Not stated")
        folder({"Arko.md": contract(120)})
        await command.says(r"Was: 90 days — .*\n *Now: 120 days — “The notice period is 120 days.”")
    finally:
        command.kill()
    assert len(await user.runs(100)) == 6
    assert await user.app.store.read(watches.switched_on) == []


@pytest.mark.slow
async def test_two_workers_make_up_for_a_missed_schedule_once(on_postgres, open_user, site):
    user, site.pages["/terms"] = open_user(), article("Terms", "The notice period is 90 days.")
    await user.add_pages([f"{site.url}/terms"])
    asked = NewGrid(
        columns=["x"], rows=[["Terms"]], questions=["What is the notice period for {x}?"]
    )
    watching = Watching(user, (await Grids(user).define(await asked.definition(user))).id)
    await watching.change(WatchChange(on=True))
    await look(watching)
    site.pages["/terms"] = article("Terms", "The notice period is 30 days.")
    site.requests.clear()
    long_ago = now() - timedelta(days=3)
    await user.app.store.write(watches.change, user.owner, watching.grid_id, scheduled_at=long_ago)

    workers = [Scheduler(open_user().app, as_worker=True) for _ in range(2)]
    try:
        await asyncio.gather(*(worker.open() for worker in workers))
        (insight,) = await until(lambda: told(user))
    finally:
        await asyncio.gather(*(worker.close() for worker in workers))
    assert [(one.before.value, one.after.value) for one in insight.changes] == [
        ("90 days", "30 days")
    ]
    assert (len(site.asked("/terms")), len(await user.runs(100))) == (1, 2)


async def test_a_page_from_a_search_is_fetched_again_and_redone_if_it_differs(
    site, user, monkeypatch
):
    asked = NewGrid(columns=["x"], rows=[["Corvo"], ["Tarn"]], questions=[FEE.format("{x}")])
    definition = (await asked.definition(user)).model_copy(update={"web": True})
    watching = Watching(user, (await Grids(user).define(definition)).id)
    await look(watching)
    site.pages["/corvo"] = article("Corvo", "The annual fee for Corvo is €84,000.")
    a_month_on(monkeypatch)
    await watching.look(lambda budget: Grids(user).fill(watching.grid_id, budget))
    assert await shown(watching) == {"Corvo": "€84,000", "Tarn": "€19,750"}
    assert len(await user.runs(100)) == 3


async def test_a_server_fills_an_upload_and_owes_its_webhook_through_a_restart(
    site, open_user, caplog, notices, monkeypatch
):
    monkeypatch.setattr(webhooks, "WAITS", [timedelta(0), *webhooks.WAITS[1:]])
    user, site.pages[HOOK] = open_user(), Reply(status=429, headers={"Retry-After": "1"})
    watching, _ = await watched(user)
    path = f"/api/v1/grids/{watching.grid_id}/watch"
    async with client_of(user) as client:
        for wrong in (
            f"http://127.0.0.2{HOOK}",
            f"ftp://127.0.0.1{HOOK}",
            f"http://127.0.0.1:port{HOOK}",
        ):
            refused = await client.patch(path, json={"webhook": wrong})
            assert (refused.status_code, HOOK in refused.text) == (422, False)
        reply = await client.patch(
            path, json={"webhook": site.url + HOOK, "webhook_format": "slack"}
        )
        secret = reply.json()["signing_secret"]
        await client.post("/api/v1/sources", files={"files": ("Crag.md", contract(30))})
        await until(lambda: asyncio.sleep(0, any("sent again" in one for one in notices)))
        said = str([await client.json(path), await client.json("/api/v1/insights"), notices])
    site.pages[HOOK] = Reply(status=410)
    await until(lambda: user.app.store.read(watches.owing, None))
    async with client_of(open_user()):
        await until(lambda: _kinds(user, "webhook_failed"))
    first, second = site.asked(HOOK)
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert Webhook(secret).verify(second.body, second.headers)["blocks"][1]["text"]["text"] == (
        "New row: Crag"
    )
    said += (await told(user))[-1].message + caplog.text
    assert "answered 410" in said and HOOK not in said and secret not in said


async def _kinds(user, kind):
    return [one for one in await told(user) if one.kind == kind]


async def test_a_model_that_is_down_is_told_of_and_tried_again(user, model, monkeypatch):
    watching, _ = await watched(user)
    model.intercept = lambda call: error(400, "Scripted failure")
    await upload(user, Arko=contract(120))
    await look(watching)
    assert [one.kind for one in await told(user)] == ["watch_stopped"]
    model.intercept = lambda call: None
    monkeypatch.setattr(watch_domain, "now", lambda: now() + timedelta(minutes=61))
    await look(watching)
    assert ((await told(user))[-1].changes[0].before.value, (await watching.get()).problem) == (
        "90 days",
        None,
    )


def test_a_stored_webhook_is_owned_up_to_and_sent_to_by_a_plain_command(site, folder, tmp_path):
    site.pages[HOOK] = Reply()
    (tmp_path / "questions.txt").write_text(NOTICE)
    for days, more in ((90, ["--webhook", site.url + HOOK]), (30, [])):
        docs = folder({"Arko.md": contract(days)})
        said = cli("grid", docs, "--questions", "questions.txt", *more).output
        assert "has a webhook sends it quotes" in said and HOOK not in said
    assert ["30 days" in one.body for one in site.asked(HOOK)] == [True]
    assert cli("grid", docs, "--questions", "questions.txt", "--every", 5).exit_code == 2
    assert cli_json("grids", "watch", "docs", "--webhook", "")["webhook_host"] is None
    assert [one["watched"] for one in cli_json("grids", "list")] == [True]


async def test_a_user_who_can_no_longer_sign_in_is_sent_nothing_more(site, user):
    watching, _ = await watched(user, webhook=site.url + HOOK)
    tokens = [await user.app.tokens.create(user.owner) for _ in range(2)]
    for token, is_on in zip(tokens, (True, False), strict=True):
        await user.app.tokens.revoke(token.id)
        watch = await watching.get()
        assert (watch.on, bool(watch.webhook_host)) == (is_on, is_on)


async def test_a_receiver_that_asks_for_no_wait_uses_up_one_try(site, user):
    site.pages[HOOK] = Reply(status=503, headers={"Retry-After": "0"})
    watching, _ = await watched(user, webhook=site.url + HOOK)
    await upload(user, Crag=contract(30))
    await look(watching)
    await webhooks.deliver(user, watching.grid_id)
    assert (len(site.asked(HOOK)), len(all_rows(user.app.store)["deliveries"])) == (1, 1)


@pytest.mark.usefixtures("database")
async def test_all_is_paused_for_one_who_has_stopped_signing_on(site, user, monkeypatch):
    site.pages[HOOK], read = Reply(), user.app.store.read
    watching, _ = await watched(user, webhook=site.url + HOOK)
    await user.app.tokens.sign_on(user.owner, timedelta(hours=8))
    await upload(user, Crag=contract(30))
    await look(watching)
    await upload(user, Dune=contract(60))

    async def goes_on():
        return [bool(await read(wanted, None)) for wanted in (watches.due, watches.owing)]

    assert await goes_on() == [True, True]
    monkeypatch.setattr(watches, "now", lambda: now() + timedelta(days=15))
    await webhooks.deliver(user, watching.grid_id)
    assert (await goes_on(), site.asked(HOOK)) == ([False, False], [])
    assert "until you sign in" in (await watching.get()).problem
    token = await user.app.tokens.create(user.owner)
    assert await goes_on() == [True, True]
    await user.app.tokens.revoke(token.id)

    await user.app.tokens.sign_on(user.owner, timedelta(days=16))
    assert (await goes_on(), (await watching.get()).problem) == ([True, True], None)
    assert "It was paused" in (await told(user))[-1].message


@pytest.mark.parametrize("meanwhile", ["a change", "a filling"])
async def test_a_look_undoes_nothing_that_was_done_meanwhile(meanwhile, user, monkeypatch):
    watching, _ = await watched(user)
    mine, lay_out = Grids(user), layout.lay_out
    await upload(user, Crag=contract(30))
    await mine.redefine(watching.grid_id)

    async def overtaken(*arguments):
        monkeypatch.setattr(layout, "lay_out", lay_out)
        if meanwhile == "a change":
            await mine.redefine(watching.grid_id, partial(GridChange(name="New").applied_to, user))
        else:
            await mine.admit(watching.grid_id, GridBudget(), False, None, own_key=False)
        await lay_out(*arguments)

    monkeypatch.setattr(layout, "lay_out", overtaken)
    with suppress(ConflictError):
        await look(watching)
    grid = await mine.get(watching.grid_id)
    wanted = {"a change": ("New", "done"), "a filling": ("Vendors", "filling")}
    assert (grid.name, grid.status) == wanted[meanwhile]


async def test_another_process_leaves_a_watched_folders_changes_to_its_watch(open_user, folder):
    user, other = open_user(settle_seconds=3600), open_user(settle_seconds=3600)
    await user.add([docs := folder({"Arko.md": contract(90), "Bolt.md": contract(45), "a.md": ""})])
    has_read = asyncio.Event()

    async def its_watch():
        return [watch_domain.StoredWatch(roots={user.owner: [str(docs)]})]

    async def on_change():  # The empty file is skipped at each reading.
        has_read.set()

    keeping = asyncio.create_task(Folders(user.app, its_watch, on_change).keep())
    await has_read.wait()
    (docs / "Bolt.md").unlink()
    folder({"Crag.md": "# Ter"})
    assert ((read := await other.add([])).added, read.removed) == (0, 0)
    await cancel_all([keeping])
    assert ((read := await other.add([])).added, read.removed) == (1, 1)


@pytest.mark.usefixtures("database")
async def test_the_month_counts_a_run_that_failed_once_even_if_it_is_given_up(user, model):
    watching, _ = await watched(user)
    model.replies["Reading"] = "That is no JSON."

    async def uncounted():
        runs = await user.runs(100)
        return sum(run.usage.tokens for run in runs) - (await watching.get()).spent.tokens

    before = await uncounted()
    for days in (120, 150):
        await upload(user, Arko=contract(days))
        await look(watching)
        failed = (await user.runs(1))[0]
        assert (failed.status, failed.usage.tokens > 0, await uncounted()) == (
            "failed",
            True,
            before,
        )
    await Grids(user).redefine(watching.grid_id)
    await Grids(user).fill(watching.grid_id, GridBudget())
    assert (await user.run(failed.id)).usage.tokens > failed.usage.tokens
    assert await uncounted() == before
