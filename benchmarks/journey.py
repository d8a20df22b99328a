"""The browser tests' journey through the dashboard, with the real embedded model.

Its last run, on the user's own key, goes to a scripted server on loopback.
"""

import asyncio
import time
from contextlib import closing

from playwright.async_api import async_playwright, expect

from benchmarks import harness
from benchmarks.server import serving
from tests.browser.chromium import launch
from tests.browser.journey import journey
from tests.support.scripted_model import ScriptedModel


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
