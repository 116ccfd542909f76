// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: LevelValueSet
Id: level
Title: "Conformance level"
Description: "Core, and the options that a Review host may add to it."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/level"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/level
