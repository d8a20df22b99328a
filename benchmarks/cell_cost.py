"""Our own work for each cell of a grid, with a scripted model, beside another checkout's."""

import argparse
import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.grid_scale import TRAITS, name_of, reading, value_of, write_files
from benchmarks.harness import print_table
from tests.support.scripted_model import Call, ScriptedModel

COUNTING = """
import atexit, runpy
from pathlib import Path
from planlearn.store.database import Store

begin, count = Store.transaction, [0]

def counted(store, **how):
    count[0] += 1
    return begin(store, **how)

Store.transaction = counted
atexit.register(lambda: Path("transactions").write_text(str(count[0])))
runpy.run_module("planlearn", run_name="__main__")
"""
GRID = "grid rows.csv --questions questions.txt --source docs --output out.json"


def measure(checkout: Path, documents: int, rows: int) -> list[float]:
    """Cells, those that are right, CPU ms a cell from the first reading to the last and for the
    whole command, and transactions a cell."""
    with TemporaryDirectory() as scratch, closing(ScriptedModel()) as model:
        folder, clock = Path(scratch), []
        write_files(folder, documents)
        (folder / "rows.csv").write_text("\n".join(["supplier", *map(name_of, range(rows))]))
        settings = os.environ | {
            "PYTHONPATH": str(checkout.resolve() / "src"),
            "PLANLEARN_HOME": str(folder / "home"),
            "PLANLEARN_MODEL": "scripted",
            "OPENAI_BASE_URL": model.url,
        }

        def start(command: str) -> psutil.Popen:
            arguments = [sys.executable, "-c", COUNTING, *command.split()]
            return psutil.Popen(arguments, cwd=folder, env=settings, stdout=subprocess.DEVNULL)

        def read(call: Call) -> dict[str, str]:
            clock.append(sum(filling.cpu_times()[:2]))
            return reading(call)

        model.replies["Reading"] = read
        start("add docs").wait()
        filling = start(GRID)
        *_, used = os.wait4(filling.pid, 0)
        cells = json.loads((folder / "out.json").read_text())["cells"]
        transactions = int((folder / "transactions").read_text())
    count = rows * len(TRAITS)
    return [
        count,
        sum(cell["text"] == value_of(cell["row"], cell["column"]) for cell in cells),
        round(1000 * (max(clock) - min(clock)) / count, 1),
        round(1000 * (used.ru_utime + used.ru_stime) / count, 1),
        round(transactions / count, 1),
    ]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--rows", type=int, default=1000)
    arguments.add_argument("--beside", type=Path, help="a checkout of another version")
    arguments.add_argument(
        "--its-rows", type=int, help="if it is to fill fewer, from as many files"
    )
    options = arguments.parse_args()
    table = [["This", *measure(Path(__file__).parents[1], options.rows, options.rows)]]
    if options.beside:
        theirs = measure(options.beside, options.rows, options.its_rows or options.rows)
        table.append(["The other", *theirs])
        shares = (f"{this / other:.2f}" for this, other in list(zip(*table, strict=True))[3:])
        table.append(["Ratio", "", "", *shares])
    costs = ["CPU ms a cell, filling", "With start and export", "Transactions a cell"]
    print_table(["Checkout", "Cells", "Right", *costs], table)


if __name__ == "__main__":
    main()
