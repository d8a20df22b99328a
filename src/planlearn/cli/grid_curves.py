"""`planlearn eval --grid`."""

from pathlib import Path

from planlearn.app import Workspace
from planlearn.cli.grid_view import learning_table
from planlearn.cli.terminal import Terminal
from planlearn.evals.reviewed_grid import SIZES, Curve, as_html
from planlearn.grids.grids import Grids
from planlearn.grids.teaching import found_after


async def draw_curves(user: Workspace, terminal: Terminal, named: str, output: Path) -> None:
    await user.outputs.check(output, ".html")
    grid = await Grids(user).learning((await Grids(user).find(named)).id)
    curves = [
        Curve(
            heading=question.heading,
            learning=one,
            found=await found_after(user, one.memory_id, SIZES) if one.memory_id else [],
        )
        for question, one in zip(grid.questions, grid.learning, strict=True)
    ]
    terminal.result(curves, list(learning_table(grid)) or ["None of its cells is reviewed yet."])
    terminal.as_json = False  # The one JSON value is out, whatever happens to the file.
    await user.outputs.write(output, as_html(grid.name, curves))
    terminal.say(f"Wrote {output}.", style="dim")
