from playwright.async_api import expect

from tests.browser.actions import answer, ask, button, memories, steps, visit
from tests.support.plans import fee, written


async def test_picking_a_strategy_reading_its_branches_and_practising(
    page, enter, model, monkeypatch
):
    monkeypatch.setenv("PLANLEARN_PROFILE", "large")
    model.replies["WrittenPlan"] = [written(fee("Globex")), written(fee("Quillon"))]
    await enter()
    await button(page, "Strategy: Auto").click()
    await page.get_by_role("radio", name="Candidates").check()
    await page.keyboard.press("Escape")
    run = await ask(page, "What does our carrier charge?")
    dropped, kept = await run.get_by_role("list", name="Branches tried").get_by_role("button").all()
    await expect(dropped).to_contain_text("Dropped: “What is the annual fee for Globex?” No source")
    await expect(kept).to_contain_text("Kept")
    await dropped.click()
    await expect(steps(run)).to_contain_text("Globex")

    await button(run, "Wrong").click()
    await page.get_by_label("The right answer").fill("€126,500")
    await button(page, "Mark as wrong").click()
    await expect(answer(run)).to_contain_text("The right answer: €126,500")
    model.replies["WrittenPlan"] = written(fee("Halden"))
    await visit(page, "Memory")
    await button(page, "Practice").click()
    await button(page, "Practise 1 task").click()
    await expect(page.get_by_role("list", name="Practised")).to_contain_text("Learned a plan")
    await page.keyboard.press("Escape")
    await expect(memories(page).first).to_contain_text("What does our carrier charge?")
