"""The rules of a CodeSystem's concepts and properties."""

from fhir_proposals.fhir.lookup import choice, objects, text
from fhir_proposals.fhir.validation.checks.urls import is_absolute
from fhir_proposals.fhir.validation.nodes import Faults, Node, at, each, nested
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted

_STANDARD = "http://hl7.org/fhir/concept-properties#"
_LINKS = ("parent", "child", "partOf", "synonym")
STANDARD_PROPERTIES = {
    **dict.fromkeys(("status", *_LINKS), "code"),
    **dict.fromkeys(("inactive", "notSelectable"), "boolean"),
    **dict.fromkeys(("effectiveDate", "deprecationDate", "retirementDate"), "dateTime"),
    "comment": "string",
    "itemWeight": "decimal",
}


def check(run: Run, system: Node) -> None:
    """Check a CodeSystem's content, properties and concepts."""
    concepts = list(nested(system, "concept"))
    for find in (_content, _all_codes_value_set, _properties, _concept_properties):
        for node, message in find(run, system, concepts):
            run.report("definition", node, message)


def _content(run: Run, system: Node, concepts: list[Node]) -> Faults:
    value = system.value
    content, count, base = value.get("content"), value.get("count"), text(value, "supplements")
    if content == "complete" and type(count) is int and count != len(concepts):
        yield at(system, "count"), f"count is {count}, but there are {len(concepts)} concepts."
    if content == "not-present" and concepts:
        yield concepts[0], "A code system whose content is not-present cannot list concepts."
    if (content == "supplement") != bool(base):
        yield system, 'A supplement has both "supplements" and the content "supplement".'
    if base and "caseSensitive" in value:
        yield at(system, "caseSensitive"), "A supplement cannot say whether case matters."
    supplemented = run.catalog.terminology.system(base)
    for concept in concepts if supplemented.complete else ():
        if (code := text(concept.value, "code")) and not supplemented.spelling(code):
            yield concept, f"A supplement cannot add a code, and {base} has no {quoted(code)}."


def _all_codes_value_set(run: Run, system: Node, _: list[Node]) -> Faults:
    value_set = run.definitions.resource("ValueSet", text(system.value, "valueSet"))
    if value_set is not None and "supplements" not in system.value:
        clauses = objects(value_set.get("compose"), "include")
        narrowed = any(
            key in clause for clause in clauses for key in ("concept", "filter", "valueSet")
        )
        if narrowed or [clause.get("system") for clause in clauses] != [system.value.get("url")]:
            yield at(system, "valueSet"), "This value set is not simply all codes of this system."


def _properties(_: Run, system: Node, __: list[Node]) -> Faults:
    seen = set()
    own_url = text(system.value, "url")
    is_core = own_url.startswith(("http://hl7.org/fhir/", "http://terminology.hl7.org/"))
    is_core &= not own_url.startswith(
        tuple(f"http://hl7.org/fhir/{r}/" for r in ("us", "uv", "test"))
    )
    for node in each(system, "property"):
        code, uri, kind = (text(node.value, key) for key in ("code", "uri", "type"))
        for key in filter(None, (code, uri)):
            if key in seen:
                yield node, f"Another property also has {quoted(key)}."
        seen |= {code, uri}
        name = uri.removeprefix(_STANDARD)
        if uri and not is_absolute(uri):
            yield at(node, "uri"), "The uri of a property must be absolute."
        elif uri != name and name in STANDARD_PROPERTIES:
            if code in STANDARD_PROPERTIES and code != name:
                yield node, f"The code {code} and the uri name different standard properties."
            if kind and kind != STANDARD_PROPERTIES[name]:
                yield node, f"The standard property {name} is of type {STANDARD_PROPERTIES[name]}."
        elif "://hl7.org/fhir" in uri and not (is_core or uri.startswith(own_url + "#")):
            yield at(node, "uri"), "This is not one of the properties that HL7 defines."


def _concept_properties(_: Run, system: Node, concepts: list[Node]) -> Faults:
    declared = {text(each, "code"): each for each in objects(system.value, "property")}
    codes = {text(concept.value, "code") for concept in concepts}
    for node in (node for concept in concepts for node in each(concept, "property")):
        definition, (actual, value) = (
            declared.get(text(node.value, "code")),
            choice(node.value, "value"),
        )
        expected = text(definition, "type")
        is_link = text(definition, "uri") in (_STANDARD + name for name in _LINKS)
        if actual and expected and actual.lower() != expected.lower():
            yield node, f"This property is declared to be of type {quoted(expected)}."
        elif (
            is_link
            and isinstance(value, str)
            and value not in codes
            and "supplements" not in system.value
        ):
            yield node, f"This code system has no concept {quoted(value)}."
