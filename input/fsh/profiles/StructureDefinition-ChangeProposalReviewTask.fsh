// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Profile: ChangeProposalReviewTask
Parent: Task
Id: ChangeProposalReviewTask
Title: "Change proposal review Task"
Description: "Asks for a stored proposal to be reviewed, and tracks it until it is applied or abandoned."
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalReviewTask"
* ^version = "0.1.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-02"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "When nobody is there to decide at once, a proposal needs an owner, an expiry and a state. A Task puts it in the work queues that people already use, and serves as the commit marker that makes its execution happen once."
* . obeys cpt-state and cpt-rejection
* . ^short = "Change proposal review Task"
* meta.security MS
* meta.security ^short = "The proposal's labels"
* identifier MS
* identifier ^short = "The proposal's identifier"
* basedOn MS
* basedOn ^short = "The Task of a proposal that this one supersedes"
* status MS
* status ^short = "Follows from the business status"
* statusReason MS
* statusReason from https://fhir-change-proposals.github.io/ig/ValueSet/rejection-reason (preferred)
* statusReason ^short = "Why it was rejected, withdrawn or returned"
* businessStatus MS
* businessStatus from https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state (required)
* businessStatus ^short = "The proposal's state. Absent means pending-review"
* intent MS
* intent = #proposal
* intent ^short = "proposal"
* code 1.. MS
* code = http://hl7.org/fhir/CodeSystem/task-code#fulfill
* code obeys cpt-queue-code
* code ^short = "fulfill, and this guide's code for a review"
* description 1.. MS
* description ^short = "The proposal's summary"
* focus 1.. MS
* focus only Reference(https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalBundle or https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalEnvelope)
* focus obeys cpt-focus
* focus ^short = "The stored proposal, or its envelope"
* for 1.. MS
* for only Reference(Patient)
* for obeys cpt-for
* for ^short = "The one patient whom the proposal concerns"
* authoredOn MS
* authoredOn ^short = "When the proposal was submitted"
* lastModified MS
* lastModified ^short = "When this Task last changed"
* requester MS
* requester ^short = "The proposal's author"
* owner MS
* owner ^short = "Who is asked to review it"
* reasonCode MS
* reasonCode ^short = "The proposal's reason, as text"
* restriction 1.. MS
* restriction.period 1.. MS
* restriction.period obeys cpt-expiry
* restriction.period.end 1.. MS
* restriction.period.end ^short = "The expiry"
* restriction.period.end ^definition = "After this moment the proposal can no longer be approved or executed."
* input MS
* input ^slicing.discriminator[0].type = #value
* input ^slicing.discriminator[0].path = "type"
* input ^slicing.ordered = false
* input ^slicing.rules = #open
* input contains version 0..1 MS
* input[version] ^short = "The version under review"
* input[version].type MS
* input[version].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-version
* input[version].value[x] MS
* input[version].value[x] only id
* input contains digest 0..1 MS
* input[digest] ^short = "The digest of that version"
* input[digest].type MS
* input[digest].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#proposal-digest
* input[digest].value[x] MS
* input[digest].value[x] only string
* input contains riskTier 0..1 MS
* input[riskTier] ^short = "For sorting a queue only"
* input[riskTier].type MS
* input[riskTier].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#risk-tier
* input[riskTier].value[x] MS
* input[riskTier].value[x] only Coding
* input[riskTier].value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier (required)
* input contains author 0..* MS
* input[author] ^short = "Everyone who wrote a version"
* input[author].type MS
* input[author].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#author
* input[author].value[x] MS
* input[author].value[x] only Reference
* input contains groundsChanged 0..* MS
* input[groundsChanged] ^short = "What has moved since it was written"
* input[groundsChanged].type MS
* input[groundsChanged].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-input#grounds-changed
* input[groundsChanged].value[x] MS
* input[groundsChanged].value[x] only string
* output MS
* output ^slicing.discriminator[0].type = #value
* output ^slicing.discriminator[0].path = "type"
* output ^slicing.ordered = false
* output ^slicing.rules = #open
* output contains response 0..* MS
* output[response] ^short = "The transaction response"
* output[response].type MS
* output[response].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#transaction-response
* output[response].value[x] MS
* output[response].value[x] only Reference(Bundle)
* output contains outcome 0..* MS
* output[outcome] ^short = "Why an attempt failed"
* output[outcome].type MS
* output[outcome].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#outcome
* output[outcome].value[x] MS
* output[outcome].value[x] only Reference(OperationOutcome)
* output contains decision 0..* MS
* output[decision] ^short = "A reviewer's decision"
* output[decision].type MS
* output[decision].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#decision
* output[decision].value[x] MS
* output[decision].value[x] only Reference(https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalDecision)
* output contains provenance 0..* MS
* output[provenance] ^short = "The Provenance of the changes"
* output[provenance].type MS
* output[provenance].type = https://fhir-change-proposals.github.io/ig/CodeSystem/task-output#provenance
* output[provenance].value[x] MS
* output[provenance].value[x] only Reference(https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalProvenance)

Invariant: cpt-state
Description: "A Task has one state as its business status, and the status that goes with it. Only a requested Task may leave the state out."
Severity: #error
* requirements = "General work queues read the status and Review hosts read the state. If the two disagreed, a withdrawn proposal could look open to one of them."
* expression = "(businessStatus.exists() or status.all($this = 'requested')) and businessStatus.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state').count() <= 1 and (status.empty() or businessStatus.coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state') .all(code.empty() or ((code in ('draft') implies %resource.status = 'draft') and (code in ('pending-review' | 'content-revised') implies %resource.status = 'requested') and (code in ('approved') implies %resource.status = 'accepted') and (code in ('executing') implies %resource.status = 'in-progress') and (code in ('applied' | 'partially-applied') implies %resource.status = 'completed') and (code in ('rejected') implies %resource.status = 'rejected') and (code in ('expired' | 'superseded' | 'withdrawn') implies %resource.status = 'cancelled') and (code in ('failed') implies %resource.status = 'failed'))))"

Invariant: cpt-rejection
Description: "A rejected Task should say why."
Severity: #warning
* requirements = "Its author reads the Task to learn what to revise."
* expression = "statusReason.exists() or status.where($this = 'rejected').empty()"

Invariant: cpt-queue-code
Description: "The code should include this guide's code for a review."
Severity: #warning
* requirements = "A queue searches for it, since fulfill alone does not tell a review from any other Task."
* expression = "coding.where(system = 'https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-record' and code = 'review').exists()"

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
