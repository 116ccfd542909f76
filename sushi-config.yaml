# Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.
canonical: https://fhir-change-proposals.github.io/ig
id: change-proposals.fhir.r4
name: ChangeProposals
title: FHIR Change Proposals
description: How software, an AI agent included, proposes changes to a patient's record
  as a FHIR transaction that is stored but not executed, and how a person reviews
  it and has it applied exactly once.
status: draft
experimental: false
date: '2027-01-04'
version: 0.2.0
fhirVersion: 4.0.1
license: CC0-1.0
publisher:
  name: The fhir-change-proposals project
copyrightYear: 2027+
releaseLabel: ci-build
instanceOptions:
  setId: standalone-only
pages:
  index.md:
    title: FHIR Change Proposals
  overview.md:
    title: Actors, levels and safety rules
  proposals.md:
    title: Proposals
  review.md:
    title: Review
  execution.md:
    title: Execution
  options.md:
    title: Options
  operations.md:
    title: Operations
  records.md:
    title: Records, digests and searches
  requirements.md:
    title: Core requirements
  agents.md:
    title: Agents over MCP
  security.md:
    title: Security
  tutorial.md:
    title: 'Tutorial: from draft to applied'
  checklist.md:
    title: Implementer's checklist
  servers.md:
    title: Notes on servers and validators
  mappings.md:
    title: Neighbouring standards
  decisions.md:
    title: Design decisions and open questions
  conformance.md:
    title: Conformance
menu:
  Home: index.html
  Specification:
    Actors, levels and safety rules: overview.html
    Proposals: proposals.html
    Review: review.html
    Execution: execution.html
    Options: options.html
    Operations: operations.html
    Records, digests and searches: records.html
    Core requirements: requirements.html
    Agents over MCP: agents.html
    Security: security.html
  Guidance:
    'Tutorial: from draft to applied': tutorial.html
    Implementer's checklist: checklist.html
    Notes on servers and validators: servers.html
    Neighbouring standards: mappings.html
    Design decisions and open questions: decisions.html
  Conformance: conformance.html
  Artifacts: artifacts.html
