"""The review desk, on fictional contracts as PDFs."""

import io

import pytest
from playwright.async_api import expect
from reportlab.pdfgen.canvas import Canvas

from tests.browser.actions import USER, button, holding, sign_in, visit
from tests.browser.test_access import OVERHANG, VIOLATIONS
from tests.support.scripted_model import leaning

DAYS = {"arko": 90, "bolt": 45, "corvo": 30}
NOTICE = {"heading": "Notice", "question": "What is the notice period?", "type": "duration"}
FEE = {"heading": "Fee", "question": "What is the annual fee?", "type": "money"}


def contract(days):
    canvas = Canvas(file := io.BytesIO())
    for page in range(1, 7):
        lines = [f"Crate {page}-{n} is painted blue and stacked by the gate." for n in range(20)]
        if page == 4:
            lines[12] = f"The notice period is {days} days. The annual fee is €84,000."
            lines[14] = "After the first year, either side may leave on 14 days of warning."
        for number, line in enumerate(lines):
            canvas.drawString(72, 740 - 30 * number, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


@pytest.fixture
async def grid(page, host, open_user, model, axe):
    """Made from a sentence, and filled. Bolt's notice is the least sure of its cells."""
    user, read = open_user(USER), model.replies["Reading"]
    files = [(f"deals/{name}.pdf", contract(days)) for name, days in DAYS.items()]
    await user.library.upload(files, user.app.report)
    model.replies["Proposals"] = {"columns": [FEE, NOTICE]}
    model.replies["Reading"] = lambda call: leaning(read(call), The=0.99, unknown=0.01)
    model.replies["Affirmed"] = lambda call: leaning(
        {"answer": "yes"}, yes=(yes := 0.88 if '"45 days"' in call.prompt else 0.97), no=1 - yes
    )
    await page.add_init_script(axe)
    await sign_in(page, await host())
    await visit(page, "Grids")
    await button(page, "New grid").click()
    await button(page, "A folder of the library").click()
    await page.get_by_label("Folder", exact=True).select_option("deals")
    await page.get_by_label("Describe the review").fill("Fees and notice periods")
    await button(page, "Propose columns").click()
    await button(page.get_by_role("group", name="Column 2"), "Move up").click()
    await button(page, "Make the grid").click()
    await button(page, "Fill 6 cells").click()
    await expect(page.get_by_text("Done", exact=True)).to_be_visible()
    return page.get_by_role("region", name="Cells")


async def press(desk, key, then):
    await expect(desk.locator("[aria-busy=false]")).to_be_visible()
    await desk.page.keyboard.press(key)
    await expect(desk).to_contain_text(then)


async def test_cells_are_reviewed_beside_their_pdf_from_the_keyboard(page, grid):
    await button(page, "Review 6 cells").click()
    desk = page.get_by_role("dialog")
    await expect(desk.get_by_role("heading")).to_have_text("45 days")
    fourth = desk.get_by_role("group", name="Page 4")
    await expect(fourth.locator("mark")).to_be_in_viewport()
    line = await fourth.get_by_text("The notice period is 45 days").bounding_box()
    mark = await fourth.locator("mark").bounding_box()
    assert abs(mark["y"] - line["y"]) < 6 and mark["width"] < 0.7 * line["width"]
    for scheme, width in (("dark", 390), ("light", 1280)):
        await page.emulate_media(color_scheme=scheme)
        await page.set_viewport_size({"width": width, "height": 800})
        assert (await page.evaluate(VIOLATIONS), await page.evaluate(OVERHANG)) == ([], 0)

    await desk.get_by_label("Find in the document").fill("of warning")
    await expect(desk).to_contain_text("1 of 1 · Page 4")
    await fourth.get_by_text("After the first year").click(click_count=3)
    await expect(desk.get_by_label("The right answer")).to_have_value("14 days")
    await press(desk, "Enter", "5 left")
    await press(desk, "n", "4 left")
    await press(desk, "u", "5 left")
    await expect(desk.get_by_role("heading")).to_have_text("90 days")
    await press(desk, "r", "3 left")
    await press(desk, "f", "2 left")
    await press(desk, "s", "1 left")
    await press(desk, "c", "That was the last one")
    await page.keyboard.press("Enter")

    await button(grid, "14 days confirmed").click()
    await expect(desk.get_by_role("list", name="Evidence")).to_contain_text("14 days of warning")
    await page.keyboard.press("Escape")
    await button(grid, "About Notice").click()
    await expect(desk).to_contain_text(
        "2 cells reviewed. It was right on 1 of 2 before it saw them"
    )
    await desk.get_by_label("Guideline").fill("The later clause prevails.")
    await button(desk, "Save the guideline").click()
    await button(desk, "90 days 1").click()
    await expect(grid.get_by_role("rowheader")).to_have_count(1)
    await visit(page, "Memory")
    await expect(page.get_by_role("list", name="Memories")).to_contain_text("later clause prevails")


async def test_changes_stay_marked_and_a_second_tab_undoes_no_correction(page, grid, open_user):
    other = await page.context.new_page()
    await other.goto(page.url)
    await button(other, "30 days").click()
    await button(other, "Correct").click()
    await other.route("**/grids/*?since=*", lambda route: route.abort())
    await button(grid, "30 days").click()
    await button(page, "Not stated").click()
    await expect(page.get_by_text("You confirmed this")).to_be_visible()
    await page.keyboard.press("Escape")
    await other.get_by_label("The right answer").fill("1 day")
    await button(other, "Save").click()
    await expect(other.get_by_text("It was set to “Not stated”")).to_be_visible()
    await other.close()

    user = open_user(USER)
    await user.library.upload(
        [("deals/bolt.pdf", contract(60))], user.app.report, same_name="replace"
    )
    await expect(page.get_by_text("Out of date", exact=True)).to_be_visible()
    for _ in range(2):
        async with page.expect_response("**/fill"):
            await button(page, "Redo what has changed").click()
        await expect(page.get_by_text("1 value changed.")).to_be_visible()
        await expect(page.get_by_text("Done", exact=True)).to_be_visible()
    await button(page, "Mark as seen").click()
    await expect(button(grid, "60 days")).to_be_visible()


async def test_a_grid_is_set_up_confirmed_by_the_row_and_kept_as_a_playbook(page, grid):
    await page.get_by_label("Width of Notice").press("ArrowRight")
    await expect(page.get_by_label("Width of Notice")).to_have_attribute("aria-valuenow", "200")
    await page.get_by_label("Select row 1").check()
    await button(page, "Confirm 2 cells").click()
    await expect(button(page, "Review 4 cells")).to_be_visible()

    await button(page, "Set-up").click()
    await page.get_by_label("Name", exact=True).fill("Deals")
    for label, name, content in (
        ("More documents", "dunlin.pdf", contract(60)),
        ("Reviewed answers", "old.csv", b"name,Notice\nDunlin,2 months\n"),
    ):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        await page.get_by_label(label).set_input_files(file)
    await button(page, "Save").click()
    await expect(button(grid, "2 months confirmed")).to_be_visible()

    await button(page, "Save as a playbook").click()
    await button(page, "Columns").click()
    await button(page.get_by_role("group", name="Column 2"), "Retire").click()
    await button(page, "Save").click()
    await expect(grid.get_by_role("columnheader")).to_have_count(2)
    await expect(button(grid, "90 days confirmed")).to_be_visible()

    await page.get_by_role("link", name="All grids").click()
    await button(page, "Playbooks").click()
    async with page.expect_download() as download:
        await button(page, "With quotes").click()
    assert b"The notice period is 90 days" in (await (await download.value).path()).read_bytes()
    await page.keyboard.press("Escape")
    await button(page, "New grid").click()
    await page.get_by_label("Add a playbook").select_option(label="Deals")
    await expect(page.get_by_label("Heading").last).to_have_value("Fee")


async def test_a_correction_outlasts_the_filling_that_is_under_way(page, grid, model):
    await button(grid, "About Notice").click()
    with holding(model):
        await button(page, "Redo 3 unconfirmed cells").click()
        await button(grid, "Reading…").click()
        await button(page, "Not stated").click()
        await expect(page.get_by_text("You confirmed this")).to_be_visible()
        await page.keyboard.press("Escape")
    await expect(page.get_by_text("Done", exact=True)).to_be_visible()
    await expect(button(grid, "Not stated confirmed")).to_be_visible()
    await expect(button(grid, "45 days")).to_be_visible()


async def test_a_formula_with_years_becomes_a_column_for_each(page, grid):
    await button(page, "Columns").click()
    column = page.get_by_role("group", name="Column 2")
    await column.get_by_label("Question").fill("= [fees, {year}] as millions")
    await column.get_by_label("Years").fill("2030-2031")
    await button(page, "Save").click()
    for year in (2030, 2031):
        await expect(button(grid, f"About Fee {year}")).to_be_visible()
