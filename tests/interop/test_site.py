"""The built site in headless Chromium, served under a sub-path, and the same site in Zensical."""

import json
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from fhir_proposals.guide import bundled
from fhir_proposals.publish.build import build
from fhir_proposals.publish.site.links import broken_links
from tests.conftest import EXAMPLES, ROOT

GUIDE = bundled()
SUB_PATH = "some/where"
KINDS_OF_PAGE = [
    "index.html",
    "review.html",
    "conformance.html",
    "artifacts.html",
    "StructureDefinition-ChangeProposalReviewTask.html",
    "CodeSystem-proposal-state.html",
    "CapabilityStatement-executor.html",
    "Bundle-dose-titration.html",
    "implementations.html",
    "manual/build.html",
]
PYTHON_LOADS = 120_000  # milliseconds, on a slow machine


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def folder(tmp_path_factory, node_modules):
    folder = tmp_path_factory.mktemp("site")
    pyodide = node_modules / "pyodide"
    build(folder / SUB_PATH, source=ROOT, pyodide=pyodide, markdown=folder / "markdown")
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        assert chromium, "Install Debian's chromium."
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def requests():
    return []


@pytest.fixture
def page(browser, address, requests):
    """A page that fails its test by a script error, a missing file, or a request that leaves."""
    faults = []
    with browser.new_context(base_url=address, reduced_motion="reduce") as context:
        context.on("request", lambda r: r.url.startswith("blob:") or requests.append(r))
        context.on("response", lambda reply: reply.status < 400 or faults.append(reply.url))
        context.on("weberror", lambda error: faults.append(error.error.message))
        context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        yield context.new_page()
    assert faults == []
    assert [r.url for r in requests if r.method != "GET" or not r.url.startswith(address)] == []


@pytest.fixture(scope="module")
def axe(node_modules):
    script = (node_modules / "axe-core/axe.min.js").read_text(encoding="utf-8")

    def serious_violations(page, **options):
        page.evaluate(script)
        options |= {"resultTypes": ["violations"], "iframes": False}
        violations = page.evaluate("async o => (await axe.run(o)).violations", options)
        return [
            (violation["id"], node["html"][:200], node["failureSummary"])
            for violation in violations
            for node in violation["nodes"][:2]
            if violation["impact"] in ("serious", "critical")
        ]

    return serious_violations


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


@pytest.mark.parametrize("name", KINDS_OF_PAGE)
def test_a_page_is_accessible_and_legible_in_both_themes_and_fits_a_phone(
    page, axe, requests, name
):
    page.goto(name)
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")
    assert axe(page) == []
    page.get_by_title("Switch to the dark theme").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.mouse.move(0, 0)
    page.set_viewport_size({"width": 375, "height": 700})
    assert axe(page, runOnly=["color-contrast", "scrollable-region-focusable"]) == []
    assert overflow(page) <= 0
    assert not [request.url for request in requests if "try-it" in request.url]


def test_search_finds_a_rule_an_element_and_words_and_enter_goes_to_an_exact_id(page):
    page.goto("index.html")
    box = page.get_by_role("textbox", name="Search")
    for query, target in [
        ("cp-pin", "#cp-pin"),
        ("ifMatch", "#Bundle.entry.request.ifMatch"),
        ("commit marker", "#execution"),
    ]:
        box.fill(query)
        box.press("End")  # The theme searches when a key comes up.
        found = page.locator(f".md-search-result__item a[href$='{target}']")
        expect(found).to_be_attached(timeout=30_000)
    box.fill("store-1")
    expect(page.get_by_text("Go to store-1")).to_be_visible()
    box.press("Enter")
    expect(page.locator("#store-1")).to_be_in_viewport()


def test_the_requirements_can_be_filtered(page):
    page.goto("conformance.html")
    page.get_by_role("combobox", name="Actor").select_option("store")
    page.get_by_role("combobox", name="Level").select_option("SHOULD")
    wanted = [
        r.id for r in GUIDE.requirements.values() if "store" in r.actors and "SHOULD" in r.sentence
    ]
    expect(page.locator("#requirement-table tbody tr:visible td:first-child")).to_have_text(wanted)
    page.get_by_label("Containing").fill("no such words")
    expect(page.locator("form output")).to_have_text(f"0 of {len(GUIDE.requirements)}")


def test_a_guide_with_no_address_for_feedback_says_so_and_invents_none(page):
    page.goto("changes.html#feedback")
    expect(page.locator("article")).to_contain_text("gave no address for comments")
    expect(page.get_by_role("link", name="Give feedback")).to_have_count(0)


def test_a_canonical_path_leads_to_the_profile_with_its_trees_and_sources(page, folder):
    page.goto("StructureDefinition/ChangeProposalBundle")
    page.get_by_text("Snapshot", exact=True).click()
    page.locator("table[aria-label=Snapshot] a[href='#Bundle.signature']").click()
    expect(page.locator("[id='Bundle.signature']")).to_be_in_viewport()
    page.get_by_text("FSH", exact=True).click()
    source = page.locator("code[data-language=fsh]")
    source.scroll_into_view_if_needed()
    expect(source.locator(".token-key").first).to_have_text("Profile:")
    written = folder / SUB_PATH / "StructureDefinition-ChangeProposalBundle.fsh"
    assert source.text_content() == written.read_text(encoding="utf-8").rstrip("\n")


def test_try_it_refuses_a_broken_proposal_and_plans_a_good_one(page, axe, requests):
    verdict, editor = page.locator("#verdict"), page.locator("#proposal")
    plan = page.frame_locator("#plan").locator("body")

    def judge(text, state):
        editor.fill(text)
        expect(verdict).to_have_attribute("data-state", state, timeout=30_000)

    page.goto("try-it.html?example=invalid/cp-pin.json")
    expect(verdict).to_contain_text("Invalid against ChangeProposalBundle", timeout=PYTHON_LOADS)
    expect(page.get_by_role("link", name="cp-pin")).to_have_attribute(
        "href", "conformance.html#cp-pin"
    )
    assert axe(page) == []
    loaded = len(requests)

    good = (EXAMPLES / "proposals/dose-titration.json").read_text(encoding="utf-8")
    judge(good, "valid")
    expect(plan).to_contain_text("10 mg → 20 mg")
    judge(good.replace("MedicationRequest/lisinopril", "MedicationRequest/gone"), "blocked")
    judge(good[:200], "invalid")
    expect(page.locator("#plan")).to_be_hidden()

    markup = "<img src=x onerror=alert(1)>"
    judge(json.dumps({"resourceType": "Patient"}), "valid")
    judge(json.dumps({"resourceType": "Patient", markup: 1}), "invalid")
    expect(page.locator("#findings")).to_contain_text(markup)
    assert requests[loaded:] == []
    page.set_viewport_size({"width": 375, "height": 700})
    assert overflow(page) <= 0


def test_zensical_builds_the_same_configuration(folder):
    zensical = Path(sys.executable).with_name("zensical")
    done = subprocess.run(
        [zensical, "build"], cwd=folder / "markdown", capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    ours, theirs = folder / SUB_PATH, folder / "markdown/site"
    pages = [{page.relative_to(site) for page in site.rglob("*.html")} for site in (ours, theirs)]
    assert pages[0] == pages[1]
    assert broken_links(theirs, GUIDE.canonical) == []
