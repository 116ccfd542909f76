import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhir_proposals import CannotRun, dumps, validate
from fhir_proposals.fhir.definitions import CORE_BASE, core
from fhir_proposals.store.sandbox import Sandbox
from tests.fhir.memory.samples import store_of
from tests.fhir.test_snapshot import profile
from tests.store.sandbox.test_rest import http_of

URL, SYSTEM, SET = (f"http://clinic.test/{name}" for name in ("p", "stage", "stages"))
ASCENDING = ["", "0.9", "1.2.0", "1.2.10", "1.10.0-ballot", "1.10.0-ballot2", "1.10.0", "2020-11-3"]


def version_of(canonical, versions):
    loaded = core().extended({**profile("Patient"), "version": each} for each in versions)
    found = loaded.resource("StructureDefinition", canonical)
    return found and found["version"]


@given(st.lists(st.sampled_from(ASCENDING), min_size=1))
def test_a_bare_url_is_the_latest_version_in_whatever_order_they_were_loaded(versions):
    assert version_of(URL, versions) == max(versions, key=ASCENDING.index)


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        *(("1.2.0", "1.2.0"), ("1.2", "1.2.10"), ("1.2.x", "1.2.10"), ("1.10", "1.10.0")),
        *(("1.2.1", None), ("1.1", None), ("3.0.0", None)),
    ],
)
def test_no_other_version_stands_in_for_the_one_named(wanted, found):
    assert version_of(f"{URL}|{wanted}", ASCENDING) == found


@pytest.mark.parametrize(("version", "status"), [("4.0.1", 200), ("4.0", 200), ("5.0.0", 400)])
def test_the_operation_refuses_a_version_of_r4s_own_profile_that_is_not_held(version, status):
    response = http_of(Sandbox(store_of())).post(
        "Patient/$validate",
        params={"profile": f"{CORE_BASE}Patient|{version}"},
        json={"resourceType": "Patient"},
    )
    assert response.status_code == status


def demanding(element, version, **more):
    return {**profile("Patient", {"path": f"Patient.{element}", "min": 1}), **version, **more}


OLD = demanding("gender", {"version": "1.0.0"}, id="old")
NEW = demanding("birthDate", {"version": "2.0.0"})
PATIENT = {"resourceType": "Patient", "gender": "other"}


@pytest.mark.parametrize(
    ("name", "valid"), [(URL, False), ("p", False), ("p|1.0", True), ("old", True), ("P", False)]
)
def test_a_profile_is_applied_in_the_version_that_names_it(name, valid):
    assert validate(PATIENT, [name], definitions=core().extended([NEW, OLD])).valid == valid


def test_a_version_that_is_not_loaded_is_refused_if_asked_for_and_flagged_if_claimed():
    definitions = core().extended([NEW, OLD])
    with pytest.raises(CannotRun, match=r"Version 3 .* At hand: 1\.0\.0, 2\.0\.0"):
        validate(PATIENT, [f"{URL}|3"], definitions=definitions)
    verdict = validate({**PATIENT, "meta": {"profile": [f"{URL}|3"]}}, definitions=definitions)
    assert ([i.rule for i in verdict.issues], verdict.profiles) == (["profile-unknown"], ())


@pytest.mark.parametrize("given", [OLD, demanding("gender", {})])
def test_a_profile_given_as_a_file_applies_though_a_later_version_is_loaded(run, tmp_path, given):
    (tmp_path / "given.json").write_text(dumps(given))
    (tmp_path / "new.json").write_text(dumps(NEW))
    options = ("--ig", tmp_path / "new.json", "--profile", tmp_path / "given.json")
    assert run("validate", "-", *options, input=dumps(PATIENT)).exit_code == 0


def system(version, *concepts, **more):
    about = {"resourceType": "CodeSystem", "url": SYSTEM, "content": "complete", **more}
    return {**about, "version": version, "concept": list(concepts)}


def value_set(*include, **more):
    return {"resourceType": "ValueSet", "url": SET, "compose": {"include": list(include)}, **more}


STAGES = [system("2.0.0", {"code": "fresh"}), system("1.0.0", {"code": "gone"})]


