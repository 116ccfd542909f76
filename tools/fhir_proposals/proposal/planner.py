"""The plan: a dry run of a proposal against a chart, judged by a policy. It writes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fhir_proposals.fhir.definitions import Definitions, core
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource, as_resource, clone
from fhir_proposals.fhir.limits import MAX_ENTRIES
from fhir_proposals.fhir.memory.links import rewrite_links
from fhir_proposals.fhir.validation import TerminologyServer
from fhir_proposals.proposal.changes import compare, content
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.collisions import with_collisions
from fhir_proposals.proposal.digest import digest
from fhir_proposals.proposal.drift import classify, pin_of
from fhir_proposals.proposal.groups import find_groups
from fhir_proposals.proposal.integrity import Integrity
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.proposal.model import EntryPlan, Outcome, Plan, Watch
from fhir_proposals.proposal.policy import Policy, starter_policy
from fhir_proposals.proposal.policy.judge import applies, incomplete, is_pinned, judged, write_of
from fhir_proposals.proposal.policy.model import RuleFailed
from fhir_proposals.proposal.policy.searches import search_for
from fhir_proposals.proposal.reading import Reading
from fhir_proposals.proposal.references import (
    is_local,
    reference_to,
    references,
    security_labels,
    unversioned,
    version_of,
)
from fhir_proposals.proposal.referrers import with_referrers
from fhir_proposals.proposal.results import Standards, with_valid_results
from fhir_proposals.proposal.words import listing

_INTENDED = {"POST": Outcome.CREATE, "PATCH": Outcome.UPDATE, "DELETE": Outcome.DELETE}
_INTEGRITY_LABELS = "http://terminology.hl7.org/CodeSystem/v3-ObservationValue"
"""Such as AIAST and REDACTED. They describe one record, and are not true of a draft about it."""


def plan(
    proposal: Any,
    chart: Chart,
    policy: Policy | None = None,
    *,
    profiles: Sequence[str] = (),
    definitions: Definitions | None = None,
    terminology: TerminologyServer | None = None,
) -> Plan:
    """Work out what a proposal would do to a chart as it stands.

    `policy` is the starter policy unless given. Each of `profiles` is checked on every resulting
    resource of its type. However many entries there are, the chart gets at most five
    `read_many` calls and two `search_many`, unless it refuses one. A faulty proposal raises
    nothing: its plan says why.
    """
    bundle = as_resource(proposal)
    policy = starter_policy() if policy is None else policy
    standards = Standards.of(profiles, definitions, terminology)
    metadata = read_metadata(bundle)
    reading = Reading(chart)

    issues, entries = _validated(bundle, standards)
    entries = _with_targets(entries, metadata.evidence, reading, policy)
    entries = with_collisions(entries, reading, policy)
    entries = with_valid_results(entries, standards)

    integrity = Integrity.of(entries, reading)
    patients = integrity.patients(entries)
    mentioned = [reference for entry in entries for reference in _mentioned(entry)]
    reading.read([metadata.author, *mentioned], needed=patients[:1])
    if not patients:
        patients = integrity.patient_behind([*metadata.evidence, *mentioned])
        reading.read((), needed=patients)
    patient = next(iter(patients), None)
    entries = integrity.with_needs([integrity.checked(entry, patient) for entry in entries])
    issues += _patient_issues(patients, reading.records)
    issues += integrity.evidence_issues(metadata.evidence, patient)

    entries, watches = _with_policy(entries, policy, patient)
    entries = with_referrers(entries, reading, patient)
    if has_errors(issues) and not any(entry.outcome.blocks for entry in entries):
        # The fault is no one entry's, and outcomes alone must not say that all is well.
        entries = [replace(entry, outcome=Outcome.INVALID) for entry in entries]
    groups = find_groups(entries)
    group_of = {index: group.id for group in groups for index in group.entries}
    existing = {e.full_url: reference_to(e.existing[0]) for e in entries if e.existing}
    sources = [reading.records.get(reference) for reference in (*patients, *metadata.evidence)]
    return Plan(
        bundle=bundle,
        digest=digest(bundle),
        metadata=metadata,
        policy=policy,
        entries=tuple(_finished(entry, group_of[entry.index], existing) for entry in entries),
        groups=groups,
        issues=tuple(issues),
        patient=patient,
        records={
            reference: record
            for reference, record in reading.records.items()
            if record is None or not integrity.belongs_elsewhere(record, patient)
        },
        security_labels=_labels(entries, sources),
        watches=watches,
        withheld=frozenset(reading.withheld),
    )


def _validated(bundle: Resource, standards: Standards) -> tuple[list[Issue], list[EntryPlan]]:
    """The proposal's own issues, and each entry as what it intends, or as invalid."""
    written = bundle.get("entry") if bundle.get("resourceType") == "Bundle" else None
    written = written if isinstance(written, list) and len(written) <= MAX_ENTRIES else []
    whole: list[Issue] = []
    by_entry: defaultdict[object, list[Issue]] = defaultdict(list)
    for issue in standards.proposal_issues(bundle):
        in_entry = written and len(issue.pointer) > 1 and issue.pointer[0] == "entry"
        (by_entry[issue.pointer[1]] if in_entry else whole).append(issue)
    if not written and not has_errors(whole):
        whole.append(Issue("error", "no-entries", "The proposal has no entries.", "Bundle"))
    # The validator may have given up early, so the entries that it did not fault are not sound.
    if any(
        issue.code == "too-costly" for issues in (whole, *by_entry.values()) for issue in issues
    ):
        unchecked = Issue("error", "unchecked", "There were too many errors to check this.")
        for index in range(len(written)):
            by_entry[index] += [] if has_errors(by_entry[index]) else [unchecked]
    return whole, [_intention(i, entry, by_entry[i]) for i, entry in enumerate(written)]


