"""`planlearn token`."""

from typing import Annotated

import typer

from planlearn.cli.command import command, workspace
from planlearn.cli.terminal import Terminal, table

token = typer.Typer(help="Create, list and revoke tokens for `serve --team`.", no_args_is_help=True)


@token.command()
@command()
async def create(
    terminal: Terminal,
    user: Annotated[str, typer.Argument(metavar="USER", help="Whom it signs in as.")],
) -> None:
    """Make a token. It is shown this once, since only its hash is stored."""
    async with workspace(terminal, user) as theirs:
        made = await theirs.app.tokens.create(user)
    terminal.say(f"Token {made.id} signs in as {user}. It cannot be shown again.")
    terminal.result(made, [made.token])


@token.command("list")
@command()
async def list_tokens(terminal: Terminal) -> None:
    """List the tokens that work, oldest first."""
    async with workspace(terminal, "default") as operator:
        found = await operator.app.tokens.listing()
    rows = [(one.id, f"{one.created_at.astimezone():%Y-%m-%d %H:%M}", one.user) for one in found]
    none = "No tokens yet. `planlearn token create USER` makes one."
    terminal.result(found, table(("Token", "Created", "User"), rows, empty=none))


@token.command()
@command()
async def revoke(
    terminal: Terminal,
    token_id: Annotated[str, typer.Argument(metavar="ID", help="As `token list` shows it.")],
) -> None:
    """End a token, with its dashboard sessions and open streams. Its user's data stays."""
    async with workspace(terminal, "default") as operator:
        gone = await operator.app.tokens.revoke(token_id)
    terminal.result({"revoked": gone.id}, [f"Revoked token {gone.id} of {gone.user}."])
