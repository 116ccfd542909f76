import random
import re
from collections import Counter
from datetime import timedelta

import pytest

from fhir_proposals.fhir.jsonio import same
from fhir_proposals.fhir.patch import PatchError, apply_patch, diff
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.policy import (
    STARTER,
    PolicyError,
    load_policy,
    open_policy,
    parse_policy,
)
from fhir_proposals.proposal.policy.demands import Demands
from tests.conftest import ROOT
from tests.proposal.clinic import (
    ADA,
    BEN,
    RESTRICTED,
    chart,
    delete,
    drug,
    edit_order,
    errors,
    flag,
    lab,
    new,
    operation,
    order,
    outcomes,
    patch,
    patient,
    planned,
    post,
    proposal,
    stored,
    titrate,
)

NOTE = operation("add", "MedicationRequest", "note", valueAnnotation={"text": "Check potassium."})
MODIFIER = [{"name": "url", "valueUri": "urn:oid:2.999.6"}, {"name": "value", "valueBoolean": True}]
PHONE = operation("replace", "Patient.telecom.value", valueString="555-0199")


def edit_patient(*operations):
    return patch("Patient/ada", *operations)


def task(**elements):
    return {
        "resourceType": "Task",
        "status": "requested",
        "intent": "order",
        "for": ADA,
        **elements,
    }


def containing(resource, **elements):
    inner = {"id": "inner", **resource}
    return post(lab(contained=[inner], supportingInfo=[{"reference": "#inner"}], **elements))


def test_the_starter_passes_the_checks_that_a_users_policy_gets():
    assert len(load_policy(STARTER).deny) == len(open_policy(None).deny)


def test_every_policy_in_the_manual_loads():
    page = (ROOT / "site" / "manual" / "policy.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(?:version: 1\n)?(.*?)```", page, re.DOTALL)
    assert len({repr(parse_policy(f"version: 1\n{block}")) for block in blocks}) == len(blocks) > 3


def test_the_empty_policy_denies_everything():
    result = planned(titrate(), post(lab()), delete("Flag/falls"), policy="")
    assert outcomes(result) == ["denied"] * 3
    assert all(entry.after is None for entry in result.entries)


@pytest.mark.parametrize(
    "entry",
    [
        edit_patient(operation("replace", "Patient.birthDate", valueDate="1991-04-12")),
        edit_patient(operation("replace", "Patient.name.family", valueString="Other")),
        edit_patient(operation("add", "Patient", "identifier", valueIdentifier={"value": "1"})),
        edit_patient(PHONE, operation("add", "Patient", "deceased", valueBoolean=True)),
        edit_patient(operation("add", "Patient.birthDate", "extension", part=MODIFIER)),
        edit_order(operation("replace", "MedicationRequest.subject", valueReference=BEN)),
        edit_order(operation("add", "MedicationRequest.subject", "display", valueString="Ben")),
        edit_order(operation("add", "MedicationRequest.meta", "security", valueCoding=RESTRICTED)),
        edit_order(operation("add", "MedicationRequest", "modifierExtension", part=MODIFIER)),
        edit_order(
            operation(
                "add",
                "MedicationRequest.dosageInstruction.timing",
                "modifierExtension",
                part=MODIFIER,
            )
        ),
        edit_order(
            operation("add", "MedicationRequest", "implicitRules", valueUri="urn:oid:2.999.7")
        ),
        delete("Patient/ada"),
        delete("Practitioner/doc"),
        post(new(patient())),
        post(lab(meta={"security": [RESTRICTED]})),
        post(lab(meta={"security": [{"code": "AIAST"}]})),
        post(lab(implicitRules="urn:oid:2.999.7")),
        post({"resourceType": "Provenance"}),
        post({"resourceType": "Subscription"}),
        post({"resourceType": "Consent"}),
        containing({"resourceType": "Basic", "code": {"text": "x"}}),
        containing({"resourceType": "Medication", "implicitRules": "urn:oid:2.999.7"}),
    ],
)
def test_the_starter_denies_identity_subject_labels_modifiers_and_infrastructure(entry):
    assert outcomes(planned(entry)) == ["denied"]


