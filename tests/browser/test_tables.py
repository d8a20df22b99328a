from playwright.async_api import expect

from tests.browser.actions import answer, ask, button, sign_in, upload, visit
from tests.browser.test_access import OVERHANG, VIOLATIONS
from tests.support.sheets import PAYMENTS


async def test_a_result_is_a_table_with_a_chart_and_cites_its_query(page, host, axe):
    await page.add_init_script(axe)
    await sign_in(page, await host())
    await visit(page, "Library")
    await upload(page, [(name, text.encode()) for name, text in PAYMENTS.items()])
    await expect(page.get_by_role("list", name="Sources")).to_contain_text("payments_2025_02.csv")
    await visit(page, "New chat")
    run = await ask(page, "Total amount by office")
    await expect(answer(run).get_by_role("columnheader")).to_have_text(["office", "total (EUR)"])
    await expect(answer(run).get_by_role("row", name="Lisbon")).to_contain_text("1,240.50")
    chart = answer(run).get_by_role("img", name="Bar chart of total (EUR) by office")
    widths = [(await bar.bounding_box())["width"] for bar in await chart.locator("rect").all()]
    assert round(widths[0] / widths[1]) == 2  # Hamburg has 2,474.75.

    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        assert (await page.evaluate(VIOLATIONS), await page.evaluate(OVERHANG)) == ([], 0)
    await button(run, "Citation 1").click()
    await expect(page.get_by_role("dialog")).to_contain_text("sum(amount) AS total FROM payments")
