// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

ValueSet: ProposalEventValueSet
Id: proposal-event
Title: "Proposal event"
Description: "What an AuditEvent about a proposal records."
* ^url = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-event"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* include codes from system https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event
