"""A page in a real browser cannot use the sandbox, and stored narrative cannot run in one."""

import shutil
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import sync_playwright

from fhir_proposals.store.sandbox import Sandbox, running
from tests.fhir.memory.samples import resource, store_of

SCRIPT = "<script>document.documentElement.setAttribute('ran', 'yes')</script>"
NARRATIVE = {
    "status": "generated",
    "div": f'<div xmlns="http://www.w3.org/1999/xhtml">{SCRIPT}</div>',
}

CALLS = """async (base) => {
  const body = JSON.stringify({resourceType: 'Patient'});
  const headers = {'Content-Type': 'application/fhir+json'};
  await Promise.allSettled([
    fetch(`${base}/Patient`, {mode: 'no-cors', method: 'POST', body}),
    fetch(`${base}/Patient`, {method: 'POST', body, headers}),
    fetch(`${base}/Patient/p`, {mode: 'no-cors'}),
    fetch(`${base}/Patient/p?_format=json`),
  ]);
}"""


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page()
        browser.close()


def test_every_request_that_a_page_makes_is_refused(page):
    sandbox, statuses = Sandbox(store_of(resource("Patient/p"))), []

    def recorded(request):
        response = sandbox.respond(request)
        statuses.append(response.status_code)
        return response

    site = SimpleNamespace(respond=lambda _: httpx.Response(200, html="<p>Another site</p>"))
    with running(SimpleNamespace(respond=recorded)) as base, running(site) as elsewhere:
        page.goto(elsewhere)
        page.evaluate(CALLS, base)
    assert statuses == [403] * 4


@pytest.mark.parametrize("guarded", [True, False])
def test_a_script_in_stored_narrative_runs_only_without_the_sandboxs_headers(page, guarded):
    sandbox = Sandbox(store_of(resource("Patient/p", text=NARRATIVE)))

    def as_a_document(request):
        # Chromium shows application/fhir+xml as text or saves it. Other browsers may render it.
        response = sandbox.respond(request)
        response.headers["Content-Type"] = "application/xml"
        if not guarded:
            del response.headers["Content-Security-Policy"]
        return response

    with running(SimpleNamespace(respond=as_a_document)) as base:
        page.goto(f"{base}/Patient/p?_format=xml")
        ran = page.evaluate("document.documentElement.getAttribute('ran')")
    assert (ran is None) == guarded


def test_a_person_is_told_what_the_sandbox_is_and_can_read_resources_and_errors(page):
    with running(Sandbox(store_of(resource("Patient/p")))) as base:
        page.goto(base)
        assert f"{base}/Bundle/$validate" in page.inner_text("main")
        with page.expect_navigation():
            page.get_by_role("link", name="Patients").click()
        assert '\n  "type": "searchset"' in page.inner_text("pre")
        page.goto(f"{base}/Patient/absent")
        assert '"resourceType": "OperationOutcome"' in page.inner_text("pre")
        page.goto(f"{base}/Patient/p?_format=xml")
        assert "<Patient" in page.inner_text("pre")
