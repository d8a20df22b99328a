import threading
from urllib.parse import quote

from playwright.async_api import expect

from tests.browser.actions import (
    COMPARISON,
    FOR_EACH,
    NORTHWIND,
    NOTICE,
    REPORT,
    USER,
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

    run = await ask(page, "Which desk does the agent for Northwind use?")
    await expect(answer(run)).to_contain_text("No answer was found in the sources.")
    await expect(run.get_by_role("list", name="Nearest passages")).to_contain_text("Northwind")
    await run.get_by_role("button", name="Branch 1").click()
    await expect(steps(run)).to_contain_text(["failed", "skipped"])


async def test_a_run_reads_the_sources_that_the_box_names_and_says_which(page, enter):
    await enter()
    await button(page, "All sources").click()
    await page.get_by_role("checkbox", name="contracts/northwind.md").check()
    await page.keyboard.press("Escape")

    run = await ask(page, NOTICE)

    await expect(answer(run)).to_contain_text("90 days")
    await expect(answer(run)).not_to_contain_text("45 days")
    await expect(answer(run)).to_contain_text("sources: contracts/northwind.md")

    await page.reload()
    await button(page, "1 source").click()
    await button(page, "Use the whole library").click()
    await page.keyboard.press("Escape")
    await button(run, "Retry").click()
    await expect(answer(last_run(page))).to_contain_text("45 days")
    await expect(run).to_contain_text("Limited to 1 source")
    await expect(last_run(page)).not_to_contain_text("Limited to")


async def test_a_lost_reply_or_a_double_click_makes_one_run_and_stops_none(page, enter, model):
    url = await enter()

    async def lose_the_reply(route):
        await route.fetch()
        await route.abort()

    with holding(model):
        await page.route("**/api/v1/runs", lose_the_reply, times=1)
        await send(page, NORTHWIND)
        await expect(alert(page)).to_contain_text("cannot be reached")
        await page.reload()
        await expect(task_box(page)).to_have_value(NORTHWIND)
        box = await button(page, "Send").bounding_box()
        place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        await page.mouse.click(*place)
        await expect(button(page, "Stop")).to_be_visible()
        await page.mouse.click(*place)
    await expect(answer(last_run(page))).to_contain_text("Lisbon")
    runs = await page.request.get(f"{url}/api/v1/runs", headers={"X-Planlearn-User": quote(USER)})
    assert len(await runs.json()) == 1


async def test_on_a_phone_an_edited_plan_outlasts_a_reload_and_makes_way_for_the_answer(
    page, enter
):
    await page.set_viewport_size({"width": 375, "height": 667})
    await enter()
    await page.get_by_role("switch", name="Review").click()
    run = await start(page, NORTHWIND)
    await button(run, "Edit").click()
    question = run.get_by_role("group", name="Step s2").get_by_label("question")
    await question.fill("Which office has {s1}?")
    await page.reload()
    await expect(question).to_have_value("Which office has {s1}?")
    await button(run, "Run my plan").click()
    await expect(answer(run).get_by_text("Lisbon", exact=True)).to_be_in_viewport()
    await expect(steps(run)).to_have_count(0)


async def test_a_correction_goes_with_its_answer_and_no_one_click_erases_it(page, enter):
    await enter()
    run, dialog = await ask(page, NORTHWIND), page.get_by_role("dialog")
    await button(run, "Note").click()
    await dialog.get_by_label("Note").fill("Read the newest list")
    await expect(button(dialog, "Choose right or wrong")).to_be_disabled()
    await dialog.get_by_label("The right answer").fill("Dublin")
    await button(dialog, "Mark as wrong").click()
    await expect(page.get_by_text("Learned a lesson: Read the newest list")).to_be_visible()

    await button(run, "Right").click()
    await expect(dialog).to_contain_text("“Dublin” goes")
    await expect(dialog.get_by_label("Note")).to_have_value("Read the newest list")
    await button(dialog, "Cancel").click()
    await expect(run).not_to_contain_text("100%")
    await button(run, "Copy").click()
    await expect(page.get_by_text("Copied")).to_be_visible()
    copied = await page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("Marked as wrong.\n\nThe right answer: Dublin")

    await visit(page, "History")
    await page.get_by_label("Search tasks and answers").fill("office")
    row = page.get_by_role("list", name="Runs").get_by_role("link")
    await expect(row).to_contain_text("The right answer: Dublin LisbonMarked wrong")
    await expect(row).not_to_contain_text("100%")
    await row.click()
    await expect(answer(run)).to_be_visible()
    await page.go_back()
    await expect(page.get_by_label("Search tasks and answers")).to_have_value("office")


async def test_a_failure_and_a_rate_limit_are_explained(page, enter, model, monkeypatch):
    monkeypatch.setenv("PLANLEARN_RATE_LIMIT", "1/day")
    model.replies["Outline"] = error(401, "Incorrect API key")
    await enter()
    await expect(answer(await ask(page, NORTHWIND)).get_by_role("alert")).to_contain_text("key")

    await visit(page, "New chat")
    await send(page, NOTICE)

    await expect(alert(page)).to_contain_text("1 per day. Try again")
    await expect(task_box(page)).to_have_value(NOTICE)
