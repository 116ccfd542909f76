base: Provenance
title: Change proposal decision
description: Records that one reviewer approved or rejected one version of a proposal, and what they saw.
purpose: >-
  Years later someone will ask who agreed to a change, and to what exactly. A decision answers that.
  It is written once and never updated. It is evidence, and never by itself the authority to write.

elements:
  Provenance.meta: {card: 1..1}
  Provenance.meta.security:
    support: true
    short: The proposal's labels
  Provenance.meta.tag: {slice-by: $this}
  Provenance.meta.tag:record:
    support: true
    card: 1..1
    short: Lets a search find decisions, since R4 cannot search by activity
    pattern: proposal-record#decision
  Provenance.extension:snapshot: {extension: proposal-snapshot, card: 1..1, support: true}
  Provenance.extension:viewHash: {extension: view-hash, card: 1..1, support: true}
  Provenance.extension:group: {extension: approved-group, card: 0..*, support: true}
  Provenance.extension:riskTier: {extension: risk-tier, card: 0..1}
  Provenance.extension:planDigest: {extension: plan-digest, card: 0..1, support: true}
  Provenance.extension:grounds: {extension: grounds, card: 0..*, support: true}
  Provenance.target:
    support: true
    short: The stored proposal, and its Task
  Provenance.occurred[x]:
    type: Period
    short: From when the view was shown until the decision
    definition: The start is when the view was shown. It is left out if the host does not know.
  Provenance.recorded:
    support: true
    short: When the decision was made
  Provenance.policy:
    support: true
    short: URL|revision of the host's policy
  Provenance.reason:
    support: true
    short: Why it was rejected, or a comment
  Provenance.activity:
    support: true
    card: 1..1
    short: approve | reject
    binding: proposal-verdict
  Provenance.agent:
    card: 1..1
    short: The reviewer. Each reviewer makes a decision of their own
  Provenance.agent.type:
    card: 1..1
    pattern: ${participant}#verifier
  Provenance.agent.role:
    support: true
    short: Each qualification that the host vouched for, as a Coding
  Provenance.agent.who:
    support: true
    targets: [Practitioner, PractitionerRole, Patient, RelatedPerson]
  Provenance.agent.onBehalfOf:
    short: Who delegated the review, or their organisation

rules:
  cpd-target:
    severity: error
    sentence: A decision's targets include the proposal that its snapshot names.
    reason: Decisions are found by target, so this one would be missed, or counted for another proposal.
    hint: Add the snapshot's proposal to target.
    expression: ${snapshot-proposal}.all($this in %resource.target.reference.${unversioned})
    example: The target is one proposal, and the snapshot is of another.

  cpd-reviewer:
    context: Provenance.agent.who
    severity: error
    sentence: The reviewer is a person, named by a literal reference.
    reason: Review by software is no review, and a name alone cannot be held to account.
    hint: Refer to a Practitioner, PractitionerRole, Patient or RelatedPerson, as Type/id.
    expression: reference.${person}
    example: The reviewer is given only by name.

  cpd-verdict:
    context: Provenance.activity
    severity: error
    sentence: A decision has one verdict.
    reason: One that both approved and rejected would count as whichever a reader looked for first.
    hint: Give one coding of this guide's proposal-activity system, either approve or reject.
    expression: >-
      coding.where(system = '${CS}/proposal-activity').count() = 1
      and coding.where(system = '${CS}/proposal-activity' and (code = 'approve' or code = 'reject')).exists()
    example: The activity is both approve and reject.

  cpd-groups:
    severity: error
    sentence: An approval lists the groups that it approves, and a rejection lists none.
    reason: If no list meant "everything", a list that was lost would widen the approval.
    hint: On an approval add ${SD}/approved-group for each approved group, even if that is all of them.
    expression: >-
      activity.coding.where(system = '${CS}/proposal-activity'
      and code = iif(%resource.extension.where(url = '${SD}/approved-group').exists(), 'reject', 'approve'))
      .empty() or activity.coding.where(system = '${CS}/proposal-activity').count() > 1
    example: The approval lists no group.

  cpd-plan:
    severity: error
    sentence: An approval has a plan digest, unless it is from version 0.1.
    reason: Without one, no host can tell whether it is an approval of the changes as they would be now.
    hint: Add ${SD}/plan-digest, with the digest of the plan that was approved.
    expression: >-
      extension.where(url = '${SD}/approved-group').empty()
      or extension.where(url = '${SD}/proposal-snapshot').extension.where(url = 'digest').value.ofType(string)
      .where(matches('^sha256-v2:')).empty()
      or extension.where(url = '${SD}/plan-digest').value.ofType(string)
      .where(matches('^${plan-digest}$') and ${printable}).exists()
    example: The approval has no plan digest.

  cpd-plain:
    severity: error
    sentence: The view hash and the parts of an approved group have no extensions on their values.
    reason: An extension can stand in for a value, so that the decision would not say what was seen or approved.
    hint: Remove _valueString and _valueUnsignedInt, and give each value.
    expression: >-
      extension.where(url = '${SD}/view-hash').value.extension.empty()
      and extension.where(url = '${SD}/approved-group').extension.value.extension.empty()
    example: The view hash carries an extension.

  cpd-reason:
    severity: error
    sentence: A rejection has a coded reason.
    reason: Coded reasons can be counted, and they are how an author gets better.
    hint: Add a reason with a code from ${CS}/rejection-reason. Use "other" with a text if none fits.
    expression: >-
      activity.coding.where(system = '${CS}/proposal-activity' and code = 'reject').empty()
      or reason.coding.where(system = '${CS}/rejection-reason').exists()
    example: The rejection gives its reason only as text.

  cpd-digest:
    severity: error
    sentence: A snapshot's digest is that of the proposal in the version that it names.
    reason: If it is not, then the content is not what was decided on.
    hint: Do not correct the record. Have the proposal reviewed again as it now is.
    example: The digest is that of a different proposal.
    given: proposals/dose-titration.json
