"""What a resource is found by: the terms that each kind of search parameter takes from it.

A token's terms are `(system, code)`, where None stands for any. A reference's and a URI's are
text, and a reference also has the terms of its identifier. A string's are text; a date's, spans.
"""

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.fhirpath import Environment, FhirPathError, Hooks, PathNode, compile_path
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import at
from fhir_proposals.fhir.memory.spans import TimeSpan, period_span, span_of
from fhir_proposals.fhir.references import parse_relative, unversioned

_NAME_AND_ADDRESS_PARTS = (
    *("family", "given", "prefix", "suffix"),
    *("line", "city", "district", "state", "postalCode", "country", "text"),
)


def terms_of(resource: Resource, parameter: Resource, definitions: Definitions) -> list[Any]:
    """The terms by which a search parameter finds a resource."""
    path = compile_path(parameter["expression"], definitions, lenient=True)
    try:
        nodes = path.evaluate(resource, Environment(hooks=_BY_TYPE_ALONE))
    except FhirPathError:
        return []  # The store does not validate, and a malformed element matches nothing.
    extract = KINDS[parameter["type"]]
    return [term for node in nodes for term in extract(node, definitions)]


def _type_alone(reference: str, _node: PathNode) -> Resource | None:
    """A stand-in for a reference's target that has only its type, for `resolve() is Patient`."""
    *_, resource_type, _ = f"/{unversioned(reference)}".split("/")
    return {"resourceType": resource_type} if resource_type.isalpha() else None


_BY_TYPE_ALONE = Hooks(resolve=_type_alone)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _token(system: Any, code: Any) -> Iterator[Hashable]:
    system = system if isinstance(system, str) else ""
    if isinstance(code, str):
        yield None, code
        yield system, code
    if system:
        yield system, None


def _tokens(node: PathNode, definitions: Definitions) -> Iterator[Hashable]:
    value = node.value
    if isinstance(value, bool):
        yield from _token("", str(value).lower())
    elif isinstance(value, str):
        yield from _token(_implied_system(node, definitions), value)
    elif isinstance(value, dict):
        for item in _listed(value.get("coding", value)):
            if isinstance(item, dict):
                yield from _token(item.get("system"), item.get("code", item.get("value")))


def _implied_system(node: PathNode, definitions: Definitions) -> str:
    """The system of a bare code, which is the one that its element is bound to."""
    parent = definitions.type(node.parent[1]) if node.type == "code" and node.parent else None
    if parent is None or node.key is None or node.key not in parent.keys:
        return ""
    binding = parent.keys[node.key][0].element.get("binding", {})
    systems = definitions.codes(binding.get("valueSet", "")) or {}
    return next((system for system, codes in systems.items() if node.value in codes), "")


def _references(node: PathNode, _: Definitions) -> Iterator[Hashable]:
    value = node.value
    if isinstance(value, dict) and "resourceType" in value:
        value = f"{value['resourceType']}/{value.get('id')}"
    elif isinstance(value, dict):
        if isinstance(identifier := value.get("identifier"), dict):
            yield from _token(identifier.get("system"), identifier.get("value"))
        value = value.get("reference")
    if isinstance(value, str):
        yield value
        yield unversioned(value).partition("|")[0]
        if local := parse_relative(value):
            yield local.id


def _strings(node: PathNode, _: Definitions) -> Iterator[Hashable]:
    value = node.value
    parts = [value.get(k) for k in _NAME_AND_ADDRESS_PARTS] if isinstance(value, dict) else [value]
    return (text for part in parts for text in _listed(part) if isinstance(text, str))


def _dates(node: PathNode, _: Definitions) -> Iterator[Hashable]:
    value = node.value
    if node.type == "Timing" and isinstance(value, dict):
        bounds = period_span(at(value, "repeat", "boundsPeriod"))
        spans = [span for span in (*map(span_of, _listed(value.get("event"))), bounds) if span]
        if spans:
            yield TimeSpan(min(span.start for span in spans), max(span.end for span in spans))
    elif span := span_of(value) or period_span(value):
        yield span


KINDS: dict[str, Callable[[PathNode, Definitions], Iterator[Hashable]]] = {
    "token": _tokens,
    "reference": _references,
    "uri": _strings,
    "string": _strings,
    "date": _dates,
}
"""The types of search parameter that the store supports."""
