"""`planlearn chat`."""

from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal


def chat(
    source: options.Sources = None,
    web: options.Web = None,
    no_memory: options.NoMemory = False,
    strategy: options.Strategy = "auto",
    review: options.Review = False,
    go_on: Annotated[
        bool, typer.Option("--continue", help="Go on from your latest conversation.")
    ] = False,
    model: options.Model = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Hold a conversation, with follow-ups and feedback. From a pipe, each line is a message."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.conversation import Conversation
        from planlearn.domain.run import RunOptions
        from planlearn.library.sync import existing_paths

        paths = existing_paths(source or [])
        async with workspace(terminal, user, model) as mine:
            settings = mine.app.settings
            wanted = RunOptions(
                memory=not no_memory,
                web=settings.web if web is None else web,
                strategy=strategy,
                attended=True,
                review=review,
            )
            await announce_models(mine.app, terminal, web=wanted.web)
            conversation = Conversation(mine, terminal, paths, wanted)
            if go_on:
                await conversation.take_up_latest()
            await conversation.hold()
        terminal.result(conversation.runs, [])

    run_command(work, as_json=as_json)
