"""The dashboard in a real browser.

Usage: dashboard.py [response | cloud | visitors] ...
  response  how soon pages answer, for one visitor
  cloud     a first visit, with the server held to one core
  visitors  eight visitors of a shared server, who run, cancel and refresh at once
SWARMFIT_SERVER names another `streamlit` to test, such as one in a fresh clone, and SWARMFIT_APP its app.py.
"""

import asyncio
import contextlib
import itertools
import statistics
import subprocess
import sys
import time
from pathlib import Path

from browsing import (
    SCREENS,
    cancel_seconds,
    chromium,
    megabytes,
    milliseconds,
    opens,
    seconds,
    sees,
    server,
    slowest_on_the_server,
    what_if_milliseconds,
    without_a_browser,
)
from common import show, timed
from playwright.async_api import Browser, expect

from swarmfit.data.examples import reference_problem


async def response(browser: Browser) -> None:
    page = await browser.new_page(viewport={"width": 1440, "height": 1000})
    rows: dict[str, object] = {}
    started = time.perf_counter()
    with server() as (address, _):
        await page.goto(address)
        for measure, selector in (("First page", ".st-key-finding h2"), ("Its first chart", ".scatterlayer .point")):
            await page.wait_for_function(f"document.querySelector('{selector}')")
            rows[f"{measure}, from starting the server, s"] = time.perf_counter() - started
        await page.wait_for_timeout(4000)
        rows["Run on concrete, s"] = await seconds(page.locator(".st-key-run button").click(), sees(page, "typically"))
        await page.wait_for_timeout(2000)
        for visit, screen in itertools.product(("First", "Second"), SCREENS):
            rows[f"{visit} switch to {screen}, ms"] = await milliseconds(page, opens(page, screen))
        rows["The slowest screen, on the server alone, ms"] = await slowest_on_the_server(page)
        await opens(page, "Predict")
        rows["Move a what-if control, ms"] = await what_if_milliseconds(page)
        await opens(page, "Search space")
        await page.locator(".st-key-gpr_preset").get_by_text("Classic").click()
        await expect(page.get_by_text("3,030 candidates")).to_be_visible()
        await page.locator(".st-key-run button").click()
        await expect(page.locator(".st-key-live_gpr")).to_be_visible()
        rows["Cancel, s"] = await cancel_seconds(page)
    command = [Path(sys.executable).with_name("swarmfit"), "--help"]
    rows["swarmfit --help, s"] = timed(lambda: subprocess.run(command, capture_output=True, check=True))[1]
    show([{"Measure": name, "Value": value} for name, value in rows.items()])


async def cloud(browser: Browser) -> None:
    page = await browser.new_page()
    with server("taskset", "-c", "0", SWARMFIT_SHARED="1") as (address, process):
        visit = asyncio.ensure_future(
            seconds(page.goto(address), page.locator(".st-key-run button").click(), sees(page, "typically"))
        )
        peak = 0
        while not visit.done():
            peak = max(peak, megabytes(process))
            await asyncio.sleep(0.2)
        await seconds(opens(page, "Predict"), sees(page, "is predicted"))
        show([{"Arrival to results, s": visit.result(), "Peak MB": peak, "MB with Predict open": megabytes(process)}])


async def one_visitor(browser: Browser, address: str, number: int, round_: int, waits: list[float]) -> None:
    """Odd visitors upload a table of their own. Even ones run an example, refresh, and cancel."""
    page = await browser.new_page(viewport={"width": 1100, "height": 500})
    name = f"target{round_}of{number}"
    await page.goto(f"{address}/search_space?example=reference")
    await sees(page, "will take")
    if number % 2:
        await opens(page, "Data")
        content = (
            reference_problem(200, 10 * round_ + number).rename(columns={"y": f"y ({name[6:]})"}).to_csv(index=False)
        )
        await page.locator(".st-key-upload input").set_input_files(
            {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": content.encode()}
        )
        await sees(page, name[6:])
    else:
        await page.locator(".st-key-gpr_preset").get_by_text("Classic").click()
        await expect(page.get_by_text("3,030 candidates")).to_be_visible()
        await page.locator(".st-key-study_seed input").fill(str(10 * round_ + number + 1))  # or the cache would answer
        await page.keyboard.press("Enter")
        await page.wait_for_timeout(1500)
    await page.locator(".st-key-run button").first.click()
    await page.wait_for_url("**/run*")
    waits.append(await seconds(opens(page, "Search space"), sees(page, "will take")))
    await opens(page, "Run")
    if number % 2:
        await sees(page, f"{name[6:]} of the measured value")
    else:
        await page.wait_for_url("**/run?visit=*")
        await page.reload()
        with contextlib.suppress(Exception):  # it may have finished already
            await page.locator(".st-key-cancel button").click(timeout=8000)
        await expect(
            page.get_by_text("Cancelled.", exact=True).or_(page.get_by_text("typically")).first
        ).to_be_visible()
    await expect(page.get_by_test_id("stException")).to_have_count(0)
    await page.close()


async def probe(address: str, answers: list[float]) -> None:
    """A ninth visitor."""
    async with without_a_browser(address) as open_screen:
        while True:
            answers.append(await open_screen("Search space"))
            await asyncio.sleep(1)


async def visitors(browser: Browser) -> None:
    rows = []
    with server(SWARMFIT_SHARED="1") as (address, process):
        for round_ in range(3):
            waits: list[float] = []
            answers: list[float] = []
            probing = asyncio.ensure_future(probe(address, answers))
            taken = await seconds(
                asyncio.gather(*(one_visitor(browser, address, number, round_, waits) for number in range(8)))
            )
            probing.cancel()
            rows.append(
                {
                    "Round": round_ + 1,
                    "Seconds": taken,
                    "Server, median s": statistics.median(answers),
                    "Server, slowest s": max(answers[1:]),
                    "In the browsers, median s": statistics.median(waits),
                    "In the browsers, slowest s": max(waits),
                    "MB": megabytes(process),
                }
            )
    show(rows)


async def main() -> None:
    parts = {part.__name__: part for part in (response, cloud, visitors)}
    async with chromium() as browser:
        for name in sys.argv[1:] or parts:
            await parts[name](browser)


if __name__ == "__main__":
    asyncio.run(main())
