"""One open research task over a folder: the report, its time after indexing, and its sources."""

import asyncio
import time
from pathlib import Path

from benchmarks import harness


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--data", type=Path, required=True, help="a folder of documents")
    arguments.add_argument("--task", default="Research best practices for building REST APIs")
    options = arguments.parse_args()
    async with harness.open_app(options) as app:
        user = app.user("report")
        await user.add([options.data])
        await user.embed()
        started = time.monotonic()
        run = await user.ask(options.task, sources=[options.data], memory=False)
        seconds = time.monotonic() - started
    print(f"{run.answer or run.error}\n")
    quotes = len(run.citations)
    found = f"{quotes - harness.misquotes(run, options.data)} of {quotes}"
    sources = len({citation.source for citation in run.citations})
    harness.print_table(
        ["Seconds, with loading", "Tokens", "Sections", "Sources cited", "Quotes found"],
        [[f"{seconds:.0f}", f"{run.usage.tokens:,}", len(run.sections), sources, found]],
    )


if __name__ == "__main__":
    asyncio.run(main())
