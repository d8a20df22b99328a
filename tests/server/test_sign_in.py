import asyncio
import socket

import pytest

from planlearn.errors import PlanlearnError
from tests.server.team import SESSION, serving
from tests.support.commands import cli, cli_json
from tests.support.plans import OFFICE
from tests.support.rows import all_rows

ACCOUNT = "/api/v1/account"
AS_ANN = {"X-Planlearn-User": "ann"}


@pytest.fixture
async def team(open_user, quick_revocation):
    async with serving(open_user(team=True).app) as served:
        yield served


def test_a_token_is_shown_once_listed_and_revoked():
    made = cli_json("token", "create", "名前")
    secret = made.pop("token")
    assert cli_json("token", "list") == [made] and made["user"] == "名前"
    assert secret not in cli("token", "list").output

    refused = cli("token", "revoke", secret)
    assert refused.exit_code == 2 and secret not in refused.output
    assert cli_json("token", "revoke", made["id"]) == {"revoked": made["id"]}
    assert cli_json("token", "list") == []
    assert cli("token", "create", " ").exit_code == 2


def test_only_team_mode_opens_other_addresses(home, monkeypatch):
    """The damaged file stops a server that accepts the address, before it listens."""
    monkeypatch.delenv("PLANLEARN_DATABASE_URL", raising=False)
    home.mkdir()
    (home / "planlearn.db").write_bytes(b"not a database" * 100)
    refused = cli("serve", "--host", "0.0.0.0")
    assert refused.exit_code == 2 and "--team" in refused.stderr
    assert "left as it is" in cli("serve", "--host", "0.0.0.0", "--team").stderr


def test_team_mode_turns_limits_on():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = cli("serve", "--team", "--port", taken.getsockname()[1]).stderr
    assert "Rate limit: 5/minute;20/day. Free runs: 3." in said


async def test_a_teams_limits_can_be_turned_off(home, open_user, monkeypatch):
    home.mkdir()
    (home / "config.toml").write_text('team = true\nfree_runs = "off"')
    monkeypatch.setenv("PLANLEARN_RATE_LIMIT", "off")
    async with serving(open_user().app) as team:
        ann = await team.member("ann")
        assert (await ann.json(ACCOUNT)).items() >= {"user": "ann", "free_runs": None}.items()
        assert [(await ann.submit("hi")).status_code for _ in range(6)] == [202] * 6


async def test_the_token_decides_who_is_calling_and_no_secret_is_stored(team):
    ann = await team.member("ann")
    elsewhere = {"X-Planlearn-User": "bob", "Host": "research.example"}
    account = await ann.json(ACCOUNT, headers=elsewhere)
    assert (account["user"], account["free_runs"]) == ("ann", 3)

    browser = await team.browser(ann)
    token, cookie = ann.headers["Authorization"].split()[1], browser.cookies["planlearn_session"]
    stored = str(all_rows(team.app.store))
    assert ann.token_id in stored and token not in stored and cookie not in stored

    stranger = await team.client()
    assert await stranger.json(SESSION) == {"team": True, "user": None}
    for headers in (
        AS_ANN,
        {"Authorization": "Bearer"},
        {"Authorization": f"Bearer {token}x"},
        {"Authorization": f"Bearer {cookie}"},
        {"Authorization": b"Bearer \xff"},
        {"Cookie": f"planlearn_session={token}"},
    ):
        refused = await stranger.get(ACCOUNT, headers=headers)
        assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert "token create" in (await stranger.get("/v1/models")).json()["error"]["message"]

    await ann.delete("/api/v1/account/data", params={"library": True})
    assert (await browser.get(ACCOUNT)).status_code == 200


