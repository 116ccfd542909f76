"""The lifecycle suite on servers that we did not write, and HL7's verdict on what we write."""

import pytest

from fhir_proposals.store.client import FhirClient
from tests.review.suite import Applying, RefusingAll, RefusingDeletes, Reviewing
from tests.review.ward import Ward


class OnARealServer:
    @pytest.fixture(scope="class")
    def verdicts(self):
        return {}

    @pytest.fixture
    def ward(self, url, verdicts):
        with FhirClient(url) as client:
            ward = Ward(client)
            ward.host.verdicts.update(verdicts)
            yield ward
            verdicts.update(ward.host.verdicts)


class TestOnHapi(OnARealServer, Reviewing, Applying, RefusingDeletes):
    @pytest.fixture
    def url(self, hapi):
        return hapi


class TestOnMedplum(OnARealServer, Reviewing, RefusingAll):
    @pytest.fixture
    def url(self, medplum):
        return medplum
