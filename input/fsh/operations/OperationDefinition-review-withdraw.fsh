// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: OperationDefinition-review-withdraw
InstanceOf: OperationDefinition
Usage: #definition
* id = "review-withdraw"
* url = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-withdraw"
* version = "0.2.0"
* name = "ReviewWithdrawOperation"
* title = "Withdraw a proposal"
* status = #draft
* experimental = false
* date = "2027-01-04"
* publisher = "The fhir-change-proposals project"
* description = "Takes a proposal back, so that it can never be executed."
* kind = #operation
* affectsState = true
* code = #withdraw
* resource[0] = #Task
* system = false
* type = false
* instance = true
* parameter[0]
  * name = #comment
  * use = #in
  * min = 0
  * max = "1"
  * documentation = "Why."
  * type = #string
* parameter[1]
  * name = #state
  * use = #out
  * min = 1
  * max = "1"
  * documentation = "The Task's state now."
  * type = #code
  * binding
    * strength = #required
    * valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state"
