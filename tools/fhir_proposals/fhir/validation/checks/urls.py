"""What a URI must be besides free of spaces: well formed, and no placeholder or dead link."""

from functools import partial

from fhir_proposals.fhir.definitions import Type
from fhir_proposals.fhir.references import ID
from fhir_proposals.fhir.validation.checks.resolution import contained_target, has_anchor
from fhir_proposals.fhir.validation.nodes import Node
from fhir_proposals.fhir.validation.primitives import OID, UUID, Accepts, matcher
from fhir_proposals.fhir.validation.run import Check, Run
from fhir_proposals.fhir.validation.schema.subject import Subject
from fhir_proposals.fhir.validation.wording import quoted

_RESTFUL = rf"https?://(?:[\w\\.:%$-]*/)*?([A-Za-z]+)/{ID}(?:/_history/{ID})?"
_SCHEME = r"[A-Za-z][A-Za-z0-9+.-]*:"
# Canonical URLs are compared as text, so a scheme in capitals would name nothing.
_CANONICAL = r"[a-z][a-z0-9+.-]*:."
_HL7 = "http://hl7.org/fhir"
_EXAMPLE = r".*(?:example\.org|acme\.com)(?:/.*)?"
_EXAMPLE_CANONICAL = r".*(?:example\.(?:org|com|net)|acme\.(?:com|org))(?:[/|].*)?"
_ORDINARY = rf"(?!#|(?:urn:)?(?:oid|uuid):|{_HL7}|.*?(?:example|acme)\.)[!-~]+"

# Names that HL7 has given out with no resource behind them, and other guides' own names.
_HL7_UNLISTED = (
    r"http://hl7\.org/fhir(?:path/.*|/?|/(?:us|uv|test|tools|[0-9]\.[0-9]|ConsentPolicy)/.*"
    r"|/sid/(?:passport-[A-Za-z]{3}|us-(?:ssn|npi)|eui-48/.+|ic[dfp].+|ca-hc-.+|ndc|cvx|srt|dsm5)"
    r"|/(?:w5|fivews|workflow|rr|logical|interface|object-implementation|auditevent|composition"
    r"|consent|documentreference|provenance|concept-properties#.*))"
)
# An extension's URL has a check of its own, and a fullUrl names nothing but its entry.
_NOT_LOOKED_UP = ("Extension.url", "Bundle.entry.fullUrl")


def is_absolute(url: str) -> bool:
    """Whether a URI has a scheme."""
    return bool(matcher(_SCHEME + ".+")(url))


def is_restful(run: Run, url: str) -> bool:
    """Whether a URL has the form of a resource on a FHIR server."""
    found = matcher(_RESTFUL)(url)
    return bool(found and found[1] in run.definitions.resource_types)


def is_example(url: str) -> bool:
    """Whether a URL is at one of the hosts that HL7 keeps for examples."""
    return bool(matcher(_EXAMPLE)(url))


def is_canonical_resource(kind: Type) -> bool:
    """Whether resources of a type are named by a canonical URL."""
    return kind.kind == "resource" and {"url", "status", "publisher"} <= kind.children.keys()


def check_for(subject: Subject) -> Check | None:
    """The check of a subject that is a URI."""
    if "uri" not in subject.type.lineage:
        return None
    return partial(_check, subject.base_path, _is_own_url(subject), subject)


def quick_test(subject: Subject) -> Accepts:
    """A test that passes only URIs in which the full check would find nothing."""
    if subject.type.name in ("oid", "uuid"):
        return matcher(UUID) if subject.type.name == "uuid" else ().__contains__
    absolute = subject.type.name == "canonical" or _is_own_url(subject)
    return matcher(f"{UUID}|(?={_CANONICAL}){_ORDINARY}" if absolute else f"{UUID}|{_ORDINARY}")


def _is_own_url(subject: Subject) -> bool:
    owner, _, name = subject.base_path.partition(".")
    return name == "url" and is_canonical_resource(subject.catalog.definitions.known_type(owner))


