from urllib.parse import quote

from playwright.async_api import expect

from tests.browser.actions import (
    HALDEN,
    NORTHWIND,
    USER,
    alert,
    answer,
    ask,
    button,
    memories,
    sign_in,
    upload,
    visit,
)

EMPTY_STATES = {
    "Library": "The library is empty",
    "History": "No runs yet",
    "Memory": "Nothing learned yet",
    "Insights": "No insights yet",
}
SET_HIDDEN = """(value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""
DROPPED_FILE = """() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["The ferry leaves at noon."], "ferry.txt"));
    return transfer;
}"""


async def test_views_are_empty_then_loading_then_failed_then_mended(page, host):
    await sign_in(page, await host())
    for view, title in EMPTY_STATES.items():
        await visit(page, view)
        await expect(page.get_by_role("heading", name=title)).to_be_visible()

    requests = []
    await page.route("**/api/v1/memories?*", lambda route: requests.append(route))
    await page.reload()
    async with page.expect_request("**/api/v1/memories?*"):
        await visit(page, "Memory")
    await expect(page.get_by_role("status", name="Loading").last).to_be_visible()

    await requests[-1].fulfill(status=503, json={"detail": "The disk is full."})
    await expect(alert(page)).to_contain_text("The disk is full.")

    await page.unroute_all(behavior="ignoreErrors")
    await button(page, "Try again").click()
    await expect(page.get_by_role("heading", name=EMPTY_STATES["Memory"])).to_be_visible()


async def test_files_are_dropped_picked_skipped_and_removed(page, host):
    await sign_in(page, await host())
    await visit(page, "Library")
    sources = page.get_by_role("list", name="Sources").get_by_role("listitem")

    dropped = {"dataTransfer": await page.evaluate_handle(DROPPED_FILE)}
    await page.get_by_role("group", name="Upload").dispatch_event("drop", dropped)
    await expect(sources).to_contain_text(["ferry.txt"])

    more_than_one_request = [(f"note-{n}.txt", f"Note {n}.".encode()) for n in range(200)]
    await upload(page, [*more_than_one_request, ("broken.pdf", b"not a PDF")])
    await expect(alert(page)).to_contain_text("Added 200 files.")
    await expect(alert(page)).to_contain_text("Skipped broken.pdf: ")

    await page.get_by_label("Find a source").fill("ferry")
    await button(page, "Remove ferry.txt").click()
    await button(page.get_by_role("alertdialog"), "Remove").click()
    await expect(sources).to_have_text(["No source matches."])


async def test_what_was_learned_is_announced_judged_pinned_and_forgotten(page, enter):
    await enter()
    insights_link = page.get_by_role("link", name="Insights")
    async with page.expect_event(
        "requestfailed", lambda request: "/insights/events" in request.url
    ):
        await page.evaluate(SET_HIDDEN, True)
    await page.evaluate(SET_HIDDEN, False)

    await ask(page, NORTHWIND)
    run = await ask(page, HALDEN)
    await expect(insights_link).to_contain_text("2 unread")

    await button(run, "Right").click()
    await expect(button(run, "Right")).to_have_attribute("aria-pressed", "true")
    await button(run, "Wrong").click()
    await button(page, "Mark as wrong").click()
    await expect(answer(run)).to_contain_text("Marked wrong")
    await expect(insights_link).to_contain_text("4 unread")

    await visit(page, "Insights")
    await button(page, "Acknowledge").first.click()
    await expect(insights_link).to_contain_text("3 unread")

    await visit(page, "Memory")
    pattern = memories(page).filter(has_text="Pattern")
    await expect(pattern).to_contain_text("1 use · 1 win · 1 loss")
    await expect(pattern).to_contain_text("You marked 1 of its answers wrong")
    for status in ("Pinned", "Retired"):
        await pattern.get_by_role("button", name="Pin ").click()
        await expect(pattern).to_contain_text(status)
    await pattern.get_by_role("button", name="Forget").click()
    await button(page.get_by_role("alertdialog"), "Forget").click()
    await button(page, "Patterns").click()
    await expect(page.get_by_role("heading", name="No patterns yet")).to_be_visible()


async def test_history_is_paged_and_searched(page, enter):
    url = await enter()
    await ask(page, NORTHWIND)
    caller = {"X-Planlearn-User": quote(USER)}
    for _ in range(20):
        runs = f"{url}/api/v1/runs"
        run = await (await page.request.post(runs, headers=caller, data={"task": "hi"})).json()
        await page.request.get(f"{runs}/{run['id']}/events", headers=caller)

    await visit(page, "History")
    rows = page.get_by_role("list", name="Runs").get_by_role("link")
    await expect(rows).to_have_count(20)
    await button(page, "Older").click()
    await expect(rows).to_have_count(1)
    await rows.click()
    await expect(answer(page)).to_be_visible()
    await page.go_back()
    await expect(page.get_by_text("Page 2")).to_be_visible()
    await button(page, "Newer").click()
    await expect(rows).to_have_count(20)

    await page.get_by_label("Search tasks and answers").fill("lisbon")
    await expect(rows).to_contain_text(["Score 100%"])
    await expect(rows).to_have_count(1)
    await rows.click()
    await expect(answer(page)).to_contain_text("Lisbon")


async def test_a_folder_is_uploaded_without_its_hidden_files(page, host, folder):
    notes = folder({"ferry/times.txt": "It leaves at nine.", ".private/key.txt": "Under the mat."})
    await sign_in(page, await host())
    await visit(page, "Library")
    async with page.expect_file_chooser() as chooser:
        await button(page, "Choose a folder").click()
    await (await chooser.value).set_files(notes)
    await expect(alert(page)).to_have_text("Added 1 file.")
    await expect(page.get_by_role("list", name="Sources")).to_contain_text("docs/ferry/times.txt")
