"""Exact match on questions about tables, beside pasting the table into the prompt; and the time and
memory that a CSV of a million rows takes to load."""

import argparse
import asyncio
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

import psutil

from benchmarks import harness
from benchmarks.questions import ShortAnswer
from planlearn.app import Workspace
from planlearn.domain.chat import Message
from planlearn.domain.run import Run
from planlearn.errors import ModelError
from planlearn.models.metered import Meter, MeteredModel
from planlearn.text.values import read_date, read_numbers
from planlearn.text.words import fitting, words

BASELINE_PROMPT = (
    "Answer the question from the table, in JSON. Give only the answer itself, in as few words as "
    "possible."
)
ANSWER_TOKENS = 60


def is_exact(answer: str, gold: str) -> bool:
    """The same set of values, but for case, accents, marks, a final bracket, and the way in which a
    number or a date is written. Both arms are scored by this."""

    def normal(value: str) -> object:
        value = re.sub(r"(?<=.) \([^()]*\)$", "", value.strip())
        if len(re.findall(r"\d+|[A-Za-z]+", value)) == 3 and re.search(r"\d{4}", value):
            return read_date(value) if re.search(r"[A-Za-z]{3} \d|-\d\d-", value) else value
        if re.fullmatch(r"[-$€£]?\d[\d,.]*(?: ?(?:%|[A-Za-z/]+))?", value) and read_numbers(value):
            return read_numbers(value)[0].amount
        return tuple(words(value))

    given, wanted = (set(map(normal, re.split(r"; |\|", text))) for text in (answer, gold))
    return bool(answer) and (given == wanted or words(answer) == words(gold))


async def pasted(user: Workspace, question: str, table: Path) -> dict[str, Any]:
    """As many rows as fit. The table comes first, so that the prompt cache keeps it."""
    reader = (await user.app.models()).reader
    await reader.load(user.app.report)
    run, started = Run(task=question), time.monotonic()
    model, system = MeteredModel(reader, Meter(run)), Message("system", BASELINE_PROMPT)
    with table.open(encoding="utf-8", newline="") as file:
        rows = [" | ".join(" ".join(cell.split()) for cell in row) for row in csv.reader(file)]
    kept = fitting(rows, model.room([system], ANSWER_TOKENS) - 150)
    asked = Message("user", "\n".join([*kept, "", f"Question: {question}"]))
    answer = ""
    with suppress(ModelError):
        answer = (await model.ask([system, asked], ShortAnswer, ANSWER_TOKENS)).value.answer
    return {"answer": answer, "tokens": run.usage.tokens, "seconds": time.monotonic() - started}


async def agent(user: Workspace, question: str, table: Path) -> dict[str, Any]:
    run = await user.ask(question, sources=[table], memory=False)
    plans = [*run.earlier_plans, run.plan]
    return {
        "answer": run.short_answer or "",
        "tokens": run.usage.tokens,
        "seconds": run.usage.seconds,
        "steps": [f"{s.tool} {s.label} → {s.result or s.problem}" for p in plans for s in p.steps],
        "sql": [s.args["sql"] for p in plans for s in p.steps if s.tool == "sql"],
        "error": run.error,
    }


async def model_sql(user: Workspace, question: str, table: Path) -> dict[str, Any]:
    """The small model writes the query, as it does for a task that is not in English."""
    with patch("planlearn.outlining.outliner.has_rules", return_value=False):
        return await agent(user, question, table)


ARMS = {"pasted-table": pasted, "planlearn": agent, "model-sql": model_sql}


async def questions(options: argparse.Namespace) -> None:
    rows = list(harness.read_jsonl(options.data / "questions.jsonl"))[options.skip :][
        : options.limit
    ]
    rows.sort(key=lambda row: row["source"])
    table = []
    async with harness.open_app(options) as app:
        for arm in options.arm or ARMS:
            results = harness.Results(f"tables-{arm}", fresh=options.fresh)
            for number, row in enumerate(rows, start=1):
                if row["id"] not in results:
                    user = app.user(f"tables/{row['source']}")
                    done = await ARMS[arm](user, row["question"], options.data / row["source"])
                    results.add(row["id"], done)
                    print(f"{arm}: {number} of {len(rows)}", file=sys.stderr)
            mine = [results[row["id"]] for row in rows]
            right = sum(is_exact(results[row["id"]]["answer"], row["answer"]) for row in rows)
            costs = [
                f"{mean(result[cost] for result in mine):,.1f}" for cost in ("tokens", "seconds")
            ]
            silent = sum(not result["answer"] for result in mine)
            table.append([arm, f"{right} of {len(rows)}", silent, *costs])
    harness.print_table(["Arm", "Exact", "No answer", "Tokens a task", "Seconds a task"], table)


def write_payments(path: Path, rows: int) -> Decimal:
    """Fictional payments, saved awkwardly: a title, semicolons, decimal commas and a total."""
    pick, total = random.Random(0), 0
    with path.open("w", encoding="utf-8") as file:
        print("Payments\n\nId;Date;Supplier;Code;Quantity;Amount;Note", file=file)
        for number in range(1, rows + 1):
            total += (cents := pick.randrange(10**7))
            day = date(2020, 1, 1) + timedelta(pick.randrange(2000))
            amount = f"{cents // 100:,}".replace(",", ".") + f",{cents % 100:02} €"
            supplier, code = f"Supplier {pick.randrange(5000)} Ltd", f"{pick.randrange(10**5):05}"
            cells = (number, f"{day:%d.%m.%Y}", supplier, code, pick.randrange(100), amount)
            print(*cells, f"Order {pick.getrandbits(32):x}", sep=";", file=file)
        print(f"Total;;;;;{total // 100},{total % 100:02};", file=file)
    return Decimal(total) / 100


def measured(home: str, *arguments: str) -> tuple[Any, float, int]:
    """A command's JSON, its seconds, and the peak resident memory of all its processes together."""
    command = [sys.executable, "-m", "planlearn", *arguments, "--json"]
    started, peak = time.monotonic(), 0
    process = psutil.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PLANLEARN_HOME": home}
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    return json.loads(process.stdout.read()), time.monotonic() - started, peak


def load(rows: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "payments.csv")
        total = write_payments(path, rows)
        _, *adding = measured(scratch, "add", str(path))
        result, *summing = measured(scratch, "sql", "SELECT count(*), sum(amount) FROM payments")
        size = path.stat().st_size
    if result.get("rows") != [[rows, float(total)]]:
        sys.exit(f"Expected {rows} rows that add up to {total}, and got {result}.")
    timings = {f"`add`, {rows:,} rows, {size / 1e6:.0f} MB": adding, "`sql`, their sum": summing}
    harness.print_table(
        ["Command", "Seconds", "Peak MB"],
        [
            [name, f"{seconds:.1f}", f"{peak / 1e6:.0f}"]
            for name, (seconds, peak) in timings.items()
        ],
    )


def main() -> None:
    arguments = harness.parser(__doc__)
    which = arguments.add_mutually_exclusive_group(required=True)
    which.add_argument("--data", type=Path, help="has questions.jsonl and the tables that it names")
    which.add_argument("--load", type=int, metavar="ROWS", help="time the loading of so many rows")
    arguments.add_argument("--limit", type=int, default=100)
    arguments.add_argument("--skip", type=int, default=0, help="questions to pass over first")
    arguments.add_argument("--arm", action="append", choices=ARMS, help="default: all")
    options = arguments.parse_args()
    if options.load:
        load(options.load)
    else:
        asyncio.run(questions(options))


if __name__ == "__main__":
    main()
