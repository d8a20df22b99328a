from playwright.async_api import expect

from tests.browser.actions import (
    KEY,
    NORTHWIND,
    answer,
    button,
    enter_key,
    holding,
    send,
    sign_in,
    start,
    steps,
    task_box,
    visit,
)


async def stored(page, area):
    return await page.evaluate(f"Object.values({area})")


async def test_a_key_is_kept_in_one_tab_until_sign_out(page, enter, monkeypatch):
    monkeypatch.setenv("PLANLEARN_FREE_RUNS", "0")
    url = await enter()
    await send(page, NORTHWIND)
    await button(page.get_by_role("dialog"), "Close").click()
    await expect(task_box(page)).to_have_value(NORTHWIND)
    await expect(task_box(page)).to_be_focused()

    await visit(page, "Settings")
    await enter_key(page)
    await expect(page.get_by_text("Your key is in use")).to_be_visible()
    assert KEY in await stored(page, "sessionStorage")
    assert KEY not in await stored(page, "localStorage")

    other_tab = await page.context.new_page()
    await other_tab.goto(f"{url}/settings/")
    await expect(other_tab.get_by_label("OpenAI API key")).to_be_empty()
    await button(other_tab, "Sign out").click()
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    await sign_in(page, url, "Someone else")
    await expect(button(page, "Add the example library")).to_be_visible()
    assert KEY not in await stored(page, "sessionStorage")


async def test_a_run_that_lost_its_key_in_a_restart_goes_on(page, enter, serve, model):
    server = serve()
    await enter(server.url)
    await visit(page, "Settings")
    await enter_key(page)
    await visit(page, "New chat")
    lost = page.get_by_text("Reconnecting")
    with holding(model):
        run = await start(page, NORTHWIND)
        await expect(steps(run).first).to_contain_text("running")
        server.kill()
        await expect(lost).to_be_visible()

    async with page.expect_request(lambda request: "last-event-id" in request.headers):
        serve(server.port)
    await button(run, "Continue with my key").click()

    await expect(answer(run)).to_contain_text("Lisbon")
    await expect(lost).to_be_hidden()
    assert {call.key for call in model.calls} == {KEY}
