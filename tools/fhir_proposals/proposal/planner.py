"""The plan: a dry run of a proposal against a chart, judged by a policy. It writes nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from typing import Any

from fhir_proposals.fhir.collector import uncollected
from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.issues import Issue, has_errors
from fhir_proposals.fhir.jsonio import Resource, as_resource, clone
from fhir_proposals.fhir.lookup import at
from fhir_proposals.fhir.memory.rewriting import rewrite_links
from fhir_proposals.fhir.opening import Packages
from fhir_proposals.fhir.references import reference_to, references_in, unversioned
from fhir_proposals.fhir.validation import TerminologyServer
from fhir_proposals.fhir.versions import security_labels
from fhir_proposals.guide import Guide
from fhir_proposals.guide.context import Context, open_context
from fhir_proposals.proposal.chart import Chart, open_chart
from fhir_proposals.proposal.digest import digest
from fhir_proposals.proposal.groups import find_groups
from fhir_proposals.proposal.metadata import read_metadata
from fhir_proposals.proposal.model import EntryPlan, Outcome, Plan
from fhir_proposals.proposal.planning.code_names import with_code_names
from fhir_proposals.proposal.planning.collisions import with_collisions
from fhir_proposals.proposal.planning.forms import with_forms
from fhir_proposals.proposal.planning.integrity import Integrity
from fhir_proposals.proposal.planning.intentions import validated
from fhir_proposals.proposal.planning.kept_extensions import with_kept_extensions
from fhir_proposals.proposal.planning.patients import Patients, attachment_urls
from fhir_proposals.proposal.planning.permission import with_policy
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.planning.referrers import referrer_searches, with_referrers
from fhir_proposals.proposal.planning.slots import with_slots
from fhir_proposals.proposal.planning.standards import Standards, with_valid_results
from fhir_proposals.proposal.planning.targets import with_targets
from fhir_proposals.proposal.planning.watched import with_watched
from fhir_proposals.proposal.policy import Policy, open_policy
from fhir_proposals.proposal.substances import defining_references
from fhir_proposals.proposal.words import listing

_INTEGRITY_LABELS = "http://terminology.hl7.org/CodeSystem/v3-ObservationValue"
"""Such as AIAST and REDACTED. They describe one record, and are not true of a draft about it."""


@uncollected
def plan(
    proposal: Any,
    chart: Chart | PathLike[str] | str,
    policy: Policy | PathLike[str] | str | None = None,
    *,
    profiles: Sequence[str] = (),
    definitions: Packages = None,
    terminology: TerminologyServer | None = None,
    guide: Guide | None = None,
) -> Plan:
    """Work out what a proposal would do to a chart as it stands.

    `policy` is the starter policy unless given. Each of `profiles` is checked on every resulting
    resource of its type. However many entries there are, the chart gets at most six
    `read_many` calls and two `search_many`, unless it refuses one, and one more of each to find
    Questionnaires and Measures. A faulty proposal raises nothing: its plan says why.
    """
    bundle = as_resource(proposal)
    policy = open_policy(policy)
    context = open_context(guide, definitions)
    if policy.terminology and terminology is None:
        raise CannotRun(
            f"The policy has codes checked by {policy.terminology}. Pass"
            " terminology=RemoteTerminology(policy.terminology)."
        )
    standards = Standards.of(profiles, context, terminology, policy.profiles)
    metadata = read_metadata(bundle, context.guide)
    reading = Reading(open_chart(chart), context.definitions)

    issues, entries = validated(bundle, standards)
    # Evidence that is cited at a version may have been corrected since.
    evidence = [*metadata.evidence, *map(unversioned, metadata.evidence)]
    entries = with_targets(entries, evidence, reading, policy, context)
    entries = with_collisions(entries, reading, policy)
    entries = with_kept_extensions(entries)
    entries = with_valid_results(*with_forms(entries, standards, reading))

    patients = Patients(entries, reading)
    concerned = _read_patients(entries, metadata.author, evidence, patients, reading)
    patient = next(iter(concerned), None)
    integrity = Integrity(entries, reading, patients, patient)
    entries = integrity.with_needs([integrity.checked(entry) for entry in entries])
    issues += _patient_issues(concerned, reading.records)
    issues += integrity.evidence_issues(metadata.evidence)

    entries, unchecked = with_code_names(
        with_slots(entries, reading), standards.terminology, context
    )
    if unchecked:
        issues = [*(issue for issue in issues if issue.rule != "terminology-unchecked"), *unchecked]

    entries, watches = with_policy(entries, policy, patient, context)
    searches = [watch.search for watch in watches]
    found = reading.search([*searches, *referrer_searches(entries, patient)], optional=True)
    own = {watch.search for watch in watches if not watch.borrowed}
    watched = {
        search: tuple(r for r in found[search] if search in own or patient in patients.of(r))
        for search in searches
        if search in found
    }
    entries = with_watched(entries, chain.from_iterable(watched.values()), reading)
    entries = with_referrers(entries, found, reading, patient, context.guide)
    if has_errors(issues) and not any(entry.outcome.blocks for entry in entries):
        # The fault is no one entry's, and outcomes alone must not say that all is well.
        entries = [replace(entry, outcome=Outcome.INVALID) for entry in entries]
    groups = find_groups(entries, context.guide)
    group_of = {index: group.id for group in groups for index in group.entries}
    existing = {
        url: reference_to(e.existing[0]) for url, e in patients.created.items() if e.existing
    }
    sources = [reading.records.get(reference) for reference in (*concerned, *evidence)]
    return Plan(
        bundle=bundle,
        digest=digest(bundle),
        metadata=metadata,
        policy=policy,
        context=context,
        entries=tuple(_finished(e, group_of[e.index], existing, context) for e in entries),
        groups=groups,
        issues=tuple(issues),
        patient=patient,
        records={
            reference: record
            for reference, record in reading.records.items()
            if record is None or not patients.belongs_elsewhere(record, patient)
        },
        security_labels=_labels(entries, sources),
        watches=watches,
        watched=watched,
        withheld=frozenset(reading.withheld),
        localised=reading.with_local_references,
    )


def _read_patients(
    entries: Sequence[EntryPlan],
    author: str,
    evidence: Sequence[str],
    patients: Patients,
    reading: Reading,
) -> list[str]:
    """Read what the entries mention and whose it is, in two steps. Gives the plan's patients."""
    mentioned = [reference for entry in entries for reference in _mentioned(entry)]
    in_hand = [side for e in entries for side in (e.pinned, e.before, e.proposed, *e.existing)]
    in_hand += map(reading.records.get, evidence)
    reading.read(
        [author, *mentioned, *patients.links(in_hand)],
        needed=patients.of_entries(entries)[:1],
    )
    concerned = patients.of_entries(entries) or patients.first_of([*evidence, *mentioned])
    cited = filter(None, map(reading.records.get, dict.fromkeys(mentioned)))
    unowned = [record for record in cited if not patients.of(record)]
    reading.read(patients.links(unowned), needed=concerned[:1])
    return concerned


