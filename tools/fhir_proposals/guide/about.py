"""What every conformance resource of the guide says about itself."""

import re

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.guide.model import GuideIdentity


class About(GuideIdentity):
    """The guide's identity, as the generators use it."""

    def url(self, resource_type: str, resource_id: str) -> str:
        """The canonical URL of one of the guide's resources."""
        return f"{self.canonical}/{resource_type}/{resource_id}"

    def header(
        self, resource_type: str, resource_id: str, title: str, description: str, suffix: str = ""
    ) -> Resource:
        """The start of a resource. `suffix` keeps its computable name apart from a namesake's."""
        words = re.split(r"[-.]", resource_id)
        return {
            "resourceType": resource_type,
            "id": resource_id,
            "url": self.url(resource_type, resource_id),
            "version": self.version,
            "name": "".join(word[:1].upper() + word[1:] for word in words) + suffix,
            "title": title,
            "status": self.status,
            "experimental": False,
            "date": self.date,
            "publisher": self.publisher,
            "description": description,
        }
