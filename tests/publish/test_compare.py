import io
import json
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.packages import Package, read_package
from fhir_proposals.guide import load
from fhir_proposals.publish.compare import compare
from fhir_proposals.publish.package import package_bytes
from tests.publish.sources import copy_source, edit

BASE = "https://one.test/ig"
MANIFEST = {"name": "test.guide", "version": "1.0.0", "canonical": BASE}


def package(*resources, **catalogue):
    return Package(MANIFEST, list(resources), {"requirements.json": catalogue})


def artifact(kind, /, **members):
    return {"resourceType": kind, "id": "a", "url": f"{BASE}/{kind}/a", **members}


def profile(elements):
    """A Task profile with only a differential, from what it says of each element id."""
    listed = [{"id": "Task", "path": "Task", **elements.get("Task", {})}]
    for key, members in elements.items():
        if key != "Task":
            path = ".".join(step.partition(":")[0] for step in key.split("."))
            listed.append({"id": key, "path": path, **members})
    return artifact(
        "StructureDefinition",
        type="Task",
        kind="resource",
        derivation="constraint",
        baseDefinition=CORE_BASE + "Task",
        differential={"element": listed},
    )


def found(old, new):
    return [(c.subject, c.aspect, c.breaking) for c in compare(old, new)]


def targets(*names):
    return {"type": [{"code": "Reference", "targetProfile": [CORE_BASE + n for n in names]}]}


def pattern(*codes):
    return {"patternCodeableConcept": {"coding": [{"code": code} for code in codes]}}


def bound(strength, name="a"):
    return {"binding": {"strength": strength, "valueSet": f"{BASE}/ValueSet/{name}"}}


def capped(said):
    url = CORE_BASE + "elementdefinition-maxValueSet"
    return {"binding": said["binding"] | {"extension": [{"url": url, "valueCanonical": BASE}]}}


def bundled_only(said):
    return {"type": [said["type"][0] | {"aggregation": ["bundled"]}]}


def invariant(severity, expression="true"):
    rule = {"key": "t-1", "severity": severity, "human": "Text", "expression": expression}
    return {"constraint": [rule]}


def sliced(rules="open"):
    return {"slicing": {"discriminator": [{"type": "value", "path": "type"}], "rules": rules}}


# The element, what is compared, the looser form, the tighter one, and whether going back breaks.
TIGHTENINGS = [
    ("Task.owner", "cardinality", {}, {"min": 1}, False),
    ("Task.note", "cardinality", {"max": "10"}, {"max": "9"}, False),
    ("Task.restriction.period.end", "cardinality", {}, {"min": 1}, False),
    ("Task.focus", "type", {}, targets("Bundle"), False),
    ("Task.focus", "type", targets("Bundle", "Goal"), targets("Bundle"), False),
    ("Task.focus", "type", targets("Goal"), targets("Bundle"), True),
    ("Task.code", "pattern", {}, pattern("a"), False),
    ("Task.code", "pattern", pattern("a"), pattern("a", "b"), False),
    ("Task.code", "pattern", pattern("a"), pattern("b"), True),
    ("Task.intent", "fixed value", {"fixedCode": "order"}, {"fixedCode": "proposal"}, True),
    ("Task.code", "binding", bound("preferred"), bound("extensible"), False),
    ("Task.code", "binding", bound("required"), bound("required", "b"), True),
    ("Task.owner", "must support", {}, {"mustSupport": True}, False),
    ("Task.description", "maxLength", {"maxLength": 100}, {"maxLength": 99}, False),
    ("Task", "invariant t-1", {}, invariant("error"), False),
    ("Task", "invariant t-1", invariant("warning"), invariant("error"), False),
    ("Task", "invariant t-1", invariant("error"), invariant("error", "id.exists()"), True),
    ("Task.input", "slicing", sliced(), sliced("closed"), False),
    ("Task.code", "maxValueSet", bound("preferred"), capped(bound("preferred")), False),
    ("Task.focus", "aggregation", targets("Goal"), bundled_only(targets("Goal")), False),
    ("Task.priority", "meaningWhenMissing", {}, {"meaningWhenMissing": "Urgent"}, True),
]


