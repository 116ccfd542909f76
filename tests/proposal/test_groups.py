import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.proposal.groups import select
from tests.proposal.clinic import (
    delete,
    dosage,
    edit_order,
    errors,
    lab,
    new,
    operation,
    order,
    outcomes,
    patch,
    planned,
    post,
    saying,
    stored_lab,
    titrate,
    urn,
    visit,
)

MONITORING = """
extends: starter
completeness:
  - paths: [MedicationRequest.dosageInstruction.doseAndRate]
    actions: [update]
    when: >-
      %after.dosageInstruction.doseAndRate.dose.ofType(Quantity) >
      %before.dosageInstruction.doseAndRate.dose.ofType(Quantity)
    require: "%created.ofType(ServiceRequest).where(status = 'active').exists()"
    reason: Raising a dose needs a test to follow it.
"""


def members(result):
    return [group.entries for group in result.groups]


def booking(*indexes):
    return post(visit(basedOn=[{"reference": urn(index)} for index in indexes]))


def test_entries_that_refer_to_one_another_are_one_group():
    result = planned(post(lab()), titrate(), post(lab(code={"text": "Lipids"})), booking(0, 2))
    assert members(result) == [(0, 2, 3), (1,)]
    assert [entry.group for entry in result.entries] == ["1", "2", "1", "1"]


def test_a_reference_inside_a_patch_joins_groups():
    cite = operation(
        "add", "MedicationRequest", "supportingInformation", valueReference={"reference": urn(1)}
    )
    assert members(planned(edit_order(cite), post(lab()))) == [(0, 1)]


def test_declared_groups_join_but_never_split_the_reference_graph():
    result = planned(
        saying(titrate(), group="dose"),
        saying(post(lab()), group="dose"),
        saying(booking(1), group="visit"),
        delete("Flag/falls"),
    )
    assert members(result) == [(0, 1, 2), (3,)]
    assert select(result, ["visit"]).groups == ("1",)


def test_a_sound_group_can_be_approved_while_another_conflicts():
    result = planned(titrate(), post(lab()), records=[order(2, status="stopped")])
    assert [select(result, groups).ok for groups in (None, ["1"], ["2"])] == [False, False, True]
    assert select(result, ["2"]).partial


def test_a_subset_demands_only_what_its_own_entries_do():
    result = planned(titrate(), post(visit()))
    assert (result.demands.risk, select(result, ["2"]).demands.risk) == ("high", "low")


def test_a_completeness_rule_denies_an_entry_that_lacks_its_companion():
    assert errors(planned(titrate(), policy=MONITORING)) == {"policy-incomplete"}
    assert outcomes(planned(titrate(), post(lab(status="draft")), policy=MONITORING))[0] == "denied"
    assert planned(titrate(5), policy=MONITORING).ok


def test_choosing_only_some_groups_is_refused_if_they_are_incomplete():
    result = planned(titrate(), post(lab()), policy=MONITORING)
    assert [select(result, groups).ok for groups in (None, ["1"], ["2"])] == [True, False, True]
    assert select(result, ["1"]).issues[0].message == "Raising a dose needs a test to follow it."


def test_a_companion_that_already_exists_counts_as_the_chart_has_it():
    assert planned(titrate(), post(lab()), policy=MONITORING, records=[stored_lab()]).ok
    revoked = stored_lab(
        status="revoked", identifier=[{"system": "urn:oid:2.999.1", "value": "old"}]
    )
    assert not planned(titrate(), post(lab(), "old"), policy=MONITORING, records=[revoked]).ok


def test_a_companion_that_the_proposal_itself_revokes_does_not_count():
    active = stored_lab(identifier=[{"system": "urn:oid:2.999.1", "value": "old"}])
    revoke = operation("replace", "ServiceRequest.status", valueCode="revoked")
    entries = titrate(), post(lab(), "old"), patch("ServiceRequest/panel", revoke)
    assert errors(planned(*entries, policy=MONITORING, records=[active])) == {"policy-incomplete"}


def test_a_dose_that_cannot_be_compared_counts_as_an_increase():
    tablets = {"value": 2, "unit": "tablet"}
    swap = operation(
        "replace", "MedicationRequest.dosageInstruction.doseAndRate.dose", valueQuantity=tablets
    )
    assert outcomes(planned(edit_order(swap), policy=MONITORING)) == ["denied"]


def test_a_successor_order_cannot_be_approved_without_the_stop():
    stop = edit_order(operation("replace", "MedicationRequest.status", valueCode="stopped"))
    result = planned(stop, post(new(order(dosageInstruction=[dosage(40)]))))
    assert (result.ok, errors(select(result, ["2"]))) == (True, {"needs-other-group"})


def test_a_delete_cannot_be_approved_without_the_patch_that_unlinks_it():
    unlink = edit_order(operation("delete", "MedicationRequest.supportingInformation"))
    linked = order(supportingInformation=[{"reference": "Flag/falls"}])
    result = planned(unlink, delete("Flag/falls"), records=[linked])
    assert (result.ok, errors(select(result, ["2"]))) == (True, {"needs-other-group"})


def test_an_author_cannot_redirect_a_group_id_with_a_name():
    result = planned(saying(titrate(), group="2"), post(lab()))
    assert [entry.index for entry in select(result, ["2"]).entries] == [1]


@pytest.mark.parametrize("groups", [["9"], []])
def test_choosing_an_unknown_group_or_none_is_an_error(groups):
    with pytest.raises(CannotRun, match="group"):
        select(planned(titrate()), groups)
