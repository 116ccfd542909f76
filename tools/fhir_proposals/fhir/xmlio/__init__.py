"""FHIR XML, read into and written from the same dicts as FHIR JSON."""

from fhir_proposals.fhir.xmlio.reader import from_xml, read_xml
from fhir_proposals.fhir.xmlio.writer import to_xml

__all__ = ["from_xml", "read_xml", "to_xml"]
