"""What `grids share` and `playbooks share` have in common."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from planlearn.cli.terminal import Terminal, table

if TYPE_CHECKING:
    from planlearn.domain.sharing import Grant, Shareable, Sharing

People = Annotated[list[str] | None, typer.Argument(metavar="[PERSON]...", show_default=False)]
Team = Annotated[bool, typer.Option("--team", help="With the whole team.")]
Role = Annotated[Literal["view", "review", "none"], typer.Option(help="`none` takes it back.")]


async def share_with(
    share: Callable[[str | None, "Grant | None"], Awaitable[object]],
    people: Sequence[str] | None,
    team: bool,
    role: Role,
) -> None:
    for person in [*(people or ()), *[None] * team]:
        await share(person, None if role == "none" else role)


def show_sharing(terminal: Terminal, sharing: "Sharing", opens: str) -> None:
    rows = [(one.person or "The whole team", one.role) for one in sharing.shares]
    listed = table(("Shared with", "To"), rows, empty="It is not shared.")
    terminal.result(sharing, [*listed, *[opens] * bool(rows)])


def named(name: str, thing: "Shareable") -> str:
    return f"{name} (from {thing.shared_by}, to {thing.role})" if thing.shared_by else name
