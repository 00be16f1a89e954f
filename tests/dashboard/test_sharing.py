import re

import pytest
from playwright.sync_api import expect

from swarmfit.data.examples import reference_problem


@pytest.fixture(scope="module")
def address(browser, start_dashboard, tmp_path_factory):
    with start_dashboard(tmp_path_factory.mktemp("shared"), SWARMFIT_SHARED="1") as (address, _):
        yield address


def finding(page):
    return page.locator(".st-key-finding")


def link_in_menu(page):
    expect(code := page.get_by_test_id("stPopoverBody").locator("code", has_text="http")).to_be_visible()
    return code.inner_text()


def test_no_address_leads_to_an_upload_but_a_resume_link_does(browser, page, address):
    page.goto(address)
    page.wait_for_url(re.compile("visit="))
    early = browser.new_page()
    early.goto(before := page.url)
    expect(finding(early)).to_contain_text("Strength")

    secret = reference_problem(60).rename(columns={"y": "secret"}).to_csv(index=False).encode()
    page.locator(".st-key-upload input").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": secret})
    expect(finding(page)).to_contain_text("secret")
    expect(page).to_have_url(f"{address}/data")
    early.locator("header").get_by_role("link", name="Compare").click()
    expect(early.get_by_text("Concrete strength")).to_be_visible()
    early.goto(before)
    expect(finding(early)).to_contain_text("Strength")

    page.get_by_role("button", name="Save and share").click()
    page.get_by_role("button", name="Make a private resume link").click()
    early.goto(link_in_menu(page))
    expect(finding(early)).to_contain_text("secret")
    expect(early).to_have_url(f"{address}/data")
    early.close()


def test_an_example_survives_a_refresh_and_a_link_restores_its_settings(page, address):
    page.goto(f"{address}/search_space?example=reference")
    page.locator(".st-key-gpr_preset").get_by_text("Classic").click()
    expect(page.locator(".st-key-settings_gpr")).to_contain_text("3,030 candidates, over 5 parameters")
    page.reload()
    expect(page.locator(".st-key-settings_gpr")).to_contain_text("3,030 candidates, over 5 parameters")

    page.locator("header").get_by_role("link", name="Data").click()
    page.get_by_role("button", name="Save and share").click()
    link = link_in_menu(page)
    assert "visit=" not in link
    page.goto(link.replace("/data?", "/search_space?"))
    expect(page.locator(".st-key-settings_gpr")).to_contain_text("3,030 candidates, over 5 parameters")


def test_a_run_is_cancelled_by_its_own_window_also_after_a_refresh_and_by_no_other(browser, page, address):
    page.goto(f"{address}/search_space")
    page.locator(".st-key-gpr_preset").get_by_text("Classic").click()
    expect(page.locator(".st-key-settings_gpr")).to_contain_text("3,030 candidates")
    page.locator(".st-key-run button").click()
    expect(page.locator(".st-key-live_gpr")).to_be_visible()
    other = browser.new_page()
    other.goto(page.url)
    other.get_by_role("button", name="Stop watching").click()
    expect(finding(other)).to_have_text("There are no results yet.")
    other.close()
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("PSO-GPR is only half tuned")).to_be_visible()
