// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalReviewTask
Parent: Task
Id: ChangeProposalReviewTask
Title: "Change proposal review Task"
Description: "Asks for a stored proposal to be reviewed, and tracks it until it is applied or abandoned."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A proposal needs an owner, an expiry and a state. A Task puts it in the work queues that people already use, and serves as the commit marker that makes its execution happen once."
* . obeys cpt-state and cpt-subject and cpt-rejection
* . ^short = "Change proposal review Task"
* meta.security MS
* meta.security ^short = "The proposal's labels"
* extension ^slicing.discriminator[0].type = #value
* extension ^slicing.discriminator[0].path = "url"
* extension ^slicing.description = "Extensions are always sliced by (at least) url"
* extension ^slicing.ordered = false
* extension ^slicing.rules = #open
* extension contains https://fhir-change-proposals.github.io/ig/StructureDefinition/grounds named grounds 0..* MS
* identifier MS
* identifier ^short = "The proposal's identifier"
* basedOn ^short = "The Task of a proposal that this one supersedes"
* status MS
* status ^short = "Follows from the business status"
* statusReason MS
* statusReason from https://fhir-change-proposals.github.io/ig/ValueSet/rejection-reason (preferred)
* statusReason ^short = "Why it was rejected, withdrawn or returned"
* businessStatus MS
* businessStatus from https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state (required)
* businessStatus ^short = "The proposal's state. Absent means pending-review"
* intent = #proposal
* intent ^short = "proposal"
* code 1..
* code = http://hl7.org/fhir/CodeSystem/task-code#fulfill
* code ^short = "fulfill, and this guide's code for a review"
* description 1.. MS
* description ^short = "The proposal's summary"
* focus 1.. MS
* focus only Reference(https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle or https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope)
* focus obeys cpt-focus
* focus ^short = "The stored proposal, or its envelope"
* for MS
* for only Reference(Patient)
* for obeys cpt-for
* for ^short = "The one patient whom the proposal concerns (required by cpt-subject)"
* authoredOn ^short = "When the proposal was submitted"
* lastModified MS
* lastModified ^short = "When this Task last changed"
* requester MS
* requester ^short = "The proposal's author"
* owner ^short = "Who is asked to review it"
* reasonCode MS
* reasonCode ^short = "The proposal's reason, as text"
* restriction 1..
* restriction.period 1..
* restriction.period obeys cpt-expiry
* restriction.period.end 1.. MS
* restriction.period.end ^short = "The expiry"
* restriction.period.end ^definition = "After this moment the proposal can no longer be approved or executed."
* input ^slicing.discriminator[0].type = #value
* input ^slicing.discriminator[0].path = "type"
* input ^slicing.ordered = false
* input ^slicing.rules = #open
* input contains version 0..1 MS
* input[version] ^short = "The version under review"
* input[version].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version
* input[version].value[x] only id
* input contains digest 0..1 MS
* input[digest] ^short = "The digest of that version"
* input[digest].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest
* input[digest].value[x] only string
* input contains riskTier 0..1
* input[riskTier] ^short = "For sorting a queue only"
* input[riskTier].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier
* input[riskTier].value[x] only Coding
* input[riskTier].value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier (required)
* input contains author 0..* MS
* input[author] ^short = "Each author"
* input[author].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#author
* input[author].value[x] only Reference
* input contains editor 0..* MS
* input[editor] ^short = "Each reviewer who amended it"
* input[editor].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#editor
* input[editor].value[x] only Reference
* input contains policy 0..1 MS
* input[policy] ^short = "URL|revision of its policy"
* input[policy].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#policy
* input contains requiredRiskTier 0..* MS
* input[requiredRiskTier] ^short = "At least this tier"
* input[requiredRiskTier].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-risk-tier
* input[requiredRiskTier].value[x] only Coding
* input[requiredRiskTier].value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier (required)
* input contains requiredReviewers 0..* MS
* input[requiredReviewers] ^short = "At least this many approvals"
* input[requiredReviewers].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-reviewers
* input[requiredReviewers].value[x] only positiveInt
* input contains requiredQualification 0..* MS
* input[requiredQualification] ^short = "Each reviewer holds this"
* input[requiredQualification].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-qualification
* input[requiredQualification].value[x] only Coding
* input contains requiredNonEditor 0..* MS
* input[requiredNonEditor] ^short = "No editor approves"
* input[requiredNonEditor].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-non-editor
* input[requiredNonEditor].value[x] only boolean
* input contains requiredPin 0..*
* input[requiredPin] ^short = "Any drift is a conflict"
* input[requiredPin].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-pin
* input[requiredPin].value[x] only boolean
* input contains requiredProfile 0..* MS
* input[requiredProfile] ^short = "Results conform to this"
* input[requiredProfile].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#required-profile
* input[requiredProfile].value[x] only canonical
* input contains synchronous 0..1
* input[synchronous] ^short = "Made at its decision"
* input[synchronous].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#synchronous
* input[synchronous].value[x] only boolean
* input contains canary 0..1
* input[canary] ^short = "The planted fault. Never executed"
* input[canary].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#canary
* input[canary].value[x] only string
* input contains chart 0..1
* input[chart] ^short = "The chart server"
* input[chart].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#chart
* input[chart].value[x] only url
* input contains groundsChanged 0..*
* input[groundsChanged] ^short = "What has moved since it was written"
* input[groundsChanged].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#grounds-changed
* input[groundsChanged].value[x] only string
* output ^slicing.discriminator[0].type = #value
* output ^slicing.discriminator[0].path = "type"
* output ^slicing.ordered = false
* output ^slicing.rules = #open
* output contains response 0..* MS
* output[response] ^short = "The transaction response"
* output[response].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#transaction-response
* output[response].value[x] only Reference(Bundle)
* output contains outcome 0..* MS
* output[outcome] ^short = "Why an attempt failed"
* output[outcome].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#outcome
* output[outcome].value[x] only Reference(OperationOutcome)
* output contains decision 0..* MS
* output[decision] ^short = "A reviewer's decision"
* output[decision].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#decision
* output[decision].value[x] only Reference(https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision)
* output contains provenance 0..* MS
* output[provenance] ^short = "The Provenance of the changes"
* output[provenance].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#provenance
* output[provenance].value[x] only Reference(https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance)
* output contains writeSent 0..1
* output[writeSent] ^short = "The write to a chart server is never sent again"
* output[writeSent].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#write-sent
* output[writeSent].value[x] only instant
* output contains searchLag 0..1
* output[searchLag] ^short = "Seconds waited for a search of the chart server to find the write"
* output[searchLag].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#search-lag
* output[searchLag].value[x] only decimal

