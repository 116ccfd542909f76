// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalEntry
Parent: Extension
Id: proposal-entry
Title: "Proposal entry"
Description: "The position in the proposal, from 0, of the entry that wrote this."
Context: Provenance.target, Provenance.entity
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-entry"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "If the transaction's response is lost, this is how a created resource is traced to its entry."
* . ..1
* . ^short = "Proposal entry"
* . ^definition = "The position in the proposal, from 0, of the entry that wrote this."
* extension ..0
* value[x] 1..
* value[x] only unsignedInt
