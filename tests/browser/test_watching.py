import re
from urllib.parse import quote

from playwright.async_api import expect

from tests.browser.actions import USER, button, visit
from tests.browser.test_access import OVERHANG, VIOLATIONS
from tests.grids.test_watching import HOOK, NOTICE, contract
from tests.support.http import Client
from tests.support.site import Reply


async def test_a_grid_is_watched_and_its_insight_has_both_quotes(site, page, enter, axe):
    site.pages[HOOK] = Reply()
    await page.add_init_script(axe)
    async with Client(await enter()) as client:
        client.headers["X-Planlearn-User"] = quote(USER)

        async def upload(text):
            sent = {"files": {"files": ("in/Arko.md", text)}, "data": {"same_name": "replace"}}
            await client.post("/api/v1/sources", **sent)

        await upload(contract(90))
        asked = [NOTICE, "Ends | When does it end?", "type: date"]
        await client.post("/api/v1/grids", json={"name": "In", "folder": "in", "questions": asked})
        await visit(page, "Grids")
        await page.get_by_role("link", name="1 row").click()
        await button(page, "Cap and webhook").click()
        await page.get_by_label("Webhook").fill(site.url + HOOK)
        await button(page, "Save").click()
        await expect(page.get_by_label("Signing secret")).to_have_value(re.compile("whsec_"))
        await button(page, "Done").click()
        await page.get_by_role("switch", name="Watch").click()
        await expect(button(page, "90 days")).to_be_visible()
        await expect(page.get_by_text("Done", exact=True)).to_be_visible()
        await upload(contract(30, ", <b>or less</b>"))
        await expect(page.get_by_role("button", name="30 days")).to_be_visible()
    assert (await page.evaluate(VIOLATIONS), HOOK in await page.content()) == ([], False)
    async with page.expect_download() as download:
        await button(page, "Download as ICS").click()
    assert (await download.value).suggested_filename == "In.ics"

    await visit(page, "Insights")
    await expect(page.get_by_role("blockquote")).to_have_text(
        ["The notice period is 90 days.", "The notice period is 30 days, <b>or less</b>."]
    )
    assert (await page.evaluate(VIOLATIONS), await page.evaluate(OVERHANG)) == ([], 0)
