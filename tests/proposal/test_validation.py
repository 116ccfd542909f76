import base64

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhir_proposals
from fhir_proposals import CannotRun, Checker, dumps, read_resource, to_xml, validate
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.guide import bundled
from fhir_proposals.guide.labels import AI_ASSERTED
from tests.conftest import EXAMPLES
from tests.fhir.test_snapshot import profile

PROPOSAL = EXAMPLES / "proposals/dose-titration.json"
TASK = EXAMPLES / "records/task-pending-review.json"
GUIDE = bundled()
BUNDLE = GUIDE.url("ChangeProposalBundle")
GONE = object()
PART = ("entry", 0, "resource", "parameter", 0, "part")


def changed(file, pointer, value):
    resource = holder = read_resource(file)
    for step in pointer[:-1]:
        holder = holder[step]
    if value is GONE:
        del holder[pointer[-1]]
    else:
        holder[pointer[-1]] = value
    return resource


def found(verdict):
    return [issue.rule for issue in verdict.issues if issue.severity != "information"]


def pointers(value, prefix=()):
    steps = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for step, child in steps:
        yield (*prefix, step)
        yield from pointers(child, (*prefix, step))


def test_every_name_of_the_package_loads():
    assert all(callable(getattr(fhir_proposals, name)) for name in fhir_proposals.__all__)


def test_a_bare_transaction_is_a_faulty_proposal_unless_core_is_asked_for():
    entry = {
        "resource": {"resourceType": "Patient"},
        "request": {"method": "POST", "url": "Patient"},
    }
    bare = {"resourceType": "Bundle", "type": "transaction", "entry": [entry]}
    assert "cp-summary" in found(validate(bare))
    assert validate(bare).profiles == (BUNDLE,)
    assert "cp-summary" not in found(validate(bare, ["core"]))
    assert "cp-summary" in found(validate({**bare, "meta": {"profile": [BUNDLE]}}, ["core"]))


@pytest.mark.parametrize(
    ("file", "pointer", "value", "rule"),
    [
        (PROPOSAL, ("entry", 2, "fullUrl"), GONE, "cp-fullurl"),
        (PROPOSAL, ("entry", 2, "fullUrl"), "Appointment/1", "cp-fullurl"),
        (
            PROPOSAL,
            ("entry", 2, "fullUrl"),
            read_resource(PROPOSAL)["entry"][0]["fullUrl"],
            "cp-fullurl-distinct",
        ),
        (PROPOSAL, ("entry", 0, "request", "method"), "patch", "cp-method"),
        (PROPOSAL, ("entry", 0, "resource"), {"resourceType": "Patient"}, "cp-patch-body"),
        (PROPOSAL, ("type",), "batch", "pattern"),
        (
            PROPOSAL,
            ("meta", "extension", 0, "url"),
            "https://example.org/proposal-summary",
            "cp-extension-url",
        ),
        (
            PROPOSAL,
            ("entry", 0, "extension", 0, "url"),
            "http://clinic.test/entry-intent",
            "cp-extension-url",
        ),
        (
            PROPOSAL,
            (*PART, 1, "valueString"),
            "MedicationRequest.dosageInstructions",
            "cp-patch-path",
        ),
        (PROPOSAL, (*PART, 2), {"name": "value", "valueString": "20"}, "cp-patch-value"),
        (TASK, ("focus", "reference"), "Goal/1", "cpt-focus"),
        (TASK, ("for", "reference"), "Group/1", "cpt-for"),
    ],
)
def test_one_fault_is_reported_once_with_a_fix_and_a_link(file, pointer, value, rule):
    verdict = validate(changed(file, pointer, value))
    assert found(verdict) == [rule]
    [issue] = [issue for issue in verdict.issues if issue.is_error]
    assert issue.hint
    assert issue.link.endswith(f".html#{rule}")


def test_an_extension_with_another_base_is_told_ours():
    resource = changed(
        PROPOSAL, ("meta", "extension", 0, "url"), "https://clinic.test/proposal-summary"
    )
    assert validate(resource).issues[0].hint == f"Did you mean {GUIDE.url('proposal-summary')}?"


