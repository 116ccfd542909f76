from decimal import Decimal

import pytest

from fhir_proposals.fhir.jsonio import Number, dumps
from fhir_proposals.guide import bundled
from fhir_proposals.proposal.builder import Builder, BuildError
from fhir_proposals.proposal.metadata import read_metadata, text_of
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.validation import validate
from fhir_proposals.proposal.view import build_view
from tests.proposal.clinic import (
    ADA,
    RESTRICTED,
    chart,
    dosage,
    flag,
    lab,
    new,
    order,
    outcomes,
    titrate,
    visit,
)


def titration(**options):
    builder = Builder(author="Practitioner/doc", reason="Above goal", evidence=[flag()], **options)
    with builder.group("dose"):
        builder.update(order(), order(dosageInstruction=[dosage(20)]))
        panel = builder.create(lab())
    builder.create(visit(basedOn=[{"reference": panel}]))
    builder.delete(flag())
    return builder.build()


def test_a_built_proposal_is_valid_with_no_warning():
    assert [i for i in validate(titration()).issues if i.severity != "information"] == []


def test_a_built_proposal_plans_with_nothing_to_flag():
    result = plan(titration(), chart())
    assert outcomes(result) == ["update", "create", "create", "delete"]
    assert [group.entries for group in result.groups] == [(0, 1, 2), (3,)]
    view = build_view(result)
    assert [(entry.flags, entry.stated) for entry in view.entries] == [((), "")] * 4
    assert read_metadata(result.bundle, bundled()).summary == view.summary


def test_intents_and_pins_come_from_the_resources():
    entry = titration()["entry"][0]
    assert text_of(entry, "entry-intent", bundled()) == "Lisinopril: dose 10 mg → 20 mg"
    assert entry["request"]["ifMatch"] == 'W/"1"'


def test_running_a_built_create_twice_makes_one_record():
    builder = Builder()
    builder.create(new(flag(code={"text": "Needs an interpreter"})))
    store = chart()
    assert [store.transaction(builder.build())[0].status for _ in range(2)] == [201, 200]
    assert plan(builder.build(), store).entries[0].reason == "replay"


def test_a_copy_of_an_earlier_create_gets_its_own_identity():
    earlier = titration()["entry"][1]["resource"] | {"id": "panel", "meta": {"versionId": "3"}}
    builder = Builder()
    builder.create(earlier)
    created = builder.build()["entry"][0]["resource"]
    assert "id" not in created
    assert len(created["identifier"]) == 1
    assert created["identifier"] != earlier["identifier"]


def test_only_a_seed_makes_two_builds_alike():
    assert titration(seed=1) == titration(seed=1)
    assert titration()["entry"][1]["request"] != titration()["entry"][1]["request"]


def test_models_and_floats_are_accepted_with_their_digits():
    from fhir.resources.R4B.observation import Observation

    reading = {"status": "final", "code": {"text": "Potassium"}, "subject": ADA}
    builder = Builder(ai=True)
    builder.create(Observation(**reading, valueQuantity={"value": Decimal("4.10")}))
    builder.update(order(), order(dosageInstruction=[dosage(12.5)]))
    bundle = builder.build()
    assert '"value":4.10' in dumps(bundle)
    assert plan(bundle, chart()).entries[1].after["dosageInstruction"] == [dosage(Number("12.5"))]
    assert bundle["meta"]["security"][0]["code"] == "AIAST"


def test_an_update_need_not_repeat_what_the_server_sets():
    builder = Builder()
    labelled = order(meta={"security": [RESTRICTED]})
    builder.update(labelled, new(order(status="stopped")))
    (entry,) = plan(builder.build(), chart(labelled)).entries
    assert entry.after == labelled | {"status": "stopped"}


def test_an_update_can_add_to_meta_without_touching_the_version():
    builder = Builder()
    builder.update(order(), order(7, meta={"security": [RESTRICTED]}))
    (entry,) = plan(builder.build(), chart()).entries
    assert entry.proposed == order(meta={"security": [RESTRICTED]})


def test_a_patch_of_ones_own_is_kept_as_written():
    builder = Builder()
    builder.patch(order(), titrate()["resource"], intent="Double the dose")
    (entry,) = builder.build()["entry"]
    assert entry["resource"] == titrate()["resource"]
    assert text_of(entry, "entry-intent", bundled()) == "Double the dose"


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        (lambda b: None, "at least one"),
        (lambda b: b.update(order(), order()), "Nothing differs"),
        (lambda b: b.update(order(), order(id="other")), "cannot turn"),
        (lambda b: b.delete(new(flag())), "meta.versionId"),
        (lambda b: (b.delete(order()), b.patch(order(), titrate()["resource"])), "already in"),
        (lambda b: b.create({"resourceType": "Prescription"}), "not a resource type"),
        (lambda b: b.create(lab(status="wanted")), "status"),
        (lambda b: b.create(lab(basedOn=[{"reference": Builder().create(lab())}])), "urn:uuid"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(steps, says):
    builder = Builder()
    with pytest.raises(BuildError, match=says):  # noqa: PT012
        steps(builder)
        builder.build()


@pytest.mark.parametrize("was", [{"reference": "ServiceRequest/panel"}, {"display": "Old panel"}])
def test_an_update_can_point_a_reference_at_a_create(was):
    before, builder = order(basedOn=[was]), Builder()
    created = builder.create(lab(code={"text": "Lipids"}))
    builder.update(before, order(basedOn=[was | {"reference": created}]))
    assert outcomes(plan(builder.build(), chart(before))) == ["create", "update"]


@pytest.mark.parametrize(("name", "outcome"), [("#drug", "update"), ("#other", "invalid")])
def test_a_patchs_reference_to_a_contained_resource_is_judged_in_the_result(name, outcome):
    inner = {"resourceType": "Medication", "id": "drug", "code": {"text": "Lisinopril"}}
    pointer = {"medicationCodeableConcept": None, "medicationReference": {"reference": name}}
    builder = Builder()
    builder.update(order(), order(contained=[inner], **pointer))
    assert outcomes(plan(builder.build(), chart())) == [outcome]
