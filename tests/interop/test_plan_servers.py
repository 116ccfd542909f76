"""`plan` on real servers: history, both kinds of search, and a fixed number of requests."""

import pytest

from fhir_proposals import propose
from fhir_proposals.proposal.builder import Builder
from fhir_proposals.proposal.planner import plan
from fhir_proposals.proposal.view import build_view
from fhir_proposals.store.client import FhirClient
from tests.interop.test_client_on_servers import Counting
from tests.proposal.clinic import dosage, flag, lab, new, order, outcomes, patient, visit
from tests.proposal.test_starter_additions import allergy, problem, shot


@pytest.mark.parametrize("server", ["hapi", "medplum"])
def test_a_plan_follows_the_chart_as_it_drifts(request, server):
    transport = Counting()
    client = FhirClient(request.getfixturevalue(server), transport=transport)

    def stored(resource):
        return client.read(client.create(new(resource)).reference)

    subject = {"reference": f"Patient/{stored(patient())['id']}"}
    medication, banner = stored(order(subject=subject)), stored(flag(subject=subject))
    booking = visit(participant=[{"actor": subject, "status": "accepted"}])
    builder = Builder()
    builder.update(medication, medication | {"dosageInstruction": [dosage(20)]})
    builder.create(lab(subject=subject))
    builder.create(booking)
    builder.delete(banner)
    proposal = builder.build()
    first = plan(proposal, client)
    assert outcomes(first) == ["update", "create", "create", "delete"]

    noted = medication | {"note": [{"text": "Seen by the pharmacist."}]}
    client.update(noted)
    before = transport.requests
    second = plan(proposal, client)
    assert transport.requests - before == 5
    assert outcomes(second)[0] == "rebase"
    assert build_view(second).hash == build_view(first).hash

    client.update(noted | {"status": "stopped"})
    stored(lab(subject=subject))
    stored(booking)
    client.delete(f"Flag/{banner['id']}")
    assert outcomes(plan(proposal, client)) == ["conflict", "exists", "exists", "absent"]

    coded = order()["medicationCodeableConcept"]
    product = stored({"resourceType": "Medication", "code": coded})
    problem = stored({"resourceType": "Condition", "subject": subject})
    pointers = {
        "medicationCodeableConcept": None,
        "medicationReference": {"reference": f"Medication/{product['id']}"},
        "reasonReference": [{"reference": f"Condition/{problem['id']}"}],
    }
    stored(order(subject=subject, **pointers))
    result = {"resourceType": "Observation", "status": "final", "code": coded, "subject": subject}
    builder = Builder()
    builder.create(order(subject=subject))
    for record in (problem, stored(lab(subject=subject)), stored(booking), stored(result)):
        builder.delete(record)
    third = plan(builder.build(), client)
    assert outcomes(third) == ["exists", "delete", "delete", "delete", "delete"]
    rules = {issue.rule for issue in third.all_issues}
    assert "still-referenced" in rules
    assert "referrers-unchecked" not in rules


@pytest.mark.parametrize("server", ["hapi", "medplum"])
def test_an_agents_transaction_is_converted_and_checked_for_duplicates(request, server):
    client = FhirClient(request.getfixturevalue(server))

    def stored(resource):
        return client.read(client.create(new(resource)).reference)

    subject = {"reference": f"Patient/{stored(patient())['id']}"}
    badge = {"system": "urn:oid:2.999.8", "value": subject["reference"].partition("/")[2]}
    doctor = stored({"resourceType": "Practitioner", "identifier": [badge]})
    known = [
        problem() | {"subject": subject},
        *(r | {"patient": subject} for r in (allergy(), shot())),
    ]
    for record in (*known, order(subject=subject)):
        stored(record)
    held, banner = stored(order(subject=subject, status="on-hold")), stored(flag(subject=subject))
    client.update(banner | {"period": {"start": "2027-01-01"}})

    author = {"reference": f"Practitioner?identifier={badge['system']}|{badge['value']}"}
    changes = [banner | {"author": author}, held | {"status": "active"}, *map(new, known)]
    result = plan(propose(changes, client), client)
    assert outcomes(result) == ["rebase", "conflict", "exists", "exists", "exists"]
    assert result.entries[0].after["author"] == {"reference": f"Practitioner/{doctor['id']}"}
