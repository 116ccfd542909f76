import pytest

from fhir_proposals.store import running
from tests.host.clinic import Clinic


@pytest.fixture(scope="package")
def running_clinic():
    clinic = Clinic()
    with running(clinic) as clinic.url:
        yield clinic


@pytest.fixture
def clinic(running_clinic):
    running_clinic.reset()
    return running_clinic
