"""The pages in Chromium: `fhir-proposals host` with nothing else, and signed in over HAPI.

Set FHIR_PROPOSALS_SCREENSHOTS to a folder to keep a picture of each page that axe checks.
"""

import os

import pytest
from playwright.sync_api import expect

from fhir_proposals import FhirClient
from fhir_proposals.review import Host, submit
from tests.host.processes import serving
from tests.review.ward import Ward

APPROVE = "Approve and save to the chart"
FOCUSED_TEXT = "(e => e ? (e.labels?.[0] ?? e).innerText : '')(document.querySelector(':focus'))"


@pytest.fixture
def demo():
    with serving("host") as host:
        yield host.pages


@pytest.fixture
def audit(page, node_modules):
    """Check a page with axe, wide and narrow and in both themes."""
    axe = (node_modules / "axe-core/axe.min.js").read_text("utf-8")
    folder = os.environ.get("FHIR_PROPOSALS_SCREENSHOTS")
    # No colour depends on the width, so two views cover the four.
    views = [*[(375, "light"), (1280, "dark")] * bool(folder), (375, "dark"), (1280, "light")]

    def check(name):
        page.wait_for_load_state()
        page.evaluate(axe)
        for width, theme in views:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=theme)
            if folder:
                path = f"{folder}/{name}-{width}-{theme}.png"
                page.screenshot(path=path, full_page=True, caret="initial")
            found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
            violations = [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]]
            assert violations == [], (name, width, theme)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, name

    return check


def press(page, name):
    page.get_by_role("button", name=name).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def confirm(page):
    page.get_by_text("High risk: open to confirm").click()
    page.get_by_label("I have checked change").check()


def test_every_page_is_accessible_on_the_way_through_a_clinic(page, demo, audit):
    page.goto(demo)
    audit("sign-in")
    press(page, "Lindqvist")
    expect(page.get_by_role("listitem")).to_have_count(5)
    audit("inbox")
    follow(page, "lisinopril")
    expect(page.get_by_role("button", name=APPROVE)).to_be_disabled()
    expect(page.get_by_label("I have checked change")).to_be_hidden()
    confirm(page)
    audit("review")

    tab = page.context.new_page()
    tab.goto(f"{page.url}/amend")
    tab.get_by_label("Dose, mg").fill("15")
    press(tab, "Show the new plan")
    expect(tab.get_by_text("Your version is ready to review")).to_be_visible()
    press(page, APPROVE)
    expect(page.get_by_role("alert")).to_contain_text("15 mg")
    audit("stale")

    follow(page, "Amend")
    page.get_by_label("Leave change 4 out").check()
    audit("amend")
    press(page, "Show the new plan")
    confirm(page)
    page.get_by_role("button", name=APPROVE).dblclick()
    expect(page.get_by_text("3 changes saved to the chart")).to_be_in_viewport()
    audit("result")
    page.go_back()
    expect(page.get_by_text("No longer in review: applied")).to_be_visible()

    follow(page, "Inbox")
    follow(page, "atorvastatin")
    page.get_by_text("Reject", exact=True).click()
    page.get_by_label("Reason", exact=False).first.select_option("Safety concern")
    audit("reject")
    press(page, "Reject this proposal")
    follow(page, "Statistics")
    expect(page.get_by_text("1 approved, 1 rejected")).to_be_visible()
    audit("statistics")
    page.goto(f"{demo}/reviews/none")
    audit("problem")


def test_asking_again_keeps_what_was_filled_in_on_either_form(page, demo, audit):
    page.goto(demo)
    press(page, "Lindqvist")
    follow(page, "lisinopril")
    page.get_by_label("Group 1").uncheck()
    page.get_by_text("Reject", exact=True).click()
    page.get_by_label("Reason", exact=False).first.select_option("Other")
    press(page, "Reject this proposal")
    expect(page.get_by_role("alert")).to_contain_text("needs a comment")
    expect(page.get_by_label("Group 1")).not_to_be_checked()

    page.get_by_label("What should the author know?").fill("Not sure yet.")
    tab = page.context.new_page()
    tab.goto(page.url.replace("/reject", "/amend"))
    tab.get_by_label("Dose, mg").fill("15")
    press(tab, "Show the new plan")
    expect(tab.get_by_text("Your version is ready to review")).to_be_visible()
    press(page, APPROVE)
    expect(page.get_by_text("none is ticked")).to_be_visible()
    expect(page.get_by_label("What should the author know?")).to_have_value("Not sure yet.")
    audit("asked-again")


def test_a_newcomer_applies_a_change_with_the_keyboard_alone(page, demo):
    def reach(text, key="Enter"):
        for _ in range(40):
            page.keyboard.press("Tab")
            if text in page.evaluate(FOCUSED_TEXT):
                return page.keyboard.press(key)
        return pytest.fail(f"Tab never reaches {text}.")

    page.goto(demo)
    with page.expect_navigation():
        reach("Lindqvist")
    with page.expect_navigation():
        reach("Lisinopril")
    reach("open to confirm")
    reach("I have checked", "Space")
    reach(APPROVE)
    expect(page.locator(":focus")).to_contain_text("4 changes saved to the chart")


def test_it_works_without_scripts(chromium, demo):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(demo)
        press(page, "Lindqvist")
        follow(page, "lisinopril")
        press(page, APPROVE)
        expect(page.get_by_role("alert")).to_contain_text("needs confirming")
        confirm(page)
        press(page, APPROVE)
        expect(page.get_by_text("4 changes saved to the chart")).to_be_visible()


def test_a_reviewer_is_launched_from_an_ehr_and_approves_over_hapi(page, hapi, issuer):
    options = ("--server", hapi, "--issuer", issuer, "--client-id", "public")
    with (
        FhirClient(hapi) as client,
        serving("host", *options, FHIR_SESSION_SECRET="s" * 32) as host,
    ):
        ward = Ward(client)
        task = submit(Host(client), ward.titration()).task
        page.goto(f"{host.pages}/launch?iss={hapi}&launch={ward.patient.partition('/')[2]}")
        page.get_by_label("Account").fill(f"{hapi}/{ward.doctor}")
        press(page, "Continue")
        page.get_by_role("listitem").get_by_role("link").click()
        confirm(page)
        press(page, APPROVE)
        expect(page.get_by_text("changes saved to the chart", exact=False)).to_be_visible()
        assert client.read(task)["status"] == "completed"
        assert page.evaluate("document.cookie") == ""
        follow(page, "Statistics")
        expect(page.get_by_text("Decisions by reviewer")).to_be_visible()
