// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationDefinition-proposal-submit
InstanceOf: OperationDefinition
Usage: #definition
* id = "proposal-submit"
* url = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-submit"
* version = "0.2.0"
* name = "ProposalSubmitOperation"
* title = "Submit a proposal"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Stores a proposal without executing it, and asks for its review. Given a Task, revises its proposal."
* kind = #operation
* affectsState = true
* code = #submit
* resource[0] = #Bundle
* system = false
* type = true
* instance = false
* parameter[0]
  * name = #proposal
  * use = #in
  * min = 1
  * max = "1"
  * documentation = "The proposal."
  * type = #Bundle
* parameter[1]
  * name = #task
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "The Task whose proposal this revises."
  * type = #Reference
* parameter[2]
  * name = #owner
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "Who is asked to review it."
  * type = #Reference
* parameter[3]
  * name = #task
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "Its Task, as Task/id."
  * type = #Reference
* parameter[4]
  * name = #proposal
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The stored proposal."
  * type = #Reference
* parameter[5]
  * name = #proposal-digest
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The digest of what was stored."
  * type = #string
* parameter[6]
  * name = #state
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The Task's state now."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state"
* parameter[7]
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
