import pytest

from fhir_proposals.guide import bundled, load
from fhir_proposals.proposal.examples import read_examples


@pytest.fixture(scope="session")
def full():
    return load()


@pytest.fixture(scope="session")
def examples():
    return read_examples(bundled())
