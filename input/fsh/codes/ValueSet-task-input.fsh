// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: TaskInputValueSet
Id: task-input
Title: "Review Task input"
Description: "What a review Task notes about its proposal. None of these authorises anything."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/task-input"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/task-input
