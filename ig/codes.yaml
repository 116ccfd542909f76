proposal-record:
  title: Kind of review record
  description: Marks a resource as one of this guide's records, so that a plain search finds it.
  codes:
    review:
      display: Review a change proposal
      definition: A Task that asks for a proposal to be reviewed.
    envelope:
      display: Change proposal envelope
      definition: A DocumentReference that holds a proposal's bytes.
    decision:
      display: Decision
      definition: A Provenance that records an approval or a rejection.
    execution:
      display: Execution
      definition: A Provenance that was written together with a proposal's changes.

proposal-activity:
  title: Proposal activity
  description: What was done with a version of a proposal, as a Provenance records it.
  codes:
    approve:
      display: Approve
      definition: A reviewer approved some or all of its groups.
    reject:
      display: Reject
      definition: A reviewer declined all of it.
    apply:
      display: Apply
      definition: An Executor wrote its approved groups to the chart.
  subsets:
    proposal-verdict:
      title: Proposal verdict
      description: What a reviewer can decide.
      codes: [approve, reject]

rejection-reason:
  title: Rejection reason
  description: Why a reviewer declined a proposal, in terms that tell its author what to do better.
  codes:
    clinically-inappropriate:
      display: Clinically inappropriate
      definition: The facts are right, but this is not the care that the patient should have.
    incorrect-content:
      display: Incorrect content
      definition: The intention is right, but a value, code, unit or date is wrong.
    wrong-patient:
      display: Wrong patient
      definition: The changes, or their evidence, belong to someone else.
    unsupported-by-evidence:
      display: Not supported by the evidence
      definition: The evidence is missing, or does not say what the proposal claims.
    duplicate:
      display: Duplicate
      definition: The same thing is already ordered, recorded or proposed.
    no-longer-needed:
      display: No longer needed
      definition: Events have overtaken it.
    incomplete:
      display: Incomplete
      definition: Something that must go with these changes is missing.
    patient-preference:
      display: Patient preference
      definition: The patient, or someone who decides for them, does not want it.
    safety-concern:
      display: Safety concern
      definition: It risks harm, such as from an allergy, an interaction or a contraindication.
    suspected-manipulation:
      display: Suspected manipulation
      definition: It seems to follow instructions planted in something that its author read.
    outside-my-authority:
      display: Outside the reviewer's authority
      definition: The reviewer may not decide on it, and could not pass it on.
    other:
      display: Other
      definition: Another reason, which the text gives.

risk-tier:
  title: Risk tier
  description: >-
    How much care a proposal's review takes. A Review host computes it from its own policy each time.
    A stored record can raise it, and never lower it.
  codes:
    low:
      display: Low
      definition: A mistake would do little harm and is easily undone. One confirmation is enough.
    medium:
      display: Medium
      definition: A mistake could affect care. The reviewer confirms deliberately, with the diff in view.
    high:
      display: High
      definition: A mistake could injure the patient or lose data. The reviewer shows that they have read the diff.

proposal-participant:
  title: Proposal participant
  description: A part in a proposal for which HL7's participant types have no code.
  codes:
    editor:
      display: Editor
      definition: A reviewer who amended the proposal.

task-input:
  title: Review Task input
  description: What a review Task notes about its proposal. None of these authorises anything.
  codes:
    proposal-version:
      display: Proposal version
      definition: The version of the stored proposal that is under review.
    proposal-digest:
      display: Proposal digest
      definition: The digest of that version.
    risk-tier:
      display: Risk tier
      definition: The tier when it was last planned. It serves to sort a queue.
    author:
      display: Author
      definition: Someone or something that wrote a version of the proposal.
    editor:
      display: Editor
      definition: A person who amended the proposal, and is not one of its authors.
    policy:
      display: Policy
      definition: The policy under which it was submitted, as its URL, a vertical bar and its revision.
    policy-source:
      display: Policy source
      definition: The text of one revision of that policy, for the hosts that know its format.
    required-risk-tier:
      display: Required risk tier
      definition: The lowest tier that the review may have.
    required-reviewers:
      display: Required reviewers
      definition: The fewest people whose approvals it takes.
    required-qualification:
      display: Required qualification
      definition: A qualification that each of those people has to hold.
    required-non-editor:
      display: Required non-editor
      definition: Someone who amended the proposal may not approve it.
    required-pin:
      display: Required pin
      definition: Any drift is a conflict.
    required-profile:
      display: Required profile
      definition: A profile to which each result of its type has to conform.
    grounds:
      display: Grounds
      definition: Version 0.1's fingerprint of the evidence. The extension of the same name replaces it.
    grounds-changed:
      display: Grounds changed
      definition: Something that the proposal relies on has changed since it was written.
    canary:
      display: Canary
      definition: The fault that was planted in this proposal to test its review. It is never executed.
    synchronous:
      display: Synchronous
      definition: The Task was made at its decision, and has not waited in a queue.
    chart:
      display: Chart server
      definition: The base URL of the server that holds the chart, where that is not the Store.

