"""Short ways to write synthetic resources and profiles."""

from typing import NamedTuple

from fhir_proposals.fhir.definitions import core
from fhir_proposals.fhir.jsonio import dumps, loads

R4 = "http://hl7.org/fhir/StructureDefinition/"
BASE = "https://guide.test/"
UCUM = "http://unitsofmeasure.org"
LOINC = "http://loinc.org"
ABSENT = {"extension": [{"url": R4 + "data-absent-reason", "valueCode": "unknown"}]}

DEFINED = {}
"""Every conformance resource that a scenario needs loaded, by URL."""


class Scenario(NamedTuple):
    sentence: str
    resource: dict
    errors: list[str]
    warning: str
    profiles: tuple[str, ...]
    unlike_hl7: str
    """Why HL7's validator, run offline, gives the other verdict."""


def case(sentence, resource, *errors, warning="", profile=None, unlike_hl7=""):
    profiles = (profile,) if profile else ()
    return Scenario(sentence, loads(dumps(resource)), sorted(errors), warning, profiles, unlike_hl7)


def define(resource_type, name, **content):
    """Register a conformance resource, and give its URL."""
    url = f"{BASE}{resource_type}/{name}"
    assert url not in DEFINED
    header = {"resourceType": resource_type, "id": name, "url": url, "status": "active"}
    DEFINED[url] = loads(dumps({**header, "name": name.title().replace("-", ""), **content}))
    return url


def element(identity, **content):
    steps = [step.partition(":") for step in identity.split(".")]
    named = {"sliceName": steps[-1][2]} if steps[-1][2] else {}
    return {"id": identity, "path": ".".join(step[0] for step in steps), **named, **content}


def structure(type_name, *elements, **more):
    kind = "resource" if type_name in core().resource_types else "complex-type"
    return {
        "fhirVersion": "4.0.1",
        "kind": kind,
        "abstract": False,
        "type": type_name,
        "baseDefinition": R4 + type_name,
        "derivation": "constraint",
        "differential": {"element": list(elements)},
        **more,
    }


def profile(name, *elements, **more):
    type_name = elements[0]["path"].partition(".")[0]
    return define("StructureDefinition", name, **structure(type_name, *elements, **more))


def extension(name, *elements, context=("element", "Element"), **more):
    url = element("Extension.url", fixedUri=f"{BASE}StructureDefinition/{name}")
    value = [each for each in elements if each["id"].startswith("Extension.value")]
    rest = [each for each in elements if each not in value]
    contexts = [{"type": context[0], "expression": context[1]}]
    return profile(name, *rest, url, *value, context=contexts, **more)


def sliced(identity, *discriminators, rules="open", ordered=False, **content):
    """`discriminators` are written as `value:system`."""
    pairs = (each.split(":", 1) for each in discriminators)
    slicing = {"discriminator": [{"type": kind, "path": path} for kind, path in pairs]}
    return element(identity, slicing={**slicing, "rules": rules, "ordered": ordered}, **content)


def types(*codes, **more):
    return [{"code": code, **more} for code in codes]


def invariant(key, expression, severity="error"):
    return [{"key": key, "severity": severity, "human": f"Rule {key}", "expression": expression}]


def patient(**content):
    return {"resourceType": "Patient", **content}


def observation(**content):
    return {"resourceType": "Observation", "status": "final", "code": {"text": "x"}, **content}


def organization(**content):
    return {"resourceType": "Organization", "name": "Synthetic Clinic", **content}


def concept(system, code, **more):
    return {"coding": [{"system": system, "code": code, **more}]}


def quantity(value, code="mg"):
    return {"value": value, "unit": code, "system": UCUM, "code": code}


def to(reference, **more):
    return {"reference": reference, **more}


def urn(number):
    return f"urn:uuid:00000000-0000-4000-8000-{number:012}"


def bundle(kind, *entries, **more):
    return {"resourceType": "Bundle", "type": kind, **more, "entry": list(entries)}


def collection(*resources):
    """The entries are at `urn(0)`, `urn(1)` and so on."""
    return bundle(
        "collection", *({"fullUrl": urn(n), "resource": r} for n, r in enumerate(resources))
    )