@pytest.mark.parametrize(("key", "aspect", "loose", "tight", "both_ways"), TIGHTENINGS)
def test_tightening_an_element_breaks_and_loosening_it_does_not(
    key, aspect, loose, tight, both_ways
):
    old, new = (package(profile({key: said} if said else {})) for said in (loose, tight))
    assert found(old, new) == [(key, aspect, True)]
    assert found(new, old) == [(key, aspect, both_ways)]


@given(st.lists(st.sampled_from(TIGHTENINGS), max_size=1))
def test_a_package_does_not_differ_from_itself(chosen):
    same = [package(profile({key: tight for key, _, _, tight, _ in chosen})) for _ in range(2)]
    assert compare(*same) == []


@pytest.mark.parametrize(
    ("least", "most", "breaks"), [(0, "*", False), (1, "*", True), (0, "1", True)]
)
def test_a_new_slice_is_one_change_which_breaks_if_it_is_required_or_limited(least, most, breaks):
    slices = {
        "Task.input": sliced(),
        "Task.input:a": {"sliceName": "a", "min": least, "max": most},
        "Task.input:a.type": pattern("a"),
    }
    old, new = package(profile({"Task.input": sliced()})), package(profile(slices))
    assert found(old, new) == [("Task.input:a", "slice", breaks)]
    assert found(new, old) == [("Task.input:a", "slice", False)]


def test_an_optional_slice_breaks_when_it_narrows_what_it_matches():
    slices = {
        "Task.input": sliced(),
        "Task.input:a": {"sliceName": "a", "min": 0},
        "Task.input:a.type": pattern("a"),
        "Task.input:a.value[x]": {"type": [{"code": "string"}]},
    }
    changes = found(package(profile({"Task.input": sliced()})), package(profile(slices)))
    assert ("Task.input:a.value[x]", "type", True) in changes


def test_wording_is_listed_and_never_breaks():
    old, new = (package(profile({"Task.owner": {"short": text}})) for text in ("One", "Two"))
    assert found(old, new) == [("Task.owner", "wording (short)", False)]


def test_a_new_canonical_is_one_change():
    old = package(profile({"Task.code": bound("required")}))
    new = Package(*json.loads(json.dumps(old).replace(BASE, "https://two.test")))
    assert found(old, new) == [("", "canonical", True)]


def test_removing_an_artifact_breaks_and_adding_one_does_not():
    assert found(package(profile({})), package()) == [("", "artifact", True)]
    assert found(package(), package(profile({}))) == [("", "artifact", False)]


def test_a_removed_code_breaks_its_system_and_the_value_set_that_includes_it():
    def codes(*names):
        system = artifact("CodeSystem", content="complete", concept=[{"code": n} for n in names])
        return package(
            system, artifact("ValueSet", compose={"include": [{"system": system["url"]}]})
        )

    changes = compare(codes("x", "y"), codes("y", "z"))
    assert [(c.artifact, c.before[-1:], c.after[-1:], c.breaking) for c in changes] == [
        ("CodeSystem/a", "x", "", True),
        ("CodeSystem/a", "", "z", False),
        ("ValueSet/a", "x", "", True),
        ("ValueSet/a", "", "z", False),
    ]


def test_a_value_set_that_cannot_be_listed_is_compared_by_its_composition():
    loinc, snomed = {"system": "http://loinc.org"}, {"system": "http://snomed.info/sct"}
    old, new = (
        package(artifact("ValueSet", compose={"include": parts}))
        for parts in ([loinc, snomed], [loinc])
    )
    assert found(old, new) == [("", "include", True)]


def requirement(verb="SHALL", sentence="Pin.", actors=("author",)):
    return [{"id": "r-1", "verb": verb, "sentence": sentence, "actors": list(actors)}]


@pytest.mark.parametrize(
    ("old", "new", "aspect", "breaking"),
    [
        ([], requirement(), "requirement", True),
        ([], requirement("SHOULD"), "requirement", False),
        (requirement(), [], "requirement", False),
        (requirement("SHOULD"), requirement("SHALL NOT"), "verb", True),
        (requirement(), requirement("MAY"), "verb", False),
        (requirement(), requirement(sentence="Pin twice."), "sentence", True),
        (requirement(), requirement(actors=("author", "store")), "actor", True),
        (requirement(actors=("author", "store")), requirement(), "actor", False),
    ],
)
def test_a_requirement_breaks_when_it_asks_more(old, new, aspect, breaking):
    changes = found(package(requirements=old), package(requirements=new))
    assert changes == [("r-1", aspect, breaking)]


