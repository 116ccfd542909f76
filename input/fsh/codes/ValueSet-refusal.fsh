// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: RefusalValueSet
Id: refusal
Title: "Refusal"
Description: "Why a Review host did not do what an operation asked."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/refusal"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/refusal
