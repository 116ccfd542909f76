"""The published reports are what a run gives today, and they find the faults that are known."""

from dataclasses import replace

import jsonschema
import pytest

from fhir_proposals.conformance.report import PUBLISHED, published_reports
from fhir_proposals.fhir.jsonio import loads
from tests.conformance.test_validator import REPORT_SCHEMA
from tests.interop import conformance_reports as runs

STALE = "The report is out of date. Run: python -m tests.interop.conformance_reports"


def failures(name, report):
    """The failed checks of a fresh report, which must be the same as the published one."""
    published = published_reports()[f"{name}.json"]
    assert replace(report, generated_at=published.generated_at).json() == published.json(), STALE
    return {check.id: check for check in report.checks if check.status == "fail"}


@pytest.mark.parametrize("file", sorted(PUBLISHED.glob("*.json")), ids=lambda file: file.stem)
def test_a_published_report_fits_the_schema_and_holds_no_address(file):
    jsonschema.validate(loads(file.read_bytes()), REPORT_SCHEMA)
    assert b"127.0.0.1" not in file.read_bytes()


def test_the_sandbox_fails_nothing():
    assert failures("store-sandbox", runs.store_sandbox()) == {}


def test_hapi_can_host_proposals_and_its_known_faults_are_found(hapi):
    report = runs.store_hapi(hapi)
    failed = failures("store-hapi", report)
    assert report.passed
    assert [*failed] == [
        *("bundle-kept", "versioned-references", "pin-delete", "json-patch", "fhirpath-patch")
    ]
    assert "patch/add-several-parents" in failed["fhirpath-patch"].detail
    assert "patch/replace-dose" in failed["fhirpath-patch"].detail


def test_medplums_router_can_host_proposals_with_transactions_on(atomic_medplum):
    report = runs.store_atomic_medplum(atomic_medplum)
    failed = failures("store-medplum-atomic", report)
    assert report.passed
    assert [*failed] == ["bundle-kept", "decimals", "json-patch", "fhirpath-patch"]


def test_with_transactions_off_it_cannot_because_it_never_rolls_back(medplum):
    report = runs.store_medplum(medplum)
    failed = failures("store-medplum", report)
    assert not report.passed
    assert [*failed] == [
        "bundle-kept",
        "decimals",
        "atomic",
        "json-patch",
        "fhirpath-patch",
        "lifecycle",
    ]
    assert "patch/add-backbone" in failed["fhirpath-patch"].detail
    assert "patch/replace-dose" in failed["fhirpath-patch"].detail


def test_this_library_fails_no_case():
    assert failures("validator-fhir-proposals", runs.validator_ours()) == {}


def test_hl7s_validator_misses_only_what_no_invariant_can_state(hl7, package):
    failed = failures("validator-hl7", runs.validator_hl7(hl7, package))
    assert {check.level for check in failed.values()} == {"should"}
    assert "validation/cp-patch-path" in failed


def test_hapis_validate_names_the_rules_of_a_proposal_but_never_reads_a_path(hapi):
    failed = failures("validator-hapi", runs.validator_hapi(hapi))
    assert not {"validation/dose-titration", "validation/cp-pin", "validation/cpp-add"} & {*failed}
    assert "validation/cp-patch-path" in failed


def test_medplums_library_is_caught_ignoring_a_dose_change_and_rounding_a_decimal(tmp_path):
    failed = failures("validator-medplum", runs.validator_medplum(tmp_path))
    assert {"patch/replace-dose", "patch/value-exact"} <= {*failed}
    assert "patch/add-element" not in failed


def test_our_host_passes_every_check_of_every_level_that_it_declares():
    report = runs.host_ours()
    assert failures("host-fhir-proposals", report) == {}
    assert {check.status for check in report.checks} == {"pass"}
    assert report.not_proved == ()


def test_the_second_host_passes_at_core_with_several_reviewers(package, tmp_path):
    report = runs.host_second(package, tmp_path)
    assert failures("host-second", report) == {}
    assert report.verdicts["core"] == report.verdicts["several-reviewers"] == "pass"
