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
    ward.host.probed.update(sandbox_verdicts)
    yield ward
    # A test may make the sandbox fail, which says nothing about the next test's.
    sandbox_verdicts.update({claim: True for claim, held in ward.host.probed.items() if held})
