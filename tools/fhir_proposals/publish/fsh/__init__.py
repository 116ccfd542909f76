"""The guide in FHIR Shorthand, as input for SUSHI and HL7's IG Publisher."""

from fhir_proposals.publish.fsh.items import to_fsh
from fhir_proposals.publish.fsh.project import project_files, write_project

__all__ = ["project_files", "to_fsh", "write_project"]
