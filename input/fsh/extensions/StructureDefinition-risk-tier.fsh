// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: RiskTier
Parent: Extension
Id: risk-tier
Title: "Risk tier"
Description: "The tier that policy gave the proposal when the decision was made."
Context: Provenance
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/risk-tier"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "It records how much care the review was given. A host computes the tier afresh for each review."
* . ..1
* . ^short = "Risk tier"
* . ^definition = "The tier that policy gave the proposal when the decision was made."
* extension ..0
* value[x] 1..
* value[x] only Coding
* value[x] from https://fhir-change-proposals.github.io/ig/ValueSet/risk-tier (required)
