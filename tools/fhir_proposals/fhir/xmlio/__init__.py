"""FHIR XML, read into and written from the same dicts as FHIR JSON."""

from fhir_proposals.fhir.errors import ParseError
from fhir_proposals.fhir.issues import LOSSLESS
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.xmlio.reader import read_xml
from fhir_proposals.fhir.xmlio.writer import to_xml

__all__ = ["from_xml", "read_xml", "to_xml"]


def from_xml(data: bytes | str, definitions: Packages = None) -> Resource:
    """Read a resource whole, or raise `ParseError`."""
    resource, issues, _ = read_xml(data, open_definitions(definitions))
    for issue in issues:
        if issue.rule not in LOSSLESS:
            raise ParseError(issue.rule, issue.message, issue.line, issue.column, issue.hint)
    return resource
