import re

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from swarmfit.data.examples import EXAMPLES, reference_problem
from swarmfit.present.exports import to_excel


@pytest.fixture(scope="module")
def server(browser, start_dashboard, tmp_path_factory):
    with start_dashboard(tmp_path_factory.mktemp("elsewhere"), LOKY_MAX_CPU_COUNT="2") as started:
        yield started


def go(page, screen):
    page.locator("header").get_by_role("link", name=screen).click()


def finding(page):
    return page.locator(".st-key-finding")


def upload(page, name, content):
    page.locator(".st-key-upload input").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def test_a_cold_deep_link_says_what_to_do_and_the_server_listens_on_loopback(page, server):
    address, process = server
    page.goto(f"{address}/uncertainty")
    expect(finding(page)).to_have_text("There are no results yet.")
    expect(page.locator(".st-key-run")).to_contain_text("Run both models")
    expect(page.locator("header").get_by_role("link", name="Search space")).to_be_visible()
    assert {link.laddr.ip for link in process.net_connections() if link.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_published_workbook_runs_on_workers_and_shows_on_every_screen(page, server, shared):
    walk_through(page, *server, "Concrete_Data.xls", (shared / "files" / "Concrete_Data.xls").read_bytes())


def test_an_uploaded_workbook_runs_on_workers_and_shows_on_every_screen(page, server):
    table = EXAMPLES["concrete"].load()
    table.columns = [*table.columns[:-1], "Concrete compressive strength(MPa, megapascals)"]
    walk_through(page, *server, "mixes.xlsx", to_excel({"Mixes": table}))


def walk_through(page, address, process, name, content):
    page.goto(address)
    upload(page, name, content)
    expect(finding(page)).to_contain_text(
        "Concrete compressive strength(MPa, megapascals) from 8 inputs, with 1,030 rows"
    )

    go(page, "Search space")
    expect(finding(page)).to_contain_text(re.compile(r"PSO-GPR and BSA-LSSVM will take about \d+ s"))
    page.locator(".st-key-run button").click()
    expect(page.locator(".st-key-live_gpr")).to_be_visible()
    go(page, "Data")
    expect(finding(page)).to_contain_text("megapascals")
    go(page, "Run")
    page.wait_for_url(re.compile(r"/run\?visit="))
    page.reload()
    expect(finding(page)).to_contain_text(
        re.compile(
            r"of new groups, .* within [4-7]\.\d MPa .* [3-6]\d% better.* already measured, it is within [34]\.\d MPa"
        )
    )
    expect(page.locator(".st-key-found_lssvm")).to_contain_text("sig2")
    if psutil.cpu_count() > 1:
        workers = [child for child in process.children(recursive=True) if "LokyProcess" in " ".join(child.cmdline())]
        assert sum(worker.cpu_times().user > 1.0 for worker in workers) >= 2

    go(page, "Compare")
    for name in ("PSO-GPR", "BSA-LSSVM", "Mean", "Straight line", "Untuned GP", "Gradient-fitted GP", "MAPE"):
        expect(page.locator(".st-key-scores")).to_contain_text(name)
    go(page, "Uncertainty")
    expect(finding(page)).to_contain_text(re.compile(r"95% intervals .* of 2\d\d rows \(9\d%\)"))
    expect(page.locator(".st-key-ordered_intervals")).to_contain_text("Actual, missed")

    go(page, "Run")
    page.get_by_role("button", name="Run again").click()
    expect(page.get_by_text("Returned from the cache.")).to_be_visible()


def test_cancel_keeps_the_best_so_far(page, server):
    page.goto(f"{server[0]}/search_space")
    page.locator(".st-key-gpr_preset").get_by_text("Classic").click()
    expect(page.locator(".st-key-settings_gpr")).to_contain_text("3,030 candidates")
    page.locator(".st-key-run button").click()
    expect(page.locator(".st-key-live_gpr")).to_be_visible()
    page.locator(".st-key-cancel button").click()
    expect(page.get_by_text("What follows is the best found so far.")).to_be_visible()
    expect(finding(page)).to_contain_text("PSO-GPR is typically within")


def test_a_bound_is_typed_in_real_values_and_shown_in_log10_too(page, server):
    page.goto(f"{server[0]}/search_space?example=reference")
    editor = page.locator(".st-key-settings_lssvm [data-testid=stDataFrame]")
    editor.locator(".dvn-scroller").click(position={"x": 60, "y": 48})
    for _ in range(2):
        page.wait_for_timeout(300)
        page.keyboard.press("ArrowRight")
    expect(editor.get_by_test_id("glide-cell-2-0")).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    page.locator("#portal input").fill("100000")
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Back to the preset")).to_be_visible()
    expect(editor.get_by_test_id("glide-cell-4-0")).to_have_text("5")


def test_column_names_stay_text(page, server):
    names = ["<b>x</b>", "$x$ %{y}", "=1+1 :red[a] :smile: www.example.test", "![i](/leak.png) (<i>u</i>)"]
    table = reference_problem(80).set_axis(names, axis=1)
    table["kind"] = np.resize(["<a href='/leak'>a</a>", "**b**"], 80)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(server[0])
    upload(page, "![f](leak).csv", table.to_csv(index=False).encode())
    expect(finding(page)).to_contain_text(names[3])
    for place, name in ((0, names[0]), (1, names[1]), (3, "<a href=")):
        expect(page.locator(f".st-key-column_{place}[data-stale=false]")).to_contain_text(name)
    page.locator(".st-key-run button").click()
    expect(finding(page)).to_contain_text("<i>u</i> of the measured value")
    go(page, "Uncertainty")
    expect(page.locator(".st-key-ordered_intervals")).to_contain_text(names[3])
    assert not [url for url in requests if "leak" in url or not url.startswith((server[0], "data:", "blob:"))]


def test_the_back_button_leads_out_of_the_app(page, server):
    page.goto("data:text/html,<title>Before</title>")
    page.goto(server[0])
    expect(finding(page)).to_contain_text("Predict")
    go(page, "Uncertainty")
    page.wait_for_url(re.compile(r"/uncertainty\?visit="))
    for _ in range(6):
        if page.url.startswith("http"):
            page.go_back()
            page.wait_for_timeout(1200)
    assert page.title() == "Before"