async def test_a_cookie_changes_nothing_unless_our_own_page_sent_it(team):
    ann = await team.member("ann")
    signed_in = await ann.post(SESSION)
    flags = set(signed_in.headers["Set-Cookie"].lower().split("; "))
    assert {"httponly", "samesite=strict"} <= flags and "secure" not in flags
    assert signed_in.headers["Cache-Control"] == "no-store"

    browser = await team.browser(ann)

    async def status(headers):
        sent = await browser.patch("/api/v1/learning", json={"paused": True}, headers=headers)
        return sent.status_code

    assert await status({}) == 403
    assert await status(AS_ANN | {"Origin": "https://elsewhere.example"}) == 403
    assert await status(AS_ANN | {"Origin": "null", "Sec-Fetch-Site": "same-site"}) == 403
    assert await status({"X-Planlearn-User": "bob"}) == 401
    assert not (await browser.json("/api/v1/learning"))["paused"]
    assert await status(AS_ANN | {"Origin": team.url}) == 200
    behind_a_proxy = {"Origin": "https://research.example", "Sec-Fetch-Site": "same-origin"}
    assert await status(AS_ANN | behind_a_proxy) == 200
    assert "Secure" in (await ann.post(SESSION, headers=behind_a_proxy)).headers["Set-Cookie"]
    assert (await browser.post(SESSION, headers=AS_ANN)).status_code == 422


@pytest.mark.usefixtures("database")
async def test_a_session_ends_at_sign_out_or_when_it_is_old(team, set_clock):
    ann = await team.member("ann")
    first, second = await team.browser(ann), await team.browser(ann)
    copied = await team.client(
        {"Cookie": f"planlearn_session={first.cookies['planlearn_session']}"}
    )
    async with copied.stream("GET", "/api/v1/insights/events") as stream:
        await first.delete(SESSION, headers=AS_ANN)
        await stream.aread()
    assert stream.status_code == 200 and not first.cookies
    assert (await copied.get(ACCOUNT)).status_code == 401
    assert await second.json(SESSION) == {"team": True, "user": "ann"}

    set_clock(days=31)
    assert (await second.get(ACCOUNT)).status_code == 401
    assert (await ann.get(ACCOUNT)).status_code == 200


@pytest.mark.usefixtures("database")
async def test_revoking_a_token_ends_its_cookies_and_streams_and_no_others(team, model):
    ann, spare = await team.member("ann"), await team.member("ann")
    browser = await team.browser(ann)
    await ann.post("/api/v1/sources/example")
    arrived, release = model.hold(lambda call: True)
    run_id = (await ann.submit(OFFICE.format("Northwind"))).json()["id"]
    await asyncio.to_thread(arrived.wait)
    chat = {"user_id": "ann", "message": OFFICE.format("Halden")}
    async with (
        ann.stream("GET", f"/api/v1/runs/{run_id}/events") as events,
        ann.stream("POST", "/api/chat", json=chat) as chatting,
        browser.stream("GET", "/api/alerts/ann/stream") as alerts,
        spare.stream("GET", f"/api/v1/runs/{run_id}/events") as kept,
    ):
        await asyncio.to_thread(cli, "token", "revoke", ann.token_id)
        for stream in (events, chatting, alerts):
            assert stream.status_code == 200 and b"Lisbon" not in await stream.aread()
        release.set()
        assert b"Lisbon" in await kept.aread()
    assert [(await one.get(ACCOUNT)).status_code for one in (ann, browser, spare)] == [
        401,
        401,
        200,
    ]


@pytest.mark.parametrize(("proxies", "believed"), [("10.0.0.0/8", False), ("127.0.0.1", True)])
async def test_only_a_configured_proxy_is_believed(open_user, caplog, proxies, believed):
    caplog.set_level("INFO", "planlearn")
    forwarded = {"X-Forwarded-For": "198.51.100.1, 203.0.113.9", "X-Forwarded-Proto": "https"}
    async with serving(open_user(team=True, trusted_proxies=proxies).app) as team:
        reply = await (await team.member("ann")).post(SESSION, headers=forwarded)
    assert ("Secure" in reply.headers["Set-Cookie"]) == believed
    (logged,) = (record.fields for record in caplog.records if record.message == "Request")
    assert (logged["user"], logged["client"]) == ("ann", "203.0.113.9" if believed else "127.0.0.1")


async def test_without_its_database_a_server_is_alive_but_not_ready(team, monkeypatch):
    stranger, ann = await team.client(), await team.member("ann")
    assert await stranger.json("/readyz") == {"status": "ready"}

    async def down(*_):
        raise PlanlearnError("The database at db.internal failed.")

    monkeypatch.setattr(team.app.store, "read", down)
    replies = [await one.get(path) for one, path in ((stranger, "/readyz"), (ann, ACCOUNT))]
    assert [reply.status_code for reply in replies] == [503, 503]
    assert not any("db.internal" in reply.text for reply in replies)
    assert (await stranger.get("/healthz")).status_code == 200
