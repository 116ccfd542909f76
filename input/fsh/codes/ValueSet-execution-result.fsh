// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ExecutionResultValueSet
Id: execution-result
Title: "Execution result"
Description: "What came of an attempt to execute a proposal. Each result calls for a different next step."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/execution-result"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/execution-result
