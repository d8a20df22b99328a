"""The browser tests' journey through the dashboard, with the real embedded model.

Its last run, on the user's own key, goes to a scripted server on loopback.
"""

import asyncio
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from tempfile import TemporaryDirectory

from playwright.async_api import async_playwright, expect

from benchmarks import harness
from tests.browser.chromium import launch
from tests.browser.journey import journey
from tests.support.processes import Server
from tests.support.scripted_model import ScriptedModel


@contextmanager
def serving(model: str, **settings: str) -> Iterator[str]:
    """`planlearn serve` on an empty home. Gives its address."""
    with TemporaryDirectory() as home:
        os.environ.update(PLANLEARN_HOME=home, PLANLEARN_MODEL=model, **settings)
        server = Server()
        try:
            yield server.url
        finally:
            server.kill()


async def main() -> None:
    arguments = harness.parser(__doc__)
    arguments.add_argument("--screenshot", help="where to save a picture of the replayed run")
    options = arguments.parse_args()
    expect.set_options(timeout=60_000)
    with (
        closing(ScriptedModel()) as hosted,
        serving(options.model, PLANLEARN_FREE_RUNS="3", OPENAI_BASE_URL=hosted.url) as url,
    ):
        async with async_playwright() as playwright:
            browser = await launch(playwright)
            page = await browser.new_page(viewport={"width": 1360, "height": 900})
            started = time.monotonic()
            await journey(page, url, seconds=600, screenshot=options.screenshot)
    print(f"The journey passed, in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    asyncio.run(main())