def _intention(index: int, written: Any, issues: list[Issue]) -> EntryPlan:
    entry = written if isinstance(written, dict) else {}
    request = entry["request"] if isinstance(entry.get("request"), dict) else {}
    method, url = str(request.get("method")), str(request.get("url"))
    unplanned = EntryPlan(
        index, entry, Outcome.INVALID, full_url=str(entry.get("fullUrl")), issues=tuple(issues)
    )
    # Nothing is read on the strength of the validator's word alone.
    addressed = url in core().resource_types if method == "POST" else is_local(url)
    if method not in _INTENDED or not addressed or url != unversioned(url):
        unclear = unplanned.issue("request", "This is not a plain create, patch or delete.")
        return unplanned if has_errors(issues) else unplanned.noting([unclear])
    target = "" if method == "POST" else url
    known = partial(replace, unplanned, method=method, type=url.partition("/")[0], target=target)
    if has_errors(issues):
        return known()
    if target:
        return known(outcome=_INTENDED[method], pinned_version=pin_of(entry))
    resource = entry["resource"]
    changes = compare(None, resource)
    return known(outcome=Outcome.CREATE, after=resource, proposed=resource, changes=changes)


def _with_targets(
    entries: Sequence[EntryPlan], evidence: Sequence[str], reading: Reading, policy: Policy
) -> list[EntryPlan]:
    """Classify each patch and delete. History is read only for targets that have moved on."""
    pinning = [entry for entry in entries if entry.pinned_version is not None]
    reading.read(evidence, needed=[entry.target for entry in pinning])
    history = {
        entry.index: f"{entry.target}/_history/{entry.pinned_version}"
        for entry in pinning
        if version_of(reading.records[entry.target]) != entry.pinned_version
    }
    reading.read(history.values())
    return [
        entry
        if entry.pinned_version is None
        else _classified(entry, reading.records, history.get(entry.index, entry.target), policy)
        for entry in entries
    ]


