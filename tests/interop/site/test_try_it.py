"""The try-it page: on Pyodide, on the preview server, and where it has neither."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.conftest import EXAMPLES
from tests.interop.site.conftest import static_server
from tests.interop.site.test_pages import in_chromium, overflow

PYTHON_LOADS = 120_000  # milliseconds, on a slow machine
SETTLED = re.compile("valid|blocked|broken")
GOOD = (EXAMPLES / "proposals/dose-titration.json").read_text(encoding="utf-8")
PATIENT = '{"resourceType": "Patient", "name": [{"text": "Zoë"}]}'


def at(*addresses):
    return pytest.mark.parametrize("address", addresses, indirect=True)


def judged(page, state):
    verdict = page.locator("#verdict")
    expect(verdict).to_have_attribute("data-state", SETTLED, timeout=PYTHON_LOADS)
    assert verdict.get_attribute("data-state") == state, verdict.inner_text()


def judge(page, text, state):
    page.locator("#proposal").fill(text)
    judged(page, state)


@at("published", "preview")
def test_it_refuses_a_broken_proposal_and_plans_a_good_one(page, axe, seen, address, published):
    page.goto("try-it.html?example=invalid/cp-pin.json")
    judged(page, "invalid")
    expect(page.locator("#verdict")).to_contain_text("Invalid against ChangeProposalBundle")
    link = page.get_by_role("link", name="cp-pin")
    expect(link).to_have_attribute("href", "conformance.html#cp-pin")
    expect(page.get_by_text("build --serve")).to_have_count(0)
    assert axe(page) == []
    loaded = len(seen.requests)

    judge(page, GOOD, "valid")
    page.wait_for_function("plan.contentDocument.body?.innerText.includes('10 mg → 20 mg')")
    judge(page, GOOD.replace("MedicationRequest/lisinopril", "MedicationRequest/gone"), "blocked")
    judge(page, GOOD[:200], "invalid")
    expect(page.locator("#plan")).to_be_hidden()

    markup = "<img src=x onerror=alert(1)>"
    judge(page, json.dumps({"resourceType": "Patient", markup: 1}), "invalid")
    expect(page.locator("#findings")).to_contain_text(markup)
    judge(page, PATIENT, "valid")
    assert address != published or seen.requests[loaded:] == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert overflow(page) <= 0


@in_chromium
@at("published")
def test_deep_nesting_is_refused_as_on_the_command_line(page):
    page.goto("try-it.html")
    judged(page, "valid")
    for deep in ('{"a":[' * 20_000, "[" * 50_000 + "]" * 50_000):
        judge(page, deep, "invalid")
        expect(page.locator("#findings")).to_contain_text("deeper than the limit")


@at("preview")
def test_the_readers_text_survives_an_example_a_file_and_back(page):
    editor, menu = page.locator("#proposal"), page.locator("#example")
    page.goto("try-it.html")
    judged(page, "valid")
    judge(page, "my own text", "invalid")
    menu.select_option("proposals/dose-titration.json")
    judged(page, "valid")
    judge(page, "a second text", "invalid")

    def choose(data):
        file = {"name": "mine.json", "mimeType": "application/json", "buffer": data}
        page.locator("#file").set_input_files(file)

    choose(PATIENT.encode("latin-1"))
    expect(page.locator("#verdict")).to_contain_text("mine.json is not UTF-8")
    choose(PATIENT.encode("utf-16"))
    expect(editor).to_have_value(PATIENT)
    judged(page, "valid")

    page.get_by_role("link", name="example chart").click()
    expect(page.locator("#chart")).to_be_attached()
    page.wait_for_load_state()
    page.evaluate("setTimeout(() => history.back())")
    expect(editor).to_have_value(PATIENT)
    expect(page.locator("#verdict")).to_contain_text("Valid against core R4 Patient")
    menu.select_option(label="Your text 1")
    expect(editor).to_have_value("my own text")
    judged(page, "invalid")
    page.get_by_role("button", name="line 1, column 1").click()
    expect(editor).to_be_focused()


@in_chromium
@at("published")
def test_a_download_that_fails_is_named_and_can_be_tried_again(page, host, seen):
    host.missing = {"pyodide.asm.wasm", "cp-pin.json"}
    verdict, again = page.locator("#verdict"), page.get_by_role("button", name="Try again")
    try:
        page.goto("try-it.html?example=invalid/cp-pin.json")
        expect(verdict).to_contain_text("The example could not be loaded")
        host.missing.remove("cp-pin.json")
        again.click()
        expect(verdict).to_contain_text("pyodide.asm.wasm could not be downloaded")
    finally:
        host.missing.clear()
    again.click()
    judged(page, "invalid")
    seen.faults.clear()  # Only now, since the browser may report a failed download late.


@in_chromium
@at("preview")
def test_no_verdict_stays_beside_a_text_that_could_not_be_checked(page, seen):
    page.goto("try-it.html?example=invalid/cp-pin.json")
    judged(page, "invalid")
    page.route("**/try-it/check", lambda route: route.abort())
    judge(page, PATIENT, "broken")
    expect(page.locator("#findings")).to_be_hidden()
    seen.faults.clear()


@pytest.fixture
def static_copy(checkout, preview):
    with static_server(checkout / "output") as server:
        yield server.address


@at("disk", "static_copy")
def test_with_no_python_it_names_the_one_command_and_sends_nothing(page, seen):
    page.goto("try-it.html", wait_until="networkidle")
    expect(page.get_by_text("fhir-proposals build --serve")).to_be_visible()
    expect(page.locator("#proposal")).to_be_hidden()
    assert [request.url for request in seen.requests if request.method != "GET"] == []


def test_the_preview_checks_only_for_its_own_pages(preview):
    def status(**headers):
        url = f"{preview}try-it/check"
        return httpx.post(url, content=PATIENT, headers=headers, trust_env=False).status_code

    assert status(origin=preview.rstrip("/")) == 200
    assert status(origin="http://elsewhere.test") == 403
    assert status(origin="http://elsewhere.test", host="elsewhere.test") == 403
