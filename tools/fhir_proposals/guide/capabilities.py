"""The CapabilityStatement of each actor in `actors.yaml`."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from fhir_proposals.fhir.definitions import CORE_BASE
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.actors import ACTOR_KEYS
from fhir_proposals.guide.elements import Names
from fhir_proposals.guide.model import Actor, HostOperation, Requirement
from fhir_proposals.guide.source import Source

_EXPECTATIONS = ("SHALL", "SHOULD", "MAY")
_ON_A_TYPE = (
    *("read", "vread", "update", "patch", "delete"),
    *("history-instance", "create", "search-type"),
)
_ON_THE_SYSTEM = ("transaction", "batch")
_NEEDS: dict[str, dict[str, Any]] = {
    "versioned-update": {"versioning": "versioned-update"},
    "read-history": {"readHistory": True},
    "conditional-create": {"conditionalCreate": True},
}
_SMART = {
    "system": "http://terminology.hl7.org/CodeSystem/restful-security-service",
    "code": "SMART-on-FHIR",
}


def capability_statement(
    actor: Actor,
    source: Source,
    names: Names,
    operations: Mapping[str, HostOperation],
    requirements: Iterable[Requirement],
) -> Resource:
    """What an actor needs from a FHIR server, and what it offers as one."""
    fields, about = source.fields(*ACTOR_KEYS), names.about
    rest = [
        {"mode": mode, **_rest(fields[mode], names, operations)}
        for mode in ("client", "server")
        if mode in fields
    ]
    if not rest:
        source.fail("An actor is a 'client', a 'server' or both.")
    own = (f"- **{r.id}** ({r.level}) {r.sentence}" for r in requirements if actor.id in r.actors)
    rest[0]["documentation"] = "\n".join((f"Must Support: {actor.must_support}", "", *own))
    return {
        **about.header("CapabilityStatement", actor.id, actor.title, actor.description, "Actor"),
        "kind": "requirements",
        "fhirVersion": about.fhir_version,
        "format": ["json"],
        "implementationGuide": [about.url("ImplementationGuide", about.package_id)],
        "rest": rest,
    }


def _rest(source: Source, names: Names, operations: Mapping[str, HostOperation]) -> Resource:
    fields = source.fields("security resources", "system")
    scopes = f"See [the scopes]({names.about.canonical}/security.html#smart)."
    rest = {
        "security": {
            "service": [{"coding": [dict(_SMART)]}],
            "description": f"{fields['security'].text()} {scopes}",
        },
        "resource": [
            _resource(key, value, names, operations) for key, value in fields["resources"].pairs()
        ],
        "interaction": _interactions(fields.get("system"), _ON_THE_SYSTEM),
    }
    return {name: member for name, member in rest.items() if member}


def _resource(
    key: Source, value: Source, names: Names, operations: Mapping[str, HostOperation]
) -> Resource:
    type_name = key.choice(names.base.resource_types, "resource")
    fields = value.fields("expectation documentation", "interactions needs search operations")
    searchable = names.base.search_parameters(type_name)
    own = {name: each for name, each in operations.items() if each.resource_type == type_name}
    resource = {
        **_expectation(fields["expectation"]),
        "type": type_name,
        "supportedProfile": [
            names.about.url("StructureDefinition", profile)
            for profile, constrained in names.profiles.items()
            if constrained == type_name
        ],
        "documentation": fields["documentation"].text(),
        "interaction": _interactions(fields.get("interactions"), _ON_A_TYPE),
        "searchParam": [
            {
                **_expectation(verb),
                "name": name.choice(searchable, "search parameter"),
                "definition": searchable[name.text()]["url"],
                "type": searchable[name.text()]["type"],
            }
            for name, verb in _pairs(fields.get("search"))
        ],
        "operation": [
            {
                **_expectation(verb),
                "name": own[name.choice(own, "operation")].code,
                "definition": names.about.url("OperationDefinition", name.text()),
            }
            for name, verb in _pairs(fields.get("operations"))
        ],
    }
    for need in fields["needs"].items() if "needs" in fields else ():
        resource |= _NEEDS[need.choice(_NEEDS, "need")]
    return {name: member for name, member in resource.items() if member}


def _interactions(source: Source | None, allowed: Collection[str]) -> list[Resource]:
    return [
        {**_expectation(verb), "code": code.choice(allowed, "interaction")}
        for code, verb in _pairs(source)
    ]


def _pairs(source: Source | None) -> list[tuple[Source, Source]]:
    return source.pairs() if source else []


def _expectation(verb: Source) -> Resource:
    url = CORE_BASE + "capabilitystatement-expectation"
    return {"extension": [{"url": url, "valueCode": verb.choice(_EXPECTATIONS, "expectation")}]}
