"""The `planlearn` command. Its modules import the heavy parts late, so that `--help` is quick."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from planlearn.cli import (
    ask,
    chat,
    demo,
    doctor,
    evaluate,
    grid,
    grids,
    library,
    mcp,
    memory,
    moving,
    playbooks,
    practice,
    runs,
    serve,
    tables,
    token,
    verify,
    worker,
)

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    demo.demo,
    ask.ask,
    chat.chat,
    grid.grid,
    verify.verify,
    runs.feedback,
    practice.practice,
    library.add,
    library.search,
    tables.tables,
    tables.sql,
    serve.serve,
    worker.worker,
    mcp.mcp,
    moving.migrate,
    moving.backup,
    moving.restore,
    doctor.doctor,
):
    app.command()(command)
app.command("eval")(evaluate.evaluate)
app.add_typer(library.sources, name="sources")
app.add_typer(grids.grids, name="grids")
app.add_typer(playbooks.playbooks, name="playbooks")
app.add_typer(runs.runs, name="runs")
app.add_typer(memory.memory, name="memory")
app.add_typer(token.token, name="token")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"planlearn {version('planlearn')}")
        raise typer.Exit


@app.callback()
def planlearn(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A research agent that quotes what code has checked and reuses the plans that worked."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A Windows pipe defaults to a legacy code page.
            stream.reconfigure(encoding="utf-8", errors="replace")
    app(prog_name="planlearn")