def transition(*actors):
    return [{"source": "draft", "target": "withdrawn", "actors": list(actors)}]


def test_an_actor_that_loses_a_transition_breaks():
    wide, narrow = (package(transitions=transition(*a)) for a in (["author", "store"], ["author"]))
    assert found(wide, narrow) == [("draft → withdrawn", "actor", True)]
    assert found(narrow, wide) == [("draft → withdrawn", "actor", False)]


def test_a_new_meaning_of_must_support_breaks():
    old, new = (
        package(artifact("CapabilityStatement", rest=[{"mode": "server", "documentation": text}]))
        for text in ("Must Support: Keep it.\n\nOne", "Must Support: Show it.\n\nTwo")
    )
    assert found(old, new) == [("", "must support", True)]


def test_an_edit_to_the_normative_text_is_found_and_a_new_line_break_is_not(tmp_path):
    def packaged():
        (tmp_path / "package.tgz").write_bytes(package_bytes(guide, tmp_path))
        return read_package(tmp_path / "package.tgz")

    guide = load(copy_source(tmp_path) / "ig")
    old = packaged()
    edit(tmp_path / "ig/pages/records.md", "by Unicode code point", "by UTF-16 code unit")
    edit(tmp_path / "ig/pages/records.md", "This page is for", "This page\nis for")
    edit(tmp_path / "ig/pages/tutorial.md", "The chart has not changed.", "Nothing has changed.")
    [change] = compare(old, packaged())
    assert (change.artifact, change.subject, change.breaking) == ("Specification", "records", True)
    assert change.after == change.before.replace("Unicode code point", "UTF-16 code unit")
    assert change.after.startswith("1. Write it")


def test_a_new_coded_rule_a_lost_transition_and_a_new_interaction_break():
    def actor(*codes):
        task = {"type": "Task", "interaction": [{"code": code} for code in codes]}
        return artifact("CapabilityStatement", rest=[{"mode": "server", "resource": [task]}])

    rule = {"id": "t-2", "severity": "error", "sentence": "Text", "expression": ""}
    old = package(actor("read"), transitions=transition("author"))
    assert found(old, package(actor("read", "vread"), rules=[rule])) == [
        ("server Task interaction vread", "capability", True),
        ("t-2", "rule", True),
        ("", "transition", True),
    ]


def test_a_malformed_definition_is_a_clear_error():
    broken = package(artifact("CodeSystem", concept=[{"display": "no code"}]))
    with pytest.raises(CannotRun, match="malformed definition"):
        compare(broken, broken)


def archive(path, resource):
    with tarfile.open(path, "w:gz") as tar:
        for name, content in (("package.json", MANIFEST), ("a.json", resource)):
            member = tarfile.TarInfo(f"package/{name}")
            data = json.dumps(content).encode()
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return path


def test_the_command_marks_what_breaks_and_exits_1_only_for_that(run, tmp_path):
    old = archive(tmp_path / "old.tgz", profile({}))
    new = archive(tmp_path / "new.tgz", profile({"Task.owner": {"min": 1, "short": "\x1b[2J"}}))
    result = run("diff", old, new)
    assert result.exit_code == 1
    assert "BREAKING  Task.owner  cardinality\n              - 0..1\n" in result.stdout
    assert "\x1b" not in result.stdout
    assert result.stdout.endswith("2 changes, 1 breaking\n")
    back = run("diff", new, old, "--format", "json")
    assert (back.exit_code, json.loads(back.stdout)["changes"][0]["after"]) == (0, "0..1")


def test_the_command_refuses_what_is_not_a_package(run, tmp_path):
    (tmp_path / "notes.tgz").write_text("notes")
    for name, cause in (("notes.tgz", "not a usable FHIR package"), ("gone.tgz", "Cannot read")):
        result = run("diff", tmp_path / name)
        assert (result.exit_code, cause in result.stderr) == (2, True)
