"""What goes into the pages, without rendering the site."""

import csv
import dataclasses
import html
import io
import re

import pytest

from fhir_proposals.fhir.errors import Refused
from fhir_proposals.fhir.jsonio import loads, same
from fhir_proposals.guide import SourceError, load
from fhir_proposals.publish.checks import check_examples
from fhir_proposals.publish.site.content import SiteContent
from fhir_proposals.publish.site.downloads import requirements_csv
from fhir_proposals.publish.site.listings import code, excerpts, listing
from fhir_proposals.publish.site.markup import against, expand, prose, templates
from fhir_proposals.publish.site.navigation import navigation
from fhir_proposals.publish.site.project import site_project
from fhir_proposals.publish.site.trees import trees
from tests.conftest import ROOT
from tests.publish.sources import copy_source, edit

PROPOSAL = "proposals/dose-titration.json"


@pytest.fixture(scope="module")
def guide():
    return load()


@pytest.fixture(scope="module")
def content(guide):
    return SiteContent(guide, ROOT, check_examples(guide, ROOT), [], None, None)


@pytest.fixture(scope="module")
def page(content, tmp_path_factory):
    environment, file = templates(content), tmp_path_factory.mktemp("pages") / "page.md"

    def expanded(text, up=""):
        file.write_bytes(text.encode())
        return expand(file, content, environment, up)

    return expanded


@pytest.mark.parametrize(
    ("path", "claim", "complaint"),
    [
        (PROPOSAL, {"breaks": "cp-pin"}, "It should break cp-pin, and does not"),
        ("invalid/cp-pin.json", {"breaks": ""}, r"cp-pin\.json:\d+:\d+  error  cp-pin"),
        ("invalid/cp-pin.json", {"breaks": "cp-fullurl"}, "error  cp-pin"),
    ],
)
def test_an_example_that_is_not_what_it_claims_fails_the_build(guide, path, claim, complaint):
    [example] = [example._replace(**claim) for example in guide.examples if example.path == path]
    with pytest.raises(Refused, match=complaint):
        check_examples(dataclasses.replace(guide, examples=(example,)), ROOT)


def test_a_stray_resource_and_an_invalid_earlier_version_fail_the_build(guide, tmp_path):
    chart = copy_source(tmp_path) / "examples/chart"
    (chart / "export.json").write_text('{"resourceType": "Patient"}')
    edit(chart / "MedicationRequest-lisinopril.v1.json", '"status"', '"state"')
    with pytest.raises(Refused, match=r"(?s)v1\.json:\d+:\d+  error.*export\.json: List this file"):
        check_examples(guide, tmp_path)


@pytest.mark.parametrize(
    ("path", "declared"),
    [("invalid/cp-pin.json", r"ChangeProposalBundle\.yaml"), (PROPOSAL, r"examples\.yaml")],
)
def test_a_missing_example_is_reported_where_it_is_declared(guide, tmp_path, path, declared):
    (copy_source(tmp_path) / "examples" / path).unlink()
    with pytest.raises(SourceError, match=rf"{declared}:\d+: There is no file examples/{path}"):
        check_examples(guide, tmp_path)


def test_the_examples_follow_a_canonical_that_is_changed_in_the_source(guide, tmp_path):
    edit(copy_source(tmp_path) / "ig/guide.yaml", guide.canonical, "https://guides.test/ig")
    checked = check_examples(load(tmp_path / "ig"), tmp_path)
    assert "https://guides.test/ig/StructureDefinition/proposal-summary" in checked[PROPOSAL].text


def test_a_name_becomes_a_link_from_any_folder_but_stays_as_it_is_in_code(page):
    assert (
        page("[[cp-pin]] `[[cp-pin]]`", "../") == "[cp-pin](../conformance.md#cp-pin) `[[cp-pin]]`"
    )
    assert page("[x](example-proposals-dose-titration.md)") == "[x](Bundle-dose-titration.md)"
    fenced = "```text\n<!-- include: nothing -->\n```\n"
    assert page(fenced) == fenced


def test_a_page_saved_on_windows_gives_the_same_result(page):
    text = "# Título\n\n```sh\n[[x]]\n```\n\n<!-- include: rules cp-pin -->\n"
    assert page("\ufeff" + text.replace("\n", "\r\n")) == page(text)


def test_an_included_example_is_the_part_at_its_pointer_and_is_otherwise_untouched(page):
    included = page(f"<!-- include: example {PROPOSAL} /entry/0/request -->", "../")
    assert '"method": "PATCH"' in included
    assert "fullUrl" not in included
    assert 'href="../Bundle-dose-titration.html"' in included


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ("[[cp-pinn]]", "Did you mean `cp-pin`"),
        ("<!-- include: diagramm lifecycle -->", "Did you mean `diagram`"),
        ("<!-- include: requirements topic=none -->", "Unknown requirement"),
        ("<!-- include: checklist -->", "too few"),
        (f"<!-- include: example {PROPOSAL} /entry/99 -->", "nothing at /entry/99"),
        ("<!-- include: example ../pyproject.toml -->", "Unknown example"),
        ("  <!-- include: lifecycle-table -->", "stands alone"),
        ("<!-- include: requirements -->", "too few"),
        ("<!-- include lifecycle-table -->", "on one line"),
        ("<!--\xa0Include: lifecycle-table -->", "plain spaces"),
        ("<!-- include: rules\ncp-pin -->", "on one line"),
        ("\x1b[32mPasted from a terminal", r"U\+001B"),
    ],
)
def test_a_mistake_in_a_page_is_reported_with_its_line(page, written, complaint):
    with pytest.raises(SourceError, match=rf"page\.md:3: .*{complaint}"):
        page(f"# Title\n\n{written}\n")


