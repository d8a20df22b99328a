"""The `page` fixture fails these on any console error, CSP violation or request to another host."""

from playwright.async_api import expect

from tests.browser.actions import answer, ask, button, sign_in, steps, upload, visit

MARKUP = '<img src="/planted.png"> ![x](/planted.png) <b>bold</b>'
SOURCE = f"The annual fee for Northwind is €84,000 {MARKUP} as before."


async def test_markup_in_names_sources_and_tasks_stays_text(page, host):
    async def expect_only_text(scope):
        await expect(scope).to_contain_text("<b>bold")
        await expect(page.locator("b, img[src*=planted]")).to_have_count(0)

    await sign_in(page, await host(), MARKUP)
    await expect_only_text(page.get_by_role("complementary"))

    await visit(page, "Library")
    await upload(page, [("<b>bold.txt", SOURCE.encode())])
    await expect_only_text(page.get_by_role("list", name="Sources"))

    await visit(page, "New chat")
    run = await ask(page, f"What is the {MARKUP} annual fee for Northwind?")
    await expect_only_text(run.get_by_role("heading"))
    await expect_only_text(answer(run))
    for opener in (button(run, "Citation 1"), steps(run).first):
        await opener.click()
        await expect_only_text(page.get_by_role("dialog"))
        await page.keyboard.press("Escape")

    await button(run, "Note").click()
    await page.get_by_role("dialog").get_by_label("Note").fill(MARKUP)
    await button(page.get_by_role("dialog"), "Right").click()
    await button(page, "Mark as right").click()
    await run.get_by_role("button", name="Lesson learned").click()
    await expect_only_text(page.get_by_role("dialog"))
    await page.keyboard.press("Escape")

    for view in ("History", "Memory", "Insights"):
        await visit(page, view)
        await expect_only_text(page.get_by_role("main"))
