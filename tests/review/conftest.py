import pytest

from fhir_proposals.store.sandbox import Sandbox
from tests.review.ward import Ward
from tests.review.wire import Tap, client_through


@pytest.fixture(scope="session")
def sandbox_verdicts():
    """What the probe finds out about the sandbox, so that each test need not ask again."""
    return {}


@pytest.fixture
def tap():
    return Tap(Sandbox())


@pytest.fixture
def ward(tap, sandbox_verdicts):
    ward = Ward(client_through(tap.respond))
    ward.host.verdicts.update(sandbox_verdicts)
    yield ward
    sandbox_verdicts.update(ward.host.verdicts)
