import json
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from tests.browser.actions import (
    HALDEN,
    NORTHWIND,
    REPORT,
    answer,
    ask,
    button,
    memories,
    pick_files,
    sign_in,
    visit,
)


async def import_lines(page, *rows):
    await pick_files(page, "Import", [("memory.jsonl", "\n".join(map(json.dumps, rows)).encode())])


async def test_memories_are_added_edited_found_and_moved(page, host):
    await sign_in(page, await host())
    await visit(page, "Memory")
    dialog = page.get_by_role("dialog")

    for text, kind in (("Our carrier is Lumo.", "Let the model decide"), ("Read more.", "Lesson")):
        await button(page, "Add a memory").click()
        await dialog.get_by_label("What to remember").fill(text)
        await dialog.get_by_label("Kind").select_option(label=kind)
        await dialog.get_by_label("Expires").select_option(label="In 7 days")
        await button(dialog, "Remember").click()
        await expect(memories(page).first).to_contain_text(text)
    await expect(memories(page)).to_contain_text(["Lesson", "Fact"])
    await button(page, "Facts").click()
    await expect(memories(page)).to_have_count(1)
    await expect(memories(page)).to_contain_text("Expires in 7 days")

    await button(page, "Edit Our carrier is Lumo.").click()
    await dialog.get_by_label("Text").fill("Our carrier is Brisa.")
    await dialog.get_by_label("Expires").select_option(label="Never")
    await button(dialog, "Save").click()
    await button(page, "Details of Our carrier is Brisa.").click()
    await expect(dialog.get_by_role("list", name="History")).to_contain_text("Our carrier is Lumo.")
    await page.keyboard.press("Escape")
    await expect(memories(page)).not_to_contain_text("Expires")

    await button(page, "All").click()
    await expect(memories(page)).to_have_count(2)
    await page.get_by_role("searchbox").fill("carrier")
    await expect(memories(page)).to_have_count(1)
    await page.get_by_role("searchbox").clear()

    async with page.expect_download() as download:
        await button(page, "Export").click()
    lines = (await (await download.value).path()).read_text("utf-8").splitlines()
    await import_lines(page, {"kind": "rumour"})
    await expect(page.get_by_text("Line 1 is not a memory")).to_be_visible()
    long_ago = (datetime.now(UTC) - timedelta(days=180)).isoformat()
    older = [
        {"kind": "fact", "text": f"Bay {n} is dry.", "created_at": long_ago} for n in range(19)
    ]
    await import_lines(page, *map(json.loads, lines), *older)
    await expect(page.get_by_text("Imported 19 memories. You already had 2.")).to_be_visible()

    await expect(memories(page)).to_have_count(20)
    await button(page, "Next").click()
    await expect(memories(page)).to_have_count(1)
    await expect(memories(page)).to_contain_text("Strength 50%")


async def test_runs_show_what_they_were_told_and_what_a_note_taught(page, enter):
    await enter()
    dialog = page.get_by_role("dialog")

    run = await ask(page, "Remember that our carrier is Halden Freight.")
    await expect(run.get_by_role("button", name="Fact learned")).to_be_visible()
    await expect(run.get_by_role("list", name="Stages")).to_have_count(0)

    run = await ask(page, "Which office does the account owner for our carrier work in?")
    await expect(answer(run)).to_contain_text("Hamburg")
    await run.get_by_role("button", name="Fact recalled").click()
    await dialog.get_by_role("button", name="Forget").click()
    await button(page.get_by_role("alertdialog"), "Forget").click()
    await expect(run).to_contain_text("has since been forgotten")
    await expect(page.get_by_role("article").first).to_contain_text("[forgotten]")

    taught = run.get_by_role("region", name="Your feedback").get_by_role("button")
    for note, kind in (("Name the person too.", "Lesson"), ("Always cover testing.", "Preference")):
        await button(run, "Note").click()
        await dialog.get_by_label("Note").fill(note)
        await button(dialog, "Right").click()
        await button(dialog, "Mark as right").click()
        await expect(taught).to_have_text([f"{kind} learned {note} Not used yet"])

    await visit(page, "New chat")
    run = await ask(page, REPORT)
    await expect(run).to_contain_text("Planned with help from memory")
    await run.get_by_role("button", name="Preference recalled").click()
    await button(dialog, "Open the run that taught it").click()
    await expect(page.get_by_role("region", name="Your feedback")).to_be_visible()


async def test_the_curve_follows_replays(page, enter):
    await enter()
    for name in ("Northwind", "Halden Freight", "Quillon Print", "Brightwater", "Northwind"):
        run = await ask(page, f"What is the annual fee for {name}?")
    await button(run, "Right").click()

    await visit(page, "Memory")
    curve = page.get_by_role("region", name="Your learning curve")
    await expect(curve).to_contain_text("You judged 1 of 5 runs.")
    await expect(curve).to_contain_text("Estimate 4 replays saved about")
    await expect(curve.get_by_role("figure").last).to_contain_text("100% in runs 3–5 50% in runs 1")
    await expect(curve.get_by_role("figure").first).to_contain_text("100% in runs 3–5 – in runs 1")
    await curve.get_by_text("Show as a table").press("Enter")
    await expect(curve.get_by_role("row").nth(1).get_by_role("cell").nth(3)).to_have_text("0%")

    dialog = page.get_by_role("dialog")
    await page.get_by_role("button", name="Edit What is the annual fee").click()
    await dialog.get_by_label("Wording").fill("What do we pay?")
    await button(dialog, "Save").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("a task with {name} in it")
    await expect(dialog.get_by_label("Wording")).to_have_value("What do we pay?")


async def test_learning_is_paused_runs_are_deleted_and_all_is_erased(page, enter):
    await enter()
    confirmation = page.get_by_role("alertdialog")
    await ask(page, NORTHWIND)
    await button(await ask(page, HALDEN), f"Delete {HALDEN}").click()
    await button(confirmation, "Delete").click()
    await expect(page.get_by_role("article")).to_have_count(1)

    await visit(page, "Settings")
    await page.get_by_role("switch", name="Pause learning").click()
    await button(page, "Change how long runs are kept").click()
    await page.get_by_label("Keep runs").select_option("30")
    await button(page.get_by_role("dialog"), "Save").click()
    await expect(page.get_by_text("Runs are kept for 30 days")).to_be_visible()

    await visit(page, "History")
    await button(page, f"Delete {NORTHWIND}").click()
    await button(confirmation, "Delete").click()
    await expect(page.get_by_role("heading", name="No runs yet")).to_be_visible()

    await visit(page, "Memory")
    await expect(memories(page)).to_have_count(1)
    await button(page, "Resume learning").click()
    await expect(page.get_by_text("Learning is paused.")).to_be_hidden()

    for library, left in ((False, "contracts/northwind.md"), (True, "The library is empty")):
        await visit(page, "Settings")
        await button(page, "Erase…").click()
        await confirmation.get_by_label("Also erase the library").set_checked(library)
        await expect(button(confirmation, "Erase everything")).to_be_disabled()
        await confirmation.get_by_label("to confirm").fill("erase")
        await button(confirmation, "Erase everything").click()
        await visit(page, "Library")
        await expect(page.get_by_role("main")).to_contain_text(left)
        await visit(page, "Memory")
        await expect(page.get_by_role("heading", name="Nothing learned yet")).to_be_visible()
