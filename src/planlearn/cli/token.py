"""`planlearn token`."""

from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal

token = typer.Typer(help="Create, list and revoke tokens for `serve --team`.", no_args_is_help=True)


@token.command()
def create(
    user: Annotated[str, typer.Argument(metavar="USER", help="Whom it signs in as.")],
    as_json: options.Json = False,
) -> None:
    """Make a token. It is shown this once, since only its hash is stored."""

    async def work(terminal: "Terminal") -> None:
        async with workspace(terminal, user) as theirs:
            made = await theirs.app.tokens.create(user)
        terminal.say(f"Token {made.id} signs in as {user}. It cannot be shown again.")
        terminal.result(made, [made.token])

    run_command(work, as_json=as_json)


@token.command("list")
def list_tokens(as_json: options.Json = False) -> None:
    """List the tokens that work, oldest first."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.terminal import table

        async with workspace(terminal, "default") as operator:
            found = await operator.app.tokens.listing()
        rows = [
            (one.id, f"{one.created_at.astimezone():%Y-%m-%d %H:%M}", one.user) for one in found
        ]
        none = "No tokens yet. `planlearn token create USER` makes one."
        terminal.result(found, table(("Token", "Created", "User"), rows, empty=none))

    run_command(work, as_json=as_json)


@token.command()
def revoke(
    token_id: Annotated[str, typer.Argument(metavar="ID", help="As `token list` shows it.")],
    as_json: options.Json = False,
) -> None:
    """End a token, with its dashboard sessions and open streams. Its user's data stays."""

    async def work(terminal: "Terminal") -> None:
        async with workspace(terminal, "default") as operator:
            gone = await operator.app.tokens.revoke(token_id)
        terminal.result({"revoked": gone.id}, [f"Revoked token {gone.id} of {gone.user}."])

    run_command(work, as_json=as_json)
