"""Real Chromium against the real server. Playwright's async API is used because its sync API
leaves an event loop running in the main thread, which would break every later async test."""

import os
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from planlearn.server import dashboard
from tests.browser.actions import sign_in
from tests.browser.chromium import find_chromium, launch
from tests.support.hosting import hosting

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"

expect.set_options(timeout=30_000)


def require(present, advice):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


@pytest.fixture
def axe():
    require(AXE.is_file(), "axe-core is missing: run `npm ci` in web/")
    return AXE.read_text(encoding="utf-8")


@pytest.fixture
async def page(host):
    """A page that fails its test if it throws, logs an error, or asks anything of another host.

    It takes `host` so as to be closed before the server is.
    """
    require(find_chromium(), "Chromium is missing: put it on the PATH, or name it in CHROMIUM")
    require(dashboard.is_built(), "the dashboard is not built: run `npm run build` in web/")
    faults = []

    def note_error(message):
        # Chromium logs each refusal and lost connection of the API, which tests cause on purpose.
        if message.type == "error" and "/api/v1/" not in message.location["url"]:
            faults.append(f"{message.text} ({message.location['url']})")

    def note_request(request):
        if not request.url.removeprefix("blob:").startswith("http://127.0.0.1:"):
            faults.append(f"asked for {request.url}")

    async with async_playwright() as playwright:
        browser = await launch(playwright)
        context = await browser.new_context(
            reduced_motion="reduce", permissions=["clipboard-read", "clipboard-write"]
        )
        context.on("console", note_error)
        context.on("request", note_request)
        context.on("weberror", lambda thrown: faults.append(thrown.error.message))
        yield await context.new_page()
        await browser.close()
    assert faults == []


@pytest.fixture
async def host(open_user):
    """Starts a server with the environment as it is then, and gives its address.

    For one that can be killed, there is `serve`.
    """
    async with AsyncExitStack() as stack:
        yield lambda: stack.enter_async_context(hosting(open_user().app))


@pytest.fixture
def enter(page, host):
    """Signs in to a server, or to a new one, and adds the example library. Gives its address."""

    async def enter_(url=None):
        url = url or await host()
        await sign_in(page, url)
        await page.get_by_role("button", name="Add the example library").click()
        await expect(page.get_by_text("Try on the example library")).to_be_visible()
        return url

    return enter_
