"""Run with the code of format 1, to store what that stored. It takes a folder of documents."""

import asyncio
import sys
from pathlib import Path

from planlearn.core.grid import Definition, GridBudget
from planlearn.core.settings import load_settings

from planlearn.app import App
from planlearn.grids.export import export
from planlearn.grids.grids import Grids
from planlearn.grids.on_disk import define_from_files
from planlearn.grids.questions import read_questions


async def grid(user, name, wordings, **rows):
    """Its first cell is corrected, and then its question is edited."""
    for number, lines in enumerate(wordings):
        asked = Definition(name=name, questions=read_questions(lines), **rows)
        made = await define_from_files(user, asked, [FOLDER], name)
        await Grids(user).fill(made.id, GridBudget())
        for column in range(len(lines) * (number == 0)):
            await Grids(user).confirm(made.id, 0, column, f"€{column + 1}")
    for kind in ("csv", "xlsx"):
        content = export(await Grids(user).contents(made.id), kind)
        await asyncio.to_thread(Path(f"{name}.{kind}").write_bytes, content)


async def main():
    async with App(load_settings()) as app:
        user = app.user("default")
        await user.add([FOLDER])
        for path in FILES:
            await user.ask(f"What is the annual fee for {path.stem}?")
        await user.ask("What is the notice period for Arko?", strategy="candidates")
        for text in ("Our carrier is Lumo", "I prefer tea", "Always cover security"):
            await user.memory.add(text)
        before = ["What is the annual fee", "What is the spending?", "Kept | Who signs?"]
        after = ["What is the annual fee?", "What is the total spending?", "Kept | Who signs?"]
        folder = {"columns": ["name", "path"], "rows": [], "folder": str(FOLDER), "on_disk": True}
        await grid(user, "folder", [before, after], reads=[], **folder)
        wordings = [[f"What is the annual fee for {{supplier}}{mark}"] for mark in ("", "?")]
        await grid(user, "table", wordings, columns=["supplier"], rows=[["Bolt"], ["Arko"]])


if __name__ == "__main__":
    FOLDER = Path(sys.argv[1])
    FILES = sorted(FOLDER.iterdir())
    asyncio.run(main())
