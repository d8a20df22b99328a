"""What a user does in the dashboard, and where they look."""

from contextlib import contextmanager

from playwright.async_api import expect

from tests.support.plans import OFFICE, REST

NORTHWIND, HALDEN = OFFICE.format("Northwind"), OFFICE.format("Halden Freight")
NOTICE = "What is the notice period for Northwind?"
COMPARISON = "Which has the higher annual fee, Northwind or Halden Freight?"
FOR_EACH = "Which contracts renew automatically?"
REPORT = REST
USER = "Zoë Example"
KEY = "sk-not-a-real-key"


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def task_box(page):
    return page.get_by_role("textbox", name="Task")


def last_run(page):
    return page.get_by_role("article").last


def answer(run):
    return run.get_by_role("region", name="Answer")


def stages(run, state):
    return run.get_by_role("list", name="Stages").locator(f"[data-state={state}]")


def steps(run):
    return run.get_by_role("group", name="Plan graph").get_by_role("button")


def memories(page):
    return page.get_by_role("list", name="Memories").get_by_role("listitem")


def alert(page):
    return page.get_by_role("main").get_by_role("alert")


async def sign_in(page, url, name=USER):
    await page.goto(url)
    await page.get_by_label("Your name").fill(name)
    await button(page, "Continue").click()
    await expect(task_box(page)).to_be_visible()


async def visit(page, view):
    if on_phone := page.viewport_size["width"] < 1024:
        await page.get_by_role("button", name="Menu").click()
    await page.get_by_role("navigation", name="Main").get_by_role("link", name=view).click()
    title = "What do you want to find out?" if view == "New chat" else view
    await expect(page.get_by_role("heading", level=1)).to_have_text(title)
    if on_phone:
        await expect(page.get_by_role("dialog")).to_be_hidden()


async def upload(page, files):
    await pick_files(page, "Choose files", files)


async def pick_files(page, opener, files):
    """`files` are pairs of a name and bytes."""
    async with page.expect_file_chooser() as chooser:
        await button(page, opener).click()
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files]
    await (await chooser.value).set_files(payloads)


async def send(page, task):
    await task_box(page).fill(task)
    await button(page, "Send").click()


async def start(page, task):
    """Sends a task, and gives its run as soon as that is shown."""
    run = page.get_by_role("article").nth(await page.get_by_role("article").count())
    await send(page, task)
    await expect(run).to_be_visible()
    return run


async def ask(page, task):
    """Sends a task, and gives its run once that has ended."""
    run = await start(page, task)
    await expect(answer(run)).to_be_visible()
    return run


async def enter_key(scope):
    await scope.get_by_label("OpenAI API key").fill(KEY)
    await scope.get_by_label("OpenAI API key").press("Enter")


@contextmanager
def holding(model, call_name="Reading"):
    """Keeps runs from getting past the scripted model's calls of that name."""
    _, release = model.hold(lambda call: call.name == call_name)
    try:
        yield
    finally:
        release.set()
