"""Find the chart's records that would be left pointing at what a proposal deletes.

FHIR has no portable search for them: few servers have `_revinclude=*`, and the commonest links,
such as an order's reason, have no search parameter. So the patient's plans, orders and problems
are read whole, and the types of which a chart holds thousands are asked by their usual links.
"""

from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from fhir_proposals.fhir.jsonio import Resource
from fhir_proposals.fhir.references import parse_relative, reference_to, references_in, unversioned
from fhir_proposals.guide import Guide
from fhir_proposals.proposal.model import EntryPlan, Outcome
from fhir_proposals.proposal.planning.reading import Reading
from fhir_proposals.proposal.validation.recognise import fitting_profile
from fhir_proposals.proposal.words import listing, noun

_READ_WHOLE = (
    "Appointment", "CarePlan", "CareTeam", "CommunicationRequest", "Condition", "DeviceRequest",
    "EpisodeOfCare", "Goal", "MedicationRequest", "MedicationStatement", "ServiceRequest", "Task",
)  # fmt: skip
_LINKS_TO = {
    "Appointment": ("Encounter?appointment",),
    "Condition": (
        "Encounter?diagnosis", "Encounter?reason-reference", "Procedure?reason-reference",
    ),
    "Encounter": ("DiagnosticReport?encounter", "Observation?encounter", "Procedure?encounter"),
    "EpisodeOfCare": ("Encounter?episode-of-care",),
    "MedicationRequest": ("MedicationAdministration?request", "MedicationDispense?prescription"),
    "Observation": (
        "DiagnosticReport?result", "Observation?derived-from", "Observation?has-member",
    ),
    "ServiceRequest": ("DiagnosticReport?based-on", "Observation?based-on", "Procedure?based-on"),
    "Specimen": ("DiagnosticReport?specimen", "Observation?specimen"),
}  # fmt: skip
_TARGETS_PER_SEARCH = 20
"""Keeps a URL under 2,000 characters."""


def with_referrers(
    entries: Sequence[EntryPlan],
    results: Mapping[str, Sequence[Resource]],
    reading: Reading,
    patient: str | None,
    guide: Guide,
) -> list[EntryPlan]:
    """The entries, each delete flagged if records outside the proposal refer to its target.

    `results` has what the chart answered to the `referrer_searches`.
    """
    deletes = [entry for entry in entries if entry.outcome is Outcome.DELETE]
    if not deletes:
        return list(entries)
    queries = list(referrer_searches(entries, patient))
    unsearched = [noun(query.partition("?")[0]) for query in queries if query not in results]

    targets = {entry.target for entry in entries}
    referrers: dict[str, set[str]] = {entry.target: set() for entry in deletes}
    for record in (record for query in queries for record in results.get(query, ())):
        # The dry run has checked the proposal's own targets. Its Task comes and goes with review.
        if reference_to(record) not in targets and not fitting_profile(record, guide):
            for reference in references_in(record):
                if (target := unversioned(reading.localised(reference))) in referrers:
                    referrers[target].add(reference_to(record))
    flagged = {e.index: _flagged(e, sorted(referrers[e.target]), unsearched) for e in deletes}
    return [flagged.get(entry.index, entry) for entry in entries]


def referrer_searches(entries: Sequence[EntryPlan], patient: str | None) -> Iterator[str]:
    """The searches that could find what refers to the records that are deleted."""
    deletes = [entry for entry in entries if entry.outcome is Outcome.DELETE]
    if deletes and patient and parse_relative(patient):
        yield from (f"{name}?patient={quote(patient, safe='')}" for name in _READ_WHOLE)
    for type_name, links in _LINKS_TO.items():
        targets = [entry.target for entry in deletes if entry.type == type_name]
        for start in range(0, len(targets), _TARGETS_PER_SEARCH):
            some = quote(",".join(targets[start : start + _TARGETS_PER_SEARCH]), safe="")
            yield from (f"{link}={some}" for link in links)


def _flagged(entry: EntryPlan, referrers: Sequence[str], unsearched: Sequence[str]) -> EntryPlan:
    thing, issues = noun(entry.type), []
    if referrers:
        message = (
            f"{listing(referrers)} would be left referring to this {thing}, and the server may"
            " refuse to delete it. Changing its status would keep the link."
        )
        issues.append(entry.issue("still-referenced", message, "warning"))
    if unsearched:
        message = f"Not searched for references to this {thing}: {listing(unsearched)}."
        issues.append(entry.issue("referrers-unchecked", message, "information"))
    return entry.noting(issues)
