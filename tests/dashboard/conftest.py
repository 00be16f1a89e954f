import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboard.visit import Visit
from ui.widgets import show

PATIENCE = int(os.environ.get("BROWSER_PATIENCE_MS", 120_000))


@contextmanager
def dashboard(folder, **environment):
    """The real command, started in another folder. Gives its address and its process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("swarmfit"), "--server.port", str(port), "--server.headless", "true"]
    with subprocess.Popen(command, cwd=folder, env=os.environ | environment) as process:
        try:
            for _ in range(600):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", psutil.Process(process.pid)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def start_dashboard():
    return dashboard


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 1400, "height": 1200})
    page.set_default_timeout(PATIENCE)
    yield page
    page.close()


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """AppTest leaves the app as `__main__`, which any process that a later test spawns would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def recorded_downloads(monkeypatch):
    def download(label, name, make, **options):
        Visit.downloads[name] = make

    monkeypatch.setattr(show, "download", download)
