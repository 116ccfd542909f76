// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalReason
Parent: Extension
Id: proposal-reason
Title: "Proposal reason"
Description: "Why the author proposes these changes."
Context: Bundle.meta
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-reason"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "The diff shows what would change. Only the author can say why, and this is shown as its claim."
* . ..1
* . ^short = "Proposal reason"
* . ^definition = "Why the author proposes these changes."
* extension ..0
* value[x] 1..
* value[x] only string
