// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

CodeSystem: ProposalEventCodes
Id: proposal-event
Title: "Proposal event"
Description: "What an AuditEvent about a proposal records."
* ^url = "https://fhir-change-proposals.github.io/ig/CodeSystem/proposal-event"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^caseSensitive = true
* ^valueSet = "https://fhir-change-proposals.github.io/ig/ValueSet/proposal-event"
* ^content = #complete
* ^count = 3
* #execute "Execute" "An attempt to execute a proposal, whatever came of it."
* #rebase "Rebase" "A patch was applied to a later version than the one that it pins."
* #delete "Delete" "A resource was deleted, so that no Provenance can name it."
