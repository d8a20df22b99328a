"""`planlearn playbooks`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import sharing
from planlearn.cli.command import command
from planlearn.cli.grids import Named as GridNamed
from planlearn.cli.terminal import Terminal, table
from planlearn.files import read_input

if TYPE_CHECKING:
    from planlearn.app import Workspace

playbooks = typer.Typer(help="Keep and pass on sets of columns.", no_args_is_help=True)

Named = Annotated[str, typer.Argument(metavar="NAME")]


@playbooks.command()
@command()
async def save(
    mine: "Workspace",
    terminal: Terminal,
    grid: GridNamed,
    name: Annotated[str | None, typer.Option(help="Without it, the grid's.")] = None,
) -> None:
    """Save a grid's columns, for `planlearn grid ROWS --playbook NAME`."""
    from planlearn.grids.grids import Grids
    from planlearn.grids.playbooks import Playbooks

    saved = await Playbooks(mine).save((await Grids(mine).find(grid)).id, name)
    terminal.result(saved, [f"Saved the playbook {saved.name}."])


@playbooks.command("list")
@command()
async def list_playbooks(mine: "Workspace", terminal: Terminal) -> None:
    """List the playbooks."""
    from planlearn.grids.playbooks import Playbooks

    found = await Playbooks(mine).all()
    rows = [
        (sharing.named(one.name, one), "; ".join(q.heading for q in one.questions)) for one in found
    ]
    none = "No playbooks yet. `planlearn playbooks save GRID` makes one."
    terminal.result(found, table(("Name", "Columns"), rows, empty=none))


@playbooks.command()
@command()
async def export(
    mine: "Workspace",
    terminal: Terminal,
    name: Named,
    file: Annotated[Path, typer.Argument(help="It ends in .json.")],
    no_quotes: Annotated[
        bool, typer.Option("--no-quotes", help="Leave out the reviewed answers and their quotes.")
    ] = False,
) -> None:
    """Write a playbook to a file, with what its questions have learned."""
    from planlearn.grids.playbooks import Playbooks

    await mine.outputs.check(file, ".json")
    made = await Playbooks(mine).export(name, quotes=not no_quotes)
    await mine.outputs.write(file, made.model_dump_json(indent=2))
    said = f"Wrote {file}. It holds: {made.holds}"
    terminal.result({"written": str(file), "holds": made.holds}, [said])


@playbooks.command("import")
@command()
async def import_playbook(
    mine: "Workspace", terminal: Terminal, file: Annotated[Path, typer.Argument(readable=False)]
) -> None:
    """Take in a playbook. Its questions learn from its reviews, beside your own."""
    from planlearn.grids.playbooks import MAX_BYTES, Playbooks

    saved = await Playbooks(mine).import_(read_input(file, MAX_BYTES))
    terminal.result(saved, [f"Imported the playbook {saved.name}."])


@playbooks.command()
@command()
async def share(
    mine: "Workspace",
    terminal: Terminal,
    name: Named,
    people: sharing.People = None,
    team: sharing.Team = False,
    role: sharing.Role = "review",
) -> None:
    """Share a playbook. With nobody named, say whom it is shared with."""
    from planlearn.grids.sharing import Shares

    await sharing.share_with(partial(Shares(mine).share_playbook, name), people, team, role)
    opens = "Their model is shown what you have confirmed for its questions, with quotes and notes."
    sharing.show_sharing(terminal, await Shares(mine).of_playbook(name), opens)


@playbooks.command()
@command()
async def join(
    mine: "Workspace",
    terminal: Terminal,
    name: Named,
    leave: Annotated[bool, typer.Option("--leave", help="End that.")] = False,
) -> None:
    """Learn from a shared playbook's reviews. If it is shared to review, yours teach it too."""
    from planlearn.grids.playbooks import Playbooks

    found = await Playbooks(mine).join(name, not leave)
    terminal.result(found, [f"{'Left' if leave else 'Joined'} the playbook {found.name}."])


@playbooks.command()
@command()
async def delete(mine: "Workspace", terminal: Terminal, name: Named) -> None:
    """Delete a playbook. What its questions have learned stays."""
    from planlearn.grids.playbooks import Playbooks

    await Playbooks(mine).delete(name)
    terminal.result({"deleted": name}, [f"Deleted the playbook {name}."])
