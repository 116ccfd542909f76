"""Who may approve."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.proposal.policy.demands import Demands
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import NotAllowed
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.elements import (
    pointed_at,
    qualification_coding,
    qualification_name,
)

REVIEWER_TYPES = ("Practitioner", "PractitionerRole", "Patient", "RelatedPerson")


def identified(host: Host, reviewer: Reviewer) -> Reviewer:
    """The reviewer with references in one spelling. Only a person reviews, never a Device."""
    principal = reviewer.on_behalf_of
    types = (*REVIEWER_TYPES, "Organization")
    names = filter(None, map(str.strip, reviewer.qualifications))
    codings = (qualification_coding(name, host.guide) for name in names)
    return replace(
        reviewer,
        reference=host.named(reviewer.reference, "a reviewer", REVIEWER_TYPES),
        qualifications=tuple(qualification_name(coding, host.guide) for coding in codings),
        on_behalf_of=principal and host.named(principal, "whom a reviewer acts for", types),
    )


def check_authority(host: Host, review: Review, reviewer: Reviewer, chosen: Selection) -> None:
    """Refuse a reviewer who may not approve these entries."""
    demands, editors = chosen.demands, review.marker.editors if review.marker else []
    person = people_behind(host, [reviewer.reference, *review.authors, *editors], review.chart)
    if barred := why_barred(reviewer, demands, review.authors, editors, person):
        raise NotAllowed(f"Someone else must approve this: {barred}.")
    if demands.reviewers == 1:
        return
    if not review.plan.policy.decisions_protected:
        raise NotAllowed(
            f"Policy asks for {demands.reviewers} reviewers, but anyone who can write a Provenance "
            "could forge the other approvals. If this server lets only the named reviewer write "
            "a decision, say so in the policy."
        )
    if review.marker is None or not review.marker.is_task:
        raise NotAllowed(
            f"Policy asks for {demands.reviewers} reviewers, so this proposal needs a Task. "
            "Submit it."
        )


def why_barred(
    reviewer: Reviewer,
    demands: Demands,
    authors: Iterable[str],
    editors: Iterable[str],
    person: Mapping[str, str],
) -> str:
    """Why this reviewer may not approve, or "" if they may. `person` is from `people_behind`."""
    name = reviewer.reference
    if person[name] in (person[author] for author in authors):
        return f"{name} wrote this proposal"
    if demands.independent and person[name] in (person[editor] for editor in editors):
        return f"{name} amended this proposal, and policy asks for a reviewer who did not"
    if lacking := [each for each in demands.qualifications if each not in reviewer.qualifications]:
        return (
            f"policy asks for a reviewer who is qualified as {' and '.join(lacking)}, and {name} "
            "was not presented as one"
        )
    return ""


def people_behind(host: Host, references: Iterable[str], chart: Chart) -> dict[str, str]:
    """The person behind each reference. Someone who holds two roles is still one person."""
    person = {reference: host.local(reference) or reference for reference in references}
    if roles := [name for name in set(person.values()) if name.startswith("PractitionerRole/")]:
        holders = {
            name: host.local(pointed_at(role or {}, "practitioner"))
            for name, role in chart.read_many(sorted(roles)).items()
        }
        person = {reference: holders.get(name) or name for reference, name in person.items()}
    return person