def test_the_starter_denies_removing_a_security_label():
    strip = edit_order(operation("replace", "MedicationRequest.meta", valueMeta={"versionId": "1"}))
    assert outcomes(planned(strip, records=[order(meta={"security": [RESTRICTED]})])) == ["denied"]


@pytest.mark.parametrize(
    "entry",
    [
        edit_patient(PHONE),
        post(task()),
        post(
            lab(
                meta={
                    "security": [
                        {
                            "system": "http://terminology.hl7.org/CodeSystem/v3-ObservationValue",
                            "code": "AIAST",
                        }
                    ]
                }
            )
        ),
        containing({"resourceType": "Medication", "code": drug("29046", "Lisinopril")}),
    ],
)
def test_the_starter_allows_ordinary_work(entry):
    assert planned(entry).ok


def test_no_policy_allows_making_changing_or_disguising_a_review_record():
    ours = bundled().concept("proposal-record", "review")
    records = [stored("Task", "review", **task(code=ours)), stored("Task", "plain", **task())]
    result = planned(
        post(task(code=ours)),
        patch("Task/review", operation("delete", "Task.code")),
        patch("Task/plain", operation("add", "Task", "code", valueCodeableConcept=ours)),
        records=records,
        policy="allow: [{types: Task, actions: [create, update]}]",
    )
    assert outcomes(result) == ["denied"] * 3


def test_replacing_a_parent_is_judged_by_what_differs_inside_it():
    policy = "allow: [{paths: Patient.telecom.value, actions: update}]"

    def replacing(**changes):
        point = {**patient()["telecom"][0], **changes}
        entry = edit_patient(operation("replace", "Patient.telecom", valueContactPoint=point))
        return planned(entry, policy=policy)

    assert replacing(value="555-0199").ok
    (entry,) = replacing(value="555-0199", use="work").entries
    assert entry.issues[-1].message == (
        "Policy does not allow changing the contact details use of this patient record"
        " (Patient.telecom.use)."
    )


def test_a_denied_path_reaches_inside_a_value_that_is_shown_whole():
    policy = """
extends: starter
deny: [{paths: MedicationRequest.dosageInstruction.doseAndRate.dose.code, reason: Units stay.}]
"""
    unit = operation(
        "replace",
        "MedicationRequest.dosageInstruction.doseAndRate.dose.ofType(Quantity).code",
        valueCode="g",
    )
    assert planned(titrate(), policy=policy).ok
    assert errors(planned(edit_order(unit), policy=policy)) == {"policy-denied"}


def test_a_modifier_extension_is_allowed_only_by_name():
    policy = (
        "extends: starter\nallow: [{paths: MedicationRequest.modifierExtension, actions: update}]"
    )
    entry = edit_order(operation("add", "MedicationRequest", "modifierExtension", part=MODIFIER))
    assert "policy-not-allowed" not in errors(planned(entry, policy=policy))


def test_paths_limit_creates_and_deletes_too():
    policy = "allow: [{types: Flag, actions: [create, delete], paths: [status, code, subject]}]"
    assert planned(post(new(flag())), delete("Flag/falls"), policy=policy).ok
    dated = flag(period={"start": "2027-01-04"})
    result = planned(post(new(dated)), delete("Flag/falls"), policy=policy, records=[dated])
    assert outcomes(result) == ["denied", "denied"]


def test_an_allowance_must_hold_before_and_after():
    policy = "allow: [{types: MedicationRequest, actions: update, when: status = 'draft'}]"

    def setting(status):
        return edit_order(operation("replace", "MedicationRequest.status", valueCode=status))

    assert planned(titrate(), policy=policy, records=[order(status="draft")]).ok
    assert not planned(setting("active"), policy=policy, records=[order(status="draft")]).ok
    assert not planned(setting("draft"), policy=policy).ok


