"""The view in a real browser, and over HL7's official examples."""

import html
import random
import shutil

import pytest
from playwright.sync_api import sync_playwright

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.jsonio import loads, same
from fhir_proposals.proposal.chart import folder_chart
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import (
    build_view,
    render_fragment,
    render_html,
    render_text,
    stylesheet,
)
from tests.conftest import EXAMPLES
from tests.proposal.mutations import tweaked
from tests.proposal.test_view import hidden_characters, hostile_view
from tests.proposal.view.test_text import ARABIC, right_to_left_view
from tests.proposal.visibility import assert_reads_differently

OUR_ELEMENTS = {
    *("HTML", "HEAD", "META", "TITLE", "STYLE", "BODY", "HEADER", "MAIN", "FOOTER", "SECTION"),
    *("ARTICLE", "H1", "H2", "H3", "P", "A", "OL", "UL", "LI", "DL", "DT", "DD", "BDI", "SPAN"),
    *("STRONG", "CODE", "BLOCKQUOTE", "DETAILS", "SUMMARY", "TABLE", "THEAD", "TBODY", "TR"),
    *("TH", "TD", "DIV", "INS", "DEL"),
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
@pytest.mark.parametrize("view", [example_view, hostile_view, right_to_left_view])
def test_the_page_is_accessible_and_fits_a_phone(browser, node_modules, view, scheme):
    page, _ = opened(browser, view(), color_scheme=scheme, viewport={"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.add_script_tag(path=node_modules / "axe-core" / "axe.min.js")
    assert [v["id"] for v in page.evaluate("axe.run()")["violations"]] == []


LEFT_TO_RIGHT = """element => {
    const placed = [], walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let node; node = walker.nextNode(); ) {
        for (let at = 0; at < node.length; at++) {
            const range = new Range();
            range.setStart(node, at);
            range.setEnd(node, at + 1);
            placed.push([range.getBoundingClientRect().left, node.data[at]]);
        }
    }
    return placed.sort((a, b) => a[0] - b[0]).map(pair => pair[1]).join("");
}"""
"""A line's characters in the order in which they are drawn. No font can alter that."""


def drawn(page, selector):
    return [line.evaluate(LEFT_TO_RIGHT) for line in page.locator(selector).all()]


def test_a_date_and_a_dose_are_drawn_in_order_after_right_to_left_text(browser):
    view = right_to_left_view()
    page, _ = opened(browser, view, viewport={"width": 2000, "height": 800})
    on_the_page = [drawn(page, ".summary li"), drawn(page, "article h2")]
    # The browser stands in for a terminal that follows Unicode's bidirectional algorithm.
    terminal = render_text(view, width=200).splitlines()[2:5]
    bare = f"New order: {ARABIC}, 2026-11-09"
    page.set_content("".join(f"<pre>{html.escape(line)}</pre>" for line in (*terminal, bare)))
    *in_a_terminal, unprotected = drawn(page, "pre")
    assert "09-11-2026" in unprotected
    for lines in (*on_the_page, in_a_terminal):
        for ending in (", 2026-11-09", ", 400 mg, once a day", ": dose 10 mg → 20 mg"):
            assert any(line.endswith(ending) for line in lines)


@pytest.mark.parametrize(("scheme", "card"), [("light", "255, 255, 255"), ("dark", "28, 34, 42")])
def test_a_fragment_takes_its_pages_theme_and_styles_nothing_outside(browser, scheme, card):
    page = browser.new_page()
    page.set_content(
        f"<style>:root {{ color-scheme: {scheme} }} {stylesheet()}</style>"
        f"<p class=card>Outside</p>{render_fragment(example_view(), level=2)}"
    )
    colours = (
        "[...document.querySelectorAll('.card')].map(e => getComputedStyle(e).backgroundColor)"
    )
    assert page.evaluate(colours)[:2] == ["rgba(0, 0, 0, 0)", f"rgb({card})"]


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
