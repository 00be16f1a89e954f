"""The dashboard in a real browser.

Usage: dashboard.py [response | cloud | visitors] ...
  response  how soon pages answer, for one visitor
  cloud     a first visit, with the server held to one core
  visitors  eight visitors of a shared server, who run, cancel and refresh at once
SWARMFIT_SERVER names another `streamlit` to test, such as one in a fresh clone, and SWARMFIT_APP its app.py.
"""

import asyncio
import contextlib
import os
import shutil
import socket
import statistics
import subprocess
import sys
import time
import urllib.request
from collections.abc import Awaitable, Iterator
from pathlib import Path

import psutil
from common import show
from playwright.async_api import Browser, Page, async_playwright, expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from swarmfit.data.examples import reference_problem

STREAMLIT = os.environ.get("SWARMFIT_SERVER", str(Path(sys.executable).with_name("streamlit")))
APP = os.environ.get("SWARMFIT_APP", str(Path(__file__).resolve().parents[1] / "app.py"))
SCREENS = ("Data", "Search space", "Compare", "Uncertainty", "Predict", "Run")
# Timed in the page: from an action to the end of the script run that it causes.
TIMER = """() => {
  const app = document.querySelector('[data-test-script-state]');
  let started, ran = false;
  const start = () => { started = performance.now() };
  for (const kind of ["click", "keyup"]) addEventListener(kind, start, {capture: true, once: true});
  window.answered = new Promise(done => new MutationObserver((_, watcher) => {
    ran ||= app.dataset.testScriptState === 'running';
    if (ran && app.dataset.testScriptState === 'notRunning') { watcher.disconnect(); done(performance.now() - started) }
  }).observe(app, {attributes: true}));
}"""


@contextlib.contextmanager
def server(*prefix: str, **environment: str) -> Iterator[tuple[str, psutil.Process]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [*prefix, STREAMLIT, "run", APP, "--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL) as process:
        try:
            for _ in range(1200):
                with contextlib.suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}", psutil.Process(process.pid)
        finally:
            process.terminate()


def megabytes(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) // 10**6
    return 0


async def seconds(*steps: Awaitable[object]) -> float:
    started = time.perf_counter()
    for step in steps:
        await step
    return time.perf_counter() - started


def sees(page: Page, words: str) -> Awaitable[None]:
    return expect(page.locator(".st-key-finding").first).to_contain_text(words)


def opens(page: Page, screen: str) -> Awaitable[None]:
    return page.locator("header").get_by_role("link", name=screen).click()


async def milliseconds(page: Page, action: Awaitable[object]) -> float:
    await page.wait_for_timeout(1200)
    await page.evaluate(TIMER)
    await action
    return float(await page.evaluate("window.answered"))


async def response(browser: Browser) -> None:
    page = await browser.new_page(viewport={"width": 1440, "height": 1000})
    started = time.perf_counter()
    with server() as (address, _):
        await seconds(page.goto(address), sees(page, "Predict"))
        rows = {"First page, from starting the server, s": time.perf_counter() - started}
        await page.wait_for_timeout(4000)
        rows["Run on concrete, s"] = await seconds(page.locator(".st-key-run button").click(), sees(page, "typically"))
        for _ in range(2):  # the second visit to each screen is the one kept
            for screen in SCREENS:
                rows[f"Switch to {screen}, ms"] = await milliseconds(page, opens(page, screen))
        await opens(page, "Predict")
        await page.locator(".st-key-what_if_0").get_by_role("slider").focus()
        rows["Move a what-if control, ms"] = statistics.median(
            [await milliseconds(page, page.keyboard.press("ArrowRight")) for _ in range(7)]
        )
        await opens(page, "Search space")
        await page.locator(".st-key-gpr_preset").get_by_text("Classic").click()
        await expect(page.get_by_text("3,030 candidates")).to_be_visible()
        await seconds(
            page.locator(".st-key-run button").click(), expect(page.locator(".st-key-live_gpr")).to_be_visible()
        )
        await page.locator(".st-key-cancel button").click()
        rows["Cancel, s"] = await seconds(page.get_by_text("Cancelled.", exact=True).wait_for())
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
    """A ninth visitor with no browser. It times the server alone, since the eight browsers share its cores."""
    request = BackMsg()
    request.rerun_script.page_name = "search_space"
    async with connect(f"ws{address[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None) as link:
        while True:
            started = time.perf_counter()
            await link.send(request.SerializeToString())
            while not ForwardMsg.FromString(await link.recv()).HasField("script_finished"):
                pass
            answers.append(time.perf_counter() - started)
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
    expect.set_options(timeout=60_000)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for name in sys.argv[1:] or parts:
            await parts[name](browser)


if __name__ == "__main__":
    asyncio.run(main())
