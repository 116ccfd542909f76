"""After the commit: read back, compare with the dry run, and keep the response.

The changes are in the chart by now, so nothing here may turn the result into a failure.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from html import unescape
from typing import Any, Literal

from fhir_proposals.fhir.errors import Error
from fhir_proposals.fhir.issues import Issue, to_outcome
from fhir_proposals.fhir.jsonio import Resource, same
from fhir_proposals.fhir.lookup import text
from fhir_proposals.fhir.references import repointed, split_version
from fhir_proposals.fhir.versions import security_labels, version_of
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.review.charts import ChartAtVersions
from fhir_proposals.review.decision.preparing import pinned_versions
from fhir_proposals.review.decision.rules import rules_for
from fhir_proposals.review.errors import NextStep
from fhir_proposals.review.execution.attempt import Replanned
from fhir_proposals.review.execution.replanning import written_meanwhile
from fhir_proposals.review.host import Host
from fhir_proposals.review.records.elements import compact
from fhir_proposals.review.records.marker import Marker, read_marker, update_marker
from fhir_proposals.review.records.states import ProposalState
from fhir_proposals.review.records.storage import load_proposal
from fhir_proposals.review.records.trail import trail_of
from fhir_proposals.review.result import ChartWrite, Result
from fhir_proposals.store.client import written

_ACTIONS: Mapping[str, Literal["create", "update", "delete"]] = {
    "POST": "create",
    "PATCH": "update",
    "DELETE": "delete",
}
_STATUSES = {"create": "201 Created", "update": "200 OK", "delete": "204 No Content"}
_NOTHING_TO_WRITE = "Approved, and nothing was written: none of it had any effect on this chart."
_NUMBER = (Decimal, float, int)
BEFORE_CLINICAL = 2
"""The marker and the Provenance come first in the transaction."""


def verify(host: Host, marker: Marker, sent: Replanned, response: Resource) -> Result:
    """Finish an execution whose response arrived. `marker` is as the transaction left it."""
    entries = sent.entries
    result = Result(
        marker.reference,
        marker.state,
        _applied(marker.state) if entries else _NOTHING_TO_WRITE,
        rebased=tuple(entry.target for entry in entries if entry.outcome is Outcome.REBASE),
        decision=marker.decisions[-1],
    )
    try:
        answers = response["entry"][BEFORE_CLINICAL:]
        writes, issues = [], []
        for entry, answer in zip(entries, answers, strict=False):
            if entry.method == "DELETE":
                writes.append(ChartWrite(entry.index, "delete", entry.target))
                continue
            made = written(answer)
            writes.append(
                ChartWrite(entry.index, _ACTIONS[entry.method], made.reference, made.version)
            )
            if entry.method == "POST" and not made.created:
                issues.append(_differs(entry, f"{made.reference} was already there, so the server"))
        provenance = written(response["entry"][1]).reference
        result = replace(result, written=tuple(writes), provenance=provenance)
        issues += _read_back(host, {entry.index: entry for entry in entries}, writes)
        issues += written_meanwhile(host, sent, {write.reference for write in writes})
        result = replace(result, issues=tuple(issues))
        return _kept(host, read_marker(host, marker.reference), result, _slimmed(response))
    except (Error, LookupError) as error:
        return _unfinished(result, error)


def verify_later(
    host: Host, marker: Marker, message: str = "", sent: Replanned | None = None
) -> Result:
    """Describe a committed execution from its Provenance, and finish its records if need be."""
    result = Result(
        marker.reference,
        marker.state,
        message or _applied(marker.state),
        issues=marker.issues,
        decision=next(reversed(marker.decisions), None),
        provenance=next(filter(None, map(host.local, marker.outputs("provenance"))), None),
    )
    try:
        if result.provenance is None:  # Another executor's, which kept no link, or nobody's.
            found = next(iter(trail_of(host, focus=marker.focus).executions), None)
            if found:
                return replace(result, provenance=found)
            said = f"{marker.reference} says that it was applied."
            return replace(result, message=said, issues=(_UNRECORDED,))
        provenance = host.client.read(result.provenance)
        writes, bases = _traced(host, provenance)
        stored = load_proposal(host, marker.focus, marker.proposal_version)
        pinned = pinned_versions(stored.bundle)
        rebased = tuple(name for name, version in bases.items() if pinned.get(name) != version)
        result = replace(result, written=tuple(writes), rebased=rebased)
        if marker.outputs("transaction-response"):
            return result
        plan = rules_for(host).plan(
            host, stored.bundle, ChartAtVersions(host.client, pinned | bases)
        )
        issues = _read_back(host, {entry.index: entry for entry in plan.entries}, writes)
        if sent:
            issues += written_meanwhile(host, sent, {write.reference for write in writes})
        result = replace(result, issues=tuple(issues))
        return _kept(host, marker, result, _rebuilt(writes), _REBUILT)
    except (Error, LookupError, ValueError) as error:
        return _unfinished(result, error)


_UNRECORDED = Issue(
    "error",
    "no-provenance",
    "No Provenance records any write, so the changes may never have been made.",
)

_REBUILT = Issue(
    "information",
    "response-rebuilt",
    "The server's response was lost, and has been rebuilt from the Provenance.",
    code="informational",
)


def _applied(state: ProposalState) -> str:
    return "Applied." if state is ProposalState.APPLIED else "The approved groups were applied."


def _unfinished(result: Result, error: Exception) -> Result:
    message = (
        f"{result.message} The changes are saved, but reading them back did not finish: {error}\n"
        "Reconciling completes the records."
    )
    return replace(result, message=message, next_step=NextStep("reconcile", result.reference))


def _kept(host: Host, marker: Marker, result: Result, response: Resource, *notes: Issue) -> Result:
    def completed(current: Marker) -> Marker:
        if current.outputs("transaction-response"):
            return current
        issues = (*result.issues, *notes)
        current = current.with_contained("transaction-response", response)
        return current.with_contained("outcome", to_outcome(issues) if issues else None)

    update_marker(host, marker, completed)
    return result


def _slimmed(response: Resource) -> Resource:
    """The response without the resources, which would copy the chart into the marker."""
    kept = ("status", "location", "etag", "lastModified")
    answers = (entry.get("response", {}) for entry in response["entry"])
    return _response([{key: answer[key] for key in kept if key in answer} for answer in answers])


def _rebuilt(writes: Sequence[ChartWrite]) -> Resource:
    return _response([{"status": _STATUSES[w.action], "location": w.reference} for w in writes])


def _response(answers: Sequence[Resource]) -> Resource:
    entries = [{"response": answer} for answer in answers]
    return compact({"resourceType": "Bundle", "type": "transaction-response", "entry": entries})


def _traced(host: Host, provenance: Resource) -> tuple[list[ChartWrite], dict[str, str]]:
    """The writes that a Provenance records, and the version that each target had before."""
    writes, bases = {}, {}
    for target in provenance.get("target", []):
        kind, _, index = target.get("id", "").partition("-")
        if kind == "entry" and (name := host.local(target["reference"])):
            writes[int(index)] = ChartWrite(int(index), "create", name)
    for entity in provenance.get("entity", []):
        kind, _, index = entity.get("id", "").partition("-")
        if kind == "before":
            name, version = split_version(entity["what"]["identifier"]["value"])
            bases[name] = version
            removed = entity["role"] == "removal"
            writes[int(index)] = ChartWrite(int(index), "delete" if removed else "update", name)
    return [writes[index] for index in sorted(writes)], bases


def _read_back(
    host: Host, entries: Mapping[int, EntryPlan], writes: Sequence[ChartWrite]
) -> list[Issue]:
    ids = {entries[w.entry].full_url: w.reference for w in writes if w.action == "create"}
    chart = host.client.read_many([write.reference for write in writes]) if writes else {}
    issues = []
    for write in writes:
        entry, now = entries[write.entry], chart[write.reference]
        if write.action == "delete":
            if now is not None and version_of(now) == entry.current_version:
                issues.append(_differs(entry, f"{write.reference} is still there, so the server"))
        elif entry.after is not None:
            expected = repointed(entry.after, ids)
            different = _differences(expected, now or {})
            # Someone may have edited it again since, so any version that matches will do.
            if different and all(
                _differences(expected, old) for old in host.client.history(write.reference)
            ):
                where = f"{write.reference} differs in {', '.join(different)}, so the server"
                issues.append(_differs(entry, where))
    return issues


def _differs(entry: EntryPlan, finding: str) -> Issue:
    message = f"{finding} did not write what was approved."
    return entry.issue("read-back", message, hint="Check this record in the chart.")


def _differences(expected: Resource, found: Resource) -> list[str]:
    """The top-level elements that differ. A server may add `meta`, and lay out the narrative."""
    names = sorted({*expected, *found} - {"id", "meta", "text"})
    different = [name for name in names if not _matches(expected.get(name), found.get(name))]
    if "text" in expected and _words(expected) != _words(found):
        different.append("text")
    if not _labels(expected) <= _labels(found):
        different.append("meta.security")
    return different


def _matches(expected: Any, found: Any) -> bool:
    if isinstance(expected, dict) and isinstance(found, dict):
        return expected.keys() == found.keys() and all(
            _matches(item, found[key]) for key, item in expected.items()
        )
    if isinstance(expected, list) and isinstance(found, list):
        return len(expected) == len(found) and all(map(_matches, expected, found))
    if all(type(side) is not bool and isinstance(side, _NUMBER) for side in (expected, found)):
        # 1e-05 and 0.00001 have one value and one precision.
        return Decimal(str(expected)).as_tuple() == Decimal(str(found)).as_tuple()
    # After a crash, nothing says which record a create that was left out had collided with.
    return same(expected, found) or (str(expected).startswith("urn:uuid:") and found is not None)


def _words(resource: Resource) -> str:
    markup = resource.get("text", {}).get("div", "")
    return "".join(unescape(re.sub(r"<[^>]*>", "", markup)).split())


def _labels(resource: Resource) -> set[tuple[str, str]]:
    return {(text(label, "system"), text(label, "code")) for label in security_labels(resource)}
