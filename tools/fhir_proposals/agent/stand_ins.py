"""The placeholder Device and Practitioner, for when `--author` or `--reviewer` is not given."""

from collections.abc import Iterable

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.review.host import Host

AUTHOR = "Device/unnamed-mcp-agent"
REVIEWER = "Practitioner/unnamed-mcp-reviewer"

_RECORDS: dict[str, Resource] = {
    # It has no title, or storing it after the approval would change the view that was approved.
    AUTHOR: {"note": [{"text": "An AI agent that was not named, working through MCP"}]},
    REVIEWER: {"name": [{"text": "A person who was not named, at an MCP host"}]},
}


def store_stand_ins(host: Host, references: Iterable[str]) -> None:
    """Store those of `references` that are stand-ins, since many servers refuse a dangling one."""
    if host.chart_server:
        return  # The Store does not follow references to the chart.
    client = host.client
    wanted = [reference for reference in references if reference in _RECORDS]
    for reference, stored in client.read_many(wanted).items():
        if stored is None:
            resource_type, _, record_id = reference.partition("/")
            client.update({"resourceType": resource_type, "id": record_id, **_RECORDS[reference]})
