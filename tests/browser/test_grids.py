from urllib.parse import quote

from playwright.async_api import expect

from tests.browser.actions import USER, button, holding, sign_in, visit
from tests.browser.test_access import OVERHANG, VIOLATIONS
from tests.support.grid_client import GridClient

KNOWN = ["Northwind", "Halden Freight", "Brightwater Cloud"]
ROWS = "\n".join(["supplier", *KNOWN, *(f"Other{number}" for number in range(300))])


async def test_a_grid_is_built_tried_sorted_corrected_and_redone(page, enter, axe, model):
    await page.add_init_script(axe)
    await enter()
    await visit(page, "Grids")
    await button(page, "New grid").click()
    file = {"name": "review.csv", "mimeType": "text/csv", "buffer": ROWS.encode()}
    await page.get_by_label("Rows", exact=True).set_input_files(file)
    await page.get_by_label("Heading").fill("Notice")
    await page.get_by_label("Question").fill("What is the notice period for {vendor}?")
    await page.mouse.click(5, 5)
    await button(page, "Make the grid").click()
    await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("no column")
    await page.get_by_label("Question").fill("What is the notice period for {supplier}?")
    await button(page, "Make the grid").click()

    await button(page, "Try the first rows").click()
    await expect(button(page, "Fill 300 cells")).to_be_visible()
    await expect(page.get_by_text("The rest should take about")).to_be_visible()
    cells = page.get_by_role("region", name="Cells")
    names = cells.get_by_role("rowheader")
    await expect(cells.get_by_role("columnheader").last).to_contain_text("Duration")
    assert await names.count() < 100
    await cells.evaluate("(region) => region.scrollTo(0, region.scrollHeight)")
    await expect(names.last).to_have_text("Other299")
    await page.get_by_label("Find in the grid").fill("days")
    for order in (KNOWN, KNOWN[::-1]):  # As text, 120 days would come before 45.
        await button(cells, "Notice").click()
        await expect(names).to_have_text(order)
    for scheme in ("dark", "light"):
        await page.emulate_media(color_scheme=scheme)
        assert (await page.evaluate(VIOLATIONS), await page.evaluate(OVERHANG)) == ([], 0)

    await button(cells, "60 days").click()
    sheet = page.get_by_role("dialog")
    await expect(sheet.get_by_role("list", name="Evidence")).to_contain_text("contracts/halden.md")
    await expect(sheet).to_contain_text("Read: from 1 of 1 page · Confidence: 60%")
    await button(sheet, "Correct").click()
    await sheet.get_by_label("The right answer").fill("<b>61 days</b>")
    await button(sheet, "Save").click()
    await expect(sheet).to_contain_text("Corrected from: 60 days")
    await page.keyboard.press("Escape")
    await expect(page.get_by_text("Redo the 2 other cells")).to_be_visible()
    with holding(model):
        await button(page, "Redo the column").click()
        await button(page, "Stop").click()
        await expect(button(page, "Fill 302 cells")).to_be_visible()
    await page.get_by_label("Show", exact=True).select_option("Confirmed")
    await expect(cells.get_by_role("cell")).to_have_text(["<b>61 days</b>"])
    async with page.expect_download() as download:
        await button(page, "Download as XLSX").click()
    assert (await download.value).suggested_filename == "review.xlsx"

    await visit(page, "History")
    await expect(page.get_by_text("No runs yet")).to_be_visible()
    await button(page, "With grid cells").click()
    await expect(page.get_by_role("list", name="Runs")).to_contain_text("for Halden Freight?")


async def test_a_file_with_fewer_columns_adds_only_its_new_rows(page, host):
    async with GridClient(url := await host()) as client:
        client.headers["X-Planlearn-User"] = quote(USER)
        rows = {"columns": ["firm", "city"], "rows": [["Halden", "Oslo"]]}
        grid_id = await client.lay_out(questions=["Who runs {firm}?"], **rows)
    await sign_in(page, url)
    await page.goto(f"{url}/grids/?g={grid_id}")
    await button(page, "Set-up").click()
    file = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"Firm\nQuill\nHalden\n"}
    await page.get_by_label("More rows").set_input_files(file)
    await expect(page.get_by_text("2 rows.")).to_be_visible()
    await button(page, "Save").click()
    await expect(page.get_by_role("rowheader")).to_have_text(["Halden", "Quill"])
