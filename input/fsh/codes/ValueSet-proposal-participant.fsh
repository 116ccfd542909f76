// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ProposalParticipantValueSet
Id: proposal-participant
Title: "Proposal participant"
Description: "A part in a proposal for which HL7's participant types have no code."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-participant"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-participant
