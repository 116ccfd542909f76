// Generated from ig/ and examples/ by `python -m fhir_proposals.publish.fsh`. Do not edit.

Extension: ProposalSummary
Parent: Extension
Id: proposal-summary
Title: "Proposal summary"
Description: "What the proposal would change, in a sentence or two."
Context: Bundle.meta
* ^url = "https://fhir-change-proposals.github.io/ig/StructureDefinition/proposal-summary"
* ^version = "0.2.0"
* ^status = #draft
* ^experimental = false
* ^date = "2027-01-04"
* ^publisher = "The fhir-change-proposals project"
* ^purpose = "A work queue needs one line for each proposal. It is generated from the entries and their dry run, so it labels the diff and never replaces it."
* . ..1
* . ^short = "Proposal summary"
* . ^definition = "What the proposal would change, in a sentence or two."
* extension ..0
* value[x] 1..
* value[x] only string