def _check(element: str, is_own_url: bool, subject: Subject, run: Run, node: Node) -> None:
    url, is_canonical = node.value, node.type == "canonical"
    if fault := _urn_fault(url.partition("|")[0] if is_canonical else url):
        run.report("uri", node, fault)
    elif url.startswith("#") and not is_own_url:
        _check_local(run, node, element, subject)
    elif (is_canonical or is_own_url) and not matcher(_CANONICAL + "+")(url):
        message = f"A canonical URL begins with a scheme in lower case, and {quoted(url)} does not."
        run.report("canonical", node, message)
    elif not is_own_url and element not in _NOT_LOOKED_UP:
        _check_destination(run, node)


def _urn_fault(url: str) -> str:
    if url.startswith(("oid:", "uuid:")):
        return f"The scheme is urn:{url.partition(':')[0]}:, with urn: in front."
    if url.startswith("urn:uuid:") and not matcher(UUID)(url.partition("#")[0]):
        return "What follows urn:uuid: must be a UUID in lower case, of 8-4-4-4-12 digits."
    if url.startswith("urn:oid:"):
        oid = url.removeprefix("urn:oid:")
        # HL7's validator takes an OID as short as 1.2.3 to be made up, and refuses it.
        if not matcher(OID)(url) or (oid.rfind(".") < 4 and not oid.startswith("1.3")):
            return "What follows urn:oid: must be a whole OID, such as 2.16.840.1.113883.4.1."
    return ""


def _check_local(run: Run, node: Node, element: str, subject: Subject) -> None:
    name = node.value[1:]
    run.scope.local_references.add(name)
    target = contained_target(run, name)
    if target is not None and node.type == "canonical":
        _check_target_type(run, node, target.type, subject)
    elif target is None and not name and node.type == "canonical":
        run.report("local-link", node, 'Only a contained resource can refer to "#".')
    elif target is None and name and element != "Meta.source" and not has_anchor(run, name):
        matters = node.type == "canonical" or element.startswith("ValueSet.compose.")
        message = f"Nothing in this resource has the id {quoted(name)}."
        run.report("local-link", node, message, severity=None if matters else "warning")


def _check_target_type(run: Run, node: Node, actual: str, subject: Subject) -> None:
    for element in subject.elements:
        urls = element.declared(("canonical",), "targetProfile")
        allowed = {run.catalog.type_of_profile(url) for url in urls}
        if allowed and not allowed & {actual, "Resource", None}:
            names = " or ".join(sorted(filter(None, allowed)))
            message = f"This should name a {names}, not a {quoted(actual)}."
            run.report("reference-type", node, message, severity="warning")
            return


def _check_destination(run: Run, node: Node) -> None:
    url, is_canonical = node.value, node.type == "canonical"
    lenient = run.catalog.allow_example_urls
    placeholder = matcher(_EXAMPLE_CANONICAL if is_canonical else _EXAMPLE)(url) and not lenient
    in_hl7 = url.startswith(_HL7) and not is_canonical and not matcher(_HL7_UNLISTED)(url)
    if not (placeholder or in_hl7) or run.definitions.defined_at(url.partition("#")[0]):
        return
    if placeholder:
        run.report("url-example", node, f"{quoted(url)} is at a host that is kept for examples.")
    else:
        known = run.catalog.code_systems if node.key == "system" else ()
        message = f"HL7 defines nothing at {quoted(url)}."
        hint = run.suggest(url, known, cutoff=0.95)
        # A package that is not loaded may define it, so only a lone coding's system is certain.
        is_certain = not lenient or (node.key == "system" and _stands_alone(node.parent))
        run.report("url-unknown", node, message, hint, None if is_certain else "warning")


def _stands_alone(coded: Node) -> bool:
    return coded.type in ("Coding", "Quantity") and coded.key != "coding"
