"""Turn approved entries into requests that this server has been seen to handle safely."""

from collections.abc import Sequence

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.memory import json_patch_binary
from fhir_proposals.fhir.patch import diff, to_json_patch
from fhir_proposals.fhir.references import references_in
from fhir_proposals.fhir.versions import etag, is_partial
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.review.errors import unsafe_server
from fhir_proposals.review.execution.obstacles import check_known, decimals_in, needs_of, untested
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact, without_version
from fhir_proposals.store.abilities import Ability


def clinical_entries(host: Host, entries: Sequence[EntryPlan]) -> list[Resource]:
    """One entry of a transaction for each of these writes. Raises `UnsafeServer`."""
    for entry in entries:
        if unknown := host.try_on_scratch(list(needs_of(entry))):
            raise unsafe_server(untested(entry, unknown))
    check_known(host, entries)
    return [_entry(host, entry) for entry in entries]


def needs_to_patch(entry: EntryPlan) -> list[Ability]:
    """What it takes to send an update as a JSON Patch, which cannot erase what is hidden."""
    if entry.method != "PATCH":
        return []
    needs = [Ability.JSON_PATCH, Ability.PINNED_PATCH]
    if any(True for _ in decimals_in(entry.after)):
        needs.append(Ability.EXACT_DECIMALS_IN_JSON_PATCH)
    if any(link.startswith("urn:uuid:") for link in references_in(entry.after)):
        needs.append(Ability.NEW_IDS_IN_JSON_PATCH)
    return needs


def _entry(host: Host, entry: EntryPlan) -> Resource:
    if entry.method == "POST":
        assert entry.after is not None
        asked = entry.entry["request"]
        request = {"method": "POST", "url": entry.type, "ifNoneExist": asked.get("ifNoneExist")}
        resource = {key: item for key, item in entry.after.items() if key != "id"}
        return {
            "fullUrl": entry.full_url,
            "resource": without_version(resource),
            "request": compact(request),
        }
    if not entry.current_version:
        raise unsafe_server(
            f"This server gives no version for {entry.target}, so it cannot be pinned."
        )
    request = {"method": entry.method, "url": entry.target, "ifMatch": etag(entry.current_version)}
    if entry.method == "DELETE":
        return {"request": request}
    resource, method = _update(host, entry)
    return {"resource": resource, "request": {**request, "method": method}}


def _update(host: Host, entry: EntryPlan) -> tuple[Resource, str]:
    """The resolved patch: as JSON Patch where that is exact, and otherwise as a PUT."""
    before, after = entry.before, entry.after
    assert before is not None
    assert after is not None
    needs, incomplete = needs_to_patch(entry), is_partial(before)
    if incomplete:  # A PUT is no way out here, so it is worth finding out.
        host.try_on_scratch(needs)
    if all(map(host.probed.get, needs)):
        operations = to_json_patch(before, diff(before, after, host.definitions), host.definitions)
        touched = dict.fromkeys(
            operation[key].split("/")[1]
            for operation in operations
            for key in ("from", "path")
            if key in operation
        )
        if not incomplete:
            return json_patch_binary(operations), "PATCH"
        # What is hidden could shift an index or be overwritten. So the server must first find
        # that each element to be changed is all there.
        if all(name in before for name in touched):
            tests = [{"op": "test", "path": f"/{name}", "value": before[name]} for name in touched]
            return json_patch_binary(tests + operations), "PATCH"
    if incomplete:
        raise unsafe_server(
            f"The server showed you only part of {entry.target}, so this change could erase what "
            "is hidden. Someone who can read all of it must approve this."
        )
    return without_version(after), "PUT"
