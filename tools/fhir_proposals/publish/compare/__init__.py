"""What changed between two versions of a guide, and which of it breaks."""

from fhir_proposals.publish.compare.model import Difference
from fhir_proposals.publish.compare.releases import compare, label

__all__ = ["Difference", "compare", "label"]
