// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationDefinition-review-plan
InstanceOf: OperationDefinition
Usage: #definition
* id = "review-plan"
* url = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-plan"
* version = "0.2.0"
* name = "ReviewPlanOperation"
* title = "Plan a review"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Gives the plan of a Task's proposal, the hash of its view, its state and the decisions so far. Writes nothing."
* kind = #operation
* affectsState = false
* code = #plan
* resource[0] = #Task
* system = false
* type = false
* instance = true
* comment = "The answer conforms to [ChangeProposalPlan](https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPlan)."
* parameter[0]
  * name = #proposal-digest
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The digest of the proposal that was planned."
  * type = #string
* parameter[1]
  * name = #plan-digest
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The digest of this plan."
  * type = #string
* parameter[2]
  * name = #patient
  * use = #out
  * min = 0
  * max = "1"
  * documentation = "The patient whom it concerns."
  * type = #Reference
* parameter[3]
  * name = #summary
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "What it would change, in the host's words."
  * type = #string
* parameter[4]
  * name = #reason
  * use = #out
  * min = 0
  * max = "1"
  * documentation = "Why, in the author's words. It is a claim."
  * type = #string
* parameter[5]
  * name = #evidence
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "What the author relied on."
  * type = #uri
* parameter[6]
  * name = #approvable
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "Whether no finding is an error and, for a Task, whether it can be decided on now."
  * type = #boolean
* parameter[7]
  * name = #risk
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The highest tier of any entry."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier"
* parameter[8]
  * name = #reviewers
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "How many approvals the whole takes."
  * type = #positiveInt
* parameter[9]
  * name = #qualification
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "What each reviewer of the whole has to hold."
  * type = #Coding
* parameter[10]
  * name = #finding
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "Something that the reviewer should know."
  * part[0]
    * name = #severity
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "One of error, warning and information."
    * type = #code
  * part[1]
    * name = #text
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "What it is, for a person."
    * type = #string
  * part[2]
    * name = #rule
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "The id of a rule, of this guide or of the host."
    * type = #string
* parameter[11]
  * name = #entry
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "One for each entry of the proposal, in order."
  * part[0]
    * name = #index
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "Its position, from 0."
    * type = #unsignedInt
  * part[1]
    * name = #outcome
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "What would become of it."
    * type = #code
    * binding
      * strength = #required
      * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/entry-outcome"
  * part[2]
    * name = #target
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "The existing record, as Type/id."
    * type = #string
  * part[3]
    * name = #group
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "Its group, which in Core is 1."
    * type = #string
  * part[4]
    * name = #risk
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "Its tier."
    * type = #code
    * binding
      * strength = #required
      * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier"
  * part[5]
    * name = #summary
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "A line in the host's words."
    * type = #string
  * part[6]
    * name = #before
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "The record as it is now."
    * type = #Resource
  * part[7]
    * name = #after
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "The record as it would be written."
    * type = #Resource
  * part[8]
    * name = #finding
    * use = #out
    * min = 0
    * max = "*"
    * documentation = "Something that the reviewer should know."
    * part[0]
      * name = #severity
      * use = #out
      * min = 1
      * max = "1"
      * documentation = "One of error, warning and information."
      * type = #code
    * part[1]
      * name = #text
      * use = #out
      * min = 1
      * max = "1"
      * documentation = "What it is, for a person."
      * type = #string
    * part[2]
      * name = #rule
      * use = #out
      * min = 0
      * max = "1"
      * documentation = "The id of a rule, of this guide or of the host."
      * type = #string
* parameter[12]
  * name = #task
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The Task."
  * type = #Reference
* parameter[13]
  * name = #proposal
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The stored proposal."
  * type = #Reference
* parameter[14]
  * name = #proposal-version
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The version that was planned."
  * type = #id
* parameter[15]
  * name = #state
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The Task's state, or expired if it was waiting when its expiry passed."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state"
* parameter[16]
  * name = #expires
  * use = #out
  * min = 0
  * max = "1"
  * documentation = "Its expiry."
  * type = #dateTime
* parameter[17]
  * name = #view
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The host's hash of this view, to be given to $decide."
  * type = #string
* parameter[18]
  * name = #decision
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "Each decision on this Task, oldest first."
  * part[0]
    * name = #reference
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "The decision."
    * type = #Reference
  * part[1]
    * name = #verdict
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "What was decided."
    * type = #code
    * binding
      * strength = #required
      * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-verdict"
  * part[2]
    * name = #reviewer
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "By whom."
    * type = #Reference
  * part[3]
    * name = #recorded
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "When."
    * type = #instant
  * part[4]
    * name = #index
    * use = #out
    * min = 0
    * max = "*"
    * documentation = "Each entry that it approves."
    * type = #unsignedInt
  * part[5]
    * name = #reason
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "Why it rejects."
    * type = #code
    * binding
      * strength = #required
      * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/rejection-reason"
  * part[6]
    * name = #comment
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "The reviewer's words."
    * type = #string
  * part[7]
    * name = #counts
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "With Several reviewers, whether an approval would now count for the entries that it lists."
    * type = #boolean
  * part[8]
    * name = #why-not
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "The first test that it fails."
    * type = #code
    * binding
      * strength = #required
      * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/uncounted-reason"
