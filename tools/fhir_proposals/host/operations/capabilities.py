"""The host's CapabilityStatement."""

from collections.abc import Sequence
from importlib.metadata import version

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.model import HostOperation
from fhir_proposals.review import Host

LEVELS = ("core", "rebase", "groups", "several-reviewers", "watch")
"""Watch also needs `sweep --watch` to run beside the host."""

_SMART = {
    "system": "http://terminology.hl7.org/CodeSystem/restful-security-service",
    "code": "SMART-on-FHIR",
}


def levels_of(host: Host) -> tuple[str, ...]:
    """The guide's levels that this host meets."""
    return (*LEVELS, "separate-records") if host.chart_server else LEVELS


def capability_statement(host: Host, operations: Sequence[HostOperation]) -> Resource:
    """What `/metadata` answers."""
    guide, store = host.guide, host.client.base_url
    definitions = f"{guide.canonical}/OperationDefinition"
    resources = [
        {
            "type": type_name,
            "operation": [
                {"name": each.code, "definition": f"{definitions}/{each.id}"}
                for each in operations
                if each.resource_type == type_name
            ],
        }
        for type_name in dict.fromkeys(each.resource_type for each in operations)
    ]
    security = {"service": [{"coding": [_SMART]}], "description": f"Send a token for {store}."}
    return {
        "resourceType": "CapabilityStatement",
        "extension": [
            {"url": guide.url("conformance-level"), "valueCode": c} for c in levels_of(host)
        ],
        "status": "active",
        "date": guide.date,
        "kind": "instance",
        "instantiates": [f"{guide.canonical}/CapabilityStatement/review-host"],
        "software": {"name": "fhir-proposals host", "version": version("fhir-change-proposals")},
        "implementation": {"description": f"The Review host of {store}"},
        "fhirVersion": guide.fhir_version,
        "format": ["json", "xml"],
        "rest": [{"mode": "server", "security": security, "resource": resources}],
    }
