"""The host, with the records of review on a second server."""

from dataclasses import replace
from datetime import timedelta

import httpx
import pytest
from starlette.testclient import TestClient

from fhir_proposals import FhirClient
from fhir_proposals.fhir.jsonio import dumps
from fhir_proposals.host import review_app
from fhir_proposals.review import Host
from fhir_proposals.review.separate import doubt
from fhir_proposals.store import Sandbox, running
from tests.host.clinic import example
from tests.host.test_operations import answer, parameters, value


@pytest.mark.slow
@pytest.mark.parametrize("by_url", [True, False])
def test_a_write_in_doubt_is_settled_through_the_operations(clinic, monkeypatch, by_url):
    monkeypatch.setattr(doubt, "ABANDONED_AFTER", timedelta())
    # The same tokens, whose people the Store may know by their addresses in the chart.
    people = {
        t: replace(i, reference=f"{clinic.url}/{i.reference}") for t, i in clinic.tokens.items()
    }
    with running(Sandbox(tokens=people if by_url else clinic.tokens)) as records:
        host = Host(FhirClient(records), chart_server=FhirClient(clinic.url), sleep=lambda _: None)
        http = TestClient(review_app(host), base_url="http://127.0.0.1/fhir/")

        def call(path, token, *more, **given):
            headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/fhir+json"}
            return http.post(path, content=dumps(parameters(*more, **given)), headers=headers)

        assert "separate-records" in (metadata := http.get("metadata").text)
        assert "review-settle" in metadata
        assert (
            "unsupported"
            in call("Bundle/$submit", "agent", proposal=example("dose-titration")).text
        )
        task = value(answer(call("Bundle/$submit", "agent", proposal=example("follow-up"))), "task")
        view = value(answer(call(f"{task}/$plan", "doctor")), "view")

        clinic.meddle = lambda request: (
            httpx.Response(504)
            if request.url.path.endswith("/Appointment") and request.method == "POST"
            else None
        )
        assert (
            "outcome-unknown"
            in call(f"{task}/$decide", "doctor", verdict="approve", view=view).text
        )
        clinic.meddle = lambda request: None
        not_written = {"name": "written", "valueBoolean": False}
        assert call(f"{task}/$settle", "agent", not_written, comment="No.").status_code == 403
        settled = answer(call(f"{task}/$settle", "nurse", not_written, comment="Not in the diary."))
        assert value(settled, "state") == "pending-review"
        decided = answer(call(f"{task}/$decide", "doctor", verdict="approve", view=view))
        assert value(decided, "state") == "applied"
    assert (len(clinic.client.search("Appointment")), clinic.client.search("Task")) == (1, [])
