import os

import pytest
from playwright.async_api import expect

from tests.browser.actions import answer, button, start
from tests.support.cluster import Node


@pytest.fixture
def restart(tmp_path, home):
    """Kills the server, if there is one, and starts another at its address. Gives that."""
    servers, port = [], "0"

    async def restart_():
        nonlocal port
        for server in servers:
            server.kill()
        folder = tmp_path / f"server-{len(servers)}"
        servers.append(Node(folder, dict(os.environ), "serve", "--port", port, home=home))
        url = await servers[-1].says(r"http://\S+")
        port = url.rpartition(":")[2]
        return url

    yield restart_
    for server in servers:
        server.kill()


async def test_a_question_an_edit_and_a_denial_each_survive_a_restart(page, enter, restart, home):
    await enter(await restart())
    await page.get_by_role("switch", name="Review").click()
    run = await start(page, "What is the annual fee for that supplier? Save it to fee.md")
    waiting = run.get_by_role("region", name="Waiting for you")

    await expect(waiting).to_contain_text("Who or what do you mean by “that supplier”?")
    await restart()
    await waiting.get_by_label("Your answer").fill("Halden Freight")
    await button(waiting, "Answer").click()

    await expect(waiting).to_contain_text("What is the annual fee for Halden Freight?")
    await restart()
    await page.reload()
    await button(waiting, "Edit").click()
    step = waiting.get_by_role("group", name="Step s1")
    await step.get_by_label("question").fill("Who is the account owner for {s9}?")
    await step.get_by_label("expects").fill("name")
    await button(waiting, "Run my plan").click()
    await expect(waiting.get_by_role("alert")).to_contain_text("not an earlier step")
    await step.get_by_label("question").fill("Who is the account owner for Halden Freight?")
    await button(waiting, "Run my plan").click()

    await expect(waiting).to_contain_text("Call write_file")
    await expect(waiting.get_by_role("definition").first).to_have_text("fee.md")
    await expect(waiting.get_by_role("definition").last).to_contain_text("Tomas Brandt")
    await restart()
    await button(waiting, "Deny").click()

    await expect(answer(run)).to_contain_text("Tomas Brandt")
    await expect(answer(run)).to_contain_text("fee.md was not written")
    await expect(run).to_contain_text("With the plan that you wrote")
    await expect(button(run, "Download fee.md")).to_have_count(0)
    assert not (home / "output").exists()
