// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalAuthor
Parent: Extension
Id: proposal-author
Title: "Proposal author"
Description: "The software or person that wrote the proposal, as Type/id."
Context: Bundle.meta
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-author"
* ^version = "0.1.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-02"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The Provenance of the changes names their author, in synchronous review too, where there is no Task to say so. It is a claim, and the identity that a host has authenticated prevails over it."
* . ..1
* . ^short = "Proposal author"
* . ^definition = "The software or person that wrote the proposal, as Type/id."
* extension ..0
* value[x] 1..
* value[x] only uri
