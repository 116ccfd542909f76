base: Task
title: Change proposal review Task
description: Asks for a stored proposal to be reviewed, and tracks it until it is applied or abandoned.
purpose: >-
  A proposal needs an owner, an expiry and a state. A Task
  puts it in the work queues that people already use, and serves as the commit marker that makes
  its execution happen once.

elements:
  Task.meta.security:
    support: true
    short: The proposal's labels
  Task.extension:grounds: {extension: grounds, card: 0..*, support: true}
  Task.identifier:
    support: true
    short: The proposal's identifier
  Task.basedOn:
    short: The Task of a proposal that this one supersedes
  Task.status:
    support: true
    short: Follows from the business status
  Task.statusReason:
    support: true
    short: Why it was rejected, withdrawn or returned
    binding: rejection-reason
    strength: preferred
  Task.businessStatus:
    support: true
    short: The proposal's state. Absent means pending-review
    binding: proposal-state
  Task.intent: {pattern: proposal, short: proposal}
  Task.code:
    card: 1..1
    short: fulfill, and this guide's code for a review
    pattern: http://hl7.org/fhir/CodeSystem/task-code#fulfill
  Task.description:
    support: true
    card: 1..1
    short: The proposal's summary
  Task.focus:
    support: true
    card: 1..1
    short: The stored proposal, or its envelope
    targets: [ChangeProposalBundle, ChangeProposalEnvelope]
  Task.for:
    support: true
    short: The one patient whom the proposal concerns (required by cpt-subject)
    targets: [Patient]
  Task.authoredOn:
    short: When the proposal was submitted
  Task.lastModified:
    support: true
    short: When this Task last changed
  Task.requester:
    support: true
    short: The proposal's author
  Task.owner:
    short: Who is asked to review it
  Task.reasonCode:
    support: true
    short: The proposal's reason, as text
  Task.restriction: {card: 1..1}
  Task.restriction.period: {card: 1..1}
  Task.restriction.period.end:
    support: true
    card: 1..1
    short: The expiry
    definition: After this moment the proposal can no longer be approved or executed.
  Task.input: {slice-by: type}
  Task.input:version: {card: 0..1, short: The version under review, support: true}
  Task.input:version.type: {pattern: task-input#proposal-version}
  Task.input:version.value[x]: {type: id}
  Task.input:digest: {card: 0..1, short: The digest of that version, support: true}
  Task.input:digest.type: {pattern: task-input#proposal-digest}
  Task.input:digest.value[x]: {type: string}
  Task.input:riskTier: {card: 0..1, short: For sorting a queue only}
  Task.input:riskTier.type: {pattern: task-input#risk-tier}
  Task.input:riskTier.value[x]: {type: Coding, binding: risk-tier}
  Task.input:author: {card: 0..*, short: Each author, support: true}
  Task.input:author.type: {pattern: task-input#author}
  Task.input:author.value[x]: {type: Reference}
  Task.input:editor: {card: 0..*, short: Each reviewer who amended it, support: true}
  Task.input:editor.type: {pattern: task-input#editor}
  Task.input:editor.value[x]: {type: Reference}
  Task.input:policy: {card: 0..1, short: URL|revision of its policy, support: true}
  Task.input:policy.type: {pattern: task-input#policy}
  Task.input:requiredRiskTier: {card: 0..*, short: At least this tier, support: true}
  Task.input:requiredRiskTier.type: {pattern: task-input#required-risk-tier}
  Task.input:requiredRiskTier.value[x]: {type: Coding, binding: risk-tier}
  Task.input:requiredReviewers: {card: 0..*, short: At least this many approvals, support: true}
  Task.input:requiredReviewers.type: {pattern: task-input#required-reviewers}
  Task.input:requiredReviewers.value[x]: {type: positiveInt}
  Task.input:requiredQualification: {card: 0..*, short: Each reviewer holds this, support: true}
  Task.input:requiredQualification.type: {pattern: task-input#required-qualification}
  Task.input:requiredQualification.value[x]: {type: Coding}
  Task.input:requiredNonEditor: {card: 0..*, short: No editor approves, support: true}
  Task.input:requiredNonEditor.type: {pattern: task-input#required-non-editor}
  Task.input:requiredNonEditor.value[x]: {type: boolean}
  Task.input:requiredPin: {card: 0..*, short: Any drift is a conflict}
  Task.input:requiredPin.type: {pattern: task-input#required-pin}
  Task.input:requiredPin.value[x]: {type: boolean}
  Task.input:requiredProfile: {card: 0..*, short: Results conform to this, support: true}
  Task.input:requiredProfile.type: {pattern: task-input#required-profile}
  Task.input:requiredProfile.value[x]: {type: canonical}
  Task.input:synchronous: {card: 0..1, short: Made at its decision}
  Task.input:synchronous.type: {pattern: task-input#synchronous}
  Task.input:synchronous.value[x]: {type: boolean}
  Task.input:canary: {card: 0..1, short: The planted fault. Never executed}
  Task.input:canary.type: {pattern: task-input#canary}
  Task.input:canary.value[x]: {type: string}
  Task.input:chart: {card: 0..1, short: The chart server}
  Task.input:chart.type: {pattern: task-input#chart}
  Task.input:chart.value[x]: {type: url}
  Task.input:groundsChanged: {card: 0..*, short: What has moved since it was written}
  Task.input:groundsChanged.type: {pattern: task-input#grounds-changed}
  Task.input:groundsChanged.value[x]: {type: string}
  Task.output: {slice-by: type}
  Task.output:response: {card: 0..*, short: The transaction response, support: true}
  Task.output:response.type: {pattern: task-output#transaction-response}
  Task.output:response.value[x]: {targets: [Bundle]}
  Task.output:outcome: {card: 0..*, short: Why an attempt failed, support: true}
  Task.output:outcome.type: {pattern: task-output#outcome}
  Task.output:outcome.value[x]: {targets: [OperationOutcome]}
  Task.output:decision: {card: 0..*, short: A reviewer's decision, support: true}
  Task.output:decision.type: {pattern: task-output#decision}
  Task.output:decision.value[x]: {targets: [ChangeProposalDecision]}
  Task.output:provenance: {card: 0..*, short: The Provenance of the changes, support: true}
  Task.output:provenance.type: {pattern: task-output#provenance}
  Task.output:provenance.value[x]: {targets: [ChangeProposalProvenance]}
  Task.output:writeSent: {card: 0..1, short: The write to a chart server is never sent again}
  Task.output:writeSent.type: {pattern: task-output#write-sent}
  Task.output:writeSent.value[x]: {type: instant}
  Task.output:searchLag: {card: 0..1, short: Seconds waited for a search of the chart server to find the write}
  Task.output:searchLag.type: {pattern: task-output#search-lag}
  Task.output:searchLag.value[x]: {type: decimal}

rules:
  cpt-state:
    severity: error
    sentence: >-
      A Task has one state as its business status, and the status that goes with it. Only a
      requested Task may leave the state out.
    reason: >-
      General work queues read the status and Review hosts read the state. If the two disagreed, a
      withdrawn proposal could look open to one of them.
    hint: Take both from the lifecycle table, with the code from ${CS}/proposal-state.
    expression: >-
      (businessStatus.exists() or status.all($this = '${implied-status}'))
      and businessStatus.coding.where(system = '${CS}/proposal-state').count() <= 1
      and (status.empty() or businessStatus.coding.where(system = '${CS}/proposal-state')
      .all(code.empty() or (${state-fits-status})))
    example: The state is withdrawn, but the status is still requested.

  cpt-focus:
    context: Task.focus
    severity: error
    sentence: The focus is a literal reference to a Bundle or a DocumentReference.
    reason: >-
      There must be exactly one thing to review. A validator that does not follow references would
      otherwise let any type through.
    hint: 'Write "reference": "Bundle/<id>", or "DocumentReference/<id>" for an envelope.'
    expression: >-
      reference.where(matches('^urn:uuid:|(^|/)(Bundle|DocumentReference)${instance}')
      and ${printable}).exists()
    example: The focus gives only an identifier.

  cpt-for:
    context: Task.for
    severity: error
    sentence: The Task is for a Patient, named by a literal reference.
    reason: Access control and the patient's own queue both find the Task by it.
    hint: 'Write "reference": "Patient/<id>".'
    expression: >-
      reference.where(matches('^urn:uuid:|(^|/)Patient${instance}') and ${printable}).exists()
    example: The patient is given only by name.

  cpt-expiry:
    context: Task.restriction.period
    severity: error
    sentence: The expiry has no extensions.
    reason: An extension can stand in for the date, so that the proposal would never expire.
    hint: Remove _end, and give end a date and time.
    expression: end.extension.empty()
    example: The expiry carries an extension.

  cpt-subject:
    severity: error
    sentence: A Task names its patient, unless its review is synchronous.
    reason: Nobody should take up a review from a queue without knowing whose chart it is.
    hint: 'Add "for": {"reference": "Patient/<id>"}.'
    expression: >-
      `for`.exists()
      or input.type.coding.where(system = '${CS}/task-input' and code = 'synchronous').exists()
    example: The Task is for nobody.

  cpt-rejection:
    severity: warning
    sentence: A rejected Task should say why.
    reason: Its author reads the Task to learn what to revise.
    hint: Copy the decision's reason to statusReason.
    expression: statusReason.exists() or status.where($this = 'rejected').empty()
    example: The rejected Task has no statusReason.

  # These compare the Task with its proposal, which no portable invariant can do.

  cpt-description:
    context: Task.description
    severity: error
    sentence: The description is the summary of the proposal.
    reason: Words of the Task's own could put a harmless label on a harmful change.
    hint: Copy the proposal-summary extension of the focus, exactly.
    example: The description mentions only the follow-up.
    given: proposals/dose-titration.json

  cpt-reason:
    severity: error
    sentence: The text of reasonCode is the reason of the proposal, and is absent if it has none.
    reason: The reason that a reviewer reads must be the one that the digest covers.
    hint: Copy the proposal-reason extension of the focus to reasonCode.text, exactly.
    example: The Task gives a reason of its own.
    given: proposals/dose-titration.json

  cpt-patient:
    context: Task.for
    severity: error
    sentence: The Task is for the patient whom the proposal's entries name.
    reason: Otherwise a change to one chart is reviewed with another patient in mind.
    hint: Set Task.for to the subject of the entries. Make a separate proposal for each patient.
    example: The Task is for a different patient.
    given: proposals/dose-titration.json
