// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: UncountedReasonValueSet
Id: uncounted-reason
Title: "Reason an approval does not count"
Description: "Why a stored approval is not one of those that a proposal needs."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/uncounted-reason"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/uncounted-reason
