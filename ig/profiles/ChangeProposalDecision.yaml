base: Provenance
title: Change proposal decision
description: Records that one reviewer approved or rejected one version of a proposal, and what they saw.
purpose: >-
  Years later someone will ask who agreed to a change, and to what exactly. A decision answers that,
  for synchronous review too. It is evidence, and never by itself the authority to write.

elements:
  Provenance.meta: {card: 1..1}
  Provenance.meta.security:
    short: The proposal's labels
  Provenance.meta.tag: {slice-by: $this}
  Provenance.meta.tag:record:
    card: 1..1
    short: Lets a search find decisions, since R4 cannot search by activity
    pattern: proposal-record#decision
  Provenance.extension:snapshot: {extension: proposal-snapshot, card: 1..1}
  Provenance.extension:viewHash: {extension: view-hash, card: 1..1}
  Provenance.extension:group: {extension: approved-group, card: 0..*}
  Provenance.extension:riskTier: {extension: risk-tier, card: 0..1}
  Provenance.extension:state: {extension: execution-state, card: 0..1}
  Provenance.extension:output: {extension: execution-output, card: 0..*}
  Provenance.target:
    short: The stored proposal, and its Task if it has one
  Provenance.occurred[x]:
    type: Period
    short: From when the view was shown until the decision
    definition: The start is when the view was shown. It is left out if the host does not know.
  Provenance.recorded:
    short: When the decision was made
  Provenance.reason:
    short: Why it was rejected, or a comment
  Provenance.activity:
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
    short: The qualifications that the host vouched for
  Provenance.agent.who:
    targets: [Practitioner, PractitionerRole, Patient, RelatedPerson]
  Provenance.agent.onBehalfOf:
    short: Who delegated the review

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
