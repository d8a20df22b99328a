"""Single sign-on, against the `oidc-provider` server, which the OpenID Foundation has certified."""

import asyncio
import os
import re
import socket
import subprocess
from pathlib import Path

import httpx2
import pytest

from planlearn import Agent
from planlearn.errors import UsageError
from tests.server.team import SESSION, serving
from tests.support.commands import cli, cli_json

PROVIDER = Path(__file__).parent / "provider"
STAFF = {"email_verified": True, "groups": ["legal"]}
IN_TOKEN = {"email": "ann@example.org", "groups": ["legal"]}
ACCOUNTS = {
    "ann": STAFF | {"email": "Ann@example.org"},
    "cy": STAFF | {"email": "cy@example.net"},
    "thin": STAFF | {"email": "ann@example.org", "inToken": IN_TOKEN},
    "readdressed": STAFF | {"email": "eve@example.org", "inToken": IN_TOKEN},
    "outsider": STAFF | {"email": "eve@notexample.org"},
    "unverified": STAFF | {"email": "ann@example.org", "email_verified": False},
    "ungrouped": STAFF | {"email": "bob@example.org", "groups": "paralegal"},
}


@pytest.fixture(scope="module")
def issuer():
    if not (PROVIDER / "node_modules").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs `npm ci` in {PROVIDER}")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["node", PROVIDER / "provider.js"], text=True, **pipes) as process:
        yield process.stdout.readline().strip()
        process.kill()


def control(issuer, **changes):
    httpx2.post(f"{issuer}/control", json=changes, trust_env=False).raise_for_status()


@pytest.fixture
async def team(issuer, open_user, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    control(issuer, callback=f"{url}/sso/callback", accounts=ACCOUNTS, secondsBehind=0)
    client = {"issuer": issuer, "client_id": "planlearn", "client_secret": "secret"}
    who = {"domains": "example.org,example.net", "groups": "legal"}
    for name, value in (client | who | {"public_url": url}).items():
        monkeypatch.setenv(f"PLANLEARN_SSO__{name.upper()}", value)
    async with serving(open_user(team=True).app, port) as served:
        yield served


async def at_the_provider(browser, login, **query):
    """Fills in its forms. Gives the address that it sends the browser back to."""
    page = await browser.get("/sso/start", params=query)
    for _ in range(16):
        if not page.is_redirect:
            hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', page.text))
            action = re.search(r'action="(.*?)"', page.text)[1]
            page = await browser.post(action, data=hidden | {"login": login})
        elif "/sso/callback" in page.headers["Location"]:
            return page.headers["Location"]
        else:
            page = await browser.get(page.url.join(page.headers["Location"]))
    pytest.fail("the provider never sent the browser back")


async def back_at(browser, callback):
    """Who is then signed in, and the problem that the dashboard is told of."""
    page = await browser.get(callback, headers={"Sec-Fetch-Site": "cross-site"})
    return (await browser.json(SESSION))["user"], page.headers["Location"].partition("?sso=")[2]


async def test_a_member_signs_in_and_out_and_tokens_still_work(team):
    browser = await team.client()
    assert await browser.json(SESSION) == {"team": True, "user": None, "sso": True}
    assert await back_at(browser, await at_the_provider(browser, "ann")) == ("ann@example.org", "")
    assert (await browser.json("/api/v1/account"))["user"] == "ann@example.org"
    copy = await team.client(
        {"Cookie": f"planlearn_session={browser.cookies['planlearn_session']}"}
    )
    await browser.delete(SESSION, headers={"X-Planlearn-User": "ann@example.org"})
    assert (await copy.get("/api/v1/account")).status_code == 401
    assert (await (await team.member("program")).json(SESSION))["user"] == "program"


async def test_after_a_refusal_or_a_sign_out_the_provider_asks_who_it_is(team):
    browser = await team.client()
    assert await back_at(browser, await at_the_provider(browser, "outsider")) == (None, "refused")
    assert await back_at(browser, await at_the_provider(browser, "ann")) == ("ann@example.org", "")
    assert (await back_at(browser, await at_the_provider(browser, "outsider")))[1] == ""
    await browser.delete(SESSION, headers={"X-Planlearn-User": "ann@example.org"})
    assert await back_at(browser, await at_the_provider(browser, "outsider")) == (None, "refused")


async def test_it_ends_on_the_page_that_was_asked_for_and_on_no_other_site(team):
    browser = await team.client()
    for to, page in (("/grids/?g=1.2", "/grids/?g=1.2"), (".example.net", "/.example.net")):
        back = await browser.get(await at_the_provider(browser, "ann", to=to))
        assert back.headers["Location"] == team.url + page


async def test_a_provider_is_asked_whether_the_address_in_its_token_is_verified(team):
    browser = await team.client()
    assert await back_at(browser, await at_the_provider(browser, "thin")) == ("ann@example.org", "")


async def test_only_verified_addresses_of_the_domains_and_groups_get_in(team):
    for login in ("outsider", "unverified", "ungrouped", "readdressed"):
        browser = await team.client()
        assert await back_at(browser, await at_the_provider(browser, login)) == (None, "refused")
    assert await back_at(browser, await at_the_provider(browser, "cy")) == ("cy@example.net", "")


async def test_an_answer_with_a_wrong_state_or_too_late_signs_nobody_in(team, issuer):
    browser, other = await team.client(), await team.client()
    callback = await at_the_provider(browser, "ann")
    assert await back_at(other, callback) == (None, "failed")
    assert await back_at(browser, callback.replace("state=", "state=x")) == (None, "failed")
    control(issuer, secondsBehind=2 * 3600)
    assert await back_at(browser, await at_the_provider(browser, "ann")) == (None, "failed")
    control(issuer, secondsBehind=0)
    assert await back_at(browser, await at_the_provider(browser, "ann")) == ("ann@example.org", "")


async def test_someone_who_is_removed_stays_out_and_their_sign_in_ends(team, issuer, set_clock):
    browser, late = await team.client(), await team.client()
    await back_at(browser, await at_the_provider(browser, "ann"))
    callback = await at_the_provider(late, "ann")
    control(issuer, accounts={})
    assert await back_at(late, callback) == (None, "failed")
    set_clock(hours=8)
    assert (await browser.json(SESSION))["user"] is None
    set_clock(hours=0)
    assert (await browser.json(SESSION))["user"] == "ann@example.org"
    (token,) = await asyncio.to_thread(cli_json, "token", "list")
    await asyncio.to_thread(cli, "token", "revoke", token["id"])
    assert (await browser.json(SESSION))["user"] is None


def test_it_never_lets_everyone_in(monkeypatch):
    given = {"ISSUER": "https://id.invalid", "CLIENT_ID": "12", "PUBLIC_URL": "https://a.invalid"}
    for name, value in given.items():
        monkeypatch.setenv(f"PLANLEARN_SSO__{name}", value)
    with pytest.raises(UsageError, match="domains or groups"):
        Agent()
