"""Records for an agent and a reviewer whom nobody has named. They say just that."""

from collections.abc import Iterable

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.store.client import FhirClient

AUTHOR = "Device/unnamed-mcp-agent"
REVIEWER = "Practitioner/unnamed-mcp-reviewer"

_RECORDS: dict[str, Resource] = {
    # It has no title, or storing it after the approval would change the view that was approved.
    AUTHOR: {"note": [{"text": "An AI agent that was not named, working through MCP"}]},
    REVIEWER: {"name": [{"text": "A person who was not named, at an MCP host"}]},
}


def store_stand_ins(client: FhirClient, references: Iterable[str]) -> None:
    """Store those of `references` that are stand-ins, since many servers refuse a dangling one."""
    wanted = [reference for reference in references if reference in _RECORDS]
    for reference, stored in client.read_many(wanted).items():
        if stored is None:
            resource_type, _, record_id = reference.partition("/")
            client.update({"resourceType": resource_type, "id": record_id, **_RECORDS[reference]})
