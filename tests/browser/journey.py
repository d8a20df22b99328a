"""A new user's first visit, from signing in to going on with their own key.

It relies only on what a small real model also answers, so it can be run against one. The server
needs a fresh home, PLANLEARN_FREE_RUNS=3, and an OPENAI_BASE_URL on loopback for the last run.
"""

from contextlib import nullcontext
from pathlib import Path

from playwright.async_api import expect

from tests.browser.actions import (
    HALDEN,
    NORTHWIND,
    alert,
    answer,
    button,
    enter_key,
    send,
    sign_in,
    stages,
    start,
    steps,
    task_box,
    upload,
    visit,
)
from tests.support.example import EXAMPLE_LIBRARY


async def journey(page, url, *, seconds=600, slowed=nullcontext, screenshot=None):
    """`seconds` is how long one run may take. Within `slowed()`, a run must stay in its execute
    stage long enough to be seen there, as it does of itself on a real model. `screenshot` is a
    path for a picture of the replayed run."""
    patience = {"timeout": seconds * 1000}
    await sign_in(page, url)
    await _upload_example(page)
    await _watch_first_run(page, slowed, patience)
    await _open_citation(page)
    await _reload_during_replay(page, slowed, patience)
    if screenshot:
        await page.screenshot(path=screenshot, animations="disabled")
    await _spend_quota_and_enter_key(page, patience)


def _example_files():
    paths = sorted(filter(Path.is_file, EXAMPLE_LIBRARY.rglob("*")))
    return [(path.relative_to(EXAMPLE_LIBRARY).as_posix(), path.read_bytes()) for path in paths]


async def _upload_example(page):
    await visit(page, "Library")
    files = _example_files()
    await upload(page, files)
    await expect(alert(page)).to_contain_text(f"Added {len(files)} files", timeout=60_000)


async def _watch_first_run(page, slowed, patience):
    await visit(page, "New chat")
    with slowed():
        run = await start(page, NORTHWIND)
        await expect(stages(run, "active")).to_contain_text("Execute", **patience)
        await expect(stages(run, "done")).to_contain_text(["Recall", "Plan"])
        await expect(stages(run, "pending")).to_have_text(["Evaluate", "Learn"])
        await expect(steps(run).first).to_contain_text("Northwind")
    await expect(answer(run)).to_contain_text("Lisbon", **patience)
    await expect(stages(run, "done")).to_have_count(5)
    await expect(run.get_by_role("button", name="Pattern learned")).to_contain_text("{name}")


async def _open_citation(page):
    await page.get_by_role("list", name="Citations").get_by_text("Lisbon").first.click()
    source = page.get_by_role("dialog", name="Staff notes")
    await expect(source.locator("mark")).to_contain_text("Lisbon")
    await expect(source.locator("mark")).to_be_in_viewport()
    await expect(source).to_contain_text("Rotterdam")
    await button(source, "Close").click()


async def _reload_during_replay(page, slowed, patience):
    await visit(page, "New chat")
    with slowed():
        run = await start(page, HALDEN)
        await page.reload()
        await expect(stages(run, "active")).to_contain_text("Execute", **patience)
        await expect(run).to_contain_text("Replayed, no planner call")
    await expect(answer(run)).to_contain_text("Hamburg", **patience)
    await expect(run.get_by_role("button", name="Pattern recalled")).to_contain_text("1 use")


async def _spend_quota_and_enter_key(page, patience):
    await visit(page, "New chat")
    await expect(answer(await start(page, NORTHWIND))).to_contain_text("Lisbon", **patience)
    await visit(page, "New chat")
    await send(page, HALDEN)
    dialog = page.get_by_role("dialog", name="Go on with your own key")
    await expect(dialog).to_contain_text("Free usage limit reached")
    # The key is made up, and must not be sent to any real service.
    await expect(dialog).to_contain_text("is sent to 127.0.0.1:")
    await enter_key(dialog)
    await expect(answer(page)).to_contain_text("Hamburg", **patience)
    await expect(task_box(page)).to_be_empty()
