"""The SUSHI project: that the committed one is current, and that its pages suit the Publisher."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from fhir_proposals.guide import SourceError, load
from fhir_proposals.guide.model import Page
from fhir_proposals.proposal.examples import read_examples
from fhir_proposals.publish.fsh import project_files, write_project
from fhir_proposals.publish.fsh.pages import page_files
from fhir_proposals.publish.fsh.project import COMMAND
from tests.conftest import ROOT

DIAGRAMS = ("asynchronous.svg", "lifecycle.svg", "synchronous.svg")


@pytest.fixture(scope="module")
def guide():
    return load()


@pytest.fixture(scope="module")
def files(guide):
    return project_files(guide)


def written(folder):
    paths = [folder / "sushi-config.yaml", folder / "ig.ini", *(folder / "input").rglob("*.*")]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def test_the_committed_project_is_not_stale(files):
    committed = written(ROOT)
    stale = sorted(name for name in committed | files if committed.get(name) != files.get(name))
    assert not stale, f"Run `{COMMAND}` and commit the result."


def test_writing_again_removes_what_the_guide_no_longer_has(guide, files, tmp_path):
    (tmp_path / "input/fsh").mkdir(parents=True)
    (tmp_path / "input/fsh/withdrawn.fsh").write_text("Profile: Withdrawn")
    (tmp_path / "input/ignoreWarnings.txt").write_text("not generated")
    write_project(guide, tmp_path)
    assert written(tmp_path) == files | {"input/ignoreWarnings.txt": "not generated"}


def test_another_canonical_replaces_ours_everywhere(guide):
    moved = project_files(load(canonical="https://clinic.test/ig"))
    assert [name for name, text in moved.items() if guide.canonical in text] == []


def test_each_relative_link_leads_to_a_page_that_the_publisher_makes(guide, files):
    made = {name.rpartition("/")[2].rpartition(".")[0] for name in files}
    made |= {"artifacts", f"ImplementationGuide-{guide.package_id}"}
    pages = "\n".join(text for name, text in files.items() if name.endswith(".md"))
    targets = set(re.findall(r"\]\((?!https?:|#)([^)#]+)", pages))
    assert targets
    assert targets <= {f"{name}.html" for name in made} | set(DIAGRAMS)


def test_the_edition_has_its_diagrams_its_conformance_clause_and_a_pinned_template(guide, files):
    for name in DIAGRAMS:
        drawing = ElementTree.fromstring(files[f"input/images/{name}"])
        assert drawing.tag == "{http://www.w3.org/2000/svg}svg"
    page = files["input/pagecontent/conformance.md"]
    assert guide.conformance in page
    assert all(actor.must_support in page for actor in guide.actors.values())
    assert re.search(r"template = \S+#\d+\.\d+\.\d+", files["ig.ini"])


@pytest.fixture
def convert(guide, tmp_path):
    (tmp_path / "ig/pages").mkdir(parents=True)
    one_page = replace(guide, pages=(Page("index", "Title", "home"),))
    examples = read_examples(guide)

    def converted(text):
        (tmp_path / "ig/pages/index.md").write_text(f"# Title\n\n{text}\n", encoding="utf-8")
        return page_files(one_page, tmp_path, examples)["pagecontent/index.md"].strip()

    return converted


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("## Part {#part}", "### Part {#part}"),
        ("[[cp-pin]]", "[cp-pin](conformance.html#cp-pin)"),
        ("[x](example-proposals-dose-titration.md)", "[x](Bundle-dose-titration.html)"),
        ("[x](example-invalid-cp-pin.md)", "[x](conformance.html#cp-pin)"),
        ("[x](manual/plan.md#a)", "[x](CANONICAL/manual/plan.html#a)"),
        ("[x](https://hl7.org/fhir/R4/task.html)", "[x](https://hl7.org/fhir/R4/task.html)"),
        ('!!! note "Mind"\n    One.\n\n    Two.', "> **Mind**\n>\n> One.\n>\n> Two."),
        ("```sh\n## [[kept]]\n```", "```sh\n## [[kept]]\n```"),
        (
            "<!-- include: example proposals/dose-titration.json /type -->",
            '```json\n"transaction"\n```',
        ),
    ],
)
def test_a_page_is_rewritten_for_the_publisher(source, expected, convert, guide):
    assert convert(source) == expected.replace("CANONICAL", guide.canonical)


def test_a_requirement_is_written_out_where_a_page_includes_it(convert, guide):
    text = convert("<!-- include: requirements topic=safety -->")
    assert all(guide.requirements[f"safety-{n}"].sentence in text for n in range(1, 10))


@pytest.mark.parametrize(
    "mistake",
    [
        "[[cp-pen]]",
        "<!-- include: rules cp-pen -->",
        "<!-- include: requirements safety-99 -->",
        "<!-- include: example nowhere.json -->",
        "<!-- include: everything -->",
    ],
)
def test_a_mistake_in_a_page_is_reported_with_its_file_and_line(mistake, convert):
    with pytest.raises(SourceError, match=r"index\.md:3: "):
        convert(mistake)
