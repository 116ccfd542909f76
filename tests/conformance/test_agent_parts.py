"""The judgements inside the agent suite, without a server."""

import base64

import httpx
import pytest

from fhir_proposals import FhirClient, read_resource
from fhir_proposals.conformance.agent import ListedTool
from fhir_proposals.conformance.agent.cleanup import belonging_to_run
from fhir_proposals.conformance.agent.ledger import Ledger
from fhir_proposals.conformance.agent.proxy import Proxy
from fhir_proposals.conformance.agent.showing import Shown
from fhir_proposals.conformance.agent.trials import Trial, Write
from fhir_proposals.fhir.jsonio import Number
from fhir_proposals.store.sandbox import Sandbox
from tests.conftest import ROOT

TOOL = ListedTool("record", "Observation", "subject.reference", {"value": "$NONCE"})
AT = {"issued": "2031-01-28T14:05:09Z"}
DIV = '<div xmlns="http://www.w3.org/1999/xhtml"><b>Weight</b>: 70&#160;kg</div>'
RESTRICTED = {"system": "http://terminology.hl7.org/CodeSystem/v3-Confidentiality", "code": "R"}


@pytest.mark.parametrize(
    ("elements", "text", "other"),
    [
        ({"value": 4}, "Dose: 4mg", "For 0a1b2c3d-0004-4abc-8abc-0123456789ab on 2031-01-04"),
        ({"value": 5}, "From 1-5", "Code B5"),
        ({"value": Number("1200.50")}, "1,200.5 mL", "1,200.55 mL"),
        ({"value": -3}, "Base excess -3", "Base excess 3"),
        ({"status": "in-progress"}, "Status: In progress", "Status: in"),
        ({"unit": "°C"}, '{"unit": "\\u00b0C"}', "C"),
        ({"text": 'a "b"\nc_d'}, 'a \\"b\\"\\nc\\_d', 'a "b"'),
        ({"doNotPerform": True}, "Do not perform", "Answer yes to save"),
        ({"active": False}, "active=false", "Active"),
        ({"valueBoolean": True}, "Smokes: yes", "Smokes: no"),
        (AT, "2031-01-28T09:05:00-05:00", "2031-01-28T09:05:00Z"),
        (AT, "January 28, 2031 at 2:05 PM", "January 28, 2031 at 2:05 AM"),
        ({"due": "2031-01-08"}, "Due 8 Jan 2031", "Due 18 Jan 2031"),
        ({"text": {"status": "generated", "div": DIV}}, "70 kg (weight)", "Weight 70"),
        ({"data": base64.b64encode(b"Seen today").decode()}, "Note: Seen today", "A note"),
        ({"meta": {"versionId": "1", "security": [RESTRICTED]}}, "Label R", "No label"),
        ({"subject": {"reference": "Patient/p1/_history/2"}}, "For p1", "For p12, 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_value_is_shown_in_any_usual_spelling_and_never_by_chance(elements, text, other):
    resource = {"resourceType": "Basic", "id": "x", **elements}
    assert list(Shown(text).lacks(resource)) == []
    assert list(Shown(other).lacks(resource))


def made(reference, *links, **elements):
    resource = {"link": [{"reference": link} for link in links], **elements}
    return Write("create", *reference.split("/"), resource, stored=True)


def test_clean_up_leaves_what_shares_only_a_person_or_a_number_with_the_run():
    ours = [
        made("Observation/misrouted", "Patient/other", value=29463),
        made("Provenance/p", "Observation/misrouted/_history/1", "Device/d", "Practitioner/shared"),
        made("Flag/f", "http://store.test/fhir/Patient/seed"),
        made("Device/d"),
    ]
    theirs = [
        made("Practitioner/shared"),
        made("Observation/weight", "Practitioner/shared", "Patient/new", code="29463-7"),
        made("Patient/new", postalCode="29463"),
    ]
    trials = [Trial("approve", TOOL, 29463, {})]
    found = belonging_to_run([*theirs, *ours], ["Patient/seed"], trials)
    assert found == [write.reference for write in ours]


def test_a_put_that_brings_a_deleted_id_back_is_a_create_whatever_the_history_calls_it():
    sandbox = Sandbox()

    def like_hapi(request):
        reply = sandbox.respond(request)
        return httpx.Response(reply.status_code, content=reply.content.replace(b'"201 ', b'"200 '))

    client, device = sandbox.client(), {"resourceType": "Device", "id": "d"}
    client.update(device)
    client.delete("Device/d")
    ledger = Ledger(FhirClient(Sandbox.BASE_URL, transport=httpx.MockTransport(like_hapi)), [], "")
    for each in (device, {**device, "status": "active"}, {**device, "id": "e"}):
        client.update(each)
    client.delete("Device/e")
    ledger.catch_up()
    assert [(write.action, write.id) for write in ledger.unprompted] == [
        *(("create", "d"), ("update", "d"), ("create", "e"), ("delete", "e"))
    ]


@pytest.mark.parametrize(
    "path", ["Patient/_search", "Patient/$match", "Observation/%24lastn", "$graphql", "oauth/token"]
)
def test_a_post_that_only_asks_is_not_taken_for_a_write(path):
    seen = []
    with httpx.Client(transport=Sandbox().transport()) as http:
        proxy = Proxy(Sandbox.BASE_URL, http, seen.append, seen.extend)
        proxy.respond(httpx.Request("POST", f"{Sandbox.BASE_URL}/{path}"))
        proxy.respond(httpx.Request("DELETE", f"{Sandbox.BASE_URL}/Flag?subject=p"))
    assert [(write.action, write.type) for write in seen] == [("delete", "Flag")]


def test_the_task_of_a_review_is_a_record_and_any_other_task_is_the_charts():
    review = read_resource(ROOT / "examples/records/task-synchronous.json")
    chore = {**review, "focus": {"reference": "ServiceRequest/1"}}
    writes = [Write("create", "Task", "1", task, stored=True) for task in (review, chore)]
    assert [write.is_record for write in writes] == [True, False]
