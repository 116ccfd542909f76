// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationDefinition-review-settle
InstanceOf: OperationDefinition
Usage: #definition
* id = "review-settle"
* url = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-settle"
* version = "0.2.0"
* name = "ReviewSettleOperation"
* title = "Settle a write that is in doubt"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Records what a person found in the chart, after a write to a chart server got no answer. It sends nothing to the chart, and is refused as wrong-state for a Task that is not in doubt."
* kind = #operation
* affectsState = true
* code = #settle
* resource[0] = #Task
* system = false
* type = false
* instance = true
* parameter[0]
  * name = #written
  * use = #in
  * min = 1
  * max = "1"
  * documentation = "If true the Task becomes applied, and if false it returns to review."
  * type = #boolean
* parameter[1]
  * name = #target
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "The record, as Type/id. Required if a create was written."
  * type = #string
* parameter[2]
  * name = #comment
  * use = #in
  * min = 1
  * max = "1"
  * documentation = "What the person checked."
  * type = #string
* parameter[3]
  * name = #state
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The Task's state now."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state"
* parameter[4]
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
