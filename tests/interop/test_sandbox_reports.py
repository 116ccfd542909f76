"""Faults that people have reported in other servers, tried on the sandbox over HTTP."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.errors import Conflict
from fhir_proposals.store.replies import written
from fhir_proposals.store.sandbox import Sandbox, running

PATIENT = {"resourceType": "Patient", "id": "p1"}


@pytest.fixture
def client():
    with running(Sandbox()) as base, FhirClient(base) as connected:
        connected.update(PATIENT)
        yield connected


@pytest.fixture
def reported(cases):
    def read(name):
        (file,) = (cases / "reports").glob(f"*-{name}.json")
        return loads(file.read_bytes())["input"]

    return read


def test_a_stale_pin_fails_the_whole_transaction(client, reported):
    current = client.update({**PATIENT, "active": True}).resource
    with pytest.raises(Conflict) as caught:
        client.transaction(reported("stale-ifmatch-in-transaction"))
    assert caught.value.status == 412
    assert (client.read("Patient/p1"), client.search("Organization")) == (current, [])


def test_a_placeholder_inside_a_patch_is_rewritten(client, reported):
    clinic = written(client.transaction(reported("uuid-inside-patch"))["entry"][0])
    assert client.read("Patient/p1")["managingOrganization"] == {"reference": clinic.reference}


def test_a_transaction_sent_to_bundle_is_stored_and_not_run(client, reported):
    sent = reported("store-transaction-bundle")
    stored = client.read(client.create(sent).reference)
    assert (stored["entry"], stored["meta"]["extension"]) == (
        sent["entry"],
        sent["meta"]["extension"],
    )
    assert client.search("Organization") == []


def test_a_versioned_reference_is_kept(client, reported):
    stored = client.read(client.create(reported("versioned-reference-kept")).reference)
    assert stored["target"] == [{"reference": "Patient/p1/_history/1"}]


def test_racing_conditional_creates_make_one_resource(client, reported):
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(client.transaction, [reported("conditional-create-race")] * 16))
    statuses = sorted(response["entry"][0]["response"]["status"] for response in responses)
    assert statuses == ["200 OK"] * 15 + ["201 Created"]
    assert len(client.search("Organization")) == 1
