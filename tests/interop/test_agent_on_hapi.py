"""Our MCP server and the agent suite, on a server that enforces referential integrity."""

from fhir_proposals import FhirClient
from fhir_proposals.conformance.agent import check_agent, load_manifest
from tests.conformance.test_agent import MANIFEST, OURS


def test_our_mcp_server_passes_the_protocol_on_hapi(hapi):
    with FhirClient(hapi) as store:
        report = check_agent(OURS, load_manifest(MANIFEST), store, protocol_only=True, strict=True)
    assert report.passed, report.text()
