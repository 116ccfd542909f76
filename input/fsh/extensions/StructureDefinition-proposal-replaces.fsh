// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalReplaces
Parent: Extension
Id: proposal-replaces
Title: "Proposal replaces"
Description: "A different stored proposal that this one supersedes, as Bundle/id or DocumentReference/id."
Context: Bundle.meta
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-replaces"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "Two proposals that compete must not both be applied. A revision of the same proposal needs no link, since it is a new version under the same id."
* . ^short = "Proposal replaces"
* . ^definition = "A different stored proposal that this one supersedes, as Bundle/id or DocumentReference/id."
* extension ..0
* value[x] 1..
* value[x] only uri
