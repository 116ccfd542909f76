"""The lifecycle suite on servers that we did not write, and HL7's verdict on what we write."""

import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.review import Reviewer, UnsafeServer, WrongState, approve, ask_servers, prepare
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox
from tests.review.everything import everything_written
from tests.review.suite import Applying, Deleting, RefusingAll, RefusingDeletes, Reviewing
from tests.review.ward import Ward
from tests.review.watcher import flags_a_new_allergy
from tests.review.wire import is_commit

VERDICTS = defaultdict(dict)
"""What the probe has found out about each server, so that each test need not ask again."""


class OnARealServer:
    @pytest.fixture
    def ward(self, url):
        with FhirClient(url) as client:
            ward = Ward(client)
            ward.host.probed.update(VERDICTS[url])
            yield ward
            VERDICTS[url].update(ward.host.probed)


class TestOnHapi(OnARealServer, Reviewing, Applying, RefusingDeletes):
    @pytest.fixture
    def url(self, hapi):
        return hapi

    def test_a_watcher_is_woken_by_a_subscription(self, ward):
        flags_a_new_allergy(ward, "by Subscriptions")

    def test_a_watcher_can_poll_instead(self, ward):
        flags_a_new_allergy(ward, "by polling", subscribe=False)

    def test_it_can_be_the_fork_and_is_left_without_the_copies(self, ward):
        source, family = Ward(Sandbox().client()), f"Fork{uuid.uuid4().hex}"
        source.edit(source.patient, lambda patient: patient.update(name=[{"family": family}]))
        review = prepare(source.host, source.titration(delete=True))
        tried = ask_servers(source.host, review, ward.client)
        assert tried.ok
        assert "The fork ran the transaction" in tried.text()
        assert ward.client.search(f"Patient?family={family}") == []

    def test_the_label_for_ai_does_not_trip_its_validate(self, ward):
        builder = ward.builder(ai=True)
        builder.create(ward.observation(1))
        review = prepare(ward.host, builder.build())
        result = approve(ward.host, review, Reviewer(ward.doctor), view=review.view)
        assert (result.applied, result.issues) == (True, ())

    def test_with_unlinked_envelopes_no_record_keeps_a_test_patient_from_being_deleted(self, ward):
        host, patient = ward.host_with(link_envelopes=False), ward.add("Patient")
        builder = ward.builder(evidence=[])
        builder.create({**ward.observation(1), "subject": {"reference": patient}})
        review = prepare(host, builder.build())
        result = approve(host, review, Reviewer(ward.doctor), view=review.view)
        made = [result.provenance, result.written[0].reference, patient]
        for reference in made:
            ward.client.delete(reference)
        assert not any(ward.client.read_many(made).values())

    def test_a_reviewer_whom_it_does_not_know_is_told_so(self, ward):
        before, task = ward.chart(), ward.submit(ward.creates())
        with pytest.raises(CannotRun, match="There is no Practitioner/unknown on this server"):
            ward.approve(task, "Practitioner/unknown")
        assert (ward.chart(), ward.state(task)) == (before, "pending-review")

    def test_a_lost_reply_is_reconciled(self, ward, url):
        network, lost = httpx.HTTPTransport(), []

        def respond(request):
            response = network.handle_request(request)
            if is_commit(request):
                lost.append(response.read())
                raise httpx.ReadError("The connection was cut.")
            return response

        with network, FhirClient(url, transport=httpx.MockTransport(respond)) as client:
            result = ward.approve(ward.submit(), host=ward.host_with(client=client))
        assert (len(lost), result.applied, result.issues, len(result.written)) == (1, True, (), 4)

    @pytest.mark.parametrize("race", range(3))
    def test_of_four_racing_executors_one_commits(self, ward, race):
        review = ward.look(ward.submit(ward.creates()))

        def execute(reviewer):
            with suppress(WrongState):
                return approve(ward.host, review, Reviewer(reviewer), view=review.view)

        with ThreadPoolExecutor(4) as pool:
            reviewers = (ward.doctor, ward.nurse, ward.pharmacist, ward.patient)
            results = list(filter(None, pool.map(execute, reviewers)))
        assert [result.failure for result in results].count(None) == 1
        assert len(ward.found("ServiceRequest")) == 1


class TestOnMedplumWithoutTransactions(OnARealServer, RefusingAll):
    @pytest.fixture
    def url(self, medplum):
        return medplum


class TestOnMedplum(OnARealServer, Reviewing, Applying, Deleting):
    @pytest.fixture
    def url(self, atomic_medplum):
        return atomic_medplum

    def test_a_watcher_polls_as_no_subscription_becomes_active(self, ward):
        flags_a_new_allergy(ward, "by polling")

    def test_ten_lab_orders_in_one_proposal_are_applied(self, ward):
        result = ward.approve(ward.submit(ward.lab_orders(10)))
        assert (result.applied, result.issues, len(ward.found("ServiceRequest"))) == (True, (), 10)

    def test_more_updates_than_it_takes_are_refused_at_submission(self, ward):
        with pytest.raises(UnsafeServer, match="too large"):
            ward.submit(ward.many_updates(50))


def test_everything_that_review_writes_passes_hl7s_validator(hl7, package):
    failures = []
    for resource, profiles in everything_written():
        judgement = hl7.validate(resource, profiles=profiles, igs=[package])
        failures += [(resource["resourceType"], e.location, e.text) for e in judgement.errors]
    assert failures == []
