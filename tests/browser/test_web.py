from playwright.async_api import expect

from tests.browser.actions import answer, ask, button, last_run, sign_in
from tests.support.site import FEE


async def test_the_web_is_offered_then_switched_on_and_its_citations_link(page, host, site):
    await sign_in(page, await host())
    switch = page.get_by_role("switch", name="Web")
    await expect(switch).not_to_be_checked()
    run = await ask(page, FEE.format("Corvo"))
    assert site.requests == []

    await button(run, "Look on the web").click()
    await expect(answer(last_run(page))).to_contain_text("€58,200")
    await expect(last_run(page)).to_contain_text("search queries leave this machine")
    await expect(button(page, "Look on the web")).to_have_count(0)
    await button(last_run(page), "Citation 1").click()
    link = page.get_by_role("dialog").get_by_role("link", name="Open on 127.0.0.1")
    await expect(link).to_have_attribute("href", f"{site.url}/corvo")
    await page.keyboard.press("Escape")

    await expect(switch).not_to_be_checked()
    await switch.click()
    await page.reload()
    await expect(switch).to_be_checked()
    await expect(page.get_by_role("article")).to_have_count(2)
    await expect(page.get_by_text("Search queries leave this machine").last).to_be_visible()
    await expect(answer(await ask(page, FEE.format("Tarn")))).to_contain_text("€19,750")
