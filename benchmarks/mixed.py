"""One task that needs a document, a table and a web page on loopback, with the real model."""

import asyncio
import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from tests.support import mixed
from tests.support.site import Site


async def main() -> None:
    options = harness.parser(__doc__).parse_args()
    with closing(Site()) as site, TemporaryDirectory() as scratch:
        site.pages["/corvo"] = mixed.PAGE
        os.environ["SEARXNG_URL"], os.environ["PLANLEARN_WEB_SEARCH"] = site.url, "searxng"
        os.environ["PLANLEARN_WEB_ALLOW_PRIVATE"] = "127.0.0.1"
        async with harness.open_app(options, home=str(Path(scratch) / "home")) as app:
            user = app.user("mixed")
            files = [(name, text.encode()) for name, text in mixed.FILES.items()]
            await user.library.upload(files, app.report)
            run = await user.ask(mixed.TASK, web=True)
    print(f"{run.task}\n\n{run.answer or run.error}\n")
    for citation in run.citations:
        print(f"[{citation.n}] {citation.source}: {citation.quote}")
    print(f"\n{run.usage.tokens:,} tokens, {run.usage.seconds:.0f} s")


if __name__ == "__main__":
    asyncio.run(main())
