"""Who may approve, and whose earlier approvals count."""

from collections.abc import Iterable
from dataclasses import replace

from fhir_proposals.proposal.groups import Selection
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import NotAllowed
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.decisions import decisions_on, kind_of, read_decisions
from fhir_proposals.review.records.elements import pointed_at
from fhir_proposals.review.records.marker import Marker

REVIEWER_TYPES = ("Practitioner", "PractitionerRole", "Patient", "RelatedPerson")


def identified(host: Host, reviewer: Reviewer) -> Reviewer:
    """The reviewer with references in one spelling. Only a person reviews, never a Device."""
    principal = reviewer.on_behalf_of
    types = (*REVIEWER_TYPES, "Organization")
    return replace(
        reviewer,
        reference=host.named(reviewer.reference, "a reviewer", REVIEWER_TYPES),
        qualifications=tuple(filter(None, map(str.strip, reviewer.qualifications))),
        on_behalf_of=principal and host.named(principal, "whom a reviewer acts for", types),
    )


def check_authority(host: Host, review: Review, reviewer: Reviewer, chosen: Selection) -> None:
    """Refuse a reviewer who may not approve these entries."""
    person = _people(host, [reviewer.reference, *review.authors])
    if person[reviewer.reference] in (person[author] for author in review.authors):
        raise NotAllowed(
            f"{reviewer.reference} wrote this proposal, so someone else must approve it."
        )
    demands = chosen.demands
    if lacking := [name for name in demands.qualifications if name not in reviewer.qualifications]:
        raise NotAllowed(
            f"Policy asks for a reviewer who is qualified as {' and '.join(lacking)}, and "
            f"{reviewer.reference} was not presented as one."
        )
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


def standing_approvals(
    host: Host, review: Review, marker: Marker, reviewer: Reviewer, chosen: Selection
) -> dict[str, Reviewer]:
    """The other people whose approvals count with this one, by their decisions.

    With one reviewer required, no stored decision is even read: it is evidence, not authority.
    """
    stored = review.stored
    if chosen.demands.reviewers == 1 or stored is None:
        return {}
    listed = [local for local in map(host.local, marker.decisions) if local]
    found = host.client.read_many(listed).values() if listed else ()
    # The server protects what carries the decision's tag, so nothing else is believed.
    tagged = (item for item in found if item and kind_of(item, host.guide) == "decision")
    # Whoever can write the Task could list again an approval that a rejection had ended.
    history = decisions_on(host, marker.reference) if listed else []
    rejected = [decision.decided for decision in history if not decision.approved]
    entries = {entry.index for entry in chosen.entries}
    decisions = [
        decision
        for decision in read_decisions(tagged, host.guide)
        if decision.approved
        and all(time < decision.decided for time in rejected)
        and decision.task == marker.reference
        and (decision.proposal, decision.version) == (stored.reference, stored.version)
        and (decision.digest, decision.view) == (review.digest, review.view)
        and decision.entries == entries
        and set(chosen.demands.qualifications) <= set(decision.qualifications)
        and (host.local(decision.reviewer) or "").partition("/")[0] in REVIEWER_TYPES
    ]
    barred = [reviewer.reference, *review.authors]
    person = _people(host, [*barred, *(decision.reviewer for decision in decisions)])
    counted = {person[name] for name in barred}
    standing = {}
    for decision in decisions:
        if person[decision.reviewer] not in counted:
            counted.add(person[decision.reviewer])
            standing[decision.reference] = Reviewer(
                decision.reviewer, decision.qualifications, decision.on_behalf_of
            )
    return standing


def _people(host: Host, references: Iterable[str]) -> dict[str, str]:
    """The person behind each reference. Someone who holds two roles is still one person."""
    person = {reference: host.local(reference) or reference for reference in references}
    if roles := [name for name in set(person.values()) if name.startswith("PractitionerRole/")]:
        holders = {
            name: host.local(pointed_at(role or {}, "practitioner"))
            for name, role in host.client.read_many(roles).items()
        }
        person = {reference: holders.get(name) or name for reference, name in person.items()}
    return person
