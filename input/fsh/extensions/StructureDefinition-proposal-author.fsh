// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalAuthor
Parent: Extension
Id: proposal-author
Title: "Proposal author"
Description: "The software or person that wrote the proposal, as Type/id."
Context: Bundle.meta
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The Provenance of the changes names their author. It is a claim, so a host also records as an author the caller whom it has authenticated."
* . ..1
* . ^short = "Proposal author"
* . ^definition = "The software or person that wrote the proposal, as Type/id."
* extension ..0
* value[x] 1..
* value[x] only uri
