from playwright.async_api import expect

from tests.browser.actions import answer, ask, button, last_run, sign_in, task_box, upload, visit
from tests.browser.test_access import OVERHANG, VIOLATIONS

FILES = [
    ("corvo.md", "# Corvo\nThe annual fee is €84,000.".encode()),
    ("tarn.md", "# Tarn\nThe annual fee is €19,750.".encode()),
]


async def test_a_comparison_is_a_table_and_a_draft_gets_its_verdicts(page, host, axe, model):
    await page.add_init_script(axe)
    await sign_in(page, await host())
    await visit(page, "Library")
    await upload(page, FILES)
    await expect(page.get_by_role("list", name="Sources")).to_contain_text("tarn.md")
    await visit(page, "New chat")
    table = answer(await ask(page, "Compare Corvo and Tarn")).get_by_role("table")
    await expect(table.get_by_role("columnheader")).to_have_text(["Corvo", "Tarn"])
    await expect(table.get_by_role("row", name="annual fee")).to_contain_text("€19,750")

    model.replies["Truth"] = lambda call: {"answer": "false" if "free" in call.prompt else "true"}
    await page.get_by_role("switch", name="Verify").click()
    await task_box(page).fill("Corvo costs €84,000. Tarn is free. Tarn costs €5.")
    await button(page, "Send").click()
    checked = answer(last_run(page))
    await expect(checked).to_contain_text("1 supported, 1 contradicted, 1 not found.")
    await expect(checked.get_by_role("listitem").nth(1)).to_contain_text("free.contradicted")
    await expect(checked.get_by_role("list", name="Citations")).to_contain_text("tarn.md")
    assert (await page.evaluate(VIOLATIONS), await page.evaluate(OVERHANG)) == ([], 0)
