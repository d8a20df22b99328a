import asyncio

from playwright.async_api import expect

from tests.browser.actions import USER, alert, answer, ask, button, start, upload, visit
from tests.browser.test_access import VIOLATIONS
from tests.server.team import serving
from tests.server.test_sharing import DEALS, FEE, filled


async def present(page, token):
    await page.get_by_label("Your token").fill(token)
    await button(page, "Continue").click()


async def test_a_token_signs_in_until_sign_out_or_until_it_is_revoked(page, open_user, home):
    app = open_user(team=True).app
    made = await app.tokens.create(USER)
    await app.shared.library.upload(
        [("handbook.md", b"The notice period for Corvo is 45 days.")], app.report
    )
    asking = page.get_by_label("Your token")
    async with serving(app) as team:
        await page.goto(team.url)
        await present(page, "pl_wrong")
        await expect(alert(page)).to_have_text("That token is wrong, or it was revoked.")

        await present(page, f" {made.token} ")
        await expect(page.get_by_text("Text is sent to 127.0.0.1:")).to_be_visible()
        run = await ask(page, "What is the notice period for Corvo?")
        await expect(answer(run)).to_contain_text("45 days")
        run = await start(page, "Save that to notice.md")
        await button(run, "Approve").click()
        async with page.expect_download() as download:
            await button(run, "Download notice.md").click()
        [written] = (home / "output").rglob("notice.md")
        assert (await (await download.value).path()).read_bytes() == written.read_bytes()
        await page.get_by_role("switch", name="Web").click()
        await expect(page.get_by_text("Search queries leave your team’s server")).to_be_visible()

        await visit(page, "Library")
        await upload(page, [("mine.md", b"A note of my own.")])
        await expect(page.get_by_role("button", name="Remove mine.md")).to_be_visible()
        shared = page.get_by_role("listitem").filter(has_text="handbook.md")
        await expect(shared).to_contain_text("read-only")
        await expect(shared.get_by_role("button")).to_have_count(0)
        readable = "JSON.stringify([document.cookie, {...localStorage}, {...sessionStorage}])"
        assert "pl_" not in await page.evaluate(readable)

        other_tab = await page.context.new_page()
        await other_tab.goto(team.url)
        await button(other_tab, "Sign out").click()
        await asyncio.gather(
            *(expect(tab.get_by_label("Your token")).to_be_visible() for tab in (page, other_tab))
        )
        assert await page.context.cookies() == []
        await other_tab.close()

        await present(page, made.token)
        await expect(button(page, "Sign out")).to_be_visible()
        await app.tokens.revoke(made.id)
        await expect(asking).to_be_visible()


async def test_a_grid_is_shared_reviewed_by_two_and_taken_back(page, open_user, axe):
    app = open_user(team=True).app
    bob = await page.context.browser.new_page(reduced_motion="reduce")
    await page.add_init_script(axe)
    async with serving(app) as team:
        ann = await team.member("ann")
        path, grid = await filled(ann, DEALS, folder="deals", questions=[FEE])
        await page.goto(f"{team.url}/grids/?g={grid['id']}")
        await present(page, (await app.tokens.create("ann")).token)
        await button(page, "Share").click()
        await page.get_by_label("Person").fill("bob")
        await button(page, "Add").click()
        await expect(page.get_by_role("dialog")).to_contain_text("open the 2 documents")
        await expect(button(page, "Stop sharing with bob")).to_be_visible()
        assert await page.evaluate(VIOLATIONS) == []
        await page.keyboard.press("Escape")
        await page.get_by_label("Select row 2").check()
        await page.get_by_label("Assign to").select_option(label="bob")

        await bob.goto(page.url)
        await present(bob, (await app.tokens.create("bob")).token)
        await button(bob, "Only mine").click()
        await button(bob, "Review 1 cell").click()
        await expect(bob.locator("mark")).to_have_text("The annual fee is €58,200.")
        await ann.put(f"{path}/cells/1/0", json={"text": "€1", "note": "By letter."})
        await expect(bob.get_by_role("list", name="History")).to_contain_text("By letter.")
        for outcome in ("It was set to “€1” by ann", "That was the last one"):
            await expect(bob.locator("[role=dialog] > [aria-busy=false]")).to_be_visible()
            await button(bob, "Not stated").click()
            await expect(bob.get_by_text(outcome)).to_be_visible()

        await button(page, "Share").click()
        await button(page, "Stop sharing with bob").click()
        await expect(bob.get_by_text("This grid is not here")).to_be_visible()
        assert "€84,000" not in await bob.content()
        await bob.close()
