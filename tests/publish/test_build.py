"""What a whole build publishes. The quick suite runs one too, in the manual's page on it."""

import csv
import html
import json
import os
import re
import subprocess
from xml.etree import ElementTree

import httpx
import pytest

from fhir_proposals.fhir.documents import read_resource
from fhir_proposals.fhir.packages import read_package
from fhir_proposals.fhir.validation import RULES
from fhir_proposals.guide import bundled, load
from fhir_proposals.publish.build import build
from fhir_proposals.publish.package import package_bytes
from fhir_proposals.publish.site.links import broken_links
from tests.conftest import ROOT
from tests.publish.serving import COMMAND, serving
from tests.publish.sources import copy_source, edit, snapshot

pytestmark = pytest.mark.slow

CANONICAL = "https://example.org/guides/proposals"
FEEDBACK = "https://example.org/comments?guide=1&v=2"
GUIDE = bundled()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One build, under another canonical, without Pyodide, and with a previous package."""
    folder = tmp_path_factory.mktemp("build")
    previous = folder / "previous.tgz"
    previous.write_bytes(package_bytes(load()))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        source = copy_source(folder / "a checkout")
        built = build(
            folder / "out", source=source, canonical=CANONICAL, feedback=FEEDBACK, previous=previous
        )
    assert "npm install" in built.notes[0]
    return built.out


def text_of(page):
    return html.unescape(re.sub("<[^>]+>", "", page.read_text(encoding="utf-8")))


def test_each_artifact_has_a_page_its_files_and_a_redirect_at_its_canonical(site):
    resources = read_package(site / "package.tgz").resources
    assert {r["id"] for r in resources} >= {*GUIDE.profiles, *GUIDE.extensions, *GUIDE.actors}
    for resource in resources:
        name = f"{resource['resourceType']}-{resource['id']}"
        assert read_resource(site / f"{name}.json") == resource
        assert read_resource(site / f"{name}.xml") == resource
        assert resource["url"] in text_of(site / f"{name}.html")
        redirect = site / resource["url"].removeprefix(CANONICAL + "/") / "index.html"
        assert f'url=../../{name}.html"' in redirect.read_text()


def test_no_file_keeps_the_old_canonical_but_the_comparison_and_the_digest_vectors(site):
    holders = {str(p) for p, data in snapshot(site).items() if GUIDE.canonical.encode() in data}
    assert {name for name in holders if "search_index" not in name} <= {
        "changes.html",
        "digest-vectors.json",
    }
    assert CANONICAL in (site / "examples/proposals/dose-titration.json").read_text()


def test_every_link_that_a_message_can_hold_resolves(site):
    links = [
        *(f"{CANONICAL}/conformance.html#{name}" for name in (*GUIDE.rules, *GUIDE.requirements)),
        *(f"{CANONICAL}/manual/checks.html#{name}" for name in RULES),
    ]
    assert broken_links(site, CANONICAL, links) == []


def test_the_page_of_checks_has_its_written_sections_and_each_rules_fix(site):
    page = text_of(site / "manual/checks.html")
    assert "What is not checked" in page
    assert RULES["unit"].hint in page


def test_a_rule_shows_the_message_that_the_command_gives_for_its_example(site, run, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    said = run("validate", "invalid/cp-pin.json").stdout.replace(GUIDE.canonical, CANONICAL)
    [message] = re.findall(r"^.*error  cp-pin.*\n.*\n.*", said, re.MULTILINE)
    page, rule = text_of(site / "conformance.html"), GUIDE.rules["cp-pin"]
    assert message in page
    assert rule.expression in page


def test_the_requirements_can_be_downloaded_as_a_spreadsheet(site):
    with (site / "requirements.csv").open(encoding="utf-8-sig", newline="") as sheet:
        rows = {row["id"]: (row["level"], row["requirement"]) for row in csv.DictReader(sheet)}
    assert rows == {r.id: (r.level, r.sentence) for r in GUIDE.requirements.values()}


def test_an_operation_has_a_page_with_its_call_and_parameters_and_its_host_links_to_it(site):
    page = text_of(site / "OperationDefinition-proposal-plan.html")
    assert "POST [base]/Bundle/$plan" in page
    assert "entry.finding.severity 1..1 code" in page
    assert "GET [base]/Task/[id]/$plan" in text_of(site / "OperationDefinition-review-plan.html")
    host = (site / "CapabilityStatement-review-host.html").read_text()
    assert all(f'href="OperationDefinition-{name}.html">$' in host for name in GUIDE.operations)


def test_the_package_list_and_the_feed_describe_this_release(site):
    listing = json.loads((site / "package-list.json").read_text())
    assert (listing["canonical"], listing["list"][0]["version"]) == (CANONICAL, GUIDE.version)
    item = ElementTree.parse(site / "package-feed.xml").find("channel/item")
    assert item.findtext("title") == f"{GUIDE.package_id}#{GUIDE.version}"
    assert item.findtext("link") == f"{CANONICAL}/package.tgz"
    assert item.findtext("{http://hl7.org/fhir/feed}version") == "4.0.1"


def test_the_changes_page_shows_the_comparison(site):
    # The canonical has changed, and so has the page that spells it out.
    assert "2 changes, 2 breaking" in text_of(site / "changes.html")


def test_every_page_leads_to_the_address_for_feedback(site):
    link = f'<a href="{html.escape(FEEDBACK)}">'
    assert link + "Give feedback" in (site / "manual/build.html").read_text()
    assert link + html.escape(FEEDBACK) in (site / "changes.html").read_text()


def test_the_page_for_a_missing_address_needs_no_other_file(site):
    page = (site / "404.html").read_text()
    assert f'href="{CANONICAL}/index.html"' in page
    assert not re.search("<link|src=", page)


def test_a_proposals_page_shows_its_plan(site):
    assert (
        'href="plans/Bundle-dose-titration.html"'
        in (site / "Bundle-dose-titration.html").read_text()
    )
    assert "10 mg → 20 mg" in text_of(site / "plans/Bundle-dose-titration.html")


def test_every_example_proposal_plans_cleanly_with_the_charts_history(site):
    plans = {page.stem: text_of(page) for page in site.glob("plans/*.html")}
    assert "Bundle-overnight-drift" in plans
    assert [name for name, text in plans.items() if "Ready for review" not in text] == []


def test_another_process_in_another_place_builds_the_same_bytes(site, tmp_path):
    options = ["--canonical", CANONICAL, "--feedback", FEEDBACK]
    options += ["--previous", site.parent / "previous.tgz"]
    elsewhere = {"PYTHONHASHSEED": "7", "TZ": "Pacific/Kiritimati", "FHIR_PROPOSALS_PYODIDE": ""}
    copy_source(tmp_path)
    done = subprocess.run(
        [*COMMAND, *options],
        cwd=tmp_path,
        env=os.environ | elsewhere,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "Validating" in done.stderr
    first, second = snapshot(site), snapshot(tmp_path / "output")
    assert [name for name in first | second if first.get(name) != second.get(name)] == []


def test_serve_rebuilds_on_change_and_a_failed_rebuild_leaves_the_site_as_it_was(tmp_path):
    home = copy_source(tmp_path) / "ig/pages/index.md"
    with serving(tmp_path) as until:
        url = until(r"Serving (\S+)")[1]
        before = snapshot(tmp_path / "output")
        edit(home, "\n", "\n\nSee [the new words](conformance.md#gone).\n")
        until(r"index\.md:3: The link to conformance.html#gone is broken")
        assert snapshot(tmp_path / "output") == before
        edit(home, "#gone", "#rules")
        until("^Built")
        assert "the new words" in httpx.get(url, trust_env=False).text
