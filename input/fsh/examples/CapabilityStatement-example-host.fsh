// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Instance: CapabilityStatement-example-host
InstanceOf: CapabilityStatement
Usage: #example
* id = "example-host"
* extension[0]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/conformance-level"
  * valueCode = #core
* extension[1]
  * url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/conformance-level"
  * valueCode = #several-reviewers
* status = #active
* date = "2026-09-14"
* kind = #instance
* instantiates[0] = "https://fhir-change-proposals.github.io/ig/CapabilityStatement/review-host"
* implementation.description = "The review host of a synthetic clinic"
* fhirVersion = #4.0.1
* format[0] = #json
* rest[0]
  * mode = #server
  * resource[0]
    * type = #Bundle
    * operation[0]
      * name = "plan"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-plan"
    * operation[1]
      * name = "submit"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/proposal-submit"
  * resource[1]
    * type = #Task
    * operation[0]
      * name = "plan"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-plan"
    * operation[1]
      * name = "decide"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-decide"
    * operation[2]
      * name = "withdraw"
      * definition = "https://fhir-change-proposals.github.io/ig/OperationDefinition/review-withdraw"
