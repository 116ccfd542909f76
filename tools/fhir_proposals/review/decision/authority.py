"""Who may approve."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from fhir_proposals.fhir.errors import CannotRun
from fhir_proposals.fhir.lookup import member, objects, text
from fhir_proposals.proposal.chart import Chart
from fhir_proposals.proposal.groups import Selection
from fhir_proposals.proposal.policy.demands import Demands
from fhir_proposals.review.decision.review import Review
from fhir_proposals.review.errors import NotAllowed, NotAPerson
from fhir_proposals.review.host import Host, Reviewer
from fhir_proposals.review.records.elements import is_within, pointed_at, qualification_name

REVIEWER_TYPES = ("Practitioner", "PractitionerRole", "Patient", "RelatedPerson")


def identified(host: Host, reviewer: Reviewer) -> Reviewer:
    """The reviewer with references in one spelling. Only a person reviews, never a Device."""
    try:
        reference = host.named(reviewer.reference, "a reviewer", REVIEWER_TYPES)
    except CannotRun as error:
        raise NotAPerson(str(error)) from None
    principal = reviewer.on_behalf_of
    types = (*REVIEWER_TYPES, "Organization")
    names = filter(None, map(str.strip, reviewer.qualifications))
    codings = (host.guide.qualification(name) for name in names)
    return replace(
        reviewer,
        reference=reference,
        qualifications=tuple(qualification_name(coding, host.guide) for coding in codings),
        on_behalf_of=principal and host.named(principal, "whom a reviewer acts for", types),
    )


def reviewer_for(host: Host, user: str) -> Reviewer:
    """The person whom a token names as its `fhirUser`, with their qualifications on the server.

    Those are a Practitioner's current ones and, for a PractitionerRole in force, its codes too.
    """
    reference = identified(host, Reviewer(user)).reference
    now, concepts = host.clock(), []
    record = host.readable([reference], host.chart).get(reference, {})
    if reference.startswith("PractitionerRole/"):
        if record.get("active", True) is True and is_within(member(record, "period"), now):
            concepts = objects(record, "code")
        holder = pointed_at(record, "practitioner")
        record = host.readable([holder], host.chart).get(holder, {})
    held = objects(record, "qualification")
    concepts += (member(each, "code") for each in held if is_within(member(each, "period"), now))
    codings = (coding for concept in concepts for coding in objects(concept, "coding"))
    names = (
        qualification_name(c, host.guide) for c in codings if text(c, "system") and text(c, "code")
    )
    return Reviewer(reference, tuple(dict.fromkeys(names)))


def check_authority(host: Host, review: Review, reviewer: Reviewer, chosen: Selection) -> None:
    """Refuse a reviewer who may not approve these entries."""
    demands, editors = chosen.demands, review.task.editors if review.task else []
    person = people_behind(host, [reviewer.reference, *review.authors, *editors], review.chart)
    if why := why_not_independent(reviewer.reference, demands, review.authors, editors, person):
        raise NotAllowed(f"Someone else must approve this: {why}.", refusal="own-proposal")
    if why := why_not_qualified(reviewer.reference, reviewer.qualifications, demands):
        raise NotAllowed(f"Someone else must approve this: {why}.", refusal="not-qualified")
    if why := why_not_concerned(host, review, reviewer.reference):
        raise NotAllowed(f"Someone else must approve this: {why}.", refusal="not-qualified")
    if demands.reviewers == 1:
        return
    if not review.plan.policy.decisions_protected:
        raise NotAllowed(
            f"Policy asks for {demands.reviewers} reviewers, but anyone who can write a Provenance "
            "could forge the other approvals. If this server lets only the named reviewer write "
            "a decision, say so in the policy.",
            refusal="unsafe-store",
        )
    if review.task is None or review.task.is_synchronous:
        raise NotAllowed(
            f"Policy asks for {demands.reviewers} reviewers, so this proposal needs a Task in the "
            "queue. Submit it.",
            refusal="unsupported",
        )


def why_not_independent(
    name: str,
    demands: Demands,
    authors: Iterable[str],
    editors: Iterable[str],
    person: Mapping[str, str],
) -> str:
    """Why a reviewer is no second party, or "" if they are. `person` is from `people_behind`."""
    if person[name] in (person[author] for author in authors):
        return f"{name} wrote this proposal"
    if demands.independent and person[name] in (person[editor] for editor in editors):
        return f"{name} amended this proposal, and policy asks for a reviewer who did not"
    return ""


def why_not_qualified(name: str, qualifications: Collection[str], demands: Demands) -> str:
    """Which qualifications a reviewer lacks, as a clause, or "" if none."""
    lacking = " and ".join(each for each in demands.qualifications if each not in qualifications)
    return lacking and (
        f"policy asks for a reviewer who is qualified as {lacking}, and {name} was not "
        "presented as one"
    )


def why_not_concerned(host: Host, review: Review, name: str) -> str:
    """Why a patient or a relative has no say over this chart, or "" if they have, or are staff."""
    person = host.local(name) or name
    if person.startswith("RelatedPerson/"):
        relative = host.readable([person], review.chart).get(person, {})
        person = host.local(pointed_at(relative, "patient")) or "Patient/"
    if person.startswith("Patient/") and person != review.plan.patient:
        return f"{name} is neither this patient nor related to them"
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