task-output:
  title: Review Task output
  description: What the review and the execution of a proposal produced.
  codes:
    transaction-response:
      display: Transaction response
      definition: The Store's answer to the executed transaction.
    outcome:
      display: Outcome
      definition: Why an attempt failed, or what the comparison after it found.
    decision:
      display: Decision
      definition: A reviewer's decision.
    provenance:
      display: Provenance
      definition: The Provenance that was written together with the changes.
    write-sent:
      display: Write sent
      definition: When the one write to a chart server was about to be sent. It is never sent again.
    search-lag:
      display: Search lag
      definition: The seconds for which a host waited until a search of the chart server found the write, or until it gave up.

entry-outcome:
  title: Entry outcome
  description: What would become of one entry of a proposal.
  codes:
    create: {display: Create, definition: The resource would be created.}
    update: {display: Update, definition: The target would be changed.}
    rebase: {display: Rebase, definition: "The target would be changed, after a harmless edit by someone else."}
    delete: {display: Delete, definition: The target would be deleted.}
    exists: {display: Exists, definition: What it would create is already there. Nothing is written.}
    unchanged: {display: Unchanged, definition: The patch has no effect. Nothing is written.}
    absent: {display: Absent, definition: What it would delete is not there. Nothing is written.}
    conflict: {display: Conflict, definition: The chart is no longer as its author saw it. It is blocked.}
    invalid: {display: Invalid, definition: "It does not apply, or its result is not valid. It is blocked."}
    denied: {display: Denied, definition: Policy does not allow it. It is blocked.}

uncounted-reason:
  title: Reason an approval does not count
  description: Why a stored approval is not one of those that a proposal needs.
  codes:
    version: {display: Another version, definition: It is of another version of the proposal.}
    rejected: {display: Rejected since, definition: The proposal was rejected after it.}
    plan: {display: Another plan, definition: "It names another plan, or none."}
    groups: {display: Other groups, definition: It approves other entries.}
    grounds: {display: Other grounds, definition: What the proposal relies on has changed since.}
    qualification: {display: Not qualified, definition: It does not record a qualification that is demanded.}
    reviewer: {display: Not a reviewer, definition: Its agent may not approve this proposal.}
    repeated: {display: Repeated, definition: The same person's later approval counts in its place.}

proposal-event:
  title: Proposal event
  description: What an AuditEvent about a proposal records.
  codes:
    execute:
      display: Execute
      definition: An attempt to execute a proposal, whatever came of it.
    rebase:
      display: Rebase
      definition: A patch was applied to a later version than the one that it pins.
    delete:
      display: Delete
      definition: A resource was deleted, so that no Provenance can name it.

execution-result:
  title: Execution result
  description: What came of an attempt to execute a proposal. Each result calls for a different next step.
  codes:
    applied:
      display: Applied
      definition: This attempt committed.
    replayed:
      display: Replayed
      definition: An earlier attempt had committed, and this one wrote nothing.
    conflict:
      display: Conflict
      definition: The chart or the proposal changed in a way that needs another look.
    invalid:
      display: Invalid
      definition: The result would break a profile, or a rule of the Store.
    forbidden:
      display: Forbidden
      definition: The reviewer may not make these changes.
    unsafe-store:
      display: Unsafe store
      definition: The Store cannot guarantee what this proposal needs, so it was not sent.
    transient:
      display: Transient fault
      definition: The Store was unavailable, and nothing was written.
    unknown:
      display: Unknown
      definition: No answer came. The Task will tell what happened.
