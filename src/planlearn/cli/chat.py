"""`planlearn chat`."""

from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.announce import announce_models
from planlearn.cli.command import command
from planlearn.cli.terminal import Terminal

if TYPE_CHECKING:
    from planlearn.app import Workspace


@command(model=True)
async def chat(
    mine: "Workspace",
    terminal: Terminal,
    source: options.Sources = None,
    web: options.Web = None,
    no_memory: options.NoMemory = False,
    strategy: options.Strategy = "auto",
    review: options.Review = False,
    go_on: Annotated[
        bool, typer.Option("--continue", help="Go on from your latest conversation.")
    ] = False,
) -> None:
    """Hold a conversation, with follow-ups and feedback. From a pipe, each line is a message."""
    from planlearn.cli.conversation import Conversation
    from planlearn.domain.run import RunOptions
    from planlearn.library.sync import existing_paths

    paths = existing_paths(source or [])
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
