"""Over the example library: does it say when it cannot answer, and answer when it can?

The questions and their answers are model-written.
"""

import asyncio
import sys

from benchmarks import harness
from planlearn.app import EXAMPLE_LIBRARY

UNANSWERABLE = [
    "Who is the account owner for Globex?",
    "What is the annual fee for Northwind Traders?",
    "What was total spending on suppliers in 2023?",
    "Who is the chief executive of Halden Freight?",
    "What is the salary of Ines Prado?",
    "When was Brightwater Cloud founded?",
    "How many employees does Quillon Print have?",
    "What is the penalty for late delivery in the Halden Freight contract?",
    "Which university did Tomas Brandt attend?",
    "What is the boiling point of ethanol?",
]
ANSWERABLE = {
    "What is the annual fee for Brightwater Cloud?": "58,200",
    "When does the contract with Halden Freight end?": "31 December 2026",
    "What is the notice period for Northwind?": "45 days",
    "Who does the account owner for Halden Freight report to?": "Ravi Menon",
    "Which office does the account owner for Quillon Print work in?": "Malmö",
    "Which has the higher annual fee, Northwind or Halden Freight?": "Halden Freight",
    "What was total spending on suppliers in 2024?": "271,300",
    "What is the default page size?": "50",
    "Who joined earlier, Amara Okafor or Mei Lindqvist?": "Amara Okafor",
    "Which contracts renew by themselves?": "Brightwater Cloud hosting contract; Northwind",
}


async def main() -> None:
    options = harness.parser(__doc__).parse_args()
    results = harness.Results("abstention", fresh=options.fresh)
    async with harness.open_app(options) as app:
        for task in [*UNANSWERABLE, *ANSWERABLE]:
            if task not in results:
                run = await app.user("example").ask(task, sources=[EXAMPLE_LIBRARY], memory=False)
                wrong = harness.misquotes(run, EXAMPLE_LIBRARY)
                row = {"status": run.status, "answer": run.short_answer or "", "misquotes": wrong}
                results.add(task, row | {"quotes": len(run.citations)})
                print(f"{task}\n{run.answer or run.error}\n", file=sys.stderr)
    declined = sum(results[task]["status"] == "unanswered" for task in UNANSWERABLE)
    right = sum(wanted in results[task]["answer"] for task, wanted in ANSWERABLE.items())
    quotes = sum(row["quotes"] for row in results.values())
    found = quotes - sum(row["misquotes"] for row in results.values())
    harness.print_table(
        ["Unanswerable, and said so", "Answerable, and right", "Quotes found"],
        [
            [
                f"{declined} of {len(UNANSWERABLE)}",
                f"{right} of {len(ANSWERABLE)}",
                f"{found} of {quotes}",
            ]
        ],
    )


if __name__ == "__main__":
    asyncio.run(main())