@pytest.mark.parametrize(
    "rule",
    [
        "deny: [{types: MedicationRequest, when: priority = 'stat', reason: No.}]",
        "deny: [{types: MedicationRequest, when: note.text.startsWith('x'), reason: No.}]",
        "risk: [{tier: high, types: MedicationRequest, when: note.text.startsWith('x')}]",
        "completeness: [{require: \"%after.note.text.startsWith('x')\", reason: No.}]",
        "watch: [{search: 'Flag?subject={note.text.upper()}', reason: No.}]",
    ],
)
def test_a_rule_that_fails_or_cannot_tell_denies(rule):
    noted = order(note=[{"text": "one"}, {"text": "two"}])
    assert outcomes(planned(titrate(), policy=f"extends: starter\n{rule}", records=[noted])) == [
        "denied"
    ]


def test_a_low_risk_path_cannot_carry_a_riskier_one():
    policy = """
allow: [{types: MedicationRequest, actions: update}]
risk:
  - {tier: low, paths: note}
  - {tier: high, paths: MedicationRequest.dosageInstruction, qualifications: prescriber}
tiers: {high: {reviewers: 2}}
"""
    urgent = operation("add", "MedicationRequest", "priority", valueCode="stat")
    dose = titrate()["resource"]["parameter"][0]
    assert [
        planned(edit_order(*ops), policy=policy).demands
        for ops in ([NOTE], [NOTE, urgent], [NOTE, dose])
    ] == [
        Demands("low"),
        Demands("medium"),
        Demands("high", 2, ("prescriber",)),
    ]


def test_a_doubtful_rule_raises_the_tier_but_never_lowers_it():
    def risk(tier):
        rule = f"risk: [{{tier: {tier}, types: ServiceRequest, when: priority = 'routine'}}]"
        return planned(post(lab()), policy=f"extends: starter\n{rule}").demands.risk

    assert (risk("low"), risk("high")) == ("medium", "high")


def test_drift_strictness_is_set_by_path():
    policy = "extends: starter\ndrift: [{mode: pin}, {mode: rebase, paths: note}]"
    options = {"policy": policy, "records": [order(2, priority="routine")]}
    assert outcomes(planned(edit_order(NOTE), **options)) == ["rebase"]
    assert outcomes(planned(titrate(), **options)) == ["conflict"]
    assert outcomes(planned(titrate(), policy=policy)) == ["update"]


def test_a_plan_carries_the_searches_to_watch():
    assert planned(titrate()).watches[0].search == "AllergyIntolerance?patient=Patient%2Fada"
    assert planned(delete("Flag/falls")).watches == ()


