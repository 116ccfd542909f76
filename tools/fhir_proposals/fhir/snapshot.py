"""Give a profile its snapshot, if its differential fits its base."""

from fhir_proposals.fhir.definitions.snapshots import SnapshotError, laid_over_base
from fhir_proposals.fhir.jsonio import Resource, as_resource
from fhir_proposals.fhir.lookup import at, text
from fhir_proposals.fhir.opening import Packages, open_definitions
from fhir_proposals.fhir.validation import Validator


def with_snapshot(profile: Resource, definitions: Packages = None) -> Resource:
    """A copy of a StructureDefinition, with a snapshot.

    Raises `SnapshotError` if an element does not fit the base, or breaks the rule `definition`.
    """
    opened = open_definitions(definitions)
    bare = {key: value for key, value in as_resource(profile).items() if key != "snapshot"}
    made = laid_over_base(bare, opened)
    for issue in Validator(opened, allow_example_urls=True).validate(bare):
        if issue.is_error and issue.rule == "definition" and issue.pointer[:1] == ("differential",):
            element = at(bare, *issue.pointer[:3])
            place = text(element, "id") or text(element, "path")
            raise SnapshotError(text(bare, "url"), place, issue.message)
    return made
