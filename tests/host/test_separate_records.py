"""The host, with the records of review on a second server."""

from dataclasses import replace
from datetime import timedelta

import httpx
import pytest
from starlette.testclient import TestClient

from fhir_proposals import Builder, FhirClient
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.host import review_app
from fhir_proposals.review import Host, submit
from fhir_proposals.review.separate import doubt
from fhir_proposals.store import Sandbox, running
from tests.host.browsing import visit
from tests.host.clinic import example
from tests.host.test_operations import answer, parameters, value
from tests.host.test_pages import notice_on, path_of, signed_in


@pytest.fixture(params=["by URL", "as in the chart"])
def separate(clinic, request):
    # The same tokens, whose people the Store may know by their addresses in the chart.
    people = {
        t: replace(i, reference=f"{clinic.url}/{i.reference}") for t, i in clinic.tokens.items()
    }
    with running(Sandbox(tokens=people if request.param == "by URL" else clinic.tokens)) as records:
        yield Host(FhirClient(records), chart_server=FhirClient(clinic.url), sleep=lambda _: None)


@pytest.mark.slow
def test_a_write_in_doubt_is_settled_through_the_operations(clinic, separate, monkeypatch):
    monkeypatch.setattr(doubt, "ABANDONED_AFTER", timedelta())
    http = TestClient(review_app(separate), base_url="http://127.0.0.1/fhir/")

    def call(path, token, *more, **given):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/fhir+json"}
        return http.post(path, content=dumps(parameters(*more, **given)), headers=headers)

    assert "separate-records" in (metadata := http.get("metadata").text)
    assert "review-settle" in metadata
    assert "unsupported" in call("Bundle/$submit", "agent", proposal=example("dose-titration")).text
    task = value(answer(call("Bundle/$submit", "agent", proposal=example("follow-up"))), "task")
    view = value(answer(call(f"{task}/$plan", "doctor")), "view")

    clinic.meddle = lambda request: (
        httpx.Response(504)
        if request.url.path.endswith("/Appointment") and request.method == "POST"
        else None
    )
    assert "outcome-unknown" in call(f"{task}/$decide", "doctor", verdict="approve", view=view).text
    clinic.meddle = lambda request: None
    not_written = {"name": "written", "valueBoolean": False}
    assert call(f"{task}/$settle", "agent", not_written, comment="No.").status_code == 403
    settled = answer(call(f"{task}/$settle", "nurse", not_written, comment="Not in the diary."))
    assert value(settled, "state") == "pending-review"
    decided = answer(call(f"{task}/$decide", "doctor", verdict="approve", view=view))
    assert value(decided, "state") == "applied"
    assert (len(clinic.client.search("Appointment")), clinic.client.search("Task")) == (1, [])


def allergy(substance):
    return {
        "resourceType": "AllergyIntolerance",
        "clinicalStatus": {
            "coding": [
                {
                    "system": "http://terminology.hl7.org/CodeSystem/allergyintolerance-clinical",
                    "code": "active",
                }
            ]
        },
        "code": {"text": substance},
        "patient": {"reference": "Patient/amara"},
    }


def page_for(host, client, substance):
    builder = Builder(author="Device/visit-agent", reason="She reports it.")
    builder.create(allergy(substance))
    return visit(client, path_of(submit(host.as_caller("agent"), builder.build()).task))


@pytest.fixture
def in_doubt(clinic, separate):
    page = page_for(separate, signed_in(review_app(separate)), "Latex")
    clinic.meddle = lambda request: (
        httpx.Response(504)
        if request.url.path.endswith("/AllergyIntolerance") and request.method == "POST"
        else None
    )
    page = page.send("approve", confirmed="0")
    clinic.meddle = lambda request: None
    return page


@pytest.mark.slow
def test_the_pages_ask_a_person_to_check_the_chart_and_take_their_finding(
    separate, in_doubt, monkeypatch
):
    assert "A person has to look" in in_doubt.send("check").text
    assert "Check the chart" in visit(in_doubt.client, "/").text
    other = notice_on(page_for(separate, in_doubt.client, "Aspirin").send("approve", confirmed="0"))
    assert "Another change for this patient is not finished" in other
    assert ("settled first" in other, "Something changed" in other) == (True, False)

    assert "Say whether" in in_doubt.send("settle", written="", checked="Looked.").text
    assert "what you checked" in in_doubt.send("settle", written="no", checked=" ").text
    early = in_doubt.send("settle", written="no", checked="Not in her list.")
    assert "less than five minutes ago" in early.text
    assert early.form("settle").fields["checked"] == ["Not in her list."]
    monkeypatch.setattr(doubt, "ABANDONED_AFTER", timedelta())
    settled = early.send("settle")
    assert ("was not saved" in settled.text, settled.form("settle")) == (True, None)
    assert "1 change saved" in settled.send("approve", confirmed="0").text


@pytest.mark.slow
def test_a_write_that_a_person_found_is_recorded_from_the_page(clinic, in_doubt):
    found = {"written": "yes", "checked": "It is in her list."}
    assert "Name the record" in in_doubt.send("settle", **found).text
    target = clinic.client.create(allergy("Latex")).reference
    settled = in_doubt.send("settle", target=target, **found)
    assert ("1 change saved" in settled.text, "1 added" in settled.text) == (True, True)
