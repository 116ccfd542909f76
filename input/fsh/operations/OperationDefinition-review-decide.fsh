// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationDefinition-review-decide
InstanceOf: OperationDefinition
Usage: #definition
* id = "review-decide"
* url = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-decide"
* version = "0.2.0"
* name = "ReviewDecideOperation"
* title = "Decide on a review"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Records the caller's decision on a view. The last approval that is needed also executes the proposal."
* kind = #operation
* affectsState = true
* code = #decide
* resource[0] = #Task
* system = false
* type = false
* instance = true
* parameter[0]
  * name = #verdict
  * use = #in
  * min = 1
  * max = "1"
  * documentation = "approve or reject."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-verdict"
* parameter[1]
  * name = #view
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "From this host's $plan. Required to approve, and checked whenever it is given."
  * type = #string
* parameter[2]
  * name = #group
  * use = #in
  * min = 0
  * max = "*"
  * documentation = "A group to approve. With none, all are."
  * type = #string
* parameter[3]
  * name = #reason
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "Required to reject."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/rejection-reason"
* parameter[4]
  * name = #comment
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "Required with the reason other."
  * type = #string
* parameter[5]
  * name = #shown
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "When the view was shown."
  * type = #instant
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
  * name = #decision
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The decision that was recorded."
  * type = #Reference
* parameter[8]
  * name = #written
  * use = #out
  * min = 0
  * max = "*"
  * documentation = "One for each entry that changed the chart."
  * part[0]
    * name = #index
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "The entry's position."
    * type = #unsignedInt
  * part[1]
    * name = #target
    * use = #out
    * min = 1
    * max = "1"
    * documentation = "What was created, changed or deleted, as Type/id."
    * type = #string
  * part[2]
    * name = #version
    * use = #out
    * min = 0
    * max = "1"
    * documentation = "Its new version, if that is known."
    * type = #id
* parameter[9]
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
