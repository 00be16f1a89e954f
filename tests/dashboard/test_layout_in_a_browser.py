"""What only a browser can tell: touch, widths, colours, and the report as a file."""

import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from swarmfit.present.report.html import to_html
from swarmfit.study.saving import pack_study
from tests.dashboard import gauges
from tests.dashboard.conftest import PATIENCE

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1280, "height": 800}}


@pytest.fixture(scope="module")
def address(browser, start_dashboard, tmp_path_factory):
    study = tmp_path_factory.mktemp("gauges") / "gauges.swarmfit"
    study.write_bytes(pack_study(gauges.saved()))
    with start_dashboard(study.parent, SWARMFIT_STUDY=str(study)) as (address, _):
        yield address


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    path.write_bytes(to_html(gauges.saved().results["tuning"]))
    return path.as_uri()


@pytest.fixture
def device(browser):
    pages = []

    def open_page(options, **more):
        pages.append(browser.new_page(**options, **more))
        pages[-1].set_default_timeout(PATIENCE)
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()


def settle(page):
    expect(page.locator(".st-key-finding")).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    # The browser fetches the part of Streamlit that adds a style sheet only when it meets one.
    page.wait_for_function("[...document.querySelectorAll('style')].some(sheet => /what_if/.test(sheet.textContent))")


def assert_a_swipe_scrolls(page, chart):
    expect(chart.locator(".main-svg").first).to_be_visible()
    chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(500)
    box, ticks = chart.bounding_box(), chart.locator(".ytick").all_text_contents()
    touch, middle = page.context.new_cdp_session(page), box["y"] + box["height"] / 2
    for step, kind in enumerate(["touchStart", *["touchMove"] * 10]):
        point = {"x": 220, "y": middle + 12 * step}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        page.wait_for_timeout(30)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(500)
    assert chart.bounding_box()["y"] > box["y"] + 60
    assert chart.locator(".ytick").all_text_contents() == ticks
    expect(page.locator(".modebar:visible, [data-testid=stElementToolbar]:visible")).to_have_count(0)


@pytest.mark.parametrize(
    ("screen", "key"), [("uncertainty", "ordered_intervals"), ("predict", "response_1"), ("compare", "scores")]
)
def test_a_swipe_over_a_chart_scrolls_the_page(device, address, screen, key):
    page = device(PHONE)
    page.goto(f"{address}/{screen}")
    settle(page)
    assert_a_swipe_scrolls(page, page.locator(f".st-key-{key}"))


def test_the_front_leaves_swipes_to_the_page_and_has_buttons_for_a_finger(device, address):
    page = device(PHONE)
    page.goto(f"{address}/run")
    settle(page)
    front = page.locator("[class*=st-key-clickable_]")
    assert_a_swipe_scrolls(page, front.get_by_test_id("stPlotlyChart"))
    expect(front.locator("[class*=st-key-tappable_] button:visible")).to_have_count(front.locator(".point").count())


def test_the_what_if_answer_stays_in_sight_on_a_phone_and_a_refresh_keeps_it(device, address):
    page = device(PHONE)
    page.goto(f"{address}/predict")
    settle(page)
    page.get_by_role("spinbutton", name="Passes").fill("20")
    page.keyboard.press("Enter")
    answer = page.locator(".st-key-what_if_answer")
    expect(answer).to_contain_text("Outside the training range of 'Passes'")
    page.get_by_text("The nearest rows really measured").scroll_into_view_if_needed()
    expect(answer).to_be_in_viewport(ratio=1)
    said = answer.text_content()
    page.reload()
    expect(answer).to_have_text(said)


def test_the_bounds_show_every_column_on_a_laptop(device, address):
    page = device(LAPTOP)
    page.goto(f"{address}/search_space")
    tables = page.locator(".dvn-scroller")
    expect(tables).to_have_count(2)
    assert tables.evaluate_all("tables => tables.map(table => table.scrollWidth - table.clientWidth)") == [0, 0]


def luminance(colour):
    channels = np.array(re.findall(r"\d+", colour)[:3], dtype=float) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_main_button_has_enough_contrast(device, address, scheme):
    page = device(LAPTOP, color_scheme=scheme)
    page.goto(f"{address}/search_space")
    settle(page)
    button = page.locator(".st-key-run button")
    colours = button.evaluate("button => [getComputedStyle(button).color, getComputedStyle(button).backgroundColor]")
    darker, lighter = sorted(map(luminance, colours))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_the_download_follows_the_level(device, address):
    page = device(LAPTOP)
    page.goto(f"{address}/uncertainty")
    page.locator(".st-key-level").get_by_role("slider").press("ArrowLeft")
    with page.expect_download() as download:
        page.locator(".st-key-download_test_intervals_94_csv button:visible").click()
    assert {"Lower 94%", "Upper 94%", gauges.TARGET} <= set(pd.read_csv(download.value.path()))


@pytest.mark.parametrize("options", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_report_opens_from_a_file_with_no_network_and_fits(device, report, options):
    page, requests, faults = device(options, offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    page.goto(report)
    charts = page.locator("figure").count()
    assert charts >= 6
    expect(page.locator("figure:has(.trace)")).to_have_count(charts)
    page.locator("summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == options["viewport"]["width"]
    assert (requests, faults) == ([report], [])


def test_a_swipe_over_a_chart_scrolls_the_report(device, report):
    page = device(PHONE)
    page.goto(report)
    assert_a_swipe_scrolls(page, page.locator(".js-plotly-plot").first)


def test_typed_prices_give_a_front_whose_points_open_in_the_profiler(address, device):
    page = device({"viewport": {"width": 1280, "height": 1400}})
    page.goto(f"{address}/design")
    finding = page.locator(".st-key-finding")
    expect(finding).to_contain_text(re.compile(r"best recipe has Frequency \(Hz\) predicted at 32,768\.\d\d"))
    page.get_by_text("Inputs: bounds").click()

    def type_in(column, digit):
        settle(page)
        page.locator("[class*=st-key-design_numbers] .dvn-scroller").click(position={"x": 60, "y": 52})
        for _ in range(column):
            page.wait_for_timeout(150)
            page.keyboard.press("ArrowRight")
        page.wait_for_timeout(150)
        page.keyboard.press(digit)
        expect(page.locator("#portal input")).to_have_value(digit)
        page.keyboard.press("Enter")

    type_in(5, "7")
    expect(page.get_by_test_id("stTable").get_by_role("row", name="Annealing")).to_contain_text("77")
    type_in(6, "2")
    expect(finding).to_contain_text("The best balance has Cost of")
    settle(page)
    page.locator(".st-key-clickable_recipes .points path").nth(1).click(force=True)
    page.get_by_role("button", name="Open 2 in the profiler").click()
    expect(page.get_by_role("spinbutton", name="Annealing")).to_have_value(re.compile(r"^21\b"))