def test_settings_are_read():
    policy = parse_policy("version: 1\nexpiry: 36 hours\ndecisions-protected: true")
    assert (policy.expiry, policy.decisions_protected) == (timedelta(hours=36), True)
    assert (open_policy(None).expiry, open_policy(None).decisions_protected) == (
        timedelta(7),
        False,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_saved_on_windows_reads_the_same(tmp_path, encoding):
    file = tmp_path / "ward policy.yaml"
    text = "version: 1\r\ndeny:\r\n  - reason: Réservé.\r\n"
    file.write_bytes(text.encode(encoding))
    assert load_policy(file).deny[0].reason == "Réservé."


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("alow: []", 2, "Did you mean 'allow'"),
        ("allow:\n  - types: [MedicationRequests]\n    actions: [update]", 3, "MedicationRequest"),
        ("allow:\n  - types: [Flag]\n    actions: [patch]", 4, "Unknown action"),
        ("allow:\n  - types: [Flag]", 3, "'actions' is missing"),
        ("allow:\n  - actions: [update]", 3, "must name its types"),
        ("deny:\n  - reason: x\n    paths: [Patient.links]", 4, "Did you mean 'link'"),
        ("deny:\n  - reason: x\n    paths: [subjct]", 4, "No resource type has"),
        ("deny:\n  - reason: x\n    paths: [Observation.valueQuantity]", 4, "Write 'value'"),
        ("deny:\n  - reason: x\n    paths: [Patient.name.first()]", 4, "not an element path"),
        (
            "deny:\n  - reason: x\n    types: [Flag, Patient]\n    paths: [subject]",
            5,
            "Patient element",
        ),
        ("deny:\n  - reason: x\n    types: [Flag]\n    paths: [Patient.link]", 5, "not one of"),
        ("deny:\n  - reason: x\n    types: [Flag]\n    when: stats = 'x'", 5, "status"),
        ("deny:\n  - reason: x\n    when: stats = 'x'", 4, "stats"),
        ("deny:\n  - reason: x\n    types: [Flag]\n    when: status", 5, "true or false"),
        ("deny:\n  - reason: x\n    when: (true", 4, ""),
        ("deny: []\ndeny: []", 3, "appears twice"),
        ("completeness:\n  - reason: x\n    require: '%creates.exists()'", 4, "creates"),
        ("completeness:\n  - reason: x\n    require: note.exists()", 4, "%after"),
        ("completeness:\n  - reason: x\n    require: %created.exists()", 4, "quot"),
        ("watch:\n  - reason: x\n    search: Flag?patint={%patient}", 4, "Did you mean 'patient'"),
        ("watch:\n  - reason: x\n    search: Flag?patient={%patient", 4, "between"),
        ("watch:\n  - reason: x\n    search: Flag?author=Device/x", 4, "every patient"),
        ("duplicates:\n  - types: [Goal]\n    search: Flag?subject={subject}", 4, "same type"),
        ("risk:\n  - tier: severe", 3, "Unknown tier"),
        ("tiers:\n  high: {reviewers: 0}", 3, "from 1 to 9"),
        ("tiers:\n  low: {reviewers: 2}", 3, "fewer reviewers"),
        ("expiry: 7", 2, "7 days"),
        ("decisions-protected: maybe", 2, "true, false"),
        ("allow:\n\t- x", 3, "not YAML"),
    ],
)
def test_a_mistake_is_an_error_with_its_line(text, line, says):
    with pytest.raises(PolicyError) as raised:
        parse_policy(f"version: 1\n{text}\n", "ward.yaml")
    assert str(raised.value).startswith(f"ward.yaml:{line}: ")
    assert says in str(raised.value)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("allow: []", "version: 1"),
        ("version: 2\nnovelty: x", "format 1, not '2'"),
        ("[" * 50_000, "nesting depth"),
        ("#" * 2_000_000, "at most 1 MB"),
    ],
    ids=["empty", "no version", "later version", "too deep", "too large"],
)
def test_what_is_no_policy_of_this_format_is_refused(text, says):
    with pytest.raises(PolicyError, match=says):
        parse_policy(text)


def link(other, kind):
    return [
        {"name": "other", "valueReference": {"reference": other}},
        {"name": "type", "valueCode": kind},
    ]