@pytest.mark.parametrize(
    ("pin", "coding", "valid"),
    [
        ({}, {"code": "fresh"}, True),
        ({}, {"code": "gone"}, False),
        ({"version": "1.0.0"}, {"code": "gone"}, True),
        ({"version": "1.0"}, {"code": "gone", "version": "1.0.0"}, True),
        ({"version": "1.0.0"}, {"code": "fresh"}, False),
        ({"version": "*"}, {"code": "gone"}, True),
        ({"version": "*"}, {"code": "fresh"}, True),
    ],
)
def test_a_value_set_takes_codes_from_the_version_that_it_names(pin, coding, valid):
    binding = {"strength": "required", "valueSet": SET}
    bound = profile("Basic", {"path": "Basic.code", "binding": binding})
    definitions = core().extended([*STAGES, value_set({"system": SYSTEM, **pin}), bound])
    resource = {"resourceType": "Basic", "code": {"coding": [{"system": SYSTEM, **coding}]}}
    assert validate(resource, [URL], definitions=definitions).valid == valid


@pytest.mark.parametrize("pin", [{}, {"version": "2.0.0"}])
def test_another_value_sets_version_lets_no_code_past_a_binding(pin):
    binding = {"strength": "required", "valueSet": SET}
    bound = profile("Basic", {"path": "Basic.code", "binding": binding})
    other = value_set({"system": SYSTEM, "version": "1.0.0"}, url=f"{SET}-old")
    definitions = core().extended([*STAGES, value_set({"system": SYSTEM, **pin}), other, bound])
    resource = {"resourceType": "Basic", "code": {"coding": [{"system": SYSTEM, "code": "gone"}]}}
    issues = validate(resource, [URL], definitions=definitions).issues
    assert [issue.rule for issue in issues if issue.is_error] == ["binding"]


def test_a_value_set_on_a_version_that_is_not_loaded_cannot_be_listed():
    pinned = value_set({"system": SYSTEM, "version": "3.0.0"})
    assert core().extended([*STAGES, pinned]).codes(SET) is None


def test_a_value_set_may_import_one_that_it_contains():
    inner = value_set({"system": SYSTEM}, id="inner")
    outer = value_set({"valueSet": ["#inner"]}, contained=[inner])
    assert core().extended([*STAGES, outer]).codes(SET) == {SYSTEM: {"fresh"}}


@pytest.mark.parametrize(
    ("rule", "codes"), [(("concept", "is-a"), {"top", "mid"}), (("parent", "="), {"mid"})]
)
def test_a_hierarchy_may_be_in_a_property_that_has_r4s_uri(rule, codes):
    declared = [{"code": "up", "uri": "http://hl7.org/fhir/concept-properties#parent"}]
    mid = {"code": "mid", "property": [{"code": "up", "valueCode": "top"}]}
    tree = system("1", {"code": "top"}, mid, {"code": "apart"}, property=declared)
    picked = {"system": SYSTEM, "filter": [{"property": rule[0], "op": rule[1], "value": "top"}]}
    assert core().extended([tree, value_set(picked)]).codes(SET) == {SYSTEM: codes}


@pytest.mark.parametrize(("pin", "valid"), [("1.0.0", True), ("2.0.0", False)])
def test_a_slice_holds_an_extension_to_the_version_that_it_names(pin, valid):
    url = "http://clinic.test/grade"

    def grade(version, code):
        typed = {"path": "Extension.value[x]", "type": [{"code": code}]}
        made = profile("Extension", {"path": "Extension.url", "fixedUri": url}, typed, name="grade")
        anywhere = [{"type": "element", "expression": "Element"}]
        return {**made, "kind": "complex-type", "context": anywhere, "version": version}

    named = [{"code": "Extension", "profile": [f"{url}|{pin}"]}]
    graded = profile("Patient", {"path": "Patient.extension", "sliceName": "g", "type": named})
    definitions = core().extended([grade("1.0.0", "string"), grade("2.0.0", "integer"), graded])
    patient = {"resourceType": "Patient", "extension": [{"url": url, "valueString": "A"}]}
    assert validate(patient, [URL], definitions=definitions).valid == valid


@pytest.mark.parametrize("name", [URL, f"{URL}-base"])
def test_a_profile_that_is_not_loaded_names_the_missing_dependency(name):
    derived = {**OLD, "baseDefinition": f"{URL}-base"}
    with pytest.raises(CannotRun, match=r"missing: t\.base#1\.2\.5"):
        validate(PATIENT, [name], definitions=core().extended([derived], missing=["t.base#1.2.5"]))
