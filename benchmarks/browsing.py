"""A server, a browser and a stopwatch, for the benchmarks of the dashboard."""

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
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.async_api import Browser, Page, async_playwright, expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

STREAMLIT = os.environ.get("SWARMFIT_SERVER", str(Path(sys.executable).with_name("streamlit")))
APP = os.environ.get("SWARMFIT_APP", str(Path(__file__).resolve().parents[1] / "app.py"))
SCREENS = ("Data", "Search space", "Compare", "Uncertainty", "Predict", "Design", "Run")
# Timed in the page, from an action: to the end of the script run that it causes, and to the last chart drawn.
TIMER = """() => {
  const app = document.querySelector('[data-test-script-state]');
  let started, answered, quiet, ran = false;
  const start = () => { started ??= performance.now() };
  for (const kind of ["click", "keyup"]) addEventListener(kind, start, {capture: true, once: true});
  window.timed = new Promise(done => new MutationObserver((changes, watcher) => {
    const state = app.dataset.testScriptState, now = performance.now() - started;
    ran ||= state === 'running' || changes.some(each => each.target === app && each.oldValue === 'running');
    if (!ran || state === 'running' || (answered && !changes.some(each => each.target.closest?.('.js-plotly-plot'))))
      return;
    answered ??= now;
    clearTimeout(quiet);
    quiet = setTimeout(() => { watcher.disconnect(); done([answered, now]) }, 500);
  }).observe(app, {attributeOldValue: true, childList: true, subtree: true}));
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


async def milliseconds(page: Page, action: Awaitable[object]) -> tuple[int, int]:
    """Until the page has answered, and until its charts are drawn too."""
    await page.wait_for_selector("[data-test-script-state=notRunning]")
    await page.wait_for_timeout(500)
    await page.evaluate(TIMER)
    await action
    answered, drawn = await asyncio.wait_for(page.evaluate("window.timed"), 20)
    return round(answered), round(drawn)


async def what_if_milliseconds(page: Page) -> tuple[int, int]:
    await page.locator(".st-key-what_if_0").get_by_role("slider").focus()
    moves = [await milliseconds(page, page.keyboard.press("ArrowRight")) for _ in range(5)]
    answered, drawn = map(statistics.median, zip(*moves, strict=True))
    return answered, drawn


async def cancel_seconds(page: Page) -> float:
    await page.locator(".st-key-cancel button").click()
    return await seconds(
        page.wait_for_function("/Cancelled|Stopped early/.test(document.body.innerText)", timeout=60_000)
    )


@contextlib.asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    expect.set_options(timeout=90_000)
    async with async_playwright() as playwright:
        flags = ["--disable-background-networking"]
        yield await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextlib.asynccontextmanager
async def without_a_browser(address: str, query: str = "") -> AsyncIterator[Callable[[str], Awaitable[float]]]:
    """A way to open screens and time the server alone, since a browser here shares its cores."""

    async def open_screen(name: str) -> float:
        request, started = BackMsg(), time.perf_counter()
        request.rerun_script.page_name, request.rerun_script.query_string = name.lower().replace(" ", "_"), query
        await link.send(request.SerializeToString())
        while not ForwardMsg.FromString(await link.recv()).HasField("script_finished"):
            pass
        return time.perf_counter() - started

    async with connect(f"ws{address[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None) as link:
        yield open_screen


async def slowest_on_the_server(page: Page) -> str:
    """Of this visitor's screens."""
    parts = urlsplit(page.url)
    async with without_a_browser(f"http://{parts.netloc}", parts.query) as open_screen:
        times = {screen: await open_screen(screen) for screen in SCREENS}
    name = max(times, key=times.__getitem__)
    return f"{1000 * times[name]:.0f} ({name})"
