"""`planlearn playbooks`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planlearn.cli import options
from planlearn.cli.command import run_command, workspace
from planlearn.cli.grids import Named as GridNamed
from planlearn.files import read_input

if TYPE_CHECKING:
    from planlearn.cli.terminal import Terminal

playbooks = typer.Typer(help="Keep and pass on sets of columns.", no_args_is_help=True)

Named = Annotated[str, typer.Argument(metavar="NAME")]


@playbooks.command()
def save(
    grid: GridNamed,
    name: Annotated[str | None, typer.Option(help="Without it, the grid's.")] = None,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Save a grid's columns, for `planlearn grid ROWS --playbook NAME`."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.grids.grids import Grids
        from planlearn.grids.playbooks import Playbooks

        async with workspace(terminal, user) as mine:
            saved = await Playbooks(mine).save((await Grids(mine).find(grid)).id, name)
        terminal.result(saved, [f"Saved the playbook {saved.name}."])

    run_command(work, as_json=as_json)


@playbooks.command("list")
def list_playbooks(user: options.User = "default", as_json: options.Json = False) -> None:
    """List the playbooks."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.cli.terminal import table
        from planlearn.grids.playbooks import Playbooks

        async with workspace(terminal, user) as mine:
            found = await Playbooks(mine).all()
        rows = [(one.name, "; ".join(q.heading for q in one.questions)) for one in found]
        none = "No playbooks yet. `planlearn playbooks save GRID` makes one."
        terminal.result(found, table(("Name", "Columns"), rows, empty=none))

    run_command(work, as_json=as_json)


@playbooks.command()
def export(
    name: Named,
    file: Annotated[Path, typer.Argument(help="It ends in .json.")],
    no_quotes: Annotated[
        bool, typer.Option("--no-quotes", help="Leave out the reviewed answers and their quotes.")
    ] = False,
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Write a playbook to a file, with what its questions have learned."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.grids.playbooks import Playbooks

        async with workspace(terminal, user) as mine:
            await mine.outputs.check(file, ".json")
            made = await Playbooks(mine).export(name, quotes=not no_quotes)
            await mine.outputs.write(file, made.model_dump_json(indent=2))
        said = f"Wrote {file}. It holds: {made.holds}"
        terminal.result({"written": str(file), "holds": made.holds}, [said])

    run_command(work, as_json=as_json)


@playbooks.command("import")
def import_playbook(
    file: Annotated[Path, typer.Argument(readable=False)],
    user: options.User = "default",
    as_json: options.Json = False,
) -> None:
    """Take in a playbook. Its questions learn from its reviews, beside your own."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.grids.playbooks import MAX_BYTES, Playbooks

        async with workspace(terminal, user) as mine:
            saved = await Playbooks(mine).import_(read_input(file, MAX_BYTES))
        terminal.result(saved, [f"Imported the playbook {saved.name}."])

    run_command(work, as_json=as_json)


@playbooks.command()
def delete(name: Named, user: options.User = "default", as_json: options.Json = False) -> None:
    """Delete a playbook. What its questions have learned stays."""

    async def work(terminal: "Terminal") -> None:
        from planlearn.grids.playbooks import Playbooks

        async with workspace(terminal, user) as mine:
            await Playbooks(mine).delete(name)
        terminal.result({"deleted": name}, [f"Deleted the playbook {name}."])

    run_command(work, as_json=as_json)
