"""Drive every path that writes a review record, and collect each version that was written."""

from base64 import b64decode
from contextlib import suppress
from datetime import timedelta

import httpx

from fhir_proposals.fhir.jsonio import loads
from fhir_proposals.guide import bundled
from fhir_proposals.review import (
    Host,
    OutcomeUnknown,
    Reviewer,
    approve,
    assign,
    prepare,
    reconcile,
    reject,
    revise,
    submit,
    sweep,
    withdraw,
)
from fhir_proposals.review.worklist.subscriptions import RestHook
from fhir_proposals.store.abilities import Ability
from fhir_proposals.store.client import FhirClient
from fhir_proposals.store.sandbox import Sandbox, running
from fhir_proposals.store.scratch import PROBE_TAG
from tests.review.ward import Ward
from tests.review.wire import Tap, client_through

PROFILES = {
    "Bundle": "ChangeProposalBundle",
    "DocumentReference": "ChangeProposalEnvelope",
    "Task": "ChangeProposalHostedTask",
    "decision": "ChangeProposalDecision",
    "execution": "ChangeProposalProvenance",
    "AuditEvent": "ChangeProposalAuditEvent",
}


def everything_written():
    """Each resource with the URLs of the profiles that it must meet."""
    tap, written = Tap(Sandbox()), []
    tap.sandbox.store.watch(written.append)
    client = client_through(tap.respond)
    _deferred(Ward(client), tap)
    _synchronous(Ward(client), tap)
    with (
        running(tap.sandbox) as url,
        FhirClient(url) as nearby,
        RestHook(Host(nearby), enabled=True, endpoint=None, port=0) as hook,
    ):
        hook.cover({"Flag"})
    written += [
        loads(b64decode(envelope["content"][0]["attachment"]["data"]))
        for envelope in written
        if envelope["resourceType"] == "DocumentReference"
    ]
    kinds = list(map(_kind, written))
    assert {*PROFILES, "Basic", "Subscription"} <= {*kinds, *(r["resourceType"] for r in written)}
    return [
        (resource, [bundled().url(PROFILES[kind])] if kind in PROFILES else [])
        for resource, kind in zip(written, kinds, strict=True)
    ]


def _kind(resource):
    tags = resource.get("meta", {}).get("tag", [])
    if PROBE_TAG in tags:
        return "probe"
    return tags[0]["code"] if resource["resourceType"] == "Provenance" else resource["resourceType"]


def _deferred(ward, tap):
    host = ward.host
    doctor = Reviewer(ward.doctor, ("prescriber",), ward.pharmacist)
    first = submit(host, ward.titration(40), owner=ward.nurse)
    assign(host, first.task, ward.doctor)
    reject(
        host, ward.look(first.task), doctor, reason="other", comment="No.", shown_at=ward.clock()
    )
    revise(host, first.task, ward.titration(30), author=ward.nurse)
    withdraw(host, ward.submit(ward.creates()), "Drafted in error.")
    ward.approve(ward.submit(ward.creates(), canary="Wrong test", confirm_synthetic=True))
    ward.submit(ward.creates(), expires=ward.clock() + timedelta(hours=1))

    host.probed[Ability.INERT_STORAGE] = False  # From here on, in envelopes.
    task = ward.submit(ward.titration(delete=True, replaces=first.proposal))
    ward.add_note()
    ward.add_allergy()
    ward.later = timedelta(hours=2)
    sweep(host)
    tap.at_commit = [lambda request: httpx.Response(403)]
    ward.approve(task)
    tap.at_commit = [tap.lose_reply]
    assert ward.approve(task, groups=["1", "3"]).state == "partially-applied"
    assert ward.approve(ward.submit(ward.creates(author="Device/unknown"))).applied


def _synchronous(ward, tap):
    def approved(proposal):
        review = prepare(ward.host, proposal)
        return approve(ward.host, review, Reviewer(ward.doctor), view=review.view)

    reject(ward.host, prepare(ward.host, ward.creates()), Reviewer(ward.nurse), reason="duplicate")
    only_a_delete = ward.builder(author=None)
    only_a_delete.delete(ward.read(ward.flag))
    assert approved(only_a_delete.build()).applied
    tap.at_commit = [tap.go_down_before]
    with suppress(OutcomeUnknown):
        approved(ward.titration())
    tap.down = False
    (interrupted,) = sweep(ward.host, grace=timedelta())
    assert not reconcile(ward.host, interrupted.reference).applied
    assert ward.approve(interrupted.reference).applied
