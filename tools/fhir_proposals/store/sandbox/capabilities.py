"""What the sandbox answers to `/metadata`."""

from collections import defaultdict

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory.entries import JSON_PATCH
from fhir_proposals.guide import Guide

_TYPE_INTERACTIONS = (
    *("read", "vread", "update", "patch", "delete"),
    *("history-instance", "history-type", "create", "search-type"),
)
_VALIDATE = {
    "name": "validate",
    "definition": "http://hl7.org/fhir/OperationDefinition/Resource-validate",
}
_SEARCH = (
    "Every type can be searched by its R4 parameters of type token, reference, string, date and "
    "uri. Any other search is refused."
)


def capability_statement(guide: Guide, definitions: Definitions) -> Resource:
    """The sandbox's CapabilityStatement."""
    profiles: dict[str, list[str]] = defaultdict(list)
    for structure in definitions.listed("StructureDefinition"):
        profiles[structure.about.get("type", "")].append(structure.url)
    resources = [
        {
            "type": name,
            **({"supportedProfile": sorted(set(profiles[name]))} if name in profiles else {}),
            "interaction": [{"code": code} for code in _TYPE_INTERACTIONS],
            "versioning": "versioned-update",
            "readHistory": True,
            "updateCreate": True,
            "conditionalCreate": True,
        }
        for name in sorted(definitions.resource_types - {"Resource", "DomainResource"})
    ]
    return {
        "resourceType": "CapabilityStatement",
        "status": "active",
        "date": guide.date,
        "kind": "instance",
        "instantiates": [f"{guide.canonical}/CapabilityStatement/store"],
        "software": {"name": "fhir-proposals sandbox", "version": guide.version},
        "implementation": {"description": "A store in memory, for synthetic data only."},
        "fhirVersion": "4.0.1",
        "format": ["application/fhir+json", "application/fhir+xml"],
        "patchFormat": ["application/fhir+json", "application/fhir+xml", JSON_PATCH],
        "rest": [
            {
                "mode": "server",
                "documentation": _SEARCH,
                "resource": resources,
                "interaction": [{"code": c} for c in ("transaction", "batch", "history-system")],
                "operation": [_VALIDATE],
            }
        ],
    }
