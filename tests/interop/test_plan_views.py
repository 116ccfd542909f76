"""The view in a real browser, and over HL7's official examples."""

import random
import shutil

import pytest
from playwright.sync_api import sync_playwright

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.jsonio import loads, same
from fhir_proposals.proposal.chart import folder_chart
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import build_view, render_html
from tests.conftest import EXAMPLES
from tests.proposal.mutations import tweaked
from tests.proposal.test_view import hidden_characters, hostile_view
from tests.proposal.visibility import assert_reads_differently

OUR_ELEMENTS = {
    *("HTML", "HEAD", "META", "TITLE", "STYLE", "BODY", "HEADER", "MAIN", "FOOTER", "SECTION"),
    *("ARTICLE", "H1", "H2", "H3", "P", "A", "OL", "UL", "LI", "DL", "DT", "DD", "BDI", "SPAN"),
    *("STRONG", "CODE", "BLOCKQUOTE", "DETAILS", "SUMMARY", "TABLE", "THEAD", "TBODY", "TR"),
    *("TH", "TD"),
}
PER_TYPE = 3
LARGEST = 20_000


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


def example_view():
    proposal = read_resource(EXAMPLES / "proposals" / "dose-titration.json")
    return build_view(plan(proposal, folder_chart(EXAMPLES / "chart")))


def opened(browser, view, **options):
    """The page with every fold open. Its own CSP is off, so that only the escaping protects it."""
    page = browser.new_page(bypass_csp=True, **options)
    events = []
    page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
    page.route("**/*", lambda route: (events.append(route.request.url), route.abort()))
    page.set_content(render_html(view))
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    return page, events


def test_markup_and_control_characters_stay_text_in_a_browser(browser):
    page, events = opened(browser, hostile_view())
    text = page.inner_text("body")
    assert text.count('<img src=x onerror="alert(1)"><U+001B>[2J') > 15
    assert hidden_characters(text) <= {"\t"}  # The browser puts these between table cells.
    assert set(page.evaluate("[...document.all].map(e => e.tagName)")) <= OUR_ELEMENTS
    assert page.evaluate("[...document.links].every(a => a.getAttribute('href')[0] == '#')")
    assert events == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("view", [example_view, hostile_view])
def test_the_page_is_accessible_and_fits_a_phone(browser, node_modules, view, scheme):
    page, _ = opened(browser, view(), color_scheme=scheme, viewport={"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.add_script_tag(path=node_modules / "axe-core" / "axe.min.js")
    assert [v["id"] for v in page.evaluate("axe.run()")["violations"]] == []


def test_any_change_to_an_official_example_changes_the_visible_text(official_examples):
    pick, compared = random.Random(5), 0
    for type_name in sorted(core().resource_types):
        files = sorted(official_examples.glob(f"{type_name}-*.json"))
        small = [file for file in files if file.stat().st_size < LARGEST]
        for file in pick.sample(small, min(PER_TYPE, len(small))):
            example = loads(file.read_bytes())
            for before in (None, example, example):
                one = tweaked(example, pick)
                other = tweaked(pick.choice([example, one]), pick)
                if not same(one, other):
                    assert_reads_differently(before, one, other)
                    compared += 1
    assert compared > 700
