"""The built site in Chromium and Firefox, from disk and from a server, and in Zensical."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fhir_proposals.guide import bundled
from fhir_proposals.publish.site.links import broken_links
from tests.interop.site.conftest import SUB_PATH

GUIDE = bundled()
KINDS_OF_PAGE = [
    "index.html",
    "review.html",
    "conformance.html",
    "artifacts.html",
    "StructureDefinition-ChangeProposalReviewTask.html",
    "CodeSystem-proposal-state.html",
    "CapabilityStatement-review-host.html",
    "OperationDefinition-review-decide.html",
    "Bundle-dose-titration.html",
    "implementations.html",
    "manual/build.html",
]

in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)
each_way = pytest.mark.parametrize(
    ("browser", "address"),
    [("chromium", "disk"), ("chromium", "published"), ("firefox-esr", "disk")],
    indirect=True,
)
once_from_disk = pytest.mark.parametrize("address", ["disk"], indirect=True)


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


@in_chromium
@once_from_disk
@pytest.mark.parametrize("name", KINDS_OF_PAGE)
def test_a_page_is_accessible_and_legible_in_both_themes_and_fits_a_phone(page, axe, seen, name):
    page.goto(name)
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")
    assert axe(page) == []
    page.get_by_title("Switch to the dark theme").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.mouse.move(0, 0)
    page.set_viewport_size({"width": 375, "height": 700})
    assert axe(page, runOnly=["color-contrast", "scrollable-region-focusable"]) == []
    assert overflow(page) <= 0
    assert not [request.url for request in seen.requests if "try-it/" in request.url]


@each_way
def test_search_finds_a_rule_an_element_and_words_and_enter_goes_to_an_exact_id(page):
    page.goto("index.html")
    box = page.get_by_role("textbox", name="Search")
    box.click()
    for query, target in [
        ("cp-pin", "#cp-pin"),
        ("ifMatch", "#Bundle.entry.request.ifMatch"),
        ("commit marker", "records.html"),
    ]:
        box.fill(query)
        box.press("End")  # The theme searches when a key comes up.
        found = page.locator(f".md-search-result__item a[href*='{target}']")
        expect(found.first).to_be_attached()
    for option, manual in [("--tx", "manual/validate.html"), ("--server", "manual/")]:
        box.fill(option)
        box.press("End")
        expect(page.get_by_text(f"{option} in “").first).to_be_visible()
        expect(page.locator(f".md-search-result__item a[href*='{manual}']").first).to_be_attached()
    box.fill("store-1")
    expect(page.get_by_text("Go to store-1")).to_be_visible()
    box.press("Enter")
    expect(page.locator("#store-1")).to_be_in_viewport()


@each_way
def test_the_requirements_filter_is_in_the_url_and_back_returns_to_it(page):
    shown = page.locator("#requirement-table tbody tr:visible td:first-child")
    page.goto("conformance.html?topic=gone")
    page.get_by_role("combobox", name="Actor").select_option("review-host")
    page.get_by_role("combobox", name="Strength").select_option("SHOULD")
    page.get_by_role("combobox", name="Level").select_option("core")
    wanted = [
        r.id
        for r in GUIDE.requirements.values()
        if "review-host" in r.actors and "SHOULD" in r.sentence and r.level == "core"
    ]
    expect(shown).to_have_text(wanted)
    assert page.evaluate("location.search") == "?actor=review-host&strength=SHOULD&level=core"
    shown.first.get_by_role("link").click()
    expect(page.locator(".requirement").first).to_be_attached()
    page.wait_for_load_state()
    page.evaluate("setTimeout(() => history.back())")
    expect(shown).to_have_text(wanted)
    expect(page.get_by_role("combobox", name="Actor")).to_have_value("review-host")
    page.get_by_label("Containing").fill("no such words")
    expect(page.locator("form output")).to_have_text(f"0 of {len(GUIDE.requirements)}")
    page.evaluate("location.hash = 'store-1'")
    expect(page.locator("#store-1")).to_be_in_viewport()


@in_chromium
@once_from_disk
def test_a_guide_with_no_address_for_feedback_says_so_and_invents_none(page):
    page.goto("changes.html#feedback")
    expect(page.locator("article")).to_contain_text("gave no address for comments")
    expect(page.get_by_role("link", name="Give feedback")).to_have_count(0)


@each_way
def test_a_canonical_path_leads_to_the_profile_with_its_trees_and_sources(page, address, folder):
    page.goto(
        "StructureDefinition/ChangeProposalBundle/index.html#Bundle.entry", wait_until="commit"
    )
    expect(page.locator("[id='Bundle.entry']")).to_be_in_viewport()
    page.wait_for_load_state()
    page.get_by_text("Snapshot", exact=True).click()
    page.locator("table[aria-label=Snapshot] .type").get_by_text("Bundle.link").first.click()
    expect(page.locator("[id='Bundle.link']")).to_be_in_viewport()
    page.get_by_text("FSH", exact=True).click()
    source = page.locator("code[data-language=fsh]")
    source.scroll_into_view_if_needed()
    expect(source.locator(".token-key").first).to_have_text("Profile:")
    written = folder / SUB_PATH / "StructureDefinition-ChangeProposalBundle.fsh"
    assert source.text_content() == written.read_text(encoding="utf-8").rstrip("\n")
    page.goto("manual/build.html")
    page.locator("header .md-logo").click()
    expect(page).to_have_url(f"{address}index.html")


# Each tab is opened in turn. Gives the tables that overflow, or leave their last column no room.
MISFITS = """() => {
  const misfits = () => [...document.querySelectorAll("article table")].filter((table) => {
    const last = table.rows[0].lastElementChild;
    const edge = document.querySelector("article").getBoundingClientRect().right + 1;
    const overflows = table.getBoundingClientRect().right > edge;
    return table.offsetWidth && (overflows || last.offsetWidth < 200);
  }).map((table) => table.ariaLabel ?? table.rows[0].textContent);
  return [...document.querySelectorAll("input[name=__tabbed_1]")].flatMap((tab) => {
    tab.checked = true;
    return misfits();
  });
}"""


@once_from_disk
def test_every_table_of_every_profile_fits_at_1280_px(page):
    misfits = {}
    for name in (*GUIDE.profiles, *GUIDE.extensions):
        page.goto(f"StructureDefinition-{name}.html")
        assert page.locator("input[name=__tabbed_1]").count() == 3
        misfits[name] = page.evaluate(MISFITS)
    assert {name: tables for name, tables in misfits.items() if tables} == {}


@each_way
def test_a_plan_is_shown_whole_in_the_sites_theme_and_its_links_stay_in_it(page):
    def in_plan(expression):
        return f"(plan => {expression})(document.querySelector('iframe.plan').contentDocument)"

    whole = in_plan("plan.documentElement.scrollHeight <= plan.defaultView.innerHeight")
    red = in_plan("+getComputedStyle(plan.documentElement).backgroundColor.match(/\\d+/)")
    page.goto("index.html")
    page.wait_for_function(f"{whole} && {red} > 200")
    page.get_by_title("Switch to the dark theme").click()
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function(f"{whole} && {red} < 50")
    page.evaluate(in_plan("plan.querySelector('a[href^=\"#\"]').click()"))
    page.wait_for_function(in_plan("plan.querySelector(':target')"))


# The listings that are cut sideways, cut below with no button, or have text under the copy button.
HIDDEN_TEXT = """() => [...document.querySelectorAll("article pre")].filter((box) => {
  const code = box.querySelector("code"), text = new Range();
  text.selectNodeContents(code);
  const button = box.querySelector("button").getBoundingClientRect();
  const covered = [...text.getClientRects()].some((line) =>
    line.width && line.right > button.left + 3 && line.top < button.bottom - 3);
  const cut = box.scrollHeight > box.clientHeight + 1;
  const saysSo = box.nextElementSibling?.matches(".show-all");
  return covered || (cut && !saysSo) || code.scrollWidth > code.clientWidth + 1;
}).map((box) => box.textContent.slice(0, 80))"""


@once_from_disk
def test_on_a_phone_no_listing_hides_text_without_saying_so(page):
    page.set_viewport_size({"width": 375, "height": 700})
    for name in ("manual/validate.html", "tutorial.html"):
        page.goto(name)
        page.wait_for_function(f"({HIDDEN_TEXT})().length === 0")
    buttons = page.locator(".show-all")
    before = buttons.count()
    buttons.first.click()
    expect(buttons).to_have_count(before - 1)
    assert page.evaluate(HIDDEN_TEXT) == []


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
