"""The outside tools as fixtures. Each starts once, on first use; a missing one fails the test."""

import pytest

from fhir_proposals.guide import load
from fhir_proposals.publish.package import package_bytes
from tests.interop.harness import installed
from tests.interop.harness.hl7 import hl7_validator
from tests.interop.harness.servers import atomic_medplum_server, hapi_server, medplum_server


@pytest.fixture(scope="session")
def hapi():
    """The base URL of a HAPI JPA server, which all tests share."""
    with hapi_server() as url:
        yield url


@pytest.fixture(scope="session")
def medplum():
    """The base URL of Medplum's router, which all tests share."""
    with medplum_server() as url:
        yield url


@pytest.fixture(scope="session")
def atomic_medplum():
    """The same router with transactions on."""
    with atomic_medplum_server() as url:
        yield url


@pytest.fixture(scope="session")
def hl7():
    """HL7's validator."""
    with hl7_validator() as validator:
        yield validator


@pytest.fixture(scope="session")
def official_examples():
    """The folder of HL7's R4 examples."""
    return installed.official_examples()


@pytest.fixture(scope="session")
def node_modules():
    """The folder of npm packages, with Pyodide and axe-core."""
    return installed.node_modules()


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    """The path of the guide's package.tgz, freshly built."""
    path = tmp_path_factory.mktemp("package") / "package.tgz"
    path.write_bytes(package_bytes(load()))
    return path