def _classified(
    entry: EntryPlan, records: Mapping[str, Resource | None], pinned_at: str, policy: Policy
) -> EntryPlan:
    current, pinned = records[entry.target], records.get(pinned_at)
    # A server without history may answer a versioned read with whatever version it has.
    if version_of(pinned) != entry.pinned_version:
        pinned = None
    drift = classify(entry.entry, pinned=pinned, current=current, strict=partial(is_pinned, policy))
    basis = pinned or current
    if entry.method == "DELETE":
        changes = compare(content(basis), None) if basis else ()
    else:
        changes = compare(pinned, drift.proposed) if drift.proposed else ()
    issues = entry.issues
    if drift.outcome.blocks:
        issues += (entry.issue(drift.reason, drift.message),)
    elif drift.reason:
        harmless = drift.outcome is Outcome.REBASE
        issues += (
            entry.issue(drift.reason, drift.message, "information" if harmless else "warning"),
        )
    return replace(
        entry,
        outcome=drift.outcome,
        reason=drift.reason,
        current_version=version_of(current),
        pinned=pinned,
        before=current,
        after=drift.after,
        proposed=drift.proposed,
        changes=changes,
        rebased=drift.moved,
        issues=issues,
    )


def _mentioned(entry: EntryPlan) -> Iterator[str]:
    """References to check, or to put a name to in the view."""
    if entry.method == "PATCH":
        yield from references([[c.before, c.after] for c in entry.changes])
        yield from (c.after for c in entry.changes if _is_literal(c.steps[-1].key, c.after))
        yield from references((entry.basis or {}).get("medicationReference"))
    else:
        yield from references([entry.basis, entry.proposed, *entry.existing])


def _is_literal(key: str, value: Any) -> bool:
    return key == "reference" and isinstance(value, str)


def _patient_issues(
    patients: Sequence[str], records: Mapping[str, Resource | None]
) -> Iterator[Issue]:
    if len(patients) > 1:
        message = f"A proposal is for one patient, and this one concerns {listing(patients)}."
        yield Issue("error", "several-patients", message, "Bundle", hint="Split it by patient.")
    elif patients and patients[0] in records and records[patients[0]] is None:
        # An entry that would write this reference is refused for it. Others did not cause it.
        yield Issue("warning", "patient-missing", f"{patients[0]} is not in the chart.", "Bundle")


def _with_policy(
    entries: Sequence[EntryPlan], policy: Policy, patient: str | None
) -> tuple[list[EntryPlan], tuple[Watch, ...]]:
    watches: dict[Watch, None] = {}
    judged_entries = []
    for entry in entries:
        if entry.method:
            write = write_of(entry)
            issues, demands = judged(entry, write, policy)
            try:
                for rule in policy.watch if write.leaves else ():
                    if applies(rule.scope, write) and (query := search_for(rule, write, patient)):
                        watches[Watch(query, rule.reason)] = None
            except RuleFailed as failure:
                issues.append(entry.issue("policy-failed", str(failure)))
            entry = replace(entry, demands=demands).noting(issues, Outcome.DENIED)
        judged_entries.append(entry)
    for entry, issue in list(incomplete(judged_entries, policy)):
        judged_entries[entry.index] = judged_entries[entry.index].noting([issue], Outcome.DENIED)
    return judged_entries, tuple(watches)


def _finished(entry: EntryPlan, group: str, existing: Mapping[str, str]) -> EntryPlan:
    """Only an entry that writes keeps something to write, and it is the plan's own copy."""
    after = clone(entry.after) if entry.outcome.writes else None
    if after and existing:
        # A server rewrites a urn wherever it is a link, but is never told of a skipped create.
        after = rewrite_links(after, lambda link, _: existing.get(link, link), core())
    return replace(entry, group=group, after=after)


def _labels(
    entries: Sequence[EntryPlan], sources: Iterable[Resource | None]
) -> tuple[Resource, ...]:
    touched = (side for entry in entries for side in (entry.pinned, entry.before, entry.proposed))
    distinct = {
        (str(label.get("system")), str(label.get("code"))): label
        for resource in (*touched, *sources)
        for label in security_labels(resource)
        if label.get("system") != _INTEGRITY_LABELS
    }
    return tuple(dict(distinct[key]) for key in sorted(distinct))