Invariant: cpt-state
Description: "A Task has one state as its business status, and the status that goes with it. Only a requested Task may leave the state out."
Severity: #error
* requirements = "General work queues read the status and Review hosts read the state. If the two disagreed, a withdrawn proposal could look open to one of them."
* expression = "(businessStatus.exists() or status.all($this = 'requested')) and businessStatus.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state').count() <= 1 and (status.empty() or businessStatus.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state') .all(code.empty() or ((code in ('draft') implies %resource.status = 'draft') and (code in ('pending-review' | 'content-revised') implies %resource.status = 'requested') and (code in ('approved') implies %resource.status = 'accepted') and (code in ('executing') implies %resource.status = 'in-progress') and (code in ('applied' | 'partially-applied') implies %resource.status = 'completed') and (code in ('rejected') implies %resource.status = 'rejected') and (code in ('expired' | 'superseded' | 'withdrawn') implies %resource.status = 'cancelled') and (code in ('failed') implies %resource.status = 'failed'))))"

Invariant: cpt-subject
Description: "A Task names its patient, unless its review is synchronous."
Severity: #error
* requirements = "Nobody should take up a review from a queue without knowing whose chart it is."
* expression = "`for`.exists() or input.type.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/task-input' and code = 'synchronous').exists()"

Invariant: cpt-rejection
Description: "A rejected Task should say why."
Severity: #warning
* requirements = "Its author reads the Task to learn what to revise."
* expression = "statusReason.exists() or status.where($this = 'rejected').empty()"

Invariant: cpt-focus
Description: "The focus is a literal reference to a Bundle or a DocumentReference."
Severity: #error
* requirements = "There must be exactly one thing to review. A validator that does not follow references would otherwise let any type through."
* expression = "reference.where(matches('^urn:uuid:|(^|/)(Bundle|DocumentReference)/[A-Za-z0-9.-]{1,64}(/_history/[A-Za-z0-9.-]{1,64})?$') and matches('[^!-~]').not()).exists()"

Invariant: cpt-for
Description: "The Task is for a Patient, named by a literal reference."
Severity: #error
* requirements = "Access control and the patient's own queue both find the Task by it."
* expression = "reference.where(matches('^urn:uuid:|(^|/)Patient/[A-Za-z0-9.-]{1,64}(/_history/[A-Za-z0-9.-]{1,64})?$') and matches('[^!-~]').not()).exists()"

Invariant: cpt-expiry
Description: "The expiry has no extensions."
Severity: #error
* requirements = "An extension can stand in for the date, so that the proposal would never expire."
* expression = "end.extension.empty()"
