"""Read what an execution wrote from its Provenance."""

import re

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.lookup import extension_values, extensions, member, objects, text
from fhir_proposals.fhir.references import split_version
from fhir_proposals.guide import Guide
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import extension_value
from fhir_proposals.review.result import ACTIONS, ChartWrite


def traced_writes(
    host: Host, provenance: Resource, proposal: Resource
) -> tuple[list[ChartWrite], dict[str, str]]:
    """The writes that a Provenance records, and the version that each target had before.

    Another host need not mark a target with its entry, nor name the versions that it replaced.
    """
    guide = host.guide
    requests = dict(enumerate(member(entry, "request") for entry in objects(proposal, "entry")))
    writes: dict[int, ChartWrite] = {}
    for target in objects(provenance, "target"):
        name = host.local(text(target, "reference")) or ""
        urls = (name, name.partition("/")[0])
        fitting = (
            i
            for url in urls
            for i, r in requests.items()
            if r.get("url") == url and i not in writes
        )
        index = _entry_index(target, guide)
        if (index := next(fitting, None) if index is None else index) is not None:
            writes[index] = ChartWrite(index, ACTIONS[requests[index]["method"]], name)
    replaced = [
        e for e in objects(provenance, "entity") if e.get("role") in ("revision", "removal")
    ]
    bases = dict(split_version(text(entity, "what", "identifier", "value")) for entity in replaced)
    groups = extensions(provenance, guide.url("approved-group"))
    approved = {index for group in groups for index in extension_values(group, "entry")}
    for index, request in requests.items():
        listed = request["url"] in bases if bases else index in approved
        if request["method"] == "DELETE" and listed:
            writes[index] = ChartWrite(index, "delete", request["url"])
    return [writes[index] for index in sorted(writes)], bases


def _entry_index(element: Resource, guide: Guide) -> int | None:
    """The entry that a Provenance's target or entity is marked with, if any."""
    index = extension_value(element, guide.url("proposal-entry"))
    # Release 0.1 put it in the element's id.
    if first := re.fullmatch(r"(?:entry|before)-([0-9]+)", text(element, "id")):
        return int(first[1])
    return index if type(index) is int else None