def _mentioned(entry: EntryPlan) -> Iterator[str]:
    """References to check, or to put a name to in the view."""
    if entry.method == "PATCH":
        yield from references_in([[c.before, c.after] for c in entry.changes])
        literals = (c.after for c in entry.changes if c.steps[-1].key == "reference")
        yield from (literal for literal in literals if isinstance(literal, str))
        yield from (*defining_references(entry.basis), *references_in(at(entry.basis, "slot")))
        known = attachment_urls(entry.basis)
        yield from (url for url in attachment_urls(entry.proposed) if url not in known)
    else:
        yield from references_in([entry.basis, entry.proposed, *entry.existing])
        yield from attachment_urls(entry.proposed)


def _patient_issues(
    patients: Sequence[str], records: Mapping[str, Resource | None]
) -> Iterator[Issue]:
    if len(patients) > 1:
        message = f"A proposal is for one patient, and this one concerns {listing(patients)}."
        yield Issue("error", "several-patients", message, "Bundle", hint="Split it by patient.")
    elif patients and patients[0] in records and records[patients[0]] is None:
        # An entry that would write this reference is refused for it. Others did not cause it.
        yield Issue("warning", "patient-missing", f"{patients[0]} is not in the chart.", "Bundle")


def _finished(
    entry: EntryPlan, group: str, existing: Mapping[str, str], context: Context
) -> EntryPlan:
    """Only an entry that writes keeps something to write, and it is the plan's own copy."""
    after = clone(entry.after) if entry.outcome.writes else None
    if after and existing:
        # A server rewrites a urn wherever it is a link, but is never told of a skipped create.
        after = rewrite_links(after, lambda link, _: existing.get(link, link), context.definitions)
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
