// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ProposalStateValueSet
Id: proposal-state
Title: "Proposal state"
Description: "Where a change proposal is in its life, from draft to applied or abandoned."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-state"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-state