def test_a_derived_profile_keeps_the_checks_on_patch_paths():
    derived = profile("Bundle", {"path": "Bundle.signature", "min": 1}, name="signed", base=BUNDLE)
    resource = changed(PROPOSAL, (*PART, 1, "valueString"), "MedicationRequest.dose")
    verdict = validate(resource, ["signed"], definitions=GUIDE.definitions.extended([derived]))
    assert found(verdict) == ["required", "cp-patch-path"]


def test_a_proposal_inside_a_search_result_has_its_paths_checked_if_it_claims_the_profile():
    resource = changed(PROPOSAL, (*PART, 1, "valueString"), "MedicationRequest.dose")
    resource["meta"]["profile"] = [BUNDLE]
    verdict = validate(
        {"resourceType": "Parameters", "parameter": [{"name": "a", "resource": resource}]}
    )
    [issue] = [issue for issue in verdict.issues if issue.is_error]
    assert (issue.rule, issue.pointer[:5]) == (
        "cp-patch-path",
        ("parameter", 0, "resource", "entry", 0),
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (dumps(changed(PROPOSAL, ("entry", 0, "request", "ifMatch"), GONE)), "cp-pin"),
        ("{", "json-syntax"),
        ('{"resourceType": "Patient"}', "not a Bundle"),
        (to_xml(read_resource(PROPOSAL)), "XML"),
    ],
    ids=range(4),
)
def test_an_envelope_is_judged_by_what_it_holds(content, words):
    data = base64.b64encode(content.encode()).decode()
    envelope = changed(
        EXAMPLES / "records/envelope.json",
        ("content", 0, "attachment"),
        {"contentType": "application/fhir+json", "data": data},
    )
    [issue] = [issue for issue in validate(envelope).issues if issue.is_error]
    assert issue.rule == "cpe-content"
    assert words in issue.message


@pytest.mark.parametrize(("code", "expected"), [("AIAST", []), ("CLINAST", ["binding-extensible"])])
def test_the_label_that_the_guide_asks_for_draws_no_warning(code, expected):
    reason = [{"coding": [{**AI_ASSERTED, "code": code}]}]
    provenance = changed(EXAMPLES / "records/provenance-disenrolment.json", ("reason",), reason)
    assert found(validate(provenance)) == expected


def test_an_unknown_profile_cannot_run_and_a_near_one_is_offered():
    with pytest.raises(CannotRun, match="Did you mean ChangeProposalBundle"):
        validate(read_resource(PROPOSAL), ["ChangeProposalBundel"])


def test_a_proposal_past_the_limit_on_entries_is_refused_unread():
    assert found(validate(changed(PROPOSAL, ("entry",), [{}] * (MAX_ENTRIES + 1)))) == ["too-large"]


def test_xml_and_json_point_at_the_line_of_the_same_fault():
    resource = changed(PROPOSAL, (*PART, 1, "valueString"), "MedicationRequest.nonsense")
    for source in (dumps(resource, indent=2), to_xml(resource)):
        [issue] = [i for i in Checker().check_text(source).issues if i.is_error]
        assert "MedicationRequest.nonsense" in source.splitlines()[issue.line - 1]


def test_a_bad_xml_value_is_not_reported_again_as_bad_json():
    xml = '<Patient xmlns="http://hl7.org/fhir"><active value="yes"/></Patient>'
    assert found(Checker().check_text(xml)) == ["xml-value"]


@given(st.data())
def test_a_value_of_the_wrong_shape_anywhere_is_invalid_and_never_a_crash(data):
    file = data.draw(st.sampled_from([PROPOSAL, *sorted((EXAMPLES / "records").glob("*.json"))]))
    pointer = data.draw(st.sampled_from(list(pointers(read_resource(file)))))
    value = data.draw(st.sampled_from([None, [], {}, [[1]], {"url": {"a": 1}}, ""]))
    assert not Checker().check_text(dumps(changed(file, pointer, value))).valid