@pytest.mark.parametrize("mistake", ["{% endfor %}", "{{ nothing.more }}"])
def test_a_mistake_in_a_template_is_reported_with_its_line(content, tmp_path, mistake):
    edit(copy_source(tmp_path) / "site/templates/artifacts.md", "\n", f"\n{mistake}\n")
    with pytest.raises(SourceError, match=r"artifacts\.md:2: "):
        site_project(dataclasses.replace(content, source=tmp_path))


def test_markup_in_a_definition_stays_text(content):
    assert prose(content, '<b> `<i>` SHALL [x](a.html#"b)') == (
        "&lt;b&gt; <code>&lt;i&gt;</code> <strong>SHALL</strong> "
        '<a href="https://hl7.org/fhir/R4/a.html#&#34;b">x</a>'
    )


def test_a_definitions_link_to_the_canonical_stays_in_this_copy_of_the_site(content):
    text = f"[x]({content.guide.canonical}/security.html#smart)"
    assert prose(content, text) == '<a href="security.html#smart">x</a>'


def test_a_requirement_is_never_a_formula_in_a_spreadsheet(guide):
    first = guide.requirements["safety-1"]._replace(title="=1+1")
    sheet = requirements_csv(dataclasses.replace(guide, requirements={first.id: first}))
    assert next(csv.DictReader(io.StringIO(sheet)))["title"] == "'=1+1"


def test_a_change_marks_the_words_that_differ_and_keeps_markup_as_text():
    assert against("<b> SHALL pin", "<b> SHOULD pin") == "&lt;b&gt; <mark>SHALL</mark> pin"


def test_a_listing_is_the_same_json_on_fewer_lines(content):
    for checked in content.examples.values():
        shown = listing(checked.resource)
        assert same(loads(shown), checked.resource)
        assert shown.count("\n") < checked.text.count("\n")


def shown_for(content, rule):
    failing = content.failing[rule]
    return [code(text) for text in excerpts(content.guide, failing.resource, failing.shown[0])]


def json_in(shown):
    return loads(html.unescape(re.sub("</?mark>", "", shown)))


def test_each_excerpt_breaks_its_rule_as_the_whole_example_does(content):
    for rule, failing in content.failing.items():
        if content.guide.rules[rule].expression:  # The others' examples are shown whole.
            excerpt = json_in(shown_for(content, rule)[0])
            verdict = content.workbench.checker.check(excerpt, [failing.example.profile or "core"])
            assert rule in [issue.rule for issue in verdict.issues]


def test_an_excerpt_holds_both_sides_of_a_fault_and_marks_the_one_reported(content):
    [shown] = shown_for(content, "cp-one-entry")
    assert re.findall('(<mark>)?"url": "Goal/bp-goal"', shown) == ["", "<mark>"]
    assert "meta" not in json_in(shown)
    [shown] = shown_for(content, "cpv-independent")
    assert shown.index('"author"') != shown.index('"verifier"')


def test_an_excerpt_decodes_the_proposal_in_an_envelope(content):
    _, enclosed = shown_for(content, "cpe-content")
    assert '<mark>"request": {"method": "PATCH", "url": "Goal/bp-goal"}</mark>' in enclosed


def test_the_differential_shows_only_what_the_profile_states(content):
    structure = content.guide.definitions.structure(content.guide.url("ChangeProposalBundle"))
    draw = templates(content).get_template("elements.html").module.row
    _, differential, snapshot = (
        next(draw(row) for row in tree if row.element["id"] == "Bundle.type")
        for tree in trees(structure).values()
    )
    assert "Binding" not in differential
    assert "Σ" not in differential
    assert "transaction" in differential
    assert '<span class="inherited"><b>Binding' in snapshot
    assert 'class="flag inherited" title="In summaries"' in snapshot


def test_the_trees_nest_and_each_holds_the_one_before(guide):
    structure = guide.definitions.structure(guide.url("ChangeProposalReviewTask"))
    rows = {title: {r.element["id"]: r for r in tree} for title, tree in trees(structure).items()}
    assert rows["Differential"].keys() < rows["Key elements"].keys() < rows["Snapshot"].keys()
    assert list(rows["Snapshot"]) == [e["id"] for e in structure["snapshot"]["element"]]
    assert "Task.modifierExtension" in rows["Key elements"]
    assert "Task.location" not in rows["Key elements"]
    end = rows["Differential"]["Task.restriction.period.end"]
    assert (end.name, end.depth, end.rails, end.kind) == ("end", 3, (1,), "primitive")


def test_the_side_bar_of_the_manual_follows_the_headings_of_its_index(content):
    index = "# M\n\n## Do\n[b](b.md#x) [a](a.md)\n\n## Notes\n[a](a.md) [gone](gone.md)\n"
    pages = {"manual/c.md": "", "manual/a.md": "", "manual/b.md": "", "manual/index.md": index}
    assert {
        "Tooling": ["manual/index.md", {"Do": ["manual/b.md", "manual/a.md"]}, "manual/c.md"]
    } in navigation(content, pages)
