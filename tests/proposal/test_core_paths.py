import pytest

from fhir_proposals.proposal.validation.core_paths import beyond_core


@pytest.mark.parametrize(
    "path",
    [
        "Patient",
        "Patient.name[0].given[1]",
        "Patient.name.given.where($this = 'Ann')",
        "Patient.telecom.where(system = 'phone' and rank = 1 and period.empty()).value",
        "Patient.communication.where(preferred = true and language.text.exists())",
        "Observation.component.where(value.ofType(Quantity).value = 1.50).value.ofType(Quantity)",
        "Patient.text.`div`",
        "Patient.where(active = false)\n  .extension.where(url = 'urn:a\\'b')",
    ],
)
def test_a_path_of_the_subset_has_no_fault(path):
    assert beyond_core(path) == ""


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("name.given", "name"),
        ("Patient.name.first().given.last()", "first()"),
        ("Patient.extension('urn:a')", "extension('urn:a')"),
        ("Patient.name[1 + 1]", "[1 + 1]"),
        ("Patient.name | Patient.alias", "Patient.name | Patient.alias"),
        ("Patient.name.where(use = 'old' or use = 'temp')", "use = 'old' or use = 'temp'"),
        ("Patient.name.where(use = 'old' and family != 'A')", "family != 'A'"),
        ("Patient.name.where(period.start = @2020)", "period.start = @2020"),
        ("Patient.name.where(family = given)", "family = given"),
        ("Patient.name.where(given.exists(length() = 1))", "given.exists(length() = 1)"),
        ("Patient.name.where(given.first() = 'A')", "given.first() = 'A'"),
        ("%resource.name", "%resource"),
    ],
)
def test_the_first_part_beyond_the_subset_is_named(path, fault):
    assert beyond_core(path) == fault
