// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ProposalActivityValueSet
Id: proposal-activity
Title: "Proposal activity"
Description: "What was done with a version of a proposal, as a Provenance records it."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-activity"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-activity
