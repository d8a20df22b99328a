import threading

from playwright.async_api import expect

from tests.browser.actions import (
    COMPARISON,
    FOR_EACH,
    NORTHWIND,
    NOTICE,
    REPORT,
    alert,
    answer,
    ask,
    button,
    holding,
    last_run,
    send,
    start,
    steps,
    task_box,
    visit,
)
from tests.support.scripted_model import error, writing

MADE_UP = "Every endpoint is rewritten in Fortran on 31 February."


async def test_the_draft_is_marked_and_then_replaced_by_checked_text(page, enter, model):
    seen = threading.Event()

    def write_with_a_made_up_claim(call):
        if "Security" in call.prompt:
            seen.wait(60)
        return {"claims": [*writing(call)["claims"], {"text": MADE_UP, "notes": [1]}]}

    model.replies["Writing"] = write_with_a_made_up_claim
    model.replies["Truth"] = lambda call: {"answer": "false" if MADE_UP in call.prompt else "true"}
    model.seconds_a_chunk = 0.005
    await enter()

    run = await start(page, REPORT)
    draft = run.get_by_role("region", name="Draft")
    await expect(draft).to_contain_text("not yet checked")
    await expect(draft).to_contain_text(MADE_UP)
    seen.set()

    await expect(answer(run).get_by_role("heading", name="Security")).to_be_visible()
    await expect(draft).to_be_hidden()
    await expect(run).not_to_contain_text("Fortran")


async def test_a_run_is_stopped_retried_followed_up_and_taken_away(page, enter, model):
    await enter()
    with holding(model):
        stopped = await start(page, NORTHWIND)
        await expect(steps(stopped).first).to_contain_text("running")
        await button(page, "Stop").click()
        await expect(answer(stopped)).to_contain_text("Stopped")

    await button(stopped, "Retry").click()
    await expect(answer(last_run(page))).to_contain_text("Lisbon")

    run = await ask(page, "and for Quillon Print?")
    await expect(run).to_contain_text("Understood as: Which office does the account owner for Quil")
    await expect(answer(run)).to_contain_text("Malmö")

    await button(run, "Copy").click()
    await expect(page.get_by_text("Copied")).to_be_visible()
    assert "[2] staff/people.md" in await page.evaluate("navigator.clipboard.readText()")
    for name, opening in (("Markdown", "# and for Quillon"), ("HTML", "<!doctype html>")):
        async with page.expect_download() as download:
            await button(run, f"Download as {name}").click()
        assert (await (await download.value).path()).read_text("utf-8").startswith(opening)


async def test_the_plan_is_a_graph_whose_steps_open(page, enter, model):
    await enter()
    run = await ask(page, COMPARISON)
    await expect(steps(run)).to_have_count(3)
    # From the task to both lookups, from those to the comparison, and from that to the answer.
    edges = run.get_by_role("group", name="Plan graph").locator("div > svg > path")
    await expect(edges).to_have_count(5)

    await steps(run).first.click()
    for detail in ("Inputs", "The annual fee is €84,000.", "Attempts", "tokens"):
        await expect(page.get_by_role("dialog")).to_contain_text(detail)
    await page.keyboard.press("Escape")

    await expect(steps(await ask(page, FOR_EACH))).to_have_count(1 + 5)

    model.replies["Outline"] = {"kind": "fact", "names": ["Northwind"], "via": "agent", "find": ""}
    run = await ask(page, "Which desk does the agent for Northwind use?")
    await expect(answer(run)).to_contain_text("No answer was found in the sources.")
    await expect(run.get_by_role("list", name="Nearest passages")).to_contain_text("Northwind")
    await run.get_by_role("button", name="Branch 1").click()
    await expect(steps(run)).to_contain_text(["failed", "skipped"])


async def test_a_run_reads_only_the_picked_sources(page, enter):
    await enter()
    await button(page, "All sources").click()
    await page.get_by_role("checkbox", name="contracts/northwind.md").check()
    await page.keyboard.press("Escape")

    run = await ask(page, NOTICE)

    await expect(answer(run)).to_contain_text("90 days")
    await expect(answer(run)).not_to_contain_text("45 days")


async def test_a_failure_and_a_rate_limit_are_explained(page, enter, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_RATE_LIMIT", "1/day")
    model.replies["Outline"] = error(401, "Incorrect API key")
    await enter()
    await expect(answer(await ask(page, NORTHWIND)).get_by_role("alert")).to_contain_text("key")

    await visit(page, "New chat")
    await send(page, NOTICE)

    await expect(alert(page)).to_contain_text("1 per day. Try again")
    await expect(task_box(page)).to_have_value(NOTICE)
