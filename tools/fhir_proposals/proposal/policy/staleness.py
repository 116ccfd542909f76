"""The part of a record that must stay as the reviewer saw it."""

from typing import Any

from fhir_proposals.fhir.definitions import Definitions
from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import member
from fhir_proposals.proposal.changes import Names
from fhir_proposals.proposal.policy.model import Policy


def binding_content(record: Resource, policy: Policy, definitions: Definitions) -> Resource:
    """A record without bookkeeping, and without the elements whose edits policy ignores.

    Bookkeeping is `meta` apart from `security`. If anything else differs, a view is stale.
    """
    kept = {key: value for key, value in record.items() if key != "meta"}
    if labels := member(record, "meta").get("security"):
        kept["meta"] = {"security": labels}
    if not policy.ignored_edits:
        return kept
    root = str(record.get("resourceType"))

    def pruned(value: Any, type_name: str, names: Names) -> Any:
        if isinstance(value, list):
            return [pruned(item, type_name, names) for item in value]
        if not isinstance(value, dict) or (definition := definitions.type(type_name)) is None:
            return value
        members = {}
        for key, item in value.items():
            child, child_type = definition.keys.get(key.removeprefix("_"), (None, ""))
            path = (*names, child.name if child else key)
            # An element that held only what is ignored must compare equal to an absent one.
            if not policy.ignores_edit(root, path) and (
                (rest := pruned(item, child_type, path)) != {}
            ):
                members[key] = rest
        return members

    content: Resource = pruned(kept, root, ())
    return content
