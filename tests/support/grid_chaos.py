"""One user's part in the chaos: a watched grid is filled, corrected meanwhile, and then changed."""

import asyncio
import json
import random
from collections import Counter

from tests.support.cluster import until
from tests.support.rows import all_rows
from tests.support.scripted_model import FACTS
from tests.support.site import Reply

COLUMNS = ["notice period", "annual fee", "account owner", "office"]
CORRECTED_SHARE = 0.2
EDITED_ROWS = 2
PAUSE_SECONDS = 1.5


def values(row):
    return [FACTS[column][row % len(FACTS[column])] for column in COLUMNS]


def document(row, as_row):
    facts = (
        f"The {column} is {value}." for column, value in zip(COLUMNS, values(as_row), strict=True)
    )
    return "files", (f"grid/{row:04}.md", "\n\n".join([f"# Fictional vendor {row}", *facts]))


class GridOwner:
    def __init__(self, cluster, request, site, outcome, member, rows):
        """`request` is sent again for as long as the database is down."""
        self._cluster, self._site, self._outcome = cluster, site, outcome
        self._request = lambda *what, **how: request(member, *what, **how)
        self._member, self._rows, self._random = member, rows, random.Random(member.name)
        self._truth = [value for row in range(rows) for value in values(row)]
        self._corrections, self._hook = {}, f"/hook/{member.name}"
        self.filled, self.is_done = 0, False

    async def work(self):
        self._site.pages[self._hook] = Reply()
        await self._upload([document(row, row) for row in range(self._rows)])
        asked = {"folder": "grid", "questions": [f"What is the {column}?" for column in COLUMNS]}
        self._id = (await self._request("POST", "/grids", json=asked))["id"]
        self._path = f"/grids/{self._id}"
        watch = {"on": True, "webhook": self._site.url + self._hook}
        await self._request("PATCH", f"{self._path}/watch", json=watch)
        await self._see_it_filled(correct=True)
        self._check(await self._grid())

        edited = self._random.sample(range(self._rows), min(EDITED_ROWS, self._rows))
        for row in edited:
            self._truth[row * len(COLUMNS) : (row + 1) * len(COLUMNS)] = values(row + 1)
        await self._upload([document(row, row + 1) for row in edited])
        await self._see_it_filled(correct=False)
        self.is_done, self._edited = True, edited

    async def check(self):
        """When the faults have ended."""
        self._check(grid := await self._grid())
        self._outcome.happened["cells"] += len(grid["cells"])
        user = self._cluster.app.user(self._member.name)

        async def is_all_sent():
            return not all_rows(user.app.store)["deliveries"]

        await until(is_all_sent)
        sent = {one.headers["webhook-id"]: one.body for one in self._site.asked(self._hook)}
        changes = [
            one for body in sent.values() for one in json.loads(body)["data"]["changes"] or []
        ]
        told = Counter((one["row"], one["column"], one["after"]["value"]) for one in changes)
        wanted = Counter(
            (f"{row:04}", f"What is the {column}?", value)
            for row in self._edited
            for column, value in zip(COLUMNS, values(row + 1), strict=True)
        )
        self._expect(told == wanted, f"was told {told}, and not {wanted}")
        self._outcome.happened["changes told by webhook"] += told.total()
        runs = len(await user.runs(10 * len(self._truth)))
        self._expect(runs <= len(self._truth) + wanted.total(), f"paid for {runs} runs")

    async def _see_it_filled(self, *, correct):
        while not self._is_current(grid := await self._grid()):
            self.filled = max(self.filled, grid["counts"].get("answered", 0))
            is_behind = len(self._corrections) < CORRECTED_SHARE * self.filled
            if correct and grid["status"] == "filling" and is_behind:
                await self._correct(grid["cells"])
                continue
            if problem := (await self._request("GET", f"{self._path}/watch"))["problem"]:
                raise AssertionError(f"{self._member.name}'s watch has stopped: {problem}")
            await asyncio.sleep(PAUSE_SECONDS)
        self.filled = len(self._truth)

    def _is_current(self, grid):
        return (
            grid["status"] == "done"
            and not grid["rows_changed"]
            and all(
                cell["status"] != "failed" and (cell["since"] or not cell["outdated"])
                for cell in grid["cells"]
            )
        )

    async def _correct(self, cells):
        """Of each state alike, so that many land on a cell while a worker has it."""
        status = self._random.choice(sorted({cell["status"] for cell in cells}))
        at = self._random.choice([at for at, cell in enumerate(cells) if cell["status"] == status])
        text = f"Correction {self._random.getrandbits(32)}"
        place = "{row_id}/{column_id}".format(**cells[at])
        await self._request("PUT", f"{self._path}/cells/{place}", json={"text": text})
        self._corrections[at] = text
        self._outcome.happened[f"corrections of a cell that was {status}"] += 1

    def _check(self, grid):
        self._expect(len(grid["cells"]) == len(self._truth), "has lost a row")
        for at, (cell, value) in enumerate(zip(grid["cells"], self._truth, strict=False)):
            if at in self._corrections:
                is_kept = (cell["confirmed"], cell["text"]) == (True, self._corrections[at])
                self._expect(is_kept, f"lost a correction: {cell}")
            else:
                is_right = cell["text"] == value and value in cell["evidence"][0]["quote"]
                self._expect(is_right, f"has not {value}: {cell}")

    async def _upload(self, files):
        await self._request("POST", "/sources", files=files, data={"same_name": "replace"})

    async def _grid(self):
        return await self._request("GET", self._path)

    def _expect(self, holds, what):
        if not holds:
            self._outcome.violations.append(f"{self._member.name}'s grid {what}")
