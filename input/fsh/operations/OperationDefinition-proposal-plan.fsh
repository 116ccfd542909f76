// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationDefinition-proposal-plan
InstanceOf: OperationDefinition
Usage: #definition
* id = "proposal-plan"
* url = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-plan"
* version = "0.2.0"
* name = "ProposalPlanOperation"
* title = "Plan a proposal"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Says what a proposal would do to the chart as it is now. Writes nothing."
* kind = #operation
* affectsState = false
* code = #plan
* resource[0] = #Bundle
* system = false
* type = true
* instance = false
* comment = "The answer conforms to [ChangeProposalPlan](https://fhir-change-proposals.github.io/ig/StructureDefinition/ChangeProposalPlan)."
* parameter[0]
  * name = #proposal
  * use = #in
  * min = 1
  * max = "1"
  * documentation = "The proposal."
  * type = #Bundle
* parameter[1]
  * name = #proposal-digest
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The digest of the proposal that was planned."
  * type = #string
* parameter[2]
  * name = #plan-digest
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The digest of this plan."
  * type = #string
* parameter[3]
  * name = #patient
  * use = #out
  * min = 0
  * max = "1"
  * documentation = "The patient whom it concerns."
  * type = #Reference
* parameter[4]
  * name = #summary
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "What it would change, in the host's words."
  * type = #string
* parameter[5]
  * name = #reason
  * use = #out
  * min = 0
  * max = "1"
  * documentation = "Why, in the author's words. It is a claim."
  * type = #string
* parameter[6]
  * name = #evidence
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "What the author relied on."
  * type = #uri
* parameter[7]
  * name = #approvable
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "Whether no finding is an error and, for a Task, whether it can be decided on now."
  * type = #boolean
* parameter[8]
  * name = #risk
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The highest tier of any entry."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier"
* parameter[9]
  * name = #reviewers
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "How many approvals the whole takes."
  * type = #positiveInt
* parameter[10]
  * name = #qualification
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "What each reviewer of the whole has to hold."
  * type = #Coding
* parameter[11]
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
