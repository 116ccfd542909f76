base: Task
title: Change proposal review Task
description: Asks for a stored proposal to be reviewed, and tracks it until it is applied or abandoned.
purpose: >-
  When nobody is there to decide at once, a proposal needs an owner, an expiry and a state. A Task
  puts it in the work queues that people already use, and serves as the commit marker that makes
  its execution happen once.

elements:
  Task.meta.security:
    short: The proposal's labels
  Task.identifier:
    short: The proposal's identifier
  Task.basedOn:
    short: The Task of a proposal that this one supersedes
  Task.status:
    short: Follows from the business status
  Task.statusReason:
    short: Why it was rejected, withdrawn or returned
    binding: rejection-reason
    strength: preferred
  Task.businessStatus:
    short: The proposal's state. Absent means pending-review
    binding: proposal-state
  Task.intent: {pattern: proposal, short: proposal}
  Task.code:
    card: 1..1
    short: fulfill, and this guide's code for a review
    pattern: http://hl7.org/fhir/CodeSystem/task-code#fulfill
  Task.description:
    card: 1..1
    short: The proposal's summary
  Task.focus:
    card: 1..1
    short: The stored proposal, or its envelope
    targets: [ChangeProposalBundle, ChangeProposalEnvelope]
  Task.for:
    card: 1..1
    short: The one patient whom the proposal concerns
    targets: [Patient]
  Task.authoredOn:
    short: When the proposal was submitted
  Task.lastModified:
    short: When this Task last changed
  Task.requester:
    short: The proposal's author
  Task.owner:
    short: Who is asked to review it
  Task.reasonCode:
    short: The proposal's reason, as text
  Task.restriction: {card: 1..1}
  Task.restriction.period: {card: 1..1}
  Task.restriction.period.end:
    card: 1..1
    short: The expiry
    definition: After this moment the proposal can no longer be approved or executed.
  Task.input: {slice-by: type}
  Task.input:version: {card: 0..1, short: The version under review}
  Task.input:version.type: {pattern: task-input#proposal-version}
  Task.input:version.value[x]: {type: id}
  Task.input:digest: {card: 0..1, short: The digest of that version}
  Task.input:digest.type: {pattern: task-input#proposal-digest}
  Task.input:digest.value[x]: {type: string}
  Task.input:riskTier: {card: 0..1, short: For sorting a queue only}
  Task.input:riskTier.type: {pattern: task-input#risk-tier}
  Task.input:riskTier.value[x]: {type: Coding, binding: risk-tier}
  Task.input:author: {card: 0..*, short: Everyone who wrote a version}
  Task.input:author.type: {pattern: task-input#author}
  Task.input:author.value[x]: {type: Reference}
  Task.input:groundsChanged: {card: 0..*, short: What has moved since it was written}
  Task.input:groundsChanged.type: {pattern: task-input#grounds-changed}
  Task.input:groundsChanged.value[x]: {type: string}
  Task.output: {slice-by: type}
  Task.output:response: {card: 0..*, short: The transaction response}
  Task.output:response.type: {pattern: task-output#transaction-response}
  Task.output:response.value[x]: {targets: [Bundle]}
  Task.output:outcome: {card: 0..*, short: Why an attempt failed}
  Task.output:outcome.type: {pattern: task-output#outcome}
  Task.output:outcome.value[x]: {targets: [OperationOutcome]}
  Task.output:decision: {card: 0..*, short: A reviewer's decision}
  Task.output:decision.type: {pattern: task-output#decision}
  Task.output:decision.value[x]: {targets: [ChangeProposalDecision]}
  Task.output:provenance: {card: 0..*, short: The Provenance of the changes}
  Task.output:provenance.type: {pattern: task-output#provenance}
  Task.output:provenance.value[x]: {targets: [ChangeProposalProvenance]}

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

  cpt-queue-code:
    context: Task.code
    severity: warning
    sentence: The code should include this guide's code for a review.
    reason: A queue searches for it, since fulfill alone does not tell a review from any other Task.
    hint: Add the coding ${CS}/proposal-record#review beside fulfill.
    expression: coding.where(system = '${CS}/proposal-record' and code = 'review').exists()
    example: The code is only fulfill.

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
