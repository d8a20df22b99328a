import pytest
from playwright.async_api import expect

from tests.browser.actions import (
    FOR_EACH,
    HALDEN,
    NORTHWIND,
    answer,
    ask,
    button,
    holding,
    start,
    steps,
    task_box,
    visit,
)

VIOLATIONS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))
"""
OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


async def tour(page, model):
    """Shows every view and dialog in turn, and yields the name of each."""
    yield "welcome"
    await button(page, "All sources").click()
    await expect(page.get_by_role("checkbox").first).to_be_visible()
    yield "source picker"
    await page.keyboard.press("Escape")

    await ask(page, FOR_EACH)
    await ask(page, NORTHWIND)
    with holding(model):
        run = await start(page, HALDEN)
        await expect(steps(run).first).to_contain_text("running")
        yield "running"
    await expect(answer(run)).to_be_visible()
    yield "answered"

    if await button(run, "Plan").get_attribute("aria-expanded") == "false":  # On a phone.
        await button(run, "Plan").click()
    await task_box(page).fill("One task more than the quota")
    for name, opener in {
        "key": button(page, "Send"),
        "step": steps(run).first,
        "source": button(run, "Citation 1"),
        "memory": run.get_by_role("button", name="Pattern recalled"),
        "verdict": button(run, "Wrong"),
    }.items():
        await opener.click()
        await expect(page.get_by_role("dialog")).to_be_visible()
        await expect(page.get_by_role("status", name="Loading")).to_be_hidden()
        yield name
        await page.keyboard.press("Escape")

    for view in ("Library", "History", "Memory", "Insights", "Settings"):
        await visit(page, view)
        await expect(page.get_by_role("status", name="Loading")).to_have_count(0)
        yield view

    await page.get_by_role("switch", name="Pause learning").click()
    await button(page, "Erase…").click()
    yield "erase"
    await page.keyboard.press("Escape")
    await visit(page, "Memory")
    await page.get_by_text("Show as a table").click()
    await expect(page.get_by_text("Learning is paused.")).to_be_visible()
    yield "paused, with the curve as a table"
    await button(page, "Add a memory").click()
    yield "add a memory"

    await page.evaluate("localStorage.clear()")
    await page.reload()
    await expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    yield "sign in"


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 375)])
async def test_every_view_fits_and_passes_axe(page, enter, model, axe, monkeypatch, theme, width):
    monkeypatch.setenv("PLANLEARN_FREE_RUNS", "3")
    await page.set_viewport_size({"width": width, "height": 800})
    await page.emulate_media(color_scheme=theme)
    await page.add_init_script(axe)
    await enter()
    await expect(page.locator("html")).to_have_class(theme)

    async for view in tour(page, model):
        assert await page.evaluate(VIOLATIONS) == [], view
        assert await page.evaluate(OVERHANG) == 0, view


async def test_the_keyboard_is_enough(page, host):
    async def press_on(target):
        await expect(target).to_be_visible()
        for _ in range(60):
            if await target.evaluate("element => element === document.activeElement"):
                return await page.keyboard.press("Enter")
            await page.keyboard.press("Tab")
        return pytest.fail(f"Tab never reached {target}")

    await page.goto(await host())
    await expect(page.get_by_label("Your name")).to_be_focused()
    await page.keyboard.type("Keyboard user\n")
    await press_on(button(page, "Add the example library"))
    await press_on(button(page, NORTHWIND))
    await expect(answer(page)).to_contain_text("Lisbon")
    await expect(task_box(page)).to_be_focused()
    await page.keyboard.type("and for Halden Freight?\n")
    await expect(answer(page).last).to_contain_text("Hamburg")

    for opener, shown in (
        (page.get_by_role("button", name="Pattern learned"), "History"),
        (steps(page).first, "Ines Prado"),
        (button(page, "Citation 1").first, "Ines Prado"),
    ):
        await press_on(opener)
        await expect(page.get_by_role("dialog")).to_contain_text(shown)
        await page.keyboard.press("Escape")
        await expect(opener).to_be_focused()

    await press_on(page.get_by_role("link", name="Settings"))
    await press_on(button(page, "Dark"))
    await expect(page.locator("html")).to_have_class("dark")
