"""The lifecycle on Helios, which takes too long to build for CI.

tests/interop/install node helios && pytest tests/interop/on_helios.py
"""

import pytest

from fhir_proposals import FhirClient, read_resource
from fhir_proposals.fhir.memory import MemoryStore
from fhir_proposals.review import Host, Reviewer, approve, open_review, submit
from fhir_proposals.store.sandbox import Sandbox
from tests.conftest import EXAMPLES
from tests.interop import conformance_reports as runs
from tests.interop import test_conformance_reports as reports
from tests.interop import test_review as review
from tests.interop.harness.servers import helios_server
from tests.review.suite import Applying, Deleting, Reviewing
from tests.review.ward import Ward, dose_of


@pytest.fixture(scope="module")
def url():
    with helios_server() as base:
        yield base


class TestOnHelios(review.OnARealServer, Reviewing, Applying, Deleting):
    @pytest.fixture(autouse=True)
    def without_audit_events(self, monkeypatch):
        monkeypatch.setattr(Ward, "takes_audit_events", False)


def test_the_published_report_is_current(url):
    report = runs.store_helios(url)
    assert report.passed
    assert [*reports.failures("store-helios", report)] == ["fhirpath-patch", "audit-events"]


def test_the_example_dose_titration_is_applied(url):
    chart = MemoryStore.from_folder(EXAMPLES / "chart")
    with FhirClient(url, timeout=120) as client:
        for version in reversed(Sandbox(chart).client().history()):
            client.update(version)
        host = Host(client)
        task = submit(host, read_resource(EXAMPLES / "proposals/dose-titration.json")).task
        shown = open_review(host, task)
        result = approve(host, shown, Reviewer("Practitioner/dr-lindqvist"), view=shown.view)
        assert (result.applied, {issue.rule for issue in result.issues}) == (
            True,
            {"audit-on-task"},
        )
        assert dose_of(client.read("MedicationRequest/lisinopril"))["value"] == 20
