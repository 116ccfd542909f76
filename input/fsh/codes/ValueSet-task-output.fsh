// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: TaskOutputValueSet
Id: task-output
Title: "Review Task output"
Description: "What the review and the execution of a proposal produced."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/task-output"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/task-output
