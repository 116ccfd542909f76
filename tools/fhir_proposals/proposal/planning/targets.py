"""Read the target of each patch and delete, and classify its drift."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import versioned
from fhir_proposals.fhir.versions import version_of
from fhir_proposals.guide.context import Context
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.drift import classify
from fhir_proposals.proposal.model import EntryPlan
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.policy import Policy
from fhir_proposals.proposal.policy.judge import is_pinned


def with_targets(
    entries: Sequence[EntryPlan],
    evidence: Sequence[str],
    reading: Reading,
    policy: Policy,
    context: Context,
) -> list[EntryPlan]:
    """Classify each patch and delete. History is read only for targets that have moved on."""
    pinning = [entry for entry in entries if entry.pinned_version is not None]
    reading.read(evidence, needed=[entry.target for entry in pinning])
    history = {
        entry.index: versioned(entry.target, entry.pinned_version)
        for entry in pinning
        if version_of(reading.records[entry.target]) != entry.pinned_version
    }
    reading.read(history.values())
    classified = list(entries)
    for entry in pinning:
        current = reading.records[entry.target]
        pinned = reading.records.get(history.get(entry.index, entry.target))
        classified[entry.index] = _classified(entry, current, pinned, policy, context)
    return classified


def _classified(
    entry: EntryPlan,
    current: Resource | None,
    pinned: Resource | None,
    policy: Policy,
    context: Context,
) -> EntryPlan:
    # A server without history may answer a versioned read with whatever version it has.
    if version_of(pinned) != entry.pinned_version:
        pinned = None
    strict = partial(is_pinned, policy, definitions=context.definitions)
    drift = classify(entry.entry, pinned=pinned, current=current, strict=strict, context=context)
    basis = pinned or current
    if entry.method == "DELETE":
        changes = compare(content(basis), None, context.definitions) if basis else ()
    else:
        changes = compare(pinned, drift.proposed, context.definitions) if drift.proposed else ()
    issue = entry.issue(drift.reason, drift.message, drift.severity)
    return replace(
        entry,
        outcome=drift.outcome,
        reason=drift.reason,
        current_version=version_of(current) or None,
        pinned=pinned,
        before=current,
        after=drift.after,
        proposed=drift.proposed,
        changes=changes,
        rebased=drift.moved,
        issues=(*entry.issues, issue) if drift.reason else entry.issues,
    )