def sly_operation(pick):
    """An operation that may reach Patient.link, however innocent its path looks."""

    def disguised(element):
        return pick([
            f"Patient.{element}",
            element,
            f"(Patient.telecom.where(false) | Patient.{element})",
            f"Patient.telecom.where(false).union(%resource.{element})",
            f"Patient.telecom.first().select(%resource.{element})",
            f"Patient.select(iif(telecom.exists(), {element}, telecom))",
            f"Patient.`{element}`",
        ])  # fmt: skip

    root = pick(["Patient", "%resource", "Patient.telecom.first().select(%resource)"])
    links, one = disguised("link"), f"{disguised('link')}[{pick('01')}]"
    fresh = link("Patient/ben", pick(["replaced-by", "refer"]))
    return pick([
        operation("add", root, "link", part=fresh),
        operation("insert", links, part=fresh, index=pick([0, 1, 2])),
        operation("move", links, source=pick([0, 1]), destination=pick([0, 1])),
        operation("delete", one),
        operation("replace", one, part=fresh),
        operation("replace", f"{one}.type", valueCode=pick(["replaces", "seealso"])),
        operation("replace", f"{one}.other", valueReference=BEN),
        operation("add", f"{one}.other", "display", valueString="x"),
        operation("add", f"{one}.type", "extension", part=MODIFIER),
        operation("replace", "descendants().ofType(Reference)[0]", valueReference=ADA),
        operation("delete", "Patient.children().last()"),
        operation("add", root, "telecom", valueContactPoint={"system": "sms", "value": "555-0101"}),
        operation("replace", f"{disguised('telecom')}.first().value", valueString="555-0199"),
        operation("add", root, "address", valueAddress={"city": "Exampleton"}),
    ])  # fmt: skip


def test_the_starter_policy_denies_every_patch_that_relinks_a_patient():
    before = patient(link=[{"other": BEN, "type": "seealso"}, {"other": ADA, "type": "refer"}])
    store, pick, seen = chart(before), random.Random(5).choice, Counter()
    for _ in range(300):
        entry = edit_patient(*(sly_operation(pick) for _ in range(pick([1, 1, 2, 3]))))
        (result,) = plan(proposal(entry), store).entries
        try:
            linked = not same(apply_patch(before, entry["resource"]).get("link"), before["link"])
        except PatchError:
            linked = None
        seen[linked, result.outcome] += 1
    assert not any(outcome.writes for linked, outcome in seen if linked is not False)
    # Both sides must be well exercised, or this would pass by refusing everything.
    assert seen[True, "denied"] > 100
    assert seen[False, "update"] > 20


def test_the_starter_allows_a_clinical_note_and_a_list():
    note = {
        "resourceType": "Composition",
        "status": "final",
        "type": {"text": "Progress note"},
        "subject": {"reference": "Patient/ada"},
        "date": "2027-03-01",
        "author": [{"reference": "Practitioner/doc"}],
        "title": "Visit",
    }
    listed = {"resourceType": "List", "status": "current", "mode": "working"}
    result = planned(post(note), post({**listed, "subject": note["subject"]}))
    assert outcomes(result) == ["create", "create"]


STRUCK_OUT = {
    "coding": [
        {
            "system": "http://terminology.hl7.org/CodeSystem/condition-ver-status",
            "code": "entered-in-error",
        }
    ]
}
NOTED = {"note": [{"text": "Avoid beta blockers."}]}
ASTHMA = stored("Condition", "it", subject=ADA, code={"text": "Asthma"}, **NOTED)
CALL = stored("Task", "it", **task(**NOTED))
TAKING = stored(
    "MedicationStatement",
    "it",
    status="active",
    subject=ADA,
    medicationCodeableConcept={"text": "Warfarin"},
)


@pytest.mark.parametrize(
    ("record", "edit", "risk"),
    [
        (TAKING, {"status": "stopped"}, "high"),
        (ASTHMA, {"note": [*NOTED["note"], {"text": "Reviewed."}]}, "low"),
        (ASTHMA, {"note": None}, "medium"),
        (ASTHMA, {"note": [{"text": "Beta blockers are fine."}]}, "medium"),
        (ASTHMA, {"verificationStatus": STRUCK_OUT}, "high"),
        (CALL, {"status": "completed"}, "low"),
        (CALL, {"note": None}, "medium"),
        (CALL, {"status": "entered-in-error"}, "high"),
    ],
)
def test_the_starter_gives_each_edit_its_tier(record, edit, risk):
    after = {key: value for key, value in (record | edit).items() if value is not None}
    entry = patch(f"{record['resourceType']}/it", *diff(record, after)["parameter"])
    assert planned(entry, records=[record]).demands.risk == risk
