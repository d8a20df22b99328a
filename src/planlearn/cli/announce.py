"""What every command that starts runs says first: who gets the text, and how to go on later."""

from functools import partial
from typing import TYPE_CHECKING

from planlearn.cli.terminal import Terminal

if TYPE_CHECKING:
    from planlearn.app import App
    from planlearn.domain.run import Run
    from planlearn.progress import Notice, Progress


async def announce_models(
    app: "App",
    terminal: Terminal,
    *,
    web: bool = False,
    needs_price: bool = False,
    fills: bool = False,
    new_webhook: bool = False,
) -> None:
    """The first line of a run says who will read the text. What `fills` grids sends to webhooks."""
    from planlearn.models import chat
    from planlearn.store import watches

    leaving = _also_leaving(app, web=web)
    if new_webhook or (fills and await app.store.read(watches.any_webhook)):
        leaving.append("A grid that has a webhook sends it quotes")
    describe = partial(chat.describe, alone=not leaving)

    notices: list[Progress | Notice] = []
    models = await app.models(notices.append)
    line = f"Model: {describe(models.reader)}"
    if models.planner is not models.reader:
        # Only one statement about privacy may stand if any text leaves.
        reader = (
            describe(models.reader)
            if models.reader.host or not models.planner.host
            else models.reader.name
        )
        line = f"Model: {reader}, with plans and doubtful cells by {describe(models.planner)}"
    terminal.say(". ".join([line, *leaving]), style="dim")
    for notice in notices:
        terminal.report(notice)
    if needs_price:
        models.check_priced()
    for model in models.distinct:
        if not chat.is_priced(model):
            unknown = f"The price of {model.name} is not known, so no limit in dollars applies."
            terminal.say(unknown, style="dim")


def _also_leaving(app: "App", *, web: bool) -> list[str]:
    said = []
    if web:
        searched = ", ".join(app.web.searcher.names)
        said.append(f"The web is on: search queries leave this machine, for {searched}")
    if names := app.toolbox.names:
        said.append(f"Your tools get text too: {', '.join(names)}")
    return said


def resume_hint(run: "Run", user: str) -> str:
    as_user = "" if user == "default" else ", with the same --user"
    return f"Finished steps are kept. To go on: `planlearn runs resume {run.id}`{as_user}."