resources:
  StructureDefinition/ChangeProposalBundle:
    name: Change proposal
    description: A transaction that waits in storage, unexecuted, for a person's approval.
    exampleBoolean: false
  StructureDefinition/ChangeProposalPatch:
    name: Change proposal patch
    description: A FHIRPath Patch with no part missing, repeated or to spare.
    exampleBoolean: false
  StructureDefinition/ChangeProposalReviewTask:
    name: Change proposal review Task
    description: Asks for a stored proposal to be reviewed, and tracks it until it
      is applied or abandoned.
    exampleBoolean: false
  StructureDefinition/ChangeProposalHostedTask:
    name: Hosted review Task
    description: A review Task as a Review host leaves it, which says exactly what
      is under review.
    exampleBoolean: false
  StructureDefinition/ChangeProposalEnvelope:
    name: Change proposal envelope
    description: Holds a proposal's exact bytes, on a server that refuses or alters
      a stored transaction.
    exampleBoolean: false
  StructureDefinition/ChangeProposalPlan:
    name: Change proposal plan
    description: What each entry of a proposal would do to the chart as it is now.
    exampleBoolean: false
  StructureDefinition/ChangeProposalDecision:
    name: Change proposal decision
    description: Records that one reviewer approved or rejected one version of a proposal,
      and what they saw.
    exampleBoolean: false
  StructureDefinition/ChangeProposalProvenance:
    name: Change proposal Provenance
    description: Ties the resources that a proposal wrote to its author, its reviewers
      and the approved version.
    exampleBoolean: false
  StructureDefinition/ChangeProposalAuditEvent:
    name: Change proposal AuditEvent
    description: Records an attempt to execute a proposal, a rebase, or a deletion.
    exampleBoolean: false
  StructureDefinition/proposal-summary:
    name: Proposal summary
    description: What the proposal would change, in a sentence or two.
    exampleBoolean: false
  StructureDefinition/proposal-reason:
    name: Proposal reason
    description: Why the author proposes these changes.
    exampleBoolean: false
  StructureDefinition/proposal-evidence:
    name: Proposal evidence
    description: Something that the author relied on, as Type/id, Type/id/_history/version,
      or an absolute URL.
    exampleBoolean: false
  StructureDefinition/proposal-replaces:
    name: Proposal replaces
    description: A different stored proposal that this one supersedes, as Bundle/id
      or DocumentReference/id.
    exampleBoolean: false
  StructureDefinition/proposal-author:
    name: Proposal author
    description: The software or person that wrote the proposal, as Type/id.
    exampleBoolean: false
  StructureDefinition/entry-intent:
    name: Entry intent
    description: What one entry would change, in a line.
    exampleBoolean: false
  StructureDefinition/entry-group:
    name: Entry group
    description: A name shared by entries that must be approved together or not at
      all.
    exampleBoolean: false
  StructureDefinition/entry-expected-value:
    name: Entry expected value
    description: What a patch's path selected in the version that its author read.
    exampleBoolean: false
  StructureDefinition/demand-scope:
    name: Demand scope
    description: The request.url of the entries to which a demand on a review Task
      applies.
    exampleBoolean: false
  StructureDefinition/proposal-snapshot:
    name: Proposal snapshot
    description: One version of one stored proposal, with the digest of its content.
    exampleBoolean: false
  StructureDefinition/view-hash:
    name: View hash
    description: A hash of the view that the reviewer saw. Its form is the Review
      host's own.
    exampleBoolean: false
  StructureDefinition/plan-digest:
    name: Plan digest
    description: The digest of the plan that was decided on.
    exampleBoolean: false
  StructureDefinition/grounds:
    name: Grounds
    description: The versions of a proposal's evidence, or of what one search found.
    exampleBoolean: false
  StructureDefinition/approved-group:
    name: Approved group
    description: A group of entries that was approved, and so is written as a whole.
    exampleBoolean: false
  StructureDefinition/risk-tier:
    name: Risk tier
    description: The tier that policy gave the proposal when the decision was made.
    exampleBoolean: false
  StructureDefinition/proposal-entry:
    name: Proposal entry
    description: The position in the proposal, from 0, of the entry that wrote this.
    exampleBoolean: false
  StructureDefinition/execution-result:
    name: Execution result
    description: What came of an attempt to execute a proposal.
    exampleBoolean: false
  StructureDefinition/conformance-level:
    name: Conformance level
    description: A level of this guide that a Review host meets.
    exampleBoolean: false
  OperationDefinition/proposal-plan:
    name: Plan a proposal
    description: Says what a proposal would do to the chart as it is now. Writes nothing.
    exampleBoolean: false
  OperationDefinition/proposal-submit:
    name: Submit a proposal
    description: Stores a proposal without executing it, and asks for its review.
      Given a Task, revises its proposal.
    exampleBoolean: false
  OperationDefinition/review-plan:
    name: Plan a review
    description: Gives the plan of a Task's proposal, the hash of its view, its state
      and the decisions so far. Writes nothing.
    exampleBoolean: false
  OperationDefinition/review-decide:
    name: Decide on a review
    description: Records the caller's decision on a view. The last approval that is
      needed also executes the proposal.
    exampleBoolean: false
  OperationDefinition/review-withdraw:
    name: Withdraw a proposal
    description: Takes a proposal back, so that it can never be executed.
    exampleBoolean: false
  OperationDefinition/review-settle:
    name: Settle a write that is in doubt
    description: Records what a person found in the chart, after a write to a chart
      server got no answer. It sends nothing to the chart, and is refused as wrong-state
      for a Task that is not in doubt.
    exampleBoolean: false
  CodeSystem/proposal-state:
    name: Proposal state
    description: Where a change proposal is in its life, from draft to applied or
      abandoned.
    exampleBoolean: false
  CodeSystem/proposal-record:
    name: Kind of review record
    description: Marks a resource as one of this guide's records, so that a plain
      search finds it.
    exampleBoolean: false
  CodeSystem/proposal-activity:
    name: Proposal activity
    description: What was done with a version of a proposal, as a Provenance records
      it.
    exampleBoolean: false
  CodeSystem/rejection-reason:
    name: Rejection reason
    description: Why a reviewer declined a proposal, in terms that tell its author
      what to do better.
    exampleBoolean: false
  CodeSystem/risk-tier:
    name: Risk tier
    description: How much care a proposal's review takes. A Review host computes it
      from its own policy each time. A stored record can raise it, and never lower
      it.
    exampleBoolean: false
  CodeSystem/proposal-participant:
    name: Proposal participant
    description: A part in a proposal for which HL7's participant types have no code.
    exampleBoolean: false
  CodeSystem/task-input:
    name: Review Task input
    description: What a review Task notes about its proposal. None of these authorises
      anything.
    exampleBoolean: false
  CodeSystem/task-output:
    name: Review Task output
    description: What the review and the execution of a proposal produced.
    exampleBoolean: false
  CodeSystem/entry-outcome:
    name: Entry outcome
    description: What would become of one entry of a proposal.
    exampleBoolean: false
  CodeSystem/uncounted-reason:
    name: Reason an approval does not count
    description: Why a stored approval is not one of those that a proposal needs.
    exampleBoolean: false
  CodeSystem/proposal-event:
    name: Proposal event
    description: What an AuditEvent about a proposal records.
    exampleBoolean: false
  CodeSystem/execution-result:
    name: Execution result
    description: What came of an attempt to execute a proposal. Each result calls
      for a different next step.
    exampleBoolean: false
  CodeSystem/level:
    name: Conformance level
    description: Core, and the options that a Review host may add to it.
    exampleBoolean: false
  CodeSystem/refusal:
    name: Refusal
    description: Why a Review host did not do what an operation asked.
    exampleBoolean: false
  ValueSet/proposal-state:
    name: Proposal state
    description: Where a change proposal is in its life, from draft to applied or
      abandoned.
    exampleBoolean: false
  ValueSet/proposal-record:
    name: Kind of review record
    description: Marks a resource as one of this guide's records, so that a plain
      search finds it.
    exampleBoolean: false
  ValueSet/proposal-activity:
    name: Proposal activity
    description: What was done with a version of a proposal, as a Provenance records
      it.
    exampleBoolean: false
  ValueSet/proposal-verdict:
    name: Proposal verdict
    description: What a reviewer can decide.
    exampleBoolean: false
  ValueSet/rejection-reason:
    name: Rejection reason
    description: Why a reviewer declined a proposal, in terms that tell its author
      what to do better.
    exampleBoolean: false
  ValueSet/risk-tier:
    name: Risk tier
    description: How much care a proposal's review takes. A Review host computes it
      from its own policy each time. A stored record can raise it, and never lower
      it.
    exampleBoolean: false
  ValueSet/proposal-participant:
    name: Proposal participant
    description: A part in a proposal for which HL7's participant types have no code.
    exampleBoolean: false
  ValueSet/task-input:
    name: Review Task input
    description: What a review Task notes about its proposal. None of these authorises
      anything.
    exampleBoolean: false
  ValueSet/task-output:
    name: Review Task output
    description: What the review and the execution of a proposal produced.
    exampleBoolean: false
  ValueSet/entry-outcome:
    name: Entry outcome
    description: What would become of one entry of a proposal.
    exampleBoolean: false
  ValueSet/uncounted-reason:
    name: Reason an approval does not count
    description: Why a stored approval is not one of those that a proposal needs.
    exampleBoolean: false
  ValueSet/proposal-event:
    name: Proposal event
    description: What an AuditEvent about a proposal records.
    exampleBoolean: false
  ValueSet/execution-result:
    name: Execution result
    description: What came of an attempt to execute a proposal. Each result calls
      for a different next step.
    exampleBoolean: false
  ValueSet/level:
    name: Conformance level
    description: Core, and the options that a Review host may add to it.
    exampleBoolean: false
  ValueSet/refusal:
    name: Refusal
    description: Why a Review host did not do what an operation asked.
    exampleBoolean: false
  CapabilityStatement/author:
    name: Author
    description: Software that drafts proposals, such as an AI agent with its tools,
      or a rules engine. It reads the chart and never writes to it. It calls a Review
      host's $submit, or stores the records itself.
    exampleBoolean: false
  CapabilityStatement/review-host:
    name: Review host
    description: Software that plans a proposal for a person and records what they
      decide, such as the service behind a work queue or a copilot. It offers the
      operations, and is a client of the Store.
    exampleBoolean: false
  CapabilityStatement/executor:
    name: Executor
    description: Software that turns an approval into one transaction, under the reviewer's
      authority. It runs within a Review host's $decide, and is tested through that.
    exampleBoolean: false
  CapabilityStatement/store:
    name: Store
    description: The FHIR server that holds the chart, the proposals and the records
      of their review. It need know this guide only to protect decisions, and for
      patient/ scopes. Each type of the chart needs read, search, create and a pinned
      update.
    exampleBoolean: false
  CapabilityStatement/mcp-server:
    name: MCP server
    description: A Review host and Executor that offers tools to an agent, over the
      Model Context Protocol, in place of the operations. It meets their requirements
      apart from operation-1 to operation-4, and asks the same of the Store.
    exampleBoolean: false
  Bundle/dose-titration:
    name: Dose titration
    description: Two patches and two creates. The dose, the test and the visit form
      one group, joined by a declared name and by a urn:uuid reference. The goal is
      a second group. The dosage text changes together with the number.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Task/task-pending-review:
    name: 'Task: pending review'
    description: The titration in Dr Lindqvist's queue. Its description and reason
      are copied from the proposal. It records the clinic's policy, and what that
      demands of the change of dose.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Task/task-bare:
    name: 'Task: bare'
    description: The least that an Author has to write. The queue search finds it,
      and any host takes it up.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask
  Parameters/plan-titration:
    name: Plan of the titration
    description: What $plan answers for that Task. Each approval of the titration
      names its digest.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPlan
  Parameters/decide-request:
    name: Request to $decide
    description: Approves every group of that view.
    exampleBoolean: true
  Parameters/decide-response:
    name: Answer from $decide
    description: The titration was applied, and these are the records that were written.
    exampleBoolean: true
  OperationOutcome/stale-view:
    name: Refusal of a stale view
    description: 'Another ending: someone edited the order while the view was open.'
    exampleBoolean: true
  Provenance/decision-approve:
    name: 'Decision: approved'
    description: Dr Lindqvist approves both groups of version 1, after 85 seconds
      with the view.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision
  Task/task-approved:
    name: 'Task: approved'
    description: The same Task once the decision is recorded. The chart is still unchanged.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Task/task-executing:
    name: 'Task: executing'
    description: The Executor has begun. Its transaction will pin this version of
      the Task.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Task/task-applied:
    name: 'Task: applied'
    description: The end of the story. The transaction response is contained, since
      some servers will not store one by itself.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Provenance/provenance-titration:
    name: Provenance of an AI-drafted change
    description: As it reads after execution, when the Store has replaced each urn:uuid
      with an id. The reason AIAST and the Device say that AI took part.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance
  Provenance/provenance-us-core:
    name: Provenance that conforms to US Core
    description: The same execution, where each agent names the clinic on whose behalf
      it acted.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance
  AuditEvent/audit-execute:
    name: 'AuditEvent: executed'
    description: The attempt that committed.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent
  Provenance/decision-partial:
    name: 'Decision: one group approved'
    description: 'Another ending: Dr Lindqvist approves the dose, the test and the
      visit, and leaves the goal as it is.'
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision
  Task/task-partially-applied:
    name: 'Task: partially applied'
    description: Only the approved group was written. The other can now only be proposed
      afresh.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Bundle/disenrolment:
    name: Disenrolment
    description: Two patches and two deletes, declared as one group.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Task/task-draft:
    name: 'Task: draft'
    description: Stored, and not yet in anyone's queue.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask
  Provenance/provenance-disenrolment:
    name: Provenance of a code-built change
    description: The nurse approved it on behalf of the physician. The deleted resources
      are not among its targets.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance
  AuditEvent/audit-delete:
    name: 'AuditEvent: deleted'
    description: Names the deleted banner by an identifier, since a reference to it
      would not resolve, and on some servers would block the deletion.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent
  Task/task-failed:
    name: 'Task: failed'
    description: 'Another ending: the nurse''s own access does not cover one entry,
      so the Store refuses them all. The Task returns to review with this outcome.'
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  AuditEvent/audit-failed:
    name: 'AuditEvent: refused'
    description: The failed attempt, which leaves no Provenance.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent
  Task/task-withdrawn:
    name: 'Task: withdrawn'
    description: 'Another ending: she changes her mind before anyone has looked.'
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Bundle/copilot-edit:
    name: Copilot edit
    description: One patch, which picks the number by its use and not by its position.
      It also notes the old value, for a Store without history.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Provenance/decision-synchronous:
    name: 'Decision: synchronous'
    description: The nurse approves it on behalf of the physician.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision
  Task/task-synchronous:
    name: 'Task: synchronous'
    description: Made at the decision, and applied in the same call. It was never
      in a queue.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Parameters/plan-copilot:
    name: Plan of the copilot edit
    description: What Bundle/$plan answers, before anything is stored.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPlan
  Parameters/patch-operations:
    name: All five operations
    description: A patch on the patient that adds a language as nested parts, inserts
      a work number, deletes the home number, replaces the mobile number, and moves
      the work number to the front.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPatch
  Bundle/follow-up:
    name: Follow-up, version 1
    description: One create, at a time that she cannot make.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Provenance/decision-reject:
    name: 'Decision: rejected'
    description: A coded reason, and a comment that tells the author what to change.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision
  Task/task-rejected:
    name: 'Task: rejected'
    description: The reason is copied from the decision.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Bundle/follow-up-revised:
    name: Follow-up, version 2
    description: The same proposal with an afternoon time, so its identifier is the
      same and its digest is not. On a Store it keeps its id too. It has another here
      only because a package holds one version of each resource.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Task/task-amended:
    name: 'Task: amended'
    description: 'Another ending: the nurse changes the time himself, and so is its
      editor. This Task demands two approvals from other people, and a profile.'
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Provenance/provenance-amended:
    name: Provenance of an amended change
    description: It names the agent as author, the nurse as editor, and both reviewers.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance
  Task/task-content-revised:
    name: 'Task: content revised'
    description: Back in the queue with the new version, digest and description. The
      decision on version 1 no longer counts.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Bundle/statin-increase:
    name: Statin increase
    description: A higher dose, with a lipid panel eight weeks later.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Bundle/statin-switch:
    name: Statin switch
    description: Stops one order and starts another, in one group so that she cannot
      end up on both or neither. It names the proposal that it replaces.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  Task/task-superseded:
    name: 'Task: superseded'
    description: The Task of the increase. It had been flagged because its grounds
      had changed.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Task/task-successor:
    name: Task of the successor
    description: The Task of the switch, which names the one that it supersedes.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  Bundle/overnight-drift:
    name: Overnight drift
    description: It pins version 1 of an order that is now at version 2. Only the
      notes differ, which the patch neither touches nor reads, so it is rebased.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle
  DocumentReference/envelope:
    name: Envelope
    description: Holds the bytes of the overnight proposal.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope
  AuditEvent/audit-rebase:
    name: 'AuditEvent: rebased'
    description: The patch was written against version 1 and applied to version 2.
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalAuditEvent
  Task/task-expired:
    name: 'Task: expired'
    description: 'Another ending: nobody looked within a week. The focus is the envelope.'
    exampleCanonical: https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalHostedTask
  CapabilityStatement/example-host:
    name: A host's CapabilityStatement
    description: It has Core and Several reviewers.
    exampleBoolean: true
  Patient/amara:
    name: Amara Testa
    description: A synthetic patient of 58 with hypertension and hyperlipidemia.
    exampleBoolean: true
  Practitioner/dr-lindqvist:
    name: Elin Lindqvist
    description: A synthetic physician.
    exampleBoolean: true
  Practitioner/nurse-baptiste:
    name: Marc Baptiste
    description: A synthetic nurse.
    exampleBoolean: true
  Practitioner/pharmacist-rao:
    name: Anika Rao
    description: A synthetic pharmacist.
    exampleBoolean: true
  Organization/clinic:
    name: The clinic
    description: A synthetic clinic, which runs the visit agent.
    exampleBoolean: true
  Device/visit-agent:
    name: Visit agent
    description: An AI agent that drafts orders from visit notes and messages.
    exampleBoolean: true
  Device/enrolment-rules:
    name: Enrolment rules
    description: Ordinary code, with no model, that tidies up when a patient leaves
      a programme.
    exampleBoolean: true
  Condition/hypertension:
    name: Essential hypertension
    description: An active problem.
    exampleBoolean: true
  Condition/hyperlipidemia:
    name: Hyperlipidemia
    description: An active problem.
    exampleBoolean: true
  AllergyIntolerance/penicillin:
    name: Penicillin allergy
    description: A rash in childhood. A policy can watch the allergy list while a
      proposal waits.
    exampleBoolean: true
  Encounter/bp-visit:
    name: Blood pressure review
    description: The visit of 14 September.
    exampleBoolean: true
  Observation/bp-latest:
    name: Blood pressure
    description: 152/92 mmHg at the visit, above her goal.
    exampleBoolean: true
  Observation/potassium:
    name: Potassium
    description: Normal, which leaves room to raise an ACE inhibitor.
    exampleBoolean: true
  Observation/creatinine:
    name: Creatinine
    description: Normal. Its trailing zero must survive every step.
    exampleBoolean: true
  Observation/ldl:
    name: LDL cholesterol
    description: Still high on atorvastatin 20 mg.
    exampleBoolean: true
  MedicationRequest/lisinopril:
    name: Lisinopril order
    description: 10 mg once daily. Version 2 differs from version 1 only by the pharmacist's
      note.
    exampleBoolean: true
  MedicationRequest/atorvastatin:
    name: Atorvastatin order
    description: 20 mg once daily.
    exampleBoolean: true
  Goal/bp-goal:
    name: Blood pressure goal
    description: A systolic pressure below 130 mmHg, due on the day of the visit.
    exampleBoolean: true
  CareTeam/coaching-team:
    name: Coaching team
    description: The nurse who runs her telephone coaching.
    exampleBoolean: true
  CarePlan/coaching-plan:
    name: Coaching plan
    description: Her enrolment in a telephone coaching programme.
    exampleBoolean: true
  Flag/coaching-flag:
    name: Coaching banner
    description: A banner that tells staff that she is enrolled.
    exampleBoolean: true
  CommunicationRequest/coaching-reminder:
    name: Coaching reminder
    description: A text message that has been drafted and not sent.
    exampleBoolean: true
  Communication/opt-out:
    name: 'Message: leaving coaching'
    description: She asks to leave the coaching programme.
    exampleBoolean: true
  Communication/muscle-aches:
    name: 'Message: muscle aches'
    description: She reports aches that she did not mention at the visit.
    exampleBoolean: true
  Communication/new-number:
    name: 'Call: new mobile number'
    description: She gives the nurse a new number.
    exampleBoolean: true
