"""Check that a Measure's criteria name expressions of its CQL libraries. No CQL is run."""

from base64 import b64decode
from xml.etree import ElementTree

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.issues import Severity
from fhir_proposals.fhir.jsonio import Resource, loads
from fhir_proposals.fhir.lookup import at as value_at
from fhir_proposals.fhir.lookup import objects, text, texts
from fhir_proposals.fhir.validation.checks.resolution import loaded_or_contained
from fhir_proposals.fhir.validation.nodes import Node, each, root_node
from fhir_proposals.fhir.validation.run import Run
from fhir_proposals.fhir.validation.wording import quoted

_CQL = ("text/cql", "text/cql.identifier", "text/cql-identifier")
_ELM = "{urn:hl7-org:elm:r1}"
_HOLDERS = (
    "group.population",
    "group.stratifier",
    "group.stratifier.component",
    "supplementalData",
)


def check(run: Run, measure: Node) -> None:
    """Check each of a Measure's criteria."""
    found = (loaded_or_contained(run, "Library", url) for url in texts(measure.value, "library"))
    libraries = list(filter(None, found))
    for path in _HOLDERS:
        for criteria in each(measure, *path.split("."), "criteria"):
            language = criteria.value.get("language")
            if language not in _CQL:
                message = "Criteria that are not CQL were not checked."
                run.report("unchecked", measure, message, "Run them to check them.", "information")
            elif fault := _fault(run, criteria, libraries):
                # HL7's validator looks only at R4's own media type.
                severity: Severity = "error" if language == "text/cql" else "warning"
                run.report("measure-criteria", criteria, fault, severity=severity)


def _fault(run: Run, criteria: Node, libraries: list[Resource]) -> str:
    prefix, _, name = text(criteria.value, "expression").rpartition(".")
    if not libraries:
        return "This is CQL, and none of the Measure's libraries is loaded."
    meant = [library for library in libraries if not prefix or library.get("name") == prefix]
    if len(meant) != 1:
        return "This does not begin with the name of exactly one of the Measure's libraries."
    library = quoted(text(meant[0], "url") or text(meant[0], "id"))
    try:
        names = run.table(_expressions, root_node(meant[0], "Library", run.definitions))
    except (ValueError, ParseError, ElementTree.ParseError):
        return f"The ELM of the library {library} cannot be read."
    if names is None:
        run.report("unchecked", criteria, f"The library {library} has no ELM to look this up in.")
    elif name and name.strip('"') not in names:
        return f"The library {library} defines no {quoted(name)}."
    return ""


def _expressions(library: Node) -> set[str] | None:
    """The names that a library defines, read from its compiled form. None if it has none."""
    for content in objects(library.value, "content"):
        kind, data = content.get("contentType"), text(content, "data")
        if data and kind == "application/elm+xml":
            found = ElementTree.fromstring(b64decode(data)).iterfind(f"{_ELM}statements/{_ELM}def")
            return {definition.get("name", "") for definition in found}
        if data and kind == "application/elm+json":
            statements = value_at(loads(b64decode(data)), "library", "statements")
            return {text(definition, "name") for definition in objects(statements, "def")}
    return None
